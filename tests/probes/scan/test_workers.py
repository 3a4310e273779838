"""Files may be examined in other processes. That changes no result, whatever happens to those processes."""

import os
import signal
from types import SimpleNamespace

import pytest

from tests.probes.scan.test_findings_cache import CLAIMS
from vendorprobe import limits
from vendorprobe.corpora.access import Progress
from vendorprobe.probes.scan.tally import Tallier
from vendorprobe.probes.scan.worker import Worker
from vendorprobe.probes.scan.workers import Workers

FILES = [(number, (b"file %d" % number, os.getpid())) for number in range(6)]


@pytest.fixture
def eager(monkeypatch):
    """Every file is a batch, and worth sending. Gives what each call of a worker returned."""
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(limits, "SHARED_BYTES", 0)
    monkeypatch.setattr(limits, "BATCH_BYTES", 1)
    answers, call = [], Worker.call

    def noted(*arguments):
        answers.append(answer := call(*arguments))
        return answer

    monkeypatch.setattr(Worker, "call", noted)
    return answers


def mapped(function, **options):
    with Workers(SimpleNamespace(progress=Progress(None))) as workers:
        return dict(workers.map(function, FILES, size=100, **options))


def process_id(content, parent):
    return os.getpid()


def dies_elsewhere(content, parent):
    if os.getpid() != parent:
        os.kill(os.getpid(), signal.SIGKILL)
    return content


def test_a_run_finds_the_same_with_other_processes_as_without(project, repository, request, tmp_path, monkeypatch):
    files = {"a.py": "hebb(memory)\n" * 9, "b.md": "It is **off** by default [[a]]", "c.bin": b"\0hebb"}
    repository.commit(files | {f"{number}.md": f"he*bb*ian {number}" for number in range(20)})
    project.audit(f"[corpora.main]\n{repository.local}{CLAIMS}")
    alone = project.run()
    answers = request.getfixturevalue("eager")
    monkeypatch.setenv("VENDORPROBE_CACHE", str(tmp_path / "empty"))
    shared = project.run()
    assert (shared.results, shared.corpora) == (alone.results, alone.corpora)
    assert alone.results[0].value == 30
    assert answers and None not in answers


def test_the_files_of_a_process_that_is_killed_are_examined_here(eager):
    assert mapped(dies_elsewhere) == {name: content for name, (content, _) in FILES}
    assert set(eager) == {None}


def test_no_process_outlives_the_run(eager):
    (other,) = set(mapped(process_id).values()) - {os.getpid()}
    with pytest.raises(ProcessLookupError):
        os.kill(other, 0)


def test_what_must_stay_here_does(eager):
    assert set(mapped(process_id, is_local=True).values()) == {os.getpid()}


def test_a_small_run_starts_no_process_until_it_has_taken_long(eager, monkeypatch):
    monkeypatch.setattr(limits, "SHARED_BYTES", 101)
    assert set(mapped(process_id).values()) == {os.getpid()}
    monkeypatch.setattr(limits, "SHARED_SECONDS", 0)
    assert set(mapped(process_id).values()) != {os.getpid()}


class Crashing(Tallier):
    def examine(self, document) -> None:
        raise ZeroDivisionError


def test_a_crash_in_another_process_is_a_crash_and_never_a_zero(project, eager, monkeypatch, caplog):
    monkeypatch.setattr("vendorprobe.probes.text.count.Tallier", Crashing)
    row = project.check('probe = "count"\nterms = ["hebb"]\nexpect = 0', {"a.md": "hebb"})
    assert (row.outcome, row.reason, row.value) == ("inconclusive", "crash", None)
    assert None in eager
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()
