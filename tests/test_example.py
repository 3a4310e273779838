import re

import pytest

from vendorprobe import load_audit, run_audit, shipped

CLIENTS, TELEMETRY = (shipped.ROOT / "examples" / name / "audit.toml" for name in ("http-clients", "telemetry"))
FIRST, SECOND = (
    re.findall(r"^```toml\n(.*?)^```", half, re.M | re.S)
    for half in (shipped.ROOT / "docs" / "tutorial.md").read_text().split("# Second half")
)


def test_the_tutorial_builds_the_first_example_and_quotes_the_second():
    assert "\n".join(FIRST) == CLIENTS.read_text()
    lines = TELEMETRY.read_text().splitlines()
    assert SECOND and [line for line in "".join(SECOND).splitlines() if line not in lines] == []
    assert len(lines) <= 125 and max(map(len, lines)) <= 120


def test_the_example_holds_on_the_real_packages(tmp_path):
    record = run_audit(load_audit(CLIENTS), tmp_path)
    assert [answer.status for answer in record.answers] == ["supported"] * 4


@pytest.mark.slow
def test_the_telemetry_example_holds_on_the_real_releases(tmp_path):
    record = run_audit(load_audit(TELEMETRY), tmp_path)
    assert {row.claim: row.advice for row in record.results if row.outcome != "holds"} == {}
    assert {answer.status for answer in record.answers} == {"supported"}
    assert [row.since for row in record.results if row.timeline] == [
        "4.29.0",
        "0.28.0",
        "0.23.0",
        "9.0.6",
        "1.5.4",
        "5.14.0",
    ]
