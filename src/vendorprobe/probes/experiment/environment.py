"""An engine's own virtual environment, cached by the pinned wheel and what the driver adds to it."""

import hashlib
import importlib.metadata
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path

from vendorprobe.corpora import cache, programs
from vendorprobe.corpora.access import Visit
from vendorprobe.errors import Unavailable
from vendorprobe.probes.experiment.interpreters import Interpreter
from vendorprobe.probes.experiment.logs import tail
from vendorprobe.probes.experiment.manifest import Manifest

_HOST = "the Python package index"


def cached(visit: Visit, recipe: tuple[object, ...], fill: Callable[[Path], None]) -> Path:
    """The folder for a recipe. `fill` makes it, unless an earlier run did so to the end."""
    folder = visit.settings.cache.absolute() / "engines" / hashlib.sha256(repr(recipe).encode()).hexdigest()[:24]
    with cache.exclusive(folder, visit.progress.checkpoint):
        if not (folder / "installed").exists():
            shutil.rmtree(folder, ignore_errors=True)
            try:
                fill(folder)
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise
            (folder / "installed").touch()
    return folder


def install(visit: Visit, wheel: Path, manifest: Manifest, python: Interpreter) -> Path:
    """The folder of the virtual environment."""

    def fill(folder: Path) -> None:
        command = [str(python.program), "-I", "-m", "venv", "--without-pip", str(folder)]
        made = subprocess.run(command, capture_output=True, text=True, check=False)
        if made.returncode:
            raise Unavailable("error", f"No virtual environment could be made: {tail(made.stdout + made.stderr)}")
        _install(visit, folder / "bin" / "python", _named(wheel, folder), manifest)

    recipe = (wheel.name, manifest.extras, manifest.requirements, manifest.build, python.version, python.prefix)
    return cached(visit, recipe, fill)


def versions(folder: Path) -> dict[str, str]:
    """What was installed."""
    found = importlib.metadata.distributions(path=[str(each) for each in folder.glob("lib/*/site-packages")])
    return dict(sorted((each.name, each.version) for each in found))


def _named(wheel: Path, folder: Path) -> Path:
    """The cache names a file by its digest, and installers go by a wheel's own name."""
    with zipfile.ZipFile(wheel) as archive:
        info = next(name for name in archive.namelist() if re.fullmatch(r"[\w.+!-]+\.dist-info/WHEEL", name))
        tag = re.findall(r"^Tag: *([\w.-]+)", archive.read(info).decode(), re.M)[-1]
    return Path(shutil.copy(wheel, folder / f"{info.partition('.dist-info')[0]}-{tag}.whl"))


def _install(visit: Visit, python: Path, wheel: Path, manifest: Manifest) -> None:
    """Wheels only, so that no code runs before the sandbox is up."""
    name = wheel.name.partition("-")[0]
    visit.progress.say(f"Installing {name}")
    if shutil.which("uv"):
        command = ["uv", "pip", "install", "--python", str(python), "--compile-bytecode"]
    else:
        command = [sys.executable, "-P", "-m", "pip", "--python", str(python), "install", "--no-input"]
    command += ["--only-binary", ":all:", *(f"--no-binary={each}" for each in manifest.build), "--"]
    command += [f"{name}[{','.join(manifest.extras)}] @ {wheel.as_uri()}", *manifest.requirements]
    # Unpacking a gigabyte is silent work.
    reply = programs.call(command, visit, _HOST, patience=900)
    if not reply.ok:
        reply.raise_for_host(_HOST)
        raise Unavailable("error", f"{name} could not be installed. The end of the log: {tail(reply.stderr)}")
