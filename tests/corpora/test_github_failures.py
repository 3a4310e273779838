"""What GitHub really does: its throttles, caps and passing failures, and the private code that a token can see."""

import asyncio
import base64
import gzip
import selectors
import subprocess
from itertools import pairwise

import pytest

from tests.support.github import api, found
from tests.support.project import verdict
from tests.support.web import Reply, Web, redirect
from vendorprobe.corpora.github.tracker import open_tracker
from vendorprobe.corpora.http.exchange import Exchange, Request
from vendorprobe.corpora.http.manners import Manners
from vendorprobe.errors import Unavailable

ORG, REPO = 'kind = "github"\norg = "acme"', 'kind = "github"\nrepo = "acme/db"'
SEARCH = 'probe = "search"\nterms = ["hebbian"]\nexpect = 0\n'
COUNT = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'
ISSUES = "/repos/acme/audit/issues"
PUBLIC = {"path": "a.py", "repository": {"full_name": "acme/db", "private": False}}
PRIVATE = {"path": "plans.py", "repository": {"full_name": "acme/hidden", "private": True}}
LIMITING = b"ERR GitHub is temporarily limiting some unauthenticated downloads. Please retry later or authenticate."


def reset(request):
    raise ConnectionResetError


@pytest.fixture
def forge(web, repository, monkeypatch):
    """Serves a repository as GitHub does. `forge.throttle` is the answer to a download without the token."""
    repository.commit({"a.txt": "memory"})
    login = "Basic " + base64.b64encode(b"x-access-token:ghp_good").decode()

    def serve(request):
        if request.headers["Authorization"] not in (None, login):
            return Reply("", 401, {"WWW-Authenticate": "Basic"})
        command = ["git", "upload-pack", "--stateless-rpc", str(repository.path)]
        if request.command == "GET":
            refs = subprocess.check_output([*command, "--advertise-refs"])
            return Reply(
                b"001e# service=git-upload-pack\n0000" + refs, type="application/x-git-upload-pack-advertisement"
            )
        if web.throttle and request.headers["Authorization"] is None:
            return web.throttle
        pack = subprocess.run(command, input=request.body, capture_output=True).stdout
        return Reply(pack, type="application/x-git-upload-pack-result")

    web.throttle, web.corpus = None, f'kind = "git"\nurl = "{web.url}/acme/db"'
    web.pages |= {"/acme/db/info/refs": serve, "/acme/db/git-upload-pack": serve}
    web.otherwise = Reply("", 401, {"WWW-Authenticate": "Basic"})
    monkeypatch.setenv("GITHUB_SERVER_URL", web.url)
    return web


THROTTLES = {
    "401": Reply("", 401, {"WWW-Authenticate": "Basic"}),
    "ERR": Reply(b"%04x" % (len(LIMITING) + 4) + LIMITING, type="application/x-git-upload-pack-result"),
}


@pytest.mark.parametrize("throttle", THROTTLES.values(), ids=THROTTLES)
def test_a_throttled_download_keeps_the_copy_and_a_token_lifts_it(
    project, forge, repository, throttle, monkeypatch, tmp_path
):
    assert project.check(COUNT, corpus=forge.corpus).outcome == "holds"
    stored = list(tmp_path.glob("cache/git/*/objects/*/*"))
    repository.commit({"b.txt": "hebbian"})
    forge.throttle = throttle
    result = project.check(COUNT, corpus=forge.corpus)
    assert (result.reason, "GITHUB_TOKEN" in result.advice) == ("rate-limited", True)
    assert stored and all(file.exists() for file in stored)
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_good")
    assert project.check(COUNT, corpus=forge.corpus).outcome == "fails"


def test_git_gets_the_token_for_its_server_only_and_a_stale_one_does_no_harm(project, forge, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_stale")
    assert project.check(COUNT, corpus=forge.corpus).outcome == "holds"
    with Web() as other:
        other.otherwise = forge.otherwise
        assert project.check(COUNT, corpus=f'kind = "git"\nurl = "{other.url}/acme/db"').reason == "gone"
        assert {headers["Authorization"] for _, headers in other.requests} == {None}


@pytest.mark.parametrize(
    ("total", "items", "expected"),
    [
        (1, [PRIVATE], ("holds", None, 0)),
        (2, [PRIVATE, PUBLIC], ("fails", None, 1)),
        (50, [PRIVATE], ("inconclusive", "incomplete", 0)),
    ],
)
def test_private_files_are_neither_counted_nor_stored(project, github, total, items, expected):
    github.index["hebbian"] = api({"total_count": total, "incomplete_results": False, "items": items})
    assert verdict(project.check(SEARCH, corpus=ORG)) == expected
    stored = gzip.decompress((project.last_run / "evidence/main.warc.gz").read_bytes())
    assert b"hidden" not in stored + (project.last_run / "run.json").read_bytes()


def test_a_total_is_not_believed_from_a_token_that_reads_private_repositories(project, github):
    github.index["hebbian"] = 50
    github.pages["/orgs/acme/repos"] = api([PRIVATE["repository"]])
    result = project.check(SEARCH, corpus=ORG)
    assert (result.value, result.exact) == (1, False)
    assert b"hidden" not in gzip.decompress((project.last_run / "evidence/main.warc.gz").read_bytes())


def test_a_reset_connection_and_a_query_that_timed_out_are_tried_again(project, github):
    github.pages["/search/code"] = [reset, api({"message": "This query timed out"}, 408), github.pages["/search/code"]]
    github.index["hebbian"] = found(0)
    assert project.check(SEARCH, corpus=ORG).outcome == "holds"


def test_a_list_that_github_caps_is_a_lower_bound(project, github):
    capped = api({"message": "Only the first 200 results are available."}, 422)
    github.pages |= {"/repos/acme/db": api({"full_name": "acme/db"})}
    github.pages["/repos/acme/db/releases"] = [*[api([{}] * 100, link='<x>; rel="next"')] * 2, capped]
    result = project.check('probe = "repo"\nfield = "releases"\nexpect = 200', corpus=REPO, control=None)
    assert verdict(result) == ("inconclusive", "too-large", 200)


class Impatient(selectors.DefaultSelector):
    """An event loop's clock that jumps to the next timer."""

    now = 0

    def select(self, timeout=None):
        self.now += timeout or 0
        return super().select(0)


def test_waits_after_a_secondary_limit_double_and_then_nothing_more_is_asked():
    clock, asked = Impatient(), []
    loop = asyncio.SelectorEventLoop(clock)
    loop.time = lambda: clock.now
    manners, request = Manners(1000, print), Request("https://api.test/search", quota="search")

    async def send(deadline):
        asked.append(clock.now)
        return Exchange(request.url, {}, 403, {}, b"You have exceeded a secondary rate limit")

    assert loop.run_until_complete(manners.ask(request, send)).is_throttled
    with pytest.raises(Unavailable, match="longer wait"):
        loop.run_until_complete(manners.ask(request, send))
    loop.close()
    assert [round(later - earlier) for earlier, later in pairwise(asked)] == [60, 120]


def test_an_issue_is_opened_in_a_repository_that_was_renamed(github):
    github.pages["/repos/acme/old/issues"] = redirect(github.url + ISSUES, 307)
    with open_tracker("acme/old") as tracker:
        assert tracker.create("Title", "Body").number == 1
    assert github.issues[0]["body"] == "Body"


@pytest.mark.parametrize("failure", [lambda request: api({}, 502), reset])
@pytest.mark.parametrize("was_made", [True, False])
def test_a_create_that_failed_is_repeated_only_if_it_made_nothing(github, failure, was_made):
    real = github.pages[ISSUES]

    def fail(request):
        if was_made:
            real(request)
        return failure(request)

    github.pages[ISSUES] = [fail, api({}, 502), real]
    with open_tracker("acme/audit") as tracker:
        assert tracker.create("Title", "Body").number == 1
    assert github.writes == ["open"]


def test_disabled_issues_are_named(github):
    github.pages[ISSUES] = api({"message": "Issues are disabled for this repo"}, 410)
    with open_tracker("acme/audit") as tracker, pytest.raises(Unavailable, match="Issues are disabled"):
        tracker.create("Title", "Body")
