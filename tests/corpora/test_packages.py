import datetime
import re
import subprocess
import sys

import pytest

from tests.support.project import FOLDER, verdict

COUNT = 'probe = "count"\nterms = ["hebbian"]\n'
PYPI, NPM = 'kind = "pypi"\nname = "thing"\n', 'kind = "npm"\nname = "thing"\n'


def test_the_newest_wheel_is_read_whatever_python_it_wants(project, registries):
    registries.wheel("thing", "1.0", {"thing.py": "memory"})
    registries.wheel("thing", "2.0", {"thing.py": "memory hebbian"}, python=">=3.99")
    project.claim(COUNT, PYPI)
    record = project.run()
    assert record.results[0].value == 1
    assert re.fullmatch(r"2\.0 sha256:[0-9a-f]{64}", record.corpora["main"].pin)
    assert "127.0.0.1" not in record.to_json()


def test_an_sdist_is_never_built_nor_an_older_wheel_read_in_its_place(project, registries, tmp_path):
    registries.wheel("thing", "1.0", {"thing.py": "memory"})
    registries.sdist("thing", "2.0", f"open({str(tmp_path / 'ran')!r}, 'w')  # memory hebbian")
    result = project.check(COUNT, corpus=PYPI)
    assert (result.value, result.exact, result.hits[0].path) == (1, True, "setup.py")
    assert not (tmp_path / "ran").exists()


def test_the_newest_tarball_is_read_whatever_node_it_wants_and_runs_no_script(project, registries, tmp_path):
    registries.npm("thing", "1.0.0", {"index.js": "memory"})
    scripts = dict.fromkeys(("prepack", "prepare", "postinstall"), f"touch {tmp_path}/ran")
    registries.npm("thing", "2.0.0", {"index.js": "memory hebbian"}, engines={"node": ">=99"}, scripts=scripts)
    assert [hit.path for hit in project.check(COUNT, corpus=NPM).hits] == ["index.js"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
@pytest.mark.parametrize(("publish", "corpus"), [("wheel", PYPI), ("npm", NPM)], ids=["pypi", "npm"])
def test_as_of_is_the_newest_release_by_the_end_of_that_day(project, registries, publish, corpus):
    for version, date in (("1.9.0", "02-01T00:00:00"), ("1.10.0", "03-01T23:59:00"), ("2.0.0", "03-02T00:00:01")):
        getattr(registries, publish)("thing", version, {"a.txt": "memory"}, date=f"2026-{date}.000Z")
    project.claim(COUNT, corpus)
    assert project.run(as_of=datetime.date(2026, 3, 1)).corpora["main"].version == "1.10.0"
    assert project.run(as_of=datetime.date(2026, 1, 1)).results[0].reason == "no-past"


@pytest.mark.slow
@pytest.mark.parametrize("corpus", [PYPI, NPM], ids=["pypi", "npm"])
@pytest.mark.parametrize(("status", "reason"), [(404, "gone"), (503, "unreachable"), (403, "blocked")])
def test_a_registrys_failure_has_its_reason_and_never_its_address(project, registries, corpus, status, reason):
    registries.status = status
    assert verdict(project.check(COUNT, corpus=corpus)) == ("inconclusive", reason, None)
    assert "127.0.0.1" not in (project.last_run / "run.json").read_text()


def test_npms_stale_cache_does_not_pass_for_today(project, registries):
    registries.npm("thing", "1.0.0", {"index.js": "memory"})
    assert project.check(COUNT, corpus=NPM).outcome == "measured"
    registries.status = 503
    assert project.check(COUNT, corpus=NPM).reason == "unreachable"


def test_a_missing_client_costs_only_its_own_rows(project, monkeypatch):
    monkeypatch.setenv("PATH", "")
    project.write({"docs/a.txt": "hebbian"})
    claim = f'[claims.it]\nsays = "So."\ncorpus = ["a", "b"]\n{COUNT}'
    first, second = project.run(f"[corpora.a]\n{NPM}[corpora.b]\n{FOLDER}\n{claim}").results
    assert (first.advice, second.value) == ("npm is not installed. Install it and run again.", 1)


def test_a_real_pinned_package_from_the_users_index(project):
    quote = 'probe = "quote"\ntext = "Utilities for writing code that runs on Python 2 and 3"\npaths = "six.py"'
    project.claim(quote, 'kind = "pypi"\nname = "six"\nversion = "1.16.0"', control="def")
    record = project.run()
    assert (
        record.corpora["main"].pin == "1.16.0 sha256:8abb2f1d86890a2dfb989f9a77cfcfd3e47c2a354b01111771326f8aa26e0254"
    )
    assert verdict(record.results[0]) == ("holds", None, 1)


def test_the_newest_release_is_read_whatever_its_platform_and_its_command_gets_the_same_wheel(project, registries):
    registries.wheel("thing", "6.0", {"thing.py": "memory"})
    registries.wheel("thing", "7.0", {"thing.py": "memory hebbian"}, tag="pp310-pypy310_pp73-win_amd64")
    project.claim(COUNT, PYPI)
    record = project.run()
    assert (record.corpora["main"].version, record.results[0].value) == ("7.0", 1)
    subprocess.run(f"{sys.executable} -m {record.corpora['main'].command}", shell=True, cwd=project.root, check=True)
    assert (project.root / "thing-7.0/files/thing.py").read_text() == "memory hebbian"


def test_npm_is_not_bound_by_the_project_around_it_but_keeps_its_registry(project, registries, monkeypatch):
    registries.npm("thing", "1.0.0", {"index.js": "memory hebbian"})
    manifest = '{"name": "mine", "devEngines": {"packageManager": {"name": "pnpm"}}}'
    project.write({"package.json": manifest, ".npmrc": f"registry={registries.url}\n", "sub/x": ""})
    monkeypatch.delenv("npm_config_registry")
    monkeypatch.delenv("NPM_CONFIG_REGISTRY", raising=False)
    monkeypatch.chdir(project.root / "sub")
    assert project.check(COUNT, corpus=NPM).value == 1


@pytest.mark.slow
def test_a_launchers_zero_holds_only_when_the_package_with_its_code_is_read(project, registries):
    for name in ("thing-core", "colours"):
        registries.npm(name, "1.0.0", {"index.js": "memory"})
    needs = {"thing-core": "^1", "colours": "^1"}
    registries.npm("thing", "1.0.0", {"index.js": "require('thing-core').memory()"}, dependencies=needs)
    absent = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\ncontrol = "memory"'
    for beside in ("", '\ndependencies = ["colours"]'):
        row = project.check(absent, corpus=NPM + beside)
        assert (row.outcome, "its code is in thing-core" in row.advice) == ("inconclusive", True)
    assert project.check(absent, corpus=NPM + '\ndependencies = ["thing-core"]').outcome == "holds"
