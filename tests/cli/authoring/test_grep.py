import json
import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.project import FOLDER
from vendorprobe.audit.snippets import toml_value
from vendorprobe.cli.authoring.targets import parse_target, parse_targets
from vendorprobe.reports.escaping import for_terminal


def cells(output, corpus):
    return re.split(r"\s{2,}", next(line.strip() for line in output.splitlines() if line.strip().startswith(corpus)))


def test_the_grid_has_counts_controls_and_coverage_and_then_hits_in_context(project):
    project.write({"docs/a.txt": "memory\nit is Hebbian here"})
    project.claim('probe = "files"')
    done = project.call("grep", "hebbian", "co-activation")
    assert cells(done.stdout, "main")[:5] == ["main", "1", "0", "memory ×1", "1 text file"]
    assert "it is Hebbian here" in done.stdout
    assert not project.reports.exists()


def test_a_zero_without_a_control_is_shown_as_a_bound_even_beside_a_hit(project):
    project.write({"docs/a.txt": "hebbian"})
    project.audit(f"[corpora.main]\n{FOLDER}")
    assert cells(project.call("grep", "hebbian", "other").stdout, "main")[1:4] == ["1", "≥ 0", "none"]


def test_what_could_not_be_read_is_no_zero(project, closed_port):
    done = project.call("grep", "hebbian", "--on", f"http://127.0.0.1:{closed_port}/a/b.git", "--json")
    (result,) = json.loads(done.stdout)["results"]
    assert (done.returncode, result["value"], result["reason"]) == (3, None, "unreachable")


def test_as_claim_prints_toml_that_runs_as_it_is(project, repository):
    repository.commit({"a.txt": "This repository is plain."})
    project.write({"notes/a.txt": 'Notes on "hebbian" things'})
    done = project.call("grep", '"hebbian"', "--on", repository.path, "--on", "notes", "--whole-word", "--as-claim")
    results = project.run(done.stdout).results
    assert [(row.corpus, row.outcome, row.value) for row in results] == [
        ("notes", "holds", 1),
        ("repository", "holds", 0),
    ]


def test_a_blank_term_is_a_wrong_call(project):
    done = project.call("grep", " ", "--on", ".")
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


@pytest.mark.slow
@given(st.text() | st.sampled_from(["::error::x", "a\x1b[2J\x9b", "##[error]\u202e"]))
def test_any_text_survives_pasting_and_is_inert_on_a_terminal(text):
    written = toml_value(text)
    assert (tomllib.loads(f"k = {written}")["k"], for_terminal(written)) == (text, written)


def grep(project, *args):
    done = project.call("grep", *args, "--control", "memory", "--json")
    return json.loads(done.stdout)["results"], done.stderr


def test_files_are_ranked_by_their_hits_with_source_before_lock_files_and_changelogs(project):
    counts = {"CHANGELOG.md": 9, "a.py": 1, "history.py": 3, "package-lock.json": 99, "tests/b.py": 5, "z.py": 60}
    project.write({f"docs/{name}": "memory\n" + "beacon\n" * count for name, count in counts.items()})
    (result,), _ = grep(project, "beacon", "--on", "docs")
    order = ["z.py", "history.py", "a.py", "tests/b.py", "CHANGELOG.md", "package-lock.json"]
    assert list(result["by_file"].items()) == [(name, counts[name]) for name in order]
    assert [hit["path"] for hit in result["hits"][:7]] == [*order, "z.py"]
    assert grep(project, "beacon", "--on", "docs", "--exclude", "*.py")[0][0]["value"] == 108


def test_context_lines_and_patterns_that_have_no_effect(project):
    project.write({"docs/a.txt": "memory\n2\n3\n4\nthe beacon is on\n6\n7\n8\n9\n"})
    (result,), warned = grep(project, "beacon", "--on", "docs", "-C", "3", "--paths", "*.txt", "--paths", "src/")
    assert result["hits"][0]["excerpt"] == {"before": "2\n3\n4\nthe ", "match": "beacon", "after": " is on\n6\n7\n8"}
    assert "`src/` in `paths` matches nothing" in warned and "*.txt" not in warned
    assert "To leave files out, use `exclude`" in grep(project, "beacon", "--on", "docs", "--paths", "!*.md")[1]
    assert "braces" in grep(project, "beacon", "--on", "docs", "--exclude", "*.{md,rst}")[1]


@pytest.mark.slow
def test_releases_are_labelled_by_version_and_bisected_into_a_claim(project, registries):
    for number in range(6):
        registries.wheel("thing", f"1.{number}", {"a.py": "memory beacon" if number > 2 else "memory"})
    results, _ = grep(project, "beacon", "--on", "pypi:thing==1.2", "--on", "pypi:thing==1.3")
    assert [(result["corpus"], result["value"]) for result in results] == [("thing-1.2", 0), ("thing-1.3", 1)]
    assert "1.3 to 1.5: found" in project.call("grep", "beacon", "--on", "pypi:thing", "--releases").stdout
    (result,) = project.run(
        project.call("grep", "beacon", "--on", "pypi:thing", "--releases", "--as-claim").stdout
    ).results
    assert (result.outcome, result.since) == ("holds", "1.3")


def test_values_lists_each_captured_text_once(project):
    project.write({"docs/a.py": "get('https://b.test/x')\nget('https://a.test')\n", "docs/b.py": "'https://b.test/y'"})
    done = project.call("grep", r"https://([\w.]+)", "--on", "docs", "--values", "--control", "get", "--as-claim")
    assert [(row.outcome, row.value) for row in project.run(done.stdout).results] == [("holds", ["a.test", "b.test"])]
    assert "a.test" in project.call("grep", r"https://([\w.]+)", "--on", "docs", "--values").stdout


def test_the_grid_says_what_is_missing_from_a_count(project, repository):
    repository.commit({"a.txt": "memory beacon", "b.txt": "beacon", "c.txt": "lost"})
    repository.lose("c.txt")
    project.write({"docs/a.txt": "nothing"})
    shown = project.call("grep", "beacon", "--on", repository.path, "--on", "docs", "--control", "memory", "--files", 1)
    assert cells(shown.stdout, "repository")[1:4] == ["≥ 2", "memory ×1", "2 text files, 1 unread"]
    assert cells(shown.stdout, "docs")[1] == "≥ 0" and "and 1 more; see --files" in shown.stdout


def test_a_repositorys_releases_are_listed_with_those_that_could_not_be_read(project, repository):
    for number, text in enumerate(["memory", "memory lost", "memory beacon", "memory beacon too"]):
        repository.commit({"a.txt": text})
        repository.git("tag", f"v1.{number}")
    asked = ("grep", "beacon", "--on", repository.path, "--control", "memory")
    assert 'timeline = { holds_since = "v1.2" }' in project.call(*asked, "--releases", "--as-claim").stdout
    repository.git("tag", "v0.9", repository.commit({"a.txt": "memory, unread"}))
    repository.git("reset", "--hard", "v1.3")
    repository.lose("a.txt", "v0.9")
    shown = project.call(*asked, "--every").stdout
    assert "v0.9: unknown (" in shown and "v1.0 to v1.1: not found\n  v1.2 to v1.3: found" in shown


def test_targets_of_one_name_get_ids_of_their_own():
    assert parse_target("pypi:thing==1.2").label(["thing"]) == "thing-1.2"
    assert parse_target("pypi:thing==1.2").label(["thing-1.2"]) == "thing-1-2"
    assert parse_target("npm:thing").label(["thing", "thing-2"]) == "thing-3"


def test_dependencies_go_to_the_packages_among_the_targets():
    targets = parse_targets(["npm:thing", "https://example.com"], None, ["core"])
    assert [target.corpus.get("dependencies") for target in targets] == [["core"], None]


def test_as_claim_leaves_out_and_names_a_corpus_that_was_not_read(project):
    project.write({"docs/a.txt": "beacon"})
    done = project.call("grep", "beacon", "--on", "docs", "--on", "folder:missing", "--as-claim")
    assert 'corpus = ["docs"]' in done.stdout and "missing: " in done.stderr
