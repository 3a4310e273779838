import json
import os
import pty

import pytest

from vendorprobe import __version__
from vendorprobe.cli import COMMANDS, build


def test_help_lists_every_command_and_version_prints(project):
    listed = project.cli("--help").stdout
    assert [name for name in COMMANDS if f" {name} " not in listed] == []
    assert all(command.callback.__doc__ for command in build().registered_commands)
    assert project.cli("--version").stdout == f"vendorprobe {__version__}\n"


def test_the_shell_completes_a_command(project):
    asked = {"_VENDORPROBE_COMPLETE": "complete_bash", "COMP_WORDS": "vendorprobe ci", "COMP_CWORD": "1"}
    assert project.cli(env=os.environ | asked).stdout.split() == ["cite"]


@pytest.mark.parametrize(("setting", "is_green"), [("", True), ("1", False)])
def test_no_color_turns_colour_off_on_a_terminal(project, setting, is_green):
    project.check('probe = "quote"\ntext = "memory"', {})
    reader, terminal = pty.openpty()
    env = os.environ | {"NO_COLOR": setting, "TERM": "xterm"}
    project.cli("explain", project.last_run, "it", capture_output=False, stdout=terminal, env=env)
    with os.fdopen(terminal), os.fdopen(reader, "rb", buffering=0) as screen:
        assert (b"\x1b[32m" in screen.read(4096)) == is_green


def test_clearing_the_cache_removes_its_own_parts_and_changes_no_result(project, repository, tmp_path):
    repository.commit({"a.md": "memory"})
    before = project.check('probe = "quote"\ntext = "memory"', corpus=repository.remote)
    (tmp_path / "cache/mine").touch()
    assert json.loads(project.cli("cache", "--json").stdout)["bytes"]["git"] > 0
    assert not any(json.loads(project.cli("cache", "--clear", "--json").stdout)["bytes"].values())
    assert [file.name for file in (tmp_path / "cache").iterdir()] == ["mine"]
    assert project.run().results == (before,)


@pytest.mark.slow
def test_an_ascii_terminal_gets_escapes_and_no_crash(project):
    project.check('probe = "quote"\ntext = "café"', {"a.md": "Un café."})
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "caf\\xe9" in project.cli("explain", project.last_run, "it", env=ascii_only).stdout
    assert [project.cli(name, env=ascii_only).returncode for name in ("run", "check", "site")] == [0, 0, 0]
