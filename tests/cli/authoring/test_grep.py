import json
import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.project import FOLDER
from vendorprobe.audit.snippets import toml_value
from vendorprobe.cli.authoring.targets import parse_target
from vendorprobe.reports.escaping import for_terminal


def cells(output, corpus):
    return re.split(r"\s{2,}", next(line.strip() for line in output.splitlines() if line.strip().startswith(corpus)))


def test_the_grid_has_counts_controls_and_coverage_and_then_hits_in_context(project):
    project.write({"docs/a.txt": "memory\nit is Hebbian here"})
    project.claim('probe = "files"')
    done = project.cli("grep", "hebbian", "co-activation")
    assert cells(done.stdout, "main")[:5] == ["main", "1", "0", "memory ×1", "1 text file"]
    assert "it is Hebbian here" in done.stdout
    assert not project.reports.exists()


def test_a_zero_without_a_control_is_shown_as_a_bound_even_beside_a_hit(project):
    project.write({"docs/a.txt": "hebbian"})
    project.audit(f"[corpora.main]\n{FOLDER}")
    assert cells(project.cli("grep", "hebbian", "other").stdout, "main")[1:4] == ["1", "≥ 0", "none"]


def test_what_could_not_be_read_is_no_zero(project, closed_port):
    done = project.cli("grep", "hebbian", "--on", f"http://127.0.0.1:{closed_port}/a/b.git", "--json")
    (result,) = json.loads(done.stdout)["results"]
    assert (done.returncode, result["value"], result["reason"]) == (3, None, "unreachable")


def test_as_claim_prints_toml_that_runs_as_it_is(project, repository):
    repository.commit({"a.txt": "This repository is plain."})
    project.write({"notes/a.txt": 'Notes on "hebbian" things'})
    done = project.cli("grep", '"hebbian"', "--on", repository.path, "--on", "notes", "--whole-word", "--as-claim")
    results = project.run(done.stdout).results
    assert [(row.corpus, row.outcome, row.value) for row in results] == [
        ("notes", "holds", 1),
        ("repository", "holds", 0),
    ]


def test_a_blank_term_is_a_wrong_call(project):
    done = project.cli("grep", " ", "--on", ".")
    assert (done.returncode, "is blank" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("text", "corpus"),
    [
        ("https://github.com/a/b/", {"kind": "git", "url": "https://github.com/a/b/"}),
        ("git@example.com:a/b.git", {"kind": "git", "url": "git@example.com:a/b.git"}),
        ("git://example.com/a/b", {"kind": "git", "url": "git://example.com/a/b"}),
        ("git:https://example.com/a/b", {"kind": "git", "url": "https://example.com/a/b"}),
        ("https://example.com", {"kind": "page", "url": "https://example.com"}),
        ("https://github.com/a/b/wiki", {"kind": "page", "url": "https://github.com/a/b/wiki"}),
        ("site:https://example.com", {"kind": "site", "url": "https://example.com"}),
        ("pypi:six==1.16.0", {"kind": "pypi", "name": "six", "version": "1.16.0"}),
        ("npm:@a/b", {"kind": "npm", "name": "@a/b"}),
        ("npm:@a/b@1.0.0", {"kind": "npm", "name": "@a/b", "version": "1.0.0"}),
    ],
)
def test_what_a_target_names(text, corpus):
    assert parse_target(text).corpus == corpus


@given(st.text() | st.sampled_from(["::error::x", "a\x1b[2J\x9b", "##[error]\u202e"]))
def test_any_text_survives_pasting_and_is_inert_on_a_terminal(text):
    written = toml_value(text)
    assert (tomllib.loads(f"k = {written}")["k"], for_terminal(written)) == (text, written)
