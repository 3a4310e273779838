import os
import shutil
import subprocess
import sys

import pytest

from tests.support.action import ACTION, Runner
from tests.support.repository import Repository
from vendorprobe import read_record, shipped

AUDIT = """
title = "Drift"
[corpora.a]
kind = "folder"
path = "a"
[corpora.b]
kind = "folder"
path = "b"
[claims.opt-in]
says = "It is opt-in."
probe = "quote"
corpus = ["a", "b"]
text = "Decay is off by default."
control = "Decay"
[claims.reads]
says = "Reads change nothing."
probe = "experiment"
corpus = "a"
driver = "calibration"
scenario = "read"
"""
# A name that would run as a command if it were pasted into a script.
FOLDER = "my $(touch ran) audit"


@pytest.fixture
def runner(tmp_path, repository):
    files = {"audit.toml": AUDIT, "a/doc.md": "Decay is off by default.", "b/doc.md": "Decay is off by default."}
    repository.commit({f"{FOLDER}/{name}": text for name, text in files.items()})
    repository.git("clone", "-q", "--bare", ".", str(tmp_path / "origin"))
    repository.git("remote", "add", "origin", str(tmp_path / "origin"))
    repository.git("push", "-qu", "origin", "main")
    return Runner(tmp_path / "runner", repository.path)


def pushed(repository):
    return [name for name in repository.git("ls-tree", "-r", "--name-only", "origin/main").split() if "reports" in name]


@pytest.mark.slow
def test_it_records_commits_publishes_and_opens_an_issue_when_a_claim_breaks(runner, repository, github, tmp_path):
    inputs = {"audit": FOLDER, "commit": "true", "issues": "true", "site": "site"}
    assert runner.job(**inputs) == 0, runner.log
    assert [name.rpartition("/")[2] for name in pushed(repository)] == ["report.md", "run.json"]

    other = Repository(tmp_path / "other")
    other.git("pull", "-q", str(tmp_path / "origin"), "main")
    other.commit({"unrelated": "pushed while the audit ran"})
    other.git("push", "-q", str(tmp_path / "origin"), "main")
    repository.commit({f"{FOLDER}/a/doc.md": "Decay is on by default."})
    assert runner.job(**inputs) == 1, runner.log
    assert len(pushed(repository)) == 4
    assert github.writes == ["open"]
    assert f"::error file={FOLDER}/audit.toml,line=9,title=opt-in::" in runner.log
    assert "[-off-] {+on+}" in runner.summary.read_text()
    assert "fails" in (repository.path / "site/index.html").read_text()
    assert not list(tmp_path.rglob("ran"))


@pytest.mark.slow
def test_a_rejected_push_fails_the_job_only_after_the_site_and_the_check(runner, repository, tmp_path):
    hook = tmp_path / "origin/hooks/pre-receive"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    assert runner.job(audit=FOLDER, commit="true", site="site") == 1
    assert "::error::The run's record could not be pushed" in runner.log
    assert (repository.path / "site/index.html").exists() and runner.summary.read_text()


@pytest.mark.parametrize("environment", ["github-hosted", "self-hosted"])
def test_experiments_lift_the_restriction_on_a_hosted_runner_and_else_name_it(
    runner, tmp_path, monkeypatch, environment
):
    (programs := tmp_path / "programs").mkdir()
    for name, script in {"unshare": "exit 1", "sudo": 'echo "sudo $* with $LD_LIBRARY_PATH"'}.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{programs}:{os.environ['PATH']}")
    monkeypatch.setenv("RUNNER_ENVIRONMENT", environment)
    assert runner.job(audit=FOLDER, experiments="true") == 1
    assert "::error::Experiments need" in runner.log
    assert (f"_userns=0 with {sys.prefix}/lib" in runner.log) == (environment == "github-hosted")


@pytest.mark.slow
def test_shards_are_merged_and_only_the_whole_is_committed(runner, repository):
    for shard in ("1/2", "2/2"):
        assert runner.job(audit=FOLDER, shard=shard, commit="true") == 0, runner.log
    assert not pushed(repository)
    shutil.rmtree(repository.path / "reports")
    assert runner.job(audit=FOLDER, merge="true", commit="true") == 0, runner.log
    assert len(read_record(repository.path / pushed(repository)[1]).results) == 3


def test_a_forks_pull_request_gets_no_token_experiment_commit_or_issue(runner, repository, github):
    search = '[corpora.c]\nkind = "github"\norg = "acme"\n'
    search += '[claims.s]\nsays = "So."\nprobe = "search"\ncorpus = "c"\nterms = ["memory"]\n'
    repository.commit({f"{FOLDER}/audit.toml": AUDIT + search, f"{FOLDER}/a/doc.md": "Decay is on by default."})
    assert runner.job(fork="other/audit", audit=FOLDER, commit="true", issues="true", experiments="true") == 1
    (run,) = (repository.path / "reports").iterdir()
    assert [(row.outcome, row.reason) for row in read_record(run).results[2:]] == [
        ("skipped", None),
        ("inconclusive", "no-token"),
    ]
    assert not pushed(repository) and not github.requests


@pytest.mark.slow
def test_an_outage_passes_and_a_bad_audit_does_not(runner, repository):
    for name in "ab":
        shutil.rmtree(repository.path / FOLDER / name)
    assert runner.job(audit=FOLDER) == 0, runner.log
    assert runner.job(audit=FOLDER, allow_inconclusive="false") == 3
    assert runner.job(audit="missing.toml") != 0


@pytest.mark.slow
def test_it_installs_itself(runner):
    assert runner.job(installs=True, audit=FOLDER) == 0, runner.log


def test_no_expression_is_pasted_into_a_script():
    assert [step["id"] for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")] == []


def test_actionlint_passes_on_every_workflow(tmp_path):
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not installed")
    files = [*(shipped.ROOT / ".github/workflows").glob("*.yml"), shipped.TEMPLATES / "drift/workflow.yml"]
    for index, block in enumerate((shipped.ROOT / "docs/ci.md").read_text().split("```yaml\n")[1:]):
        if block.startswith("name:"):
            files.append(tmp_path / f"{index}.yml")
            files[-1].write_text(block.partition("```")[0])
    done = subprocess.run(["actionlint", *files], cwd=shipped.ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout, len(files)) == (0, "", 6)


def test_the_docs_show_the_workflow_that_init_writes():
    assert (shipped.TEMPLATES / "drift/workflow.yml").read_text() in (shipped.ROOT / "docs/ci.md").read_text()
