"""What a release stored still works. Each folder here was written by the commit that it is named after, and is never
edited: two real runs of every probe and corpus kind, with a driver and a template such as a user would write."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.project import Project
from vendorprobe import load_audit, read_record

RELEASES = sorted(folder.parent for folder in Path(__file__).parent.glob("*/audit.toml"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def stored(request, tmp_path, registries):
    root = shutil.copytree(request.param, tmp_path / "stored")
    subprocess.run(["git", "clone", "-qb", "main", "repository.bundle", "repository"], cwd=root, check=True)
    shutil.copytree(root / "packages", tmp_path / "cache" / "packages")
    return Project(root)


def runs(project):
    return sorted(project.reports.iterdir())


def test_its_records_open_whole_and_its_audit_keeps_its_hashes(stored):
    hashes = {name: claim.digest for name, claim in load_audit(stored.root).claims.items()}
    for run in runs(stored):
        record = read_record(run)
        assert json.loads(record.to_json()) == json.loads((run / "run.json").read_text())
        assert record.claim_hashes == hashes


def test_its_runs_verify(stored):
    for run in runs(stored):
        done = stored.cli("verify", run, "--json")
        assert (done.returncode, json.loads(done.stdout)["same"]) == (0, 23), done.stdout


def test_its_runs_differ_as_they_did(stored):
    changes = json.loads(stored.cli("diff", *runs(stored), "--json").stdout)["changes"]
    assert [change["kind"] for change in changes] == ["broke"] + ["unchecked"] * 5
    assert changes[0]["commit"].endswith("Turn decay on")
    assert stored.cli("check").returncode == 1


def test_its_template_still_finds_every_value(stored):
    done = stored.cli("site", "--templates", "templates")
    assert done.returncode == 0, done.stderr
    page = (stored.root / "site" / "download.html").read_text()
    for sentence in ("Shelf on decays: no, a finding.", "Vault on decays: closed, a closed.", "off on repo is broke."):
        assert sentence in page


def test_its_driver_still_runs(stored):
    (result,) = stored.run(only=["counts"], experiments=True, allow_unisolated=True).results
    assert (result.outcome, result.value) == ("holds", ["record"])
