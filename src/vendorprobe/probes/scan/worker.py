"""Another process, which calls a function on batches of files. Both ends of the pipe are here.

The standard library's pools would import the caller's main module once more, or fork beside running threads.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import IO, Any

from vendorprobe.pipes import widen


class Worker:
    """It starts at its first batch."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, pickled: bytes, batch: Sequence[tuple[Any, ...]]) -> list[Any] | None:
        """The function's result for each tuple of arguments. None if anything at all went wrong."""
        try:
            process = self._process = self._process or _start()
            assert process.stdin and process.stdout
            pickle.dump((pickled, batch), process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            return list(pickle.load(process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
            return None

    def kill(self) -> None:
        """From any thread. Its reader of PDFs goes with it."""
        if (process := self._process) and process.returncode is None:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)

    def stop(self) -> None:
        if process := self._process:
            with suppress(BrokenPipeError), process:
                self.kill()
                self._process = None


def _start() -> "subprocess.Popen[bytes]":
    # It must import the very code that this process did, and nothing from the current folder.
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    assert process.stdin
    widen(process.stdin)
    return process


def serve(requests: IO[bytes], results: IO[bytes]) -> None:
    """Until the requests end, as they do when the run is killed."""
    load = lru_cache(maxsize=8)(pickle.loads)
    with suppress(EOFError):
        while True:
            pickled, batch = pickle.load(requests)
            function = load(pickled)
            results.write(pickle.dumps([function(*arguments) for arguments in batch], pickle.HIGHEST_PROTOCOL))
            results.flush()


if __name__ == "__main__":
    gc.set_threshold(5_000)
    serve(sys.stdin.buffer, sys.stdout.buffer)
