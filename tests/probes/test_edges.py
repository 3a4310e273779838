"""Probes on input at the edge of what they read."""

import json

import pytest

from tests.support.github import api
from tests.support.project import verdict
from tests.support.web import html

REPO = 'kind = "github"\nrepo = "acme/db"'
EVER = 'probe = "history"\nterms = ["память"]\nexpect = 0\n'


def calls(project, language, files):
    return project.check(
        f'probe = "structure"\nlanguage = "{language}"\npattern = "touch($$$)"\nexpect = 0\nspecimen = "touch(a)"',
        files,
    )


@pytest.mark.parametrize(
    ("attributes", "found"),
    [('id="json-viewer"', 1), ('setup data-type="json"', 1), ('type="application/ld+json"', 0), ("TYPE=text/JSON", 0)],
)
def test_only_its_type_makes_a_script_data(project, attributes, found):
    result = calls(project, "js", {"a.vue": f"<script {attributes}>touch(a)</script>", "b.js": "other()"})
    assert (result.value, result.exact) == (found, True)


@pytest.mark.parametrize(
    ("notebook", "outcome"),
    [
        ('{"cells": [{"cell_type": "code", "source": "touch(a)"', "inconclusive"),
        ('{"worksheets": [{"cells": [{"input": "touch(a)"}]}]}', "inconclusive"),
        (json.dumps({"metadata": {"kernelspec": {"language": "R"}}, "cells": [{"source": "touch(a)"}]}), "holds"),
    ],
)
def test_a_notebook_is_passed_over_only_for_its_language(project, notebook, outcome):
    assert calls(project, "python", {"a.ipynb": notebook, "b.py": "other()"}).outcome == outcome


def test_no_file_of_the_language_is_no_zero(project):
    result = calls(project, "rust", {"a.py": "touch(a)"})
    assert verdict(result) == ("inconclusive", "empty-scope", None) and "No rust file is in scope" in result.advice


@pytest.mark.parametrize(
    ("name", "keys", "outcome"),
    [
        ("a.png", "", "holds"),
        ("a.txt", "", "inconclusive"),
        ("a.txt", 'set_aside = [{ path = "a.txt", why = "So." }]', "holds"),
    ],
)
def test_a_lost_version_is_a_hole_unless_it_is_a_picture_or_set_aside(project, repository, name, keys, outcome):
    repository.commit({"b.txt": "memory", name: "lost"})
    repository.commit({name: "kept"})
    repository.lose(name, "HEAD~")
    assert project.check(EVER, corpus=repository.local + keys).outcome == outcome


def test_a_term_is_not_absent_from_a_version_whose_letters_are_unknown(project, repository):
    repository.commit({"a.txt": "память".encode("cp1251"), "b.txt": "memory"})
    repository.commit({"a.txt": "kept"})
    assert verdict(project.check(EVER, corpus=repository.local)) == ("inconclusive", "incomplete", 0)


def test_a_status_does_not_hold_while_its_control_cannot_be_asked(project, web, closed_port):
    web.pages["/"] = html("memory")
    keys = f'probe = "http"\nexpect = 404\ncontrol = "http://127.0.0.1:{closed_port}/"'
    result = project.check(keys, corpus=web.page(), control=None, timeout=0.3)
    assert (result.outcome, result.reason) == ("inconclusive", "unreachable")


@pytest.mark.parametrize(
    ("path", "reply", "reason"),
    [
        ("", api({}, 401), "no-token"),
        ("", api({"message": "Resource protected by SAML"}, 403), "blocked"),
        ("", api({"message": "Hello"}), "error"),
        ("/releases", api({"message": "Hello"}), "error"),
        ("/releases", api({}, 404), "gone"),
    ],
)
def test_an_odd_answer_from_github_is_no_count(project, github, path, reply, reason):
    github.pages["/repos/acme/db"] = api({"full_name": "acme/db"})
    github.pages[f"/repos/acme/db{path}"] = reply
    result = project.check('probe = "repo"\nfield = "releases"\nexpect = 0', corpus=REPO, control=None)
    assert verdict(result) == ("inconclusive", reason, None)


def test_a_search_says_what_github_does_with_punctuation(project, github):
    result = project.check('probe = "search"\nterms = ["a.b()"]', corpus=REPO)
    assert "GitHub ignores punctuation in a term." in result.notes


def test_a_file_that_was_split_in_two_is_followed_to_both(project):
    keys = 'probe = "count"\nterms = ["hebbian"]\npaths = "old.md"\nexpect = 2'
    project.check(keys, {"old.md": "hebbian hebbian"})
    (project.root / "docs/old.md").unlink()
    project.check(keys, {"a.md": "hebbian", "b.md": "hebbian"})
    assert 'paths = ["/a.md", "/b.md"]' in project.call("check").stdout


def test_a_value_that_is_no_pattern_leaves_the_patterns_beside_it_in_force(project):
    keys = """probe = "count"\nterms = ['op (\\S+)']\nregex = true\nunit = "values"\n"""
    keys += """expect.only = ['!', 'a\\', 'a[i-1]', 'get*']"""
    assert project.check(keys, {"a.txt": "op ! op get_all"}).outcome == "holds"
    assert project.check(keys, {"a.txt": "op ! op set_all"}).outcome == "fails"


def test_a_control_that_github_cannot_search_for_vouches_for_nothing(project, github):
    result = project.check('probe = "search"\nterms = ["hebbian"]\nexpect = 0', corpus=REPO, control='a\\" OR \\"b')
    assert result.outcome == "inconclusive" and not any(" OR " in query for query, _ in github.queries)


def test_a_remote_repositorys_structure_is_repeated_at_its_pin(project, repository):
    commit = repository.commit({"a.py": "touch(memory)"})
    result = project.check('probe = "structure"\nlanguage = "python"\npattern = "touch($$$)"', corpus=repository.remote)
    assert f"checkout -q {commit} && " in result.command


def test_a_page_has_a_tree_but_no_command_that_lists_it(project, web):
    web.pages["/docs/page"] = html("memory")
    result = project.check('probe = "tree"', corpus=web.page())
    assert (result.value, result.command) == (["docs"], None)


def test_a_regular_expressions_empty_matches_are_no_hits(project):
    assert project.check("probe = 'count'\nterms = ['\\bz*']\nregex = true", {"a.txt": "a zz b"}).value == 1
