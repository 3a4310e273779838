"""Finds the Python that a claim asks for among those on the machine. None is downloaded."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from vendorprobe.errors import Unavailable


class Interpreter(NamedTuple):
    """A Python, and what tells it from another in the cache."""

    program: Path
    version: str
    prefix: str


def specifier(wanted: str) -> SpecifierSet:
    """Raises ValueError."""
    try:
        return SpecifierSet(f"=={wanted}.*" if wanted[:1].isdigit() else wanted or "none")
    except InvalidSpecifier:
        raise ValueError('must be a version or a range, such as "3.12" or ">=3.12".') from None


def find(wanted: str | None, *, sqlite_extensions: bool) -> Interpreter:
    """The first that will do: our own, then those on the PATH, pyenv's and uv's."""
    for interpreter in _candidates(specifier(wanted or ">=3.11")):
        if not sqlite_extensions or _loads_sqlite_extensions(interpreter.program):
            return interpreter
    needed = f"Python {wanted}" if wanted else "a Python"
    if sqlite_extensions:
        needed += " whose sqlite3 can load extensions"
    raise Unavailable("error", f"The claim needs {needed}. Put one on the PATH, or install one with uv.")


def _candidates(versions: SpecifierSet) -> Iterator[Interpreter]:
    if versions.contains(".".join(map(str, sys.version_info[:3]))):
        yield Interpreter(Path(sys.executable), sys.version, sys.base_prefix)
    from python_discovery import iter_interpreters

    # A shim of pyenv's runs only the versions that are switched on.
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    folders = [os.environ.get("PATH", os.defpath), *map(str, sorted(pyenv.glob("versions/3.*/bin")))]
    for found in iter_interpreters("cpython3", env={**os.environ, "PATH": os.pathsep.join(folders)}):
        if found.system_executable and versions.contains(".".join(map(str, found.version_info[:3]))):
            yield Interpreter(Path(found.system_executable), found.version, found.system_prefix)


def _loads_sqlite_extensions(program: Path) -> bool:
    """A default build, such as pyenv's, can't, and vector search in SQLite is an extension."""
    command = [str(program), "-I", "-c", "import sqlite3; sqlite3.Connection.enable_load_extension"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0
