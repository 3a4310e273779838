"""`verify` computes again all that a reader is shown, so an edit to any of it is caught."""

import json

import pytest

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
