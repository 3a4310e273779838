import json
from pathlib import Path

import pytest

from vendorprobe import read_record
from vendorprobe.reports.markdown import render_report
from vendorprobe.runs.load import revive

# Real runs, never edited.
RELEASED = sorted(Path(__file__).parent.glob("format-*/*/run.json"))


@pytest.fixture(params=RELEASED, ids=lambda file: file.parents[1].name)
def file(request):
    return request.param


def test_format_1_is_among_them():
    assert read_record(RELEASED[0]).format == 1


def test_a_released_record_opens_whole(file):
    record = read_record(file)
    assert json.loads(record.to_json()) == json.loads(file.read_text())
    assert record.id in render_report(record)


def test_its_audit_is_still_valid_and_its_claims_keep_their_hashes(file):
    record = read_record(file)
    assert {name: claim.digest for name, claim in revive(record.audit, file).claims.items()} == record.claim_hashes


def test_the_commands_read_it(project, file):
    run, claim = file.parent, read_record(file).results[0].claim
    calls = [
        ("explain", run, claim),
        ("diff", run, run),
        ("check", "--allow-inconclusive", run.parent),
        ("site", run.parent),
    ]
    assert [project.cli(*call).returncode for call in calls] == [0] * 4
