import json
import resource
import signal
import socket
import subprocess

import pytest

from tests.support.project import COMMAND
from vendorprobe import RecordError, read_record

COUNT = 'probe = "count"\nterms = ["hebbian"]\n'


def test_two_runs_on_the_same_evidence_differ_only_in_times(project):
    project.check(COUNT, {"b.txt": "hebbian", "a.txt": "hebbian"})
    first, second = project.run(), project.run()
    times = {"id", "started", "finished"}
    assert first.id < second.id
    assert first.model_dump(exclude=times) == second.model_dump(exclude=times)
    assert read_record(project.last_run) == second


def test_no_excerpts_leaves_no_vendor_text(project):
    project.check('probe = "quote"\ntext = "off by default"', {"a.md": "xyzzy on by default"}, excerpts=False)
    project.check(COUNT, {"b.md": "xyzzy hebbian"}, excerpts=False)
    assert not [file for file in project.reports.rglob("*.*") if file.is_file() and "xyzzy" in file.read_text()]
    assert read_record(project.last_run).results[0].hits[0].line == 1


def test_runs_at_once_do_not_collide(project, repository):
    repository.commit({"a.txt": "memory hebbian"})
    project.claim(COUNT, repository.remote)
    runs = [subprocess.Popen([*COMMAND, "run"], cwd=project.root, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert [read_record(run).results[0].value for run in project.reports.iterdir()] == [1, 1, 1]


def hear_interrupts():
    """A shell starts its background jobs deaf to them."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_run(project, how):
    with socket.create_server(("127.0.0.1", 0)) as server:
        project.claim(COUNT, f'kind = "git"\nurl = "http://127.0.0.1:{server.getsockname()[1]}/a/b"')
        process = subprocess.Popen(
            [*COMMAND, "run"], cwd=project.root, stderr=subprocess.PIPE, preexec_fn=hear_interrupts
        )
        server.settimeout(60)
        with server.accept()[0]:
            process.send_signal(how)
            assert b"Traceback" not in process.communicate(timeout=30)[1]
    assert not list(project.reports.glob("*" if how != signal.SIGKILL else "[!.]*"))
    project.check(COUNT, {})
    assert list(project.reports.iterdir()) == [project.last_run]


def test_a_write_that_fails_leaves_no_run(project):
    project.write({"docs/a.txt": "memory"})
    project.claim(COUNT)
    done = project.cli("run", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)))
    assert (done.returncode, list(project.reports.iterdir())) == (2, [])
    assert "Nothing was recorded" in done.stderr


@pytest.mark.parametrize(("text", "cause"), [('{"format": 1', "damaged"), (json.dumps({"format": 99}), "Upgrade")])
def test_a_record_that_can_not_be_read_says_why(project, text, cause):
    project.write({"run/run.json": text})
    with pytest.raises(RecordError, match=cause):
        read_record(project.root / "run")
