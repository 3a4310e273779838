import gzip
import time

import pytest

from tests.support.github import api, found
from tests.support.project import verdict
from tests.support.web import Reply, Web, redirect
from vendorprobe import AuditError

ORG, REPO = 'kind = "github"\norg = "acme"', 'kind = "github"\nrepo = "acme/db"'
SEARCH = 'probe = "search"\nterms = ["hebbian", "spreading activation"]\nexpect = 0\n'
FACTS = {"full_name": "acme/db", "license": None, "archived": False, "description": "A store.", "topics": ["a"]}


def test_the_exact_query_is_sent_once_and_the_token_is_never_stored(project, github):
    project.claim(f'{SEARCH}[claims.again]\nsays = "So."\ncorpus = "twin"\n{SEARCH}[corpora.twin]\n{ORG}', ORG)
    first, twin = project.run().results
    assert (verdict(first), first.in_index, twin.reason) == (("holds", None, 0), True, "no-control")
    assert """gh api -X GET search/code -f q='"hebbian" org:acme' --jq .total_count""" in first.command
    queries = [query for query, _ in github.queries]
    assert queries[0] == '"hebbian" org:acme'
    assert len(queries) == len(set(queries)) == 4
    stored = b"".join(gzip.decompress(file.read_bytes()) for file in project.last_run.glob("evidence/*"))
    assert b"total_count" in stored
    assert github.token.encode() not in stored + (project.last_run / "run.json").read_bytes()


def test_a_count_past_a_thousand_is_the_replys_own(project, github):
    github.index["hebbian"] = 4321
    result = project.check(SEARCH, corpus=ORG)
    assert (verdict(result), result.hits[0].path) == (("fails", None, 4321), "acme/db/a.py")


FAULTS = {
    "partial": ({"hebbian": found(0, incomplete=True)}, "incomplete"),
    "owner not indexed": ({"memory": 0}, "control-failed"),
    "no total": ({"hebbian": api({"items": []})}, "error"),
    "not JSON": ({"hebbian": Reply("<html>Sign in")}, "error"),
    "422": ({"hebbian": api({"message": "ERROR_TYPE_QUERY_PARSING_FATAL"}, 422)}, "error"),
    "503": ({"hebbian": api({}, 503)}, "unreachable"),
    "primary": ({"hebbian": api({}, 403, x_ratelimit_remaining=0, x_ratelimit_reset=4_000_000_000)}, "rate-limited"),
    "secondary": ({"hebbian": api({"message": "You have exceeded a secondary rate limit"}, 403)}, "rate-limited"),
    "429 on the control": ({"memory": api({}, 429, retry_after=7200)}, "rate-limited"),
}


@pytest.mark.parametrize(("index", "reason"), FAULTS.values(), ids=FAULTS)
def test_a_search_that_went_wrong_is_never_a_zero(project, github, index, reason):
    github.index |= index
    assert verdict(project.check(SEARCH, corpus=ORG, timeout=20))[:2] == ("inconclusive", reason)


def test_an_index_that_finds_nonsense_is_not_believed(project, github):
    github.pages["/search/code"] = found(7)
    assert verdict(project.check(SEARCH, corpus=ORG))[:2] == ("inconclusive", "control-failed")


def test_searches_are_paced_by_the_replys_headers_and_the_wait_is_shown(project, github):
    reset, said = int(time.time()) + 2, []
    github.index["hebbian"] = found(0, x_ratelimit_remaining=0, x_ratelimit_reset=reset)
    github.index["memory"] = [api({}, 403, retry_after=1), 9]
    assert project.check(SEARCH, corpus=ORG, progress=said.append).outcome == "holds"
    assert github.queries[1][1] >= reset
    assert any("rate limit" in line for line in said)


def test_without_a_token_search_says_so_and_repo_still_works(project, github, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")
    github.pages["/repos/acme/db"] = api(FACTS)
    project.claim(f'{SEARCH}[claims.fact]\nsays = "So."\ncorpus = "main"\nprobe = "repo"\nfield = "archived"', REPO)
    search, fact = project.run().results
    assert (search.reason, "GITHUB_TOKEN" in search.advice) == ("no-token", True)
    assert verdict(fact) == ("measured", None, False)
    assert project.cli("verify", project.last_run).returncode == 0


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('field = "license"\nexpect = { absent = true }', ("holds", None, None)),
        ('field = "description"\nexpect = "A shop."', ("fails", None, "A store.")),
        ('field = "tags"\nexpect = 0', ("holds", None, 0)),
        ('field = "releases"', ("measured", None, 130)),
        ('field = "homepage"\nexpect = { absent = true }', ("inconclusive", "error", None)),
    ],
)
def test_repository_facts(project, github, keys, expected):
    github.pages |= {
        "/repos/acme/db": api(FACTS),
        "/repos/acme/db/tags": api([]),
        "/repos/acme/db/releases": [api([{}] * 100, link='<x?page=2>; rel="next"'), api([{}] * 30)],
    }
    assert verdict(project.check(f'probe = "repo"\n{keys}', corpus=REPO, control=None)) == expected


def test_a_renamed_repository_is_followed_and_its_new_name_reported(project, github):
    github.pages["/repos/acme/db"] = redirect(f"{github.url}/repositories/1")
    github.pages["/repositories/1"] = api({"full_name": "acme/store", "license": {"spdx_id": "MIT"}})
    result = project.check('probe = "repo"\nfield = "license"', corpus=REPO)
    assert (result.value, result.notes) == ("MIT", ("acme/db has been renamed to acme/store.",))


def test_a_missing_repository_is_not_a_null_field(project, github):
    result = project.check('probe = "repo"\nfield = "license"\nexpect = { absent = true }', corpus=REPO)
    assert verdict(result)[:2] == ("inconclusive", "gone")


def test_the_token_goes_only_to_the_api(project, github):
    with Web("127.0.0.2") as other:
        github.pages["/repos/acme/db"] = redirect(f"{other.url}/repositories/1")
        assert project.check('probe = "repo"\nfield = "license"', corpus=REPO).outcome == "inconclusive"
        assert other.requests == []
    project.check('probe = "http"', corpus=github.page("/rate_limit"))
    assert github.requests[-1][1]["Authorization"] is None


@pytest.mark.parametrize(
    ("keys", "corpus"),
    [
        ('probe = "search"\nterms = [\'a" org:other "b\']', ORG),
        (SEARCH, 'kind = "github"\norg = "acme OR x"'),
        ('probe = "repo"\nfield = "licence"', REPO),
        ('probe = "repo"\nfield = "license"', ORG),
    ],
)
def test_what_would_change_the_question_is_a_bad_audit(project, keys, corpus):
    with pytest.raises(AuditError):
        project.check(keys, corpus=corpus)
