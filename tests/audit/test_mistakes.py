"""Each mistake in an audit is refused with its cause."""

import pytest

from tests.support.project import FOLDER
from vendorprobe import AuditError, limits, load_audit

COUNT = 'probe = "count"\nterms = ["a"]\n'
TRIED = 'probe = "experiment"\ndriver = "calibration"\n'
PAGE = 'kind = "page"\nurl = "https://example.com"\n'
GIT = 'kind = "git"\nurl = "."'
VENDOR = f'vendors.v.name = "V"\nquestions.q.asks = "So?"\n[corpora.v]\n{FOLDER}\nvendor = "v"\n'


def refusal(project):
    with pytest.raises(AuditError) as raised:
        load_audit(project.root)
    return str(raised.value)


@pytest.mark.parametrize(
    ("keys", "corpus", "cause"),
    [
        (COUNT + "expect = 2026-01-01", FOLDER, "must be a number, true or false"),
        (COUNT + 'expect.at_least = "1"', FOLDER, "without quotation marks"),
        (COUNT + 'expect.each.contains = ["a"]', FOLDER, "`each` takes a number"),
        (COUNT + "expect = -1", FOLDER, "never negative"),
        (COUNT + 'paths = "!"', FOLDER, "not a gitignore-style pattern"),
        (COUNT + 'paths = "[z-a].md"', FOLDER, "not a gitignore-style pattern"),
        (COUNT + 'unit = "values"', FOLDER, "Add `regex = true`"),
        (COUNT + 'known = { why = "So.", reason = "crash" }', FOLDER, "can't acknowledge a crash"),
        (COUNT, PAGE + 'select = "main >"', "not a CSS selector"),
        (COUNT, PAGE + 'headers = { "Authorization:" = "TOKEN" }', "no header's name"),
        (COUNT, 'kind = "page"\nurl = "example.com"', "must be an http:// or https:// address"),
        (COUNT, 'kind = "github"', "either `org` or `repo`"),
        (COUNT, 'kind = "pypi"\nname = "a"\nversion = "1+b.zip"', "one exact release"),
        ('probe = "tree"\npath = "src/*"', FOLDER, "must be one folder"),
        ('probe = "history"', FOLDER, "a `history` probe can't read a `folder` corpus"),
        ('probe = "history"\nsince = 2026-02-01\nuntil = 2026-01-01', GIT, "`since` is after `until`"),
        ('probe = "history"\nexpect.each = 1', GIT, "`each` needs"),
        ('probe = "structure"\nlanguage = "python"\npattern = "f()"\nwithin = "f()"', FOLDER, "must name a class"),
        ('probe = "experiment"\ndriver = "mem"\nscenario = "read"', FOLDER, "Did you mean `mem0`?"),
        ('probe = "experiment"\ndriver = "mem0"\nscenario = "read"', FOLDER, "needs the `pypi` corpus of mem0ai"),
        ('probe = "experiment"\ndriver = "mcp"\nscenario = "read"', FOLDER, "Give both or neither"),
        (TRIED + 'scenario = "tenant"\nfields = ["a"]', FOLDER, "belongs to the two read scenarios"),
        (TRIED + 'scenario = "tenant"\nexpect = ["held"]', FOLDER, "gives a word"),
        (TRIED + 'scenario = "tenant"\nsettings.leaks = "false"', FOLDER, "true or false, without quotation marks"),
    ],
)
def test_in_a_claim_or_its_corpus(project, keys, corpus, cause):
    project.claim(keys, corpus)
    assert cause in refusal(project)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("include = 3", "audit.toml:2: `include` must be a list"),
        ('include = "folder"', "can't be read: Is a directory"),
        ('[[claims]]\nsays = "So."', "audit.toml:2: `claims` must be a table of ids"),
        ("terms.none = []", "terms.none: is empty"),
        ('vendors."Acme Inc".name = "Acme"', "`Acme Inc` can't be an id"),
        ("a = " + "[" * 20_000 + "]" * 20_000, "too deeply"),
        ("#" * limits.AUDIT_BYTES, "the limit. Split it"),
        (VENDOR + '[answers.w.q]\nverdict = "yes"\nrests_on = "it"', "unknown vendor `w`"),
        (VENDOR + '[answers.v]\nq = "yes"', "answers.v.q"),
        (VENDOR + '[answers.v.q]\nverdict = "yes"\nquote = "a b"\nrests_on = 3', "rests_on"),
        (VENDOR + '[claims.it]\nprobe = "files"\nper.v = {}', "`says` is missing"),
    ],
    ids=lambda text: text[-30:],
)
def test_in_the_tables(project, text, cause):
    project.write({"folder/a": ""})
    project.audit(text)
    assert cause in refusal(project)
