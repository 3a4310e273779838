"""Every registered probe and corpus kind is held to the one rule. A new one fails here until it is given its keys."""

import datetime

import pytest

from tests.support.github import api
from tests.support.project import verdict
from tests.support.web import Reply
from vendorprobe.corpora.registry import KINDS
from vendorprobe.probes.registry import PROBES

FILES = {"src/a.py": "def memory():\n    pass\n", "src/a.md": "memory", "src/b.py": "x = 1\n", "src/b.md": "Text"}
# For each probe that reads a repository, a true absence in it.
ABSENCES = {
    "count": 'terms = ["hebbian"]\nexpect = 0',
    "quote": 'text = "It is hebbian"\nexpect = 0',
    "links": "expect = 0",
    "structure": 'language = "python"\npattern = "hebb($$$)"\nexpect = 0',
    "history": 'terms = ["hebbian"]\nexpect = 0',
}
# These search for nothing: a listing is whole without the files' content, and an empty one is their finding.
LISTINGS = {"files": 'unit = "bytes"\nexpect = { at_most = 1000 }', "tree": 'expect = { lacks = ["graphs"] }'}
# For each probe that asks a server, an absence, and the server's reply that bears it out.
SERVED = {
    "search": ('terms = ["hebbian"]\nexpect = 0', 'kind = "github"\norg = "acme"'),
    "repo": ('field = "license"\nexpect = { absent = true }', 'kind = "github"\nrepo = "acme/db"'),
    "http": ('control = "{url}/repos/acme/db"\nexpect = 404', 'kind = "page"\nurl = "{url}/gone"'),
}
# Its controls are its scenario's, and tests/experiments plants a fault for each.
EXPERIMENTS = {"experiment"}
# Its control is an entry point, and tests/probes/trace/test_probe.py takes away each part of its proof.
TRACES = {"trace"}


def test_every_probe_is_here():
    assert set(PROBES) == {*ABSENCES, *LISTINGS, *SERVED, *EXPERIMENTS, *TRACES}


@pytest.mark.parametrize("probe", ABSENCES)
def test_an_absence_needs_a_control_a_scope_and_every_file(project, repository, probe):
    keys = f'probe = "{probe}"\n{ABSENCES[probe]}\n'
    repository.commit(FILES)

    def outcome(more="", **options):
        return verdict(project.check(keys + more, corpus=repository.local, **options))[:2]

    assert outcome() == ("holds", None)
    assert outcome(control=None) == ("inconclusive", "no-control")
    assert outcome(control="elsewhere") == ("inconclusive", "control-failed")
    assert outcome('exclude = "*"') == ("inconclusive", "empty-scope")
    repository.lose("src/b.py")
    repository.lose("src/b.md")
    assert outcome() == ("inconclusive", "incomplete")


@pytest.mark.parametrize("probe", LISTINGS)
def test_a_listing_is_a_bound_where_it_leads_out_of_sight(project, repository, probe):
    keys = f'probe = "{probe}"\n{LISTINGS[probe]}\n'
    (repository.path / "linked").symlink_to("src")
    repository.commit(FILES)
    assert project.check(keys, corpus=repository.local).outcome == "holds"
    assert project.check(keys + 'paths = "linked/a.py"', corpus=repository.local).reason == "incomplete"


@pytest.mark.parametrize("probe", SERVED)
def test_a_server_that_fails_bears_no_absence_out(project, github, probe):
    keys, corpus = (text.replace("{url}", github.url) for text in SERVED[probe])
    github.pages["/repos/acme/db"] = api({"full_name": "acme/db", "license": None})
    assert project.check(f'probe = "{probe}"\n{keys}', corpus=corpus).outcome == "holds"
    github.pages.clear()
    assert project.check(f'probe = "{probe}"\n{keys}', corpus=corpus).outcome == "inconclusive"
    github.otherwise = Reply(status=503)
    assert project.check(f'probe = "{probe}"\n{keys}', corpus=corpus, timeout=0.2).outcome == "inconclusive"


@pytest.mark.parametrize("kind", KINDS)
def test_no_kind_serves_today_as_the_past(project, repository, registries, github, kind):
    repository.commit(FILES)
    project.write({"docs/a.md": "memory"})
    registries.wheel("thing", "1.0", FILES)
    registries.npm("thing", "1.0.0", FILES)
    github.pages |= {"/page": "memory", "/llms.txt": "- [Page](/page)"}
    keys = {
        "git": f'url = "{repository.path}"',
        "pypi": 'name = "thing"',
        "npm": 'name = "thing"',
        "folder": 'path = "docs"',
        "page": f'url = "{github.url}/page"',
        "site": f'url = "{github.url}/llms.txt"',
        "github": 'org = "acme"',
        "unreadable": 'why = "Closed"',
    }
    claim = f'probe = "{"search" if kind == "github" else "count"}"\nterms = ["memory"]'
    corpus = f'kind = "{kind}"\n{keys[kind]}'
    today, then = (project.check(claim, corpus=corpus, as_of=day) for day in (None, datetime.date(2020, 1, 1)))
    assert bool(today.value) != KINDS[kind].is_closed
    assert verdict(then) == ("inconclusive", "blocked" if KINDS[kind].is_closed else "no-past", None)
