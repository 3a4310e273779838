"""Times a command as a whole process, and prints figures beside their targets."""

import os
import subprocess
import sys
import time
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

VENDORPROBE = (sys.executable, "-m", "vendorprobe")


@dataclass(frozen=True)
class Cost:
    seconds: float
    # The peak resident size of the largest single process.
    megabytes: float


def cost(argv: Sequence[str | Path], *, env: Mapping[str, str] | None = None, exits: Container[int] = (0,)) -> Cost:
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    # As installed, with its bytecode cached.
    process = subprocess.Popen(
        argv, env={**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(env or {})}, stdout=quiet, stderr=quiet
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in exits:
        raise subprocess.CalledProcessError(process.returncode, argv)
    return Cost(time.perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def report(what: str, figure: float, at_most: float, unit: str = "") -> bool:
    met = figure <= at_most
    print(f"{what:<64}{figure:>8.2f} {unit:<3} at most {at_most:<6g} {'met' if met else 'MISSED'}", flush=True)
    return met
