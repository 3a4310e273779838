"""Pipes that carry a corpus's files between processes, and the processes at their other ends."""

import fcntl
import subprocess
import sys
from contextlib import suppress
from typing import IO

_BYTES = 1 << 20


def widen(pipe: IO[bytes]) -> None:
    """With the usual 64 kB, the two ends mostly take turns. Popen's own `pipesize` fails where a quota refuses it."""
    if sys.platform == "linux":
        with suppress(PermissionError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _BYTES)


def stop(process: "subprocess.Popen[bytes]") -> None:
    """Kills it, closes its pipes and waits for it."""
    with suppress(BrokenPipeError), process:
        process.kill()
