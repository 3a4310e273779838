"""Files may be examined in other processes. That changes no result, whatever happens to those processes."""

import os
import pickle
import signal
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.probes.scan.test_findings_cache import CLAIMS
from vendorprobe import limits
from vendorprobe.corpora.access import Progress
from vendorprobe.corpora.git.directory import GitDir
from vendorprobe.probes.scan import head_start, worker
from vendorprobe.probes.scan.batches import Job, Listed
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


def test_threads_that_share_a_worker_each_get_their_own_results():
    one, pickled = Worker(), pickle.dumps(Job(len))
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda size: one.call(pickled, [(b"x" * size,)]), range(0, 2_000_000, 20_000)))
    one.stop()
    assert results == [[(0, size)] for size in range(0, 2_000_000, 20_000)]


def as_it_is(content, ending):
    return content


@pytest.mark.parametrize("damage", ["lose", "spoil"])
def test_a_file_that_a_process_cannot_read_for_itself_is_left_to_the_reader(eager, repository, damage):
    contents = {f"{number}.txt": f"file {number} " * 100 for number in range(6)}
    repository.commit(contents)
    directory = GitDir(repository.path)
    listed = {each.path: Listed(each.digest, each.size, (".txt",)) for each in directory.entries("HEAD")}
    getattr(repository, damage)("2.txt")
    with Workers(SimpleNamespace(progress=Progress(None))) as workers:
        read = dict(workers.map_listed(as_it_is, directory.by_digest(), listed, size=100))
    assert list(listed) == ["2.txt"]
    assert read == {path: text.encode() for path, text in contents.items() if path != "2.txt"}
    assert eager and None not in eager


def test_a_request_that_was_left_half_read_does_not_answer_the_next(repository):
    repository.commit({"a": "first", "b": "second", "c": "third"})
    directory = GitDir(repository.path)
    first, second, third = (each.digest for each in directory.entries("HEAD"))
    fetch = directory.by_digest()
    assert next(fetch([first, second])) == b"first"
    assert list(fetch([third] * 500)) == [b"third"] * 500
    fetch.close()


def test_only_a_first_run_starts_a_worker_early_and_that_one_does_the_work(eager, tmp_path, monkeypatch):
    monkeypatch.setenv("VENDORPROBE_CACHE", str(tmp_path))
    head_start.give()
    (early,) = worker._early
    assert set(mapped(process_id).values()) - {os.getpid()} == {early.pid}
    (tmp_path / "findings").mkdir()
    head_start.give()
    assert not worker._early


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
