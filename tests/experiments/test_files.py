import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.experiments.test_sandbox import driver, run
from tests.support.project import verdict
from vendorprobe.probes.experiment import mounts

pytestmark = pytest.mark.usefixtures("bubblewrap")
NOT_ISOLATED = "The file system was not isolated, because bubblewrap is not installed or can't run here."


@pytest.fixture
def looking(project, tmp_path, monkeypatch):
    """A driver that fails unless the user's files are out of its reach."""
    home = tmp_path / "home"
    home.mkdir()
    (home / "diary").write_text("private")
    monkeypatch.setenv("HOME", str(home))
    project.write({"shared/words.txt": "memory"})
    hidden = [str(path) for path in (home / "diary", project.root / "audit.toml", Path(__file__), mounts.__file__)]
    driver(
        project,
        f"""
        def start(self):
            super().start()
            assert not [path for path in {hidden} if os.path.exists(path)], "A private file was seen."
            assert open("{project.root}/shared/words.txt").read() == "memory"
            for path in (__file__, sys.prefix + "/lib", "{project.root}/shared", "/usr", "/"):
                assert not os.access(path, os.W_OK), path
            (self.folder / "store").write_text("allowed")
        """,
    )
    return 'expect = []\nvisible = ["shared"]'


def test_the_engine_sees_neither_the_home_nor_the_checkout_nor_the_audit(project, looking):
    result = run(project, looking)
    assert verdict(result) == ("holds", None, []), result.advice
    assert NOT_ISOLATED not in result.notes


def test_without_bubblewrap_it_still_runs_and_the_row_says_so(project, looking, tmp_path, monkeypatch):
    (tmp_path / "bwrap").symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert "A private file was seen." in run(project, looking).advice
    driver(project, "pass")
    result = run(project)
    assert result.outcome == "holds" and NOT_ISOLATED in result.notes
    assert "It ran with the network open." not in result.notes


@pytest.mark.parametrize("name", ["../home", "link", "missing"])
def test_an_audit_can_show_an_engine_only_its_own_files(project, looking, tmp_path, name):
    (project.root / "link").symlink_to(tmp_path / "home")
    assert "is not in the audit's folder" in run(project, f'visible = ["{name}"]').advice


def inside(tmp_path, shown, private, *command):
    (tmp_path / "scratch").mkdir()
    walls = ["bwrap", "--unshare-all", *mounts.arguments(tmp_path / "scratch", shown, private)]
    return subprocess.run([*walls, *command], capture_output=True, text=True, check=True).stdout.split()


def test_a_private_folder_inside_a_shown_one_is_hidden_but_for_what_is_shown_of_it(tmp_path):
    system = tmp_path / "system"
    for name in ("library", "src/checkout/secret", "src/checkout/driver"):
        (system / name).parent.mkdir(parents=True, exist_ok=True)
        (system / name).touch()
    shown, private = [system, system / "src/checkout/driver"], [system / "src/checkout"]
    found = inside(tmp_path, shown, private, "find", system, "-type", "f", "-printf", "%f ")
    assert sorted(found) == ["driver", "library"]


@pytest.mark.parametrize("symlinks", [True, False])
def test_a_python_whose_environment_is_the_home_itself_runs_without_showing_it(tmp_path, symlinks):
    home = tmp_path / "home"
    venv.create(home, symlinks=symlinks)
    (home / "diary").touch()
    (tmp_path / "link").symlink_to(home)
    python = tmp_path / "link" / "bin" / "python"
    code = f"import os, sqlite3, sys; print(sys.version_info.minor, os.path.exists('{home}/diary'))"
    found = inside(tmp_path, mounts.of_program(python), [home], python, "-c", code)
    assert found == [str(sys.version_info.minor), "False"]
