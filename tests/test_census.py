"""The tables in the README and in the manual say what the run that they cite found."""

import json
import re

from vendorprobe import load_audit, shipped


def cited(page):
    """The page, and the record that it links to."""
    text = (shipped.ROOT / page).read_text()
    (name,) = set(re.findall(r"reports/([^/\s]+)/report\.md", text))
    return text, json.loads((shipped.ROOT / "reports" / name / "run.json").read_text())


def headlines(record):
    """Each system's name, verdict and status."""
    audit = record["audit"]
    for cell in record["answers"]:
        if cell["question"] == "read-writes":
            answer = audit["answers"][cell["vendor"]]["read-writes"]
            verdict = answer.get("verdict") or answer["parts"][0]["verdict"]
            yield audit["vendors"][cell["vendor"]]["name"], verdict.replace("-", " "), cell["status"]


def test_the_readme_puts_each_system_under_its_recorded_verdict():
    text, record = cited("README.md")
    systems = dict(re.findall(r"^\| \*\*(.+?)\*\*.*?\| (.*) \|$", text, re.M))
    assert [name for name, verdict, _ in headlines(record) if name not in systems[verdict]] == []


def test_the_census_shows_each_recorded_verdict_and_status():
    text, record = cited("docs/census.md")
    for name, verdict, status in headlines(record):
        assert re.search(rf"^\| {re.escape(name)}( \(.*?\))? \| {verdict} \|.*\| {status}\b", text, re.M), name
    assert len(list(headlines(record))) == len(load_audit(shipped.AUDIT).vendors)
