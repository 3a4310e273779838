"""An engine's own virtual environment, cached by the pinned wheel and what the driver adds to it."""

import hashlib
import re
import shutil
import sys
import venv
import zipfile
from pathlib import Path

from vendorprobe.corpora import cache, programs
from vendorprobe.corpora.access import Visit
from vendorprobe.errors import Unavailable
from vendorprobe.probes.experiment.logs import tail
from vendorprobe.probes.experiment.manifest import Manifest

_HOST = "the Python package index"


def interpreter(visit: Visit, wheel: Path, manifest: Manifest) -> Path:
    recipe = (wheel.name, manifest.extras, manifest.requirements, manifest.build, sys.version, sys.base_prefix)
    folder = visit.settings.cache / "engines" / hashlib.sha256(repr(recipe).encode()).hexdigest()[:24]
    python, whole = folder / "bin" / "python", folder / "installed"
    with cache.exclusive(folder, visit.progress.checkpoint):
        if not whole.exists():
            venv.create(folder, clear=True, symlinks=True)
            try:
                _install(visit, python, _named(wheel, folder), manifest)
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise
            whole.touch()
    return python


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
