import json
import shutil

import pytest

from tests.support.github import api
from tests.support.web import Reply

ABSENT = 'probe = "count"\nterms = ["decay"]\nexpect = 0\n'
ISSUES = "/repos/acme/audit/issues"


def sync(project, text, *flags):
    project.check(ABSENT, {"a.md": text})
    return project.call("check", "--issues", "acme/audit", *flags)


def test_an_issue_is_left_alone_closed_and_reopened_with_its_claim(project, github):
    github.issues.append({"number": 1, "state": "open", "url": github.url, "title": "Somebody's", "body": None})
    assert "Issue: open #2" in sync(project, "decay", "--json").stderr and "in: a.md" in github.issues[1]["body"]
    assert "Issue" not in sync(project, "decay").stdout
    assert "would close #2" in sync(project, "none", "--dry-run").stdout
    assert "Issue: close #2" in sync(project, "none").stdout
    assert "would reopen #2" in sync(project, "decay", "--dry-run").stdout
    assert "Issue: reopen #2" in sync(project, "decay").stdout
    assert (github.writes, [issue["state"] for issue in github.issues]) == (["open", "close", "update"], ["open"] * 2)


def test_an_outage_closes_no_issue_even_without_the_earlier_records(project, github):
    sync(project, "decay")
    for folder in ("docs", "reports"):
        shutil.rmtree(project.root / folder)
    project.run()
    assert (project.call("check", "--issues", "acme/audit").returncode, github.writes) == (3, ["open"])


def test_an_issue_on_a_later_page_is_not_opened_again(project, github):
    sync(project, "decay")
    github.pages[ISSUES] = [api([], Link='<x>; rel="next"'), api(github.issues)]
    assert (sync(project, "decay").returncode, github.asked(f"{ISSUES}?state=all&per_page=100&page=2")) == (1, 1)


@pytest.mark.parametrize(
    ("reply", "advice"),
    [(api({}, 404), "`issues: write`"), (Reply("<html>"), "GitHub"), (api({}, 429, retry_after=3600), "longer wait")],
)
def test_issues_that_could_not_be_updated_fail_the_command(project, github, reply, advice):
    github.pages[ISSUES] = reply
    done = sync(project, "decay")
    assert done.returncode == 2 and "were not updated" in done.stderr and advice in done.stderr


def test_a_known_failure_is_skipped_in_junit_and_pointed_out_once_it_is_over(project):
    project.check(ABSENT + 'known = { why = "Reported.", value = 1 }', {"a.md": "decay"})
    assert json.loads(project.call("check", "--junit", "junit.xml", "--json").stdout)["exit"] == 0
    assert '<skipped message="known: Reported."' in (project.root / "junit.xml").read_text()
    project.write({"docs/a.md": "none"})
    project.run()
    assert "it: remove or update its `known`" in project.call("check").stdout
