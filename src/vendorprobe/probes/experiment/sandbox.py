"""Runs the worker with a scratch home, an emptied environment, a time limit, and no network but loopback."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vendorprobe.corpora.access import Visit
from vendorprobe.errors import Unavailable
from vendorprobe.probes.experiment.logs import tail

# As "nobody", because PostgreSQL refuses root; keeping its capabilities lets the worker bring loopback up.
# When the first process of a PID namespace ends, the kernel ends all the others.
_NAMESPACES = ("--map-user=65534", "--map-group=65534", "--keep-caps", "--net", "--ipc", "--pid", "--kill-child")
_QUIET = {
    "DO_NOT_TRACK": "1",
    "ANONYMIZED_TELEMETRY": "False",
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "OTEL_SDK_DISABLED": "true",
}


def isolation(visit: Visit) -> list[str]:
    """The words to put before a command. None at all only if the user has allowed that."""
    if unshare := shutil.which("unshare"):
        # A container may forbid mounting /proc.
        for command in ([unshare, *_NAMESPACES, "--mount-proc"], [unshare, *_NAMESPACES]):
            if subprocess.run([*command, "true"], capture_output=True, check=False).returncode == 0:
                return command
    if visit.settings.allow_unisolated:
        return []
    raise Unavailable(
        "error",
        "No network namespace can be made here. Allow unprivileged user namespaces on Linux, or pass "
        "--allow-unisolated to run the vendors' code with the network open.",
    )


def perform(
    visit: Visit,
    prefix: list[str],
    python: Path,
    job: Mapping[str, Any],
    variables: Mapping[str, str],
    limit: float,
) -> str:
    """The worker's transcript, as JSON."""
    with tempfile.TemporaryDirectory(prefix="vendorprobe-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        for folder in ("home", "lib", "tmp"):
            (scratch / folder).mkdir()
        # The package alone: its neighbours in site-packages must not shadow the engine's dependencies.
        (scratch / "lib" / "vendorprobe").symlink_to(Path(__file__).parents[2])
        places = {"HOME": f"{scratch}/home", "TMPDIR": f"{scratch}/tmp", "PYTHONPATH": f"{scratch}/lib"}
        basics = {"PATH": f"{python.parent}:{os.defpath}", "LANG": "C.UTF-8", "TZ": "UTC", "PYTHONHASHSEED": "0"}
        # The worker ends when this pipe closes, even if this process is killed outright.
        lifeline, held = os.pipe()
        (scratch / "job.json").write_text(json.dumps({**job, "isolated": bool(prefix), "lifeline": lifeline}))
        with os.fdopen(lifeline), os.fdopen(held, "w"), (scratch / "log").open("w+b") as log:
            process = subprocess.Popen(
                [*prefix, python, "-u", "-m", "vendorprobe.experiments.worker", scratch / "job.json"],
                cwd=scratch / "home",
                env={**_QUIET, **basics, **variables, **places},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lifeline],
                start_new_session=True,
            )
            in_time = _wait(process, visit, limit)
            log.seek(max(0, log.seek(0, os.SEEK_END) - 20_000))
            end = tail(log.read().decode(errors="replace"))
        if not in_time or process.returncode or not (scratch / "transcript.json").exists():
            cause = "failed" if in_time else f"did not finish within its `time_limit` of {limit:g} s"
            raise Unavailable("error", f"The engine {cause}. The end of its log: {end}")
        transcript = (scratch / "transcript.json").read_text()
        return transcript.replace(str(scratch), "<scratch>").replace(str(python.parents[1]), "<environment>")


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
