"""Whatever we write appears whole or not at all."""

import resource
import signal
import subprocess
import time

import pytest

from tests.support.project import COMMAND
from tests.support.site import OFF, build, contents, record
from vendorprobe.saving import DRAFT


def no_file_over(size):
    """To the program, this is a disk that fills."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.fixture
def old_site(project):
    record(project)
    old = contents(build(project))
    record(project, alpha=OFF.replace("off", "on"))
    return old


def test_a_disk_that_fills_leaves_the_old_site_and_no_litter(project, old_site):
    before = set(project.root.iterdir())
    done = project.cli("site", preexec_fn=no_file_over(5000))
    assert (done.returncode, "can't be written" in done.stderr) == (2, True)
    assert (contents(project.root / "site"), set(project.root.iterdir())) == (old_site, before)
    assert contents(build(project)) == contents(build(project, "fresh")) != old_site


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_build_leaves_one_site_whole(project, old_site, how):
    process = subprocess.Popen([*COMMAND, "site"], cwd=project.root)
    while process.poll() is None and not list(project.root.glob(f"{DRAFT}*/*")):
        time.sleep(0.001)
    process.send_signal(how)
    process.wait()
    assert contents(project.root / "site") in (old_site, contents(build(project, "fresh")))
    assert list(project.root.glob(f"{DRAFT}*")) == []


def test_a_junit_file_and_a_new_audit_are_whole_or_absent(project):
    record(project)
    project.write({"junit.xml": "old"})
    assert project.cli("check", "--junit", "junit.xml", preexec_fn=no_file_over(50)).returncode == 2
    assert (project.root / "junit.xml").read_text() == "old"
    (project.root / "new").mkdir()
    (project.root / "new/.github").touch()
    assert project.cli("init", "new").returncode == 2
    assert list(contents(project.root / "new")) == [".github"]
