"""`verify` computes again all that a reader is shown, so an edit to any of it is caught."""

import json

import pytest

from tests.support.web import html
from vendorprobe import read_record
from vendorprobe.corpora.access import Settings
from vendorprobe.reports.markdown import render_report
from vendorprobe.runs.replay import replay
from vendorprobe.runs.verify import verify

CLAIMS = """
corpora.lost = { kind = "folder", path = "missing" }
controls.known = { corpus = "main", present = "memory" }
[claims]
zero = { says = "So.", corpus = ["main", "lost"], probe = "count", terms = ["decay"], expect = 0 }
off = { says = "So.", corpus = "main", probe = "quote", text = "Decay is off by default" }
ever = { says = "So.", corpus = "main", probe = "history", terms = ["decay"] }
"""
SKIPPED = {"outcome": "skipped", "value": None, "exact": False, "hits": [], "by_term": {}, "controls": []}
FINDINGS = {
    "skipped": lambda record: record["results"][0].update(SKIPPED),
    "an unread row's hits": lambda record: record["results"][1].update(hits=record["results"][0]["hits"]),
    "an unread row's reason": lambda record: record["results"][1].update(reason="blocked"),
    "nearest": lambda record: record["results"][2]["nearest"]["excerpt"].update(match="Decay is off"),
    "commit": lambda record: record["results"][3]["hits"][0].update(commit="0" * 40),
    "hit's date": lambda record: record["results"][3]["hits"][0].update(date="2020-01-01"),
    "corpus's date": lambda record: record["corpora"]["main"].update(date="2020-01-01T00:00:00Z"),
    "coverage": lambda record: record["corpora"]["main"]["coverage"].update(text=99),
    "run's date": lambda record: record.update(started="2020-01-01T00:00:00Z"),
}
WORDING = {
    "surface": lambda record: record["corpora"]["main"].update(surface="repository elsewhere"),
    "matcher": lambda record: record["versions"].update(matcher="0"),
    "no matcher": lambda record: record["versions"].pop("matcher"),
    "note": lambda record: record["results"][0].update(notes=["Confirmed."]),
    "command": lambda record: record["results"][0].update(command="true"),
    "control": lambda record: record["results"][0]["controls"][0].update(detail="All is well."),
}


@pytest.fixture
def run(project, repository):
    repository.commit({"a.md": "memory. Decay is on by default."})
    project.run(f"{CLAIMS}[corpora.main]\n{repository.local}")
    return project.last_run


def verified(run, *edits):
    """Without report.md, which would give any edit away."""
    stored = json.loads(original := (run / "run.json").read_text())
    for edit in edits:
        edit(stored)
        (run / "report.md").unlink(missing_ok=True)
    (run / "run.json").write_text(json.dumps(stored))
    with replay(run, record := read_record(run), Settings()) as access:
        found = verify(run, record, access, render_report)
    (run / "run.json").write_text(original)
    return found


def another_build(record):
    del record["build"]


def test_any_edit_is_caught(run):
    assert verified(run).differences == []
    assert [name for name, edit in (FINDINGS | WORDING).items() if not verified(run, edit).differences] == []


def test_another_build_is_held_to_the_findings_but_not_to_our_wording(run):
    assert [name for name, edit in FINDINGS.items() if not verified(run, edit, another_build).differences] == []
    assert [name for name, edit in WORDING.items() if verified(run, edit, another_build).differences] == []


def test_a_difference_under_another_extractor_is_ours_and_is_not_confirmed(project, run):
    stored = json.loads((run / "run.json").read_text())
    another_build(stored)
    stored["versions"]["matcher"], stored["results"][0]["value"] = "0", 7
    (run / "run.json").write_text(json.dumps(stored))
    done = project.cli("verify", run)
    assert (done.returncode, "our own extractor changed: zero on main: value was 7" in done.stdout) == (3, True)


def test_an_edited_report_is_caught(project, run):
    (run / "report.md").write_text((run / "report.md").read_text().replace("fails", "holds"))
    done = project.cli("verify", run)
    assert (done.returncode, "report.md" in done.stdout) == (1, True)


def test_a_packages_date_is_held_to_the_registrys(project, registries):
    registries.npm("thing", "1.0.0", {"a.js": "memory"})
    project.check('probe = "files"', corpus='kind = "npm"\nname = "thing"')
    found = verified(project.last_run, lambda record: record["corpora"]["main"].update(date="2020-01-01T00:00:00Z"))
    assert found.differences == ["main: date was 2020-01-01T00:00:00Z, is 2026-01-01T00:00:00Z"]


@pytest.mark.parametrize(("part", "differs"), [("page text", True), ("page walk", True), ("lxml", False)])
def test_our_own_build_has_one_version_of_each_of_our_parts_but_not_of_a_library(project, web, part, differs):
    web.pages["/docs/page"] = html("memory")
    project.check('probe = "count"\nterms = ["memory"]', corpus=web.page())
    assert part in read_record(project.last_run).versions
    found = verified(project.last_run, lambda record: record["versions"].update({part: "0"}))
    assert [part in line for line in found.differences] == [True] * differs


def test_an_exact_value_that_an_upgrade_makes_a_bound_is_not_confirmed(project):
    project.check('probe = "count"\nterms = ["decay"]', {"a.md": "decay", "b.zst": b"\x28\xb5\x2f\xfd"})

    def as_exact(record):
        record["versions"]["matcher"], record["results"][0]["exact"] = "0", True

    upgraded, edited = verified(project.last_run, as_exact, another_build), verified(project.last_run, as_exact)
    assert (upgraded.differences, "exact was True, is False" in upgraded.ours[0]) == ([], True)
    assert (edited.ours, "exact was True, is False" in edited.differences[-1]) == ([], True)


def test_a_missing_report_is_mentioned_and_is_no_failure(project, run):
    (run / "report.md").unlink()
    done = project.call("verify", run)
    assert (done.returncode, "no report.md" in done.stderr) == (0, True)
