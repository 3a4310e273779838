import json
import shutil
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.support.web import Reply, html

OFF = "Memory decay is opt-in and off by default."
ON = "Memory decay is opt-in and on by default."
QUOTE = f'probe = "quote"\ntext = "{OFF}"\n'
KNOWN = 'probe = "count"\nterms = ["decay"]\nexpect = 0\nknown = { why = "Reported.", value = 1 }'
UNREAD = {"b.zst": b"\x28\xb5\x2f\xfd"}


def week(project, web, page, *flags):
    web.pages["/docs/page"] = page
    project.run(timeout=0.3)
    return project.call("check", *flags)


def page(text, nonce=0):
    return html(f"<p>{text}</p><script>nonce = {nonce}</script>")


@pytest.mark.slow
def test_over_several_weeks_one_issue_is_opened_and_closed(project, web, github):
    project.claim(QUOTE, web.page())
    weeks = [
        ("clean", page(OFF), 0, []),
        ("noise", page(f"{OFF} See our new blog.", nonce=1), 0, []),
        ("outage", Reply(status=503), 3, []),
        ("change", page(ON), 1, ["open"]),
        ("outage while changed", Reply(status=503), 3, ["open"]),
        ("still changed", page(f"News. {ON}", nonce=2), 1, ["open"]),
        ("recovered", page(OFF), 0, ["open", "close"]),
    ]
    said = {}
    for name, content, code, writes in weeks:
        done = week(project, web, content, "--issues", "acme/audit")
        assert (name, done.returncode, github.writes) == (name, code, writes), done.stderr
        said[name] = done.stdout
    assert len(said["noise"].splitlines()) == 1
    assert "Broke (1)" in said["change"] and "[-off-] {+on+}" in said["change"]
    assert "Broke" not in said["still changed"] and "Recovered (1)" in said["recovered"]
    assert OFF in github.issues[0]["body"] and ON in github.issues[0]["body"]


def test_allow_inconclusive_passes_an_outage_but_not_one_that_follows_a_failure(project, web):
    project.claim(QUOTE, web.page())
    codes = [week(project, web, each, "--allow-inconclusive").returncode for each in ("", page(ON), Reply(status=503))]
    assert codes == [0, 1, 3]


def test_an_issue_is_updated_when_the_finding_changes_and_vendor_text_mentions_nobody(project, web, github):
    project.claim(QUOTE, web.page())
    week(project, web, page(ON), "--issues", "acme/audit")
    week(project, web, page("Memory decay is opt-in and ``` @team by default."), "--issues", "acme/audit")
    assert github.writes == ["open", "update"]
    assert [token.type for token in MarkdownIt().parse(github.issues[0]["body"]) if "@team" in token.content] == [
        "fence"
    ]


def test_a_dry_run_writes_nothing(project, web, github):
    project.claim(QUOTE, web.page())
    assert "would open" in week(project, web, page(ON), "--issues", "acme/audit", "--dry-run").stdout
    assert github.writes == []


def test_a_surface_gets_an_issue_only_after_three_unreadable_runs(project, web, github):
    project.claim(QUOTE, web.page())
    writes = []
    for content in [*[Reply(status=403)] * 4, page(OFF)]:
        week(project, web, content, "--issues", "acme/audit")
        writes.append(len(github.writes))
    assert (writes, github.writes) == ([0, 0, 1, 1, 2], ["open", "close"])


def test_known_lets_exactly_its_value_pass_and_is_pointed_out_once_it_no_longer_applies(project):
    seen = []
    for text in ("decay", "decay decay", "nothing"):
        project.check(KNOWN, {"a.md": text})
        result = json.loads(project.call("check", "--json").stdout)
        seen.append((result["exit"], result["outdated_known"]))
    assert seen == [(0, []), (1, ["it"]), (0, ["it"])]


def test_no_run_and_only_partial_runs_are_errors(project):
    assert "no run" in project.call("check").stderr
    project.check(QUOTE, {"a.md": OFF}, only=["it"])
    done = project.call("check")
    assert done.returncode == 2 and "--only" in done.stderr
    assert "is one run" in project.call("check", project.last_run).stderr


def test_an_old_run_fails_max_age(project):
    project.check(QUOTE, {"a.md": OFF})
    assert [project.call("check", "--max-age", days).returncode for days in (1, 0)] == [0, 3]


@pytest.mark.parametrize(("damage", "cause"), [('{"format": 1, "id"', "damaged"), ('{"format": 99}', "newer")])
def test_a_bad_record_is_passed_over_when_old_and_an_error_when_newest(project, damage, cause):
    project.check(QUOTE, {"a.md": OFF})
    project.run()
    bad = project.last_run
    (bad / "run.json").write_text(damage)
    done = project.call("check")
    assert done.returncode == 2 and cause in done.stderr
    project.check(QUOTE, {"a.md": ON})
    done = project.call("check")
    assert done.returncode == 1 and bad.name in done.stderr and "Broke (1)" in done.stdout


def test_junit_has_a_case_per_row_and_stays_xml(project):
    project.check(QUOTE, {"a.md": "Memory decay is opt-in and \x1b<on> by default."})
    project.call("check", "--junit", "out/junit.xml")
    suite = ElementTree.parse(project.root / "out/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("1", "1")
    assert "<on>" in suite.find("testcase/failure").text


def test_annotations_are_escaped_and_capped(project, monkeypatch):
    project.write({"docs/a.md": "memory\nMemory decay is opt-in and\n::error::100% by default."})
    claims = "".join(f'[claims.c{n}]\nsays = "So."\ncorpus = "main"\n{QUOTE}' for n in range(12))
    project.run(
        f'[corpora.main]\nkind = "folder"\npath = "docs"\n{claims}'.replace("probe", 'control = "memory"\nprobe')
    )
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    commands = [line for line in project.call("check").stdout.splitlines() if "::error" in line]
    assert len(commands) == 10
    assert commands[0].startswith("::error file=audit.toml,line=5,title=c0::So.%0A")
    assert commands[0].count("::error") == 1 and "100%25" in commands[0]


def test_a_run_that_lost_its_record_is_damaged_unless_only_its_ignored_evidence_is_left(project):
    project.check(QUOTE, {"a.md": OFF})
    project.run()
    codes = []
    for name in ("run.json", "report.md"):
        (project.last_run / name).unlink()
        codes.append(project.call("check").returncode)
    assert codes == [2, 0]


def test_junit_has_an_error_for_a_run_that_is_too_old(project):
    project.check(QUOTE, {"a.md": OFF})
    for days, counts in ((1, ("1", "0")), (0, ("2", "1"))):
        project.call("check", "--allow-inconclusive", "--max-age", days, "--junit", "junit.xml")
        suite = ElementTree.parse(project.root / "junit.xml").find("testsuite")
        assert (suite.get("tests"), suite.get("errors")) == counts
    assert "days old" in suite.find("testcase/error").get("message")


def test_an_outage_does_not_hide_a_failing_bound_behind_an_older_known_value(project):
    project.check(KNOWN, {"a.md": "decay"})
    project.check(KNOWN, {"a.md": "decay " * 6, **UNREAD})
    shutil.rmtree(project.root / "docs")
    for _ in range(2):
        project.run()
        done = project.call("check", "--allow-inconclusive")
        assert (done.returncode, "found at least 6" in done.stdout) == (3, True)
    project.check(KNOWN.replace("decay", "hebbian"))
    assert project.call("check", "--allow-inconclusive").returncode == 0


@pytest.mark.parametrize(("text", "code"), [(OFF, 0), (ON, 3)])
def test_a_known_outage_does_not_hide_the_failure_before_it(project, text, code):
    project.check(QUOTE + 'known = { why = "Often down.", reason = "unreachable" }', {"a.md": text})
    shutil.rmtree(project.root / "docs")
    project.run()
    assert project.call("check", "--allow-inconclusive").returncode == code


def test_a_bound_at_the_known_value_is_inconclusive(project):
    project.check(KNOWN, {"a.md": "decay"})
    project.check(KNOWN, UNREAD)
    done = project.call("check", "--junit", "junit.xml")
    assert done.returncode == 3 and "Found at least 1, which may be more than `known` acknowledges." in done.stdout
    assert "at least 1" in ElementTree.parse(project.root / "junit.xml").find("testsuite/testcase/error").text
    said = json.loads(project.call("check", "--allow-inconclusive", "--json").stdout)
    assert (said["exit"], said["known"], said["outdated_known"]) == (0, [], [])
    assert said["inconclusive"] == [{"claim": "it", "corpus": "main", "reason": "incomplete"}]
    project.call("site")
    assert "1 inconclusive" in (project.root / "site/badge.svg").read_text()


def test_a_bound_at_the_known_value_does_not_hide_a_larger_exact_one(project):
    project.check(KNOWN, {"a.md": "decay decay"})
    project.check(KNOWN, {"a.md": "decay", **UNREAD})
    done = project.call("check", "--allow-inconclusive")
    assert (done.returncode, "found 2" in done.stdout) == (3, True)


def test_a_bound_at_the_known_value_closes_no_issue(project, github):
    project.check(KNOWN, {"a.md": "decay decay", **UNREAD})
    project.call("check", "--issues", "acme/audit")
    project.check(KNOWN, {"a.md": "decay"})
    project.call("check", "--issues", "acme/audit")
    assert github.writes == ["open"]
