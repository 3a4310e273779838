import json
import tomllib

import pytest
from jsonschema import Draft202012Validator

from tests.support.project import FOLDER
from tests.support.site import IN_PARTS
from vendorprobe import load_audit, shipped
from vendorprobe.cli.authoring.lint import lint_audit
from vendorprobe.cli.authoring.schema import audit_schema

COUNT = 'probe = "count"\nterms = ["a"]\n'
ASKED = 'probe = "files"\n[vendors.v]\nname = "V"\n[vendors.w]\nname = "W"\n[questions.q]\nasks = "?"\n'


@pytest.mark.parametrize(
    ("keys", "warnings"),
    [
        (COUNT + "expect = 0", ["an absence with no control on main"]),
        (COUNT + 'expect = 0\ncontrol = "b"', []),
        ('probe = "trace"\nfrom = "a.py:read"\ncontrol = "a.py:add"\nexpect = []', []),
        ('probe = "tree"\nexpect = { lacks = ["a"] }', []),
        (COUNT + "expect = { at_least = 0 }", ["can never fail"]),
        (COUNT + "regex = true", ["Add a `specimen`"]),
        ('probe = "quote"\ntext = "optional"', ["one-word quote"]),
        (f'probe = "files"\n[corpora.spare]\n{FOLDER}', ["corpora.spare: this corpus is unused"]),
        ('probe = "files"\n[corpora.chat]\nkind = "unreadable"\nwhy = "Closed"', []),
        (ASKED, ["vendors.v: no answer to `q`", "vendors.w: no answer to `q`"]),
        (ASKED + 'vendors = ["w"]', ["vendors.w: no answer to `q`"]),
    ],
)
def test_warnings(project, keys, warnings):
    project.claim(keys, control=None)
    found = lint_audit(load_audit(project.root))
    assert len(found) == len(warnings)
    assert all(warning in problem.cause for warning, problem in zip(warnings, found, strict=True))


def test_a_warning_has_its_place_and_fails_only_when_strict(project):
    project.claim(COUNT + "expect = 0", control=None)
    done = project.cli("lint")
    assert (done.returncode, done.stdout.startswith("audit.toml:5: warning: claims.it")) == (0, True)
    assert project.cli("lint", "--strict").returncode == 1


def test_a_pattern_that_can_have_no_effect_is_pointed_out(project):
    project.claim(f'{COUNT}paths = "*.{{py,ts}}"', f'{FOLDER}\nexclude = "!docs"')
    assert [problem.cause.split(" in ")[0] for problem in lint_audit(load_audit(project.root))] == [
        "corpora.main: `!docs`",
        "claims.it: `*.{py,ts}`",
    ]


def test_an_absence_that_rests_only_on_hits_is_pointed_out(project):
    project.audit(IN_PARTS.replace('verdict = "yes"', 'verdict = "unseen"'))
    (problem,) = lint_audit(load_audit(project.root))
    assert "in `Hosted`, `unseen` is an absence, but no claim" in problem.cause


def test_the_shipped_audit_is_clean():
    assert lint_audit(load_audit(shipped.AUDIT)) == []


def schema_errors(text, **options):
    document = json.loads(json.dumps(tomllib.loads(text), default=str))
    return [error.message for error in Draft202012Validator(audit_schema(**options)).iter_errors(document)]


def test_the_schema_accepts_the_shipped_audit():
    Draft202012Validator.check_schema(audit_schema())
    assert schema_errors(shipped.AUDIT.read_text()) == []
    parts = [file for folder in ("corpora", "controls", "probes") for file in (shipped.ROOT / folder).rglob("*.toml")]
    assert schema_errors("\n".join(part.read_text() for part in parts), included=True) == []


def test_the_schema_knows_each_probes_own_keys(project):
    project.claim('probe = "quote"\ntext = "a b"\nterms = ["a"]')
    (error,) = schema_errors((project.root / "audit.toml").read_text())
    assert "'terms' was unexpected" in error
