"""Runs the worker with a scratch home, an emptied environment, and a time limit, inside its isolation."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vendorprobe import experiments
from vendorprobe.corpora.access import Visit
from vendorprobe.errors import Unavailable
from vendorprobe.probes.experiment import mounts
from vendorprobe.probes.experiment.isolation import Isolation
from vendorprobe.probes.experiment.logs import tail

_QUIET = {
    "DO_NOT_TRACK": "1",
    "ANONYMIZED_TELEMETRY": "False",
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "OTEL_SDK_DISABLED": "true",
}


@dataclass(frozen=True)
class Job:
    """One run of the worker."""

    python: Path
    driver: Path
    scenario: str
    settings: Mapping[str, Any]
    variables: Mapping[str, str]
    # What the engine may read besides the system and `python`, each with the name that a record gives it.
    shown: Mapping[Path, str]
    time_limit: float
    # Where `python` finds more modules.
    libraries: Sequence[Path] = ()


def perform(visit: Visit, isolation: Isolation, job: Job) -> str:
    """The worker's transcript, as JSON."""
    with tempfile.TemporaryDirectory(prefix="vendorprobe-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        variables = _furnish(scratch, job)
        names = {**mounts.of_program(job.python), job.driver: "<driver>", **job.shown}
        prefix = isolation.prefix(scratch, [*names, *job.libraries])
        # The worker ends when this pipe closes, even if this process is killed outright.
        lifeline, held = os.pipe()
        orders: dict[str, Any] = {"driver": str(job.driver), "scenario": job.scenario, "settings": job.settings}
        orders |= {"loopback_is_down": isolation.leaves_loopback_down, "lifeline": lifeline}
        (scratch / "job.json").write_text(json.dumps(orders))
        with os.fdopen(lifeline), os.fdopen(held, "w"), (scratch / "log").open("w+b") as log:
            process = subprocess.Popen(
                [*prefix, job.python, "-u", "-m", "vendorprobe.experiments.worker", scratch / "job.json"],
                cwd=scratch / "home",
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lifeline],
                start_new_session=True,
            )
            in_time = _wait(process, visit, job.time_limit)
            log.seek(max(0, log.seek(0, os.SEEK_END) - 20_000))
            end = tail(log.read().decode(errors="replace"))
        file = scratch / "transcript.json"
        # A link would have us read, for the engine, a file that is hidden from it.
        if not in_time or process.returncode or not file.is_file() or file.is_symlink():
            cause = "failed" if in_time else f"did not finish within its `time_limit` of {job.time_limit:g} s"
            raise Unavailable("error", f"The engine {cause}. The end of its log: {end}")
        names |= {job.python.parents[1]: "<environment>", visit.audit.folder.resolve(): "<audit>", scratch: "<scratch>"}
        return _without_paths(file.read_text(), names)


def _furnish(scratch: Path, job: Job) -> dict[str, str]:
    """Fills the scratch folder, and returns the worker's whole environment."""
    for folder in ("home", "tmp"):
        (scratch / folder).mkdir()
    # A copy of this part alone: the engine has no need of our checkout, or of our neighbours in site-packages.
    package = scratch / "lib" / "vendorprobe"
    shutil.copytree(Path(experiments.__file__).parent, package / "experiments")
    (package / "__init__.py").touch()
    libraries = os.pathsep.join(map(str, [scratch / "lib", *job.libraries]))
    places = {"HOME": f"{scratch}/home", "TMPDIR": f"{scratch}/tmp", "PYTHONPATH": libraries}
    basics = {"PATH": f"{job.python.parent}:{os.defpath}", "LANG": "C.UTF-8", "TZ": "UTC", "PYTHONHASHSEED": "0"}
    return {**_QUIET, **basics, **job.variables, **places}


def _without_paths(transcript: str, names: Mapping[Path, str]) -> str:
    """The longest first, since one may hold another. A folder as short as /usr says nothing of the machine."""
    for path in sorted(names, key=lambda path: -len(path.parts)):
        if len(path.parts) > 2:
            transcript = transcript.replace(json.dumps(str(path))[1:-1], names[path])
    return transcript


def _wait(process: "subprocess.Popen[bytes]", visit: Visit, limit: float) -> bool:
    deadline = time.monotonic() + limit
    try:
        while process.poll() is None and time.monotonic() < deadline:
            visit.progress.checkpoint(wait=0.02)
        return process.poll() is not None
    finally:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
