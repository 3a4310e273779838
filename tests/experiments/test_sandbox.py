import shutil
import subprocess
import sys
import time
import uuid
from textwrap import dedent, indent

import pytest

from tests.support.project import COMMAND, verdict
from vendorprobe.reports.view import RunView

DRIVER = """
import os, socket, subprocess, sys, time
from vendorprobe.experiments.drivers import calibration
from vendorprobe.experiments.protocol import NoSuchOperation

SETTINGS = {"reads": "nothing", "supersedes": True, "leaks": False, "leftover": False}

class Driver(calibration.Driver):
"""
CLAIM = 'probe = "experiment"\ndriver = "own.py"\nscenario = "read"\n'


def driver(project, methods, head='PACKAGE = ""'):
    project.write({"own.py": head + DRIVER + indent(dedent(methods), "    ")})


def run(project, keys="expect = []", **options):
    return project.check(CLAIM + keys, {}, experiments=True, **options)


def is_running(mark):
    return subprocess.run(["pgrep", "-f", mark], capture_output=True).returncode == 0


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("methods", "reason", "said"),
    [
        ("def start(self): print('last words'); os._exit(0)", "error", "last words"),
        ("def read(self, *args): raise TypeError('search() lost an argument')", "error", "lost an argument"),
        ("def read(self, *args): return []", "control-failed", "Every search returns"),
        ("def dump(self): return [r._replace(target='log') for r in super().dump()]", "control-failed", "further"),
        ("def dump(self): return []", "control-failed", "further"),
        ("def dump(self): return self.__dict__.setdefault('old', list(super().dump()))", "control-failed", "further"),
        (
            "def dump(self): return [r._replace(fields={**r.fields, 't': time.time()}) for r in super().dump()]",
            "control-failed",
            "Two dumps",
        ),
    ],
)
def test_a_broken_engine_never_reads_as_nothing_changed(project, methods, reason, said):
    driver(project, methods)
    result = run(project)
    assert verdict(result) == ("inconclusive", reason, None)
    assert said in result.advice and str(project.root) not in result.advice


def test_a_failed_control_shows_its_before_and_after(project):
    driver(
        project,
        """
        def dump(self):
            self.dumps = getattr(self, "dumps", 0) + 1
            return [*super().dump(), calibration.Row("log", "clock", "now", {"ticks": self.dumps})]
        """,
    )
    result = run(project)
    assert [(change.field, change.before, change.after) for change in result.changes] == [("ticks", "1", "2")]
    explained = project.cli("explain", project.last_run, "it").stdout
    assert "ticks: was 1, is 2" in explained and "those of the failed control" in explained


@pytest.mark.parametrize(
    ("head", "expect", "outcome"),
    [
        ("", '["record"]', "holds"),
        ("EDGES = True", '["record"]', "inconclusive"),
        ("", '{ lacks = ["edge"] }', "inconclusive"),
    ],
)
def test_edges_are_needed_only_where_they_are_spoken_of(project, head, expect, outcome):
    methods = "def dump(self): return [row for row in super().dump() if row.target != 'edge']"
    driver(project, methods, f'PACKAGE = ""\n{head}')
    assert run(project, f'settings.reads = "stamp"\nexpect = {expect}').outcome == outcome


@pytest.mark.slow
def test_a_python_that_the_machine_lacks_is_named(project):
    driver(project, "pass")
    assert "needs Python 3.99 whose sqlite3" in run(project, 'python = "3.99"\nsqlite_extensions = true').advice


@pytest.mark.slow
def test_the_engine_runs_on_the_python_that_the_claim_chooses(project):
    ours = f"3.{sys.version_info.minor}"
    driver(project, f"def start(self): super().start(); assert not sys.version.startswith('{ours}.')")
    result = run(project, f'python = ">=3.11,!={ours}.*"\nexpect = []')
    if "The claim needs Python" in (result.advice or ""):
        pytest.skip("There is no second Python")
    assert result.outcome == "holds", result.advice


def test_the_engine_has_loopback_alone_and_none_of_our_environment(project, web, monkeypatch):
    monkeypatch.setenv("SECRET_TOKEN", "1")
    driver(
        project,
        f"""
        def start(self):
            super().start()
            assert "SECRET_TOKEN" not in os.environ and os.environ["GIVEN"] == "true"
            assert not os.listdir(os.environ["HOME"])
            assert socket.socket().connect_ex(("127.0.0.1", {web.server_port}))
            socket.create_connection(("127.0.0.1", int(self.model_url.split(":")[2].split("/")[0])))
        """,
    )
    result = run(project, "expect = []\nsettings.GIVEN = true")
    assert verdict(result) == ("holds", None, []), result.advice


def hanging(project):
    mark = str(uuid.uuid4())
    child = f'subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)", "{mark}"], start_new_session=True)'
    driver(project, f"def start(self): {child}; print('waiting'); time.sleep(99)")
    return mark


def test_a_hang_ends_at_the_time_limit_with_all_that_it_started(project):
    mark = hanging(project)
    result = run(project, "expect = []\ntime_limit = 3")
    assert verdict(result) == ("inconclusive", "error", None) and "time_limit" in result.advice
    wait_until(lambda: not is_running(mark))


def test_nothing_outlives_a_run_that_is_killed(project):
    mark = hanging(project)
    project.write({"docs/a.md": "memory"})
    project.claim(CLAIM)
    with subprocess.Popen([*COMMAND, "run", "--experiments"], cwd=project.root, stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: is_running(mark))
        process.kill()
    wait_until(lambda: not is_running(mark))


def test_without_a_namespace_it_runs_only_when_told_to(project, tmp_path, monkeypatch):
    for program in ("bwrap", "unshare"):
        (tmp_path / program).symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    driver(project, "pass")
    refused, allowed = run(project), run(project, allow_unisolated=True)
    assert refused.outcome == "inconclusive" and "--allow-unisolated" in refused.advice
    assert allowed.outcome == "holds" and "It ran with the network open." in allowed.notes


def test_a_missing_operation_is_said_in_place_of_a_verdict(project):
    driver(project, "def read(self, *args): raise NoSuchOperation('It has no search.')")
    assert verdict(run(project)) == ("inconclusive", "empty-scope", None)
    answer = '[vendors.v]\nname = "V"\n[questions.q]\nasks = "So?"\n[answers.v.q]\nverdict = "yes"\nrests_on = ["it"]'
    project.claim(CLAIM + answer, 'kind = "folder"\npath = "docs"\nvendor = "v"')
    assert RunView(project.run(experiments=True)).vendors[0].cells["q"].verdict == "no such operation"


@pytest.mark.slow
@pytest.mark.parametrize("requirements", [[], ["no-such-dependency"]])
def test_the_pinned_package_is_installed_apart_or_its_log_is_given(project, registries, monkeypatch, requirements):
    monkeypatch.setenv("UV_NO_CONFIG", "1")
    monkeypatch.setenv("UV_DEFAULT_INDEX", f"{registries.url}/simple")
    for version, reads in (("1.0", "stamp"), ("2.0", "strengthen")):
        registries.wheel("engine", version, {"engine.py": f"READS = '{reads}'  # memory"})
    methods = "def start(self): import engine; self.settings['reads'] = engine.READS; super().start()"
    driver(project, methods, f"REQUIREMENTS = {requirements}")
    project.claim(CLAIM, 'kind = "pypi"\nname = "engine"\nversion = "1.0"')
    record = project.run(experiments=True)
    (result,) = record.results
    if requirements:
        assert result.outcome == "inconclusive" and "no-such-dependency" in result.advice
    else:
        assert (result.value, record.corpora["main"].installed) == (["record"], {"engine": "1.0"})
    assert "127.0.0.1" not in record.to_json()


@pytest.mark.slow
def test_half_of_a_surrogate_pair_is_escaped_wherever_the_engine_puts_it(project):
    driver(
        project,
        """
        def dump(self):
            half = chr(0xD83D)
            for row in super().dump():
                yield row._replace(store=row.store + half, key=half + row.key, fields={half: f"{half}{row.fields}"})
        """,
    )
    first = run(project, 'settings.reads = "stamp"').changes[0]
    assert all(r"\ud83d" in text for text in (first.store, first.key, first.field, first.before, first.after))
    assert project.cli("verify", project.last_run).returncode == 0
