"""Another process, which does jobs on batches of files. Both ends of the pipe are here.

The standard library's pools would import the caller's main module once more, or fork beside running threads.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import lru_cache
from typing import IO, Any

from vendorprobe import tuning
from vendorprobe.pipes import stop, widen

_early: "list[subprocess.Popen[bytes]]" = []


class Worker:
    """It starts at its first batch. One thread may send it a batch while another waits for the one before."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._sending, self._receiving = threading.Lock(), threading.Lock()

    def call(self, pickled: bytes, batch: Sequence[tuple[Any, ...]]) -> list[Any] | None:
        """What the pickled `Job` gives for the batch. None if anything at all went wrong."""
        with ExitStack() as turn:
            try:
                with self._sending:
                    if self._process and self._process.poll() is not None:
                        with self._receiving:
                            self.stop()
                    process = self._process = self._process or _take()
                    assert process.stdin and process.stdout
                    pickle.dump((pickled, batch), process.stdin, pickle.HIGHEST_PROTOCOL)
                    process.stdin.flush()
                    # Before the next batch is sent, so that each thread gets its own results.
                    turn.enter_context(self._receiving)
                return list(pickle.load(process.stdout))
            except (OSError, EOFError, pickle.UnpicklingError):
                self.kill()
                return None

    def kill(self) -> None:
        """From any thread. Its git and its reader of PDFs go with it."""
        if (process := self._process) and process.returncode is None:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)

    def stop(self) -> None:
        if process := self._process:
            with suppress(BrokenPipeError), process:
                self.kill()
                self._process = None


def start_early() -> None:
    """Starts the first one before it is known to be needed."""
    _early.append(_start())
    atexit.register(_dismiss_early)


def _dismiss_early() -> None:
    while _early:
        stop(_early.pop())


def _take() -> "subprocess.Popen[bytes]":
    try:
        return _early.pop()
    except IndexError:
        return _start()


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
    # Three corpora are surveyed at a time. A job that is dropped stops its git.
    load = lru_cache(maxsize=4)(pickle.loads)
    with suppress(EOFError):
        while True:
            pickled, batch = pickle.load(requests)
            results.write(pickle.dumps(list(load(pickled)(batch)), pickle.HIGHEST_PROTOCOL))
            results.flush()


def _warm_up() -> None:
    """Loads and compiles what every search needs, before the first batch comes."""
    from vendorprobe.probes.scan.examination import Examination
    from vendorprobe.probes.scan.tally import Tallier
    from vendorprobe.probes.scan.terms import Matcher, Term

    examination = Examination([Tallier(Matcher(), (Term("warm up"),))], [[0]])
    for ending in (".py", ".md"):
        examination(b"warm up", ending, [0])


if __name__ == "__main__":
    with tuning.starting_up():
        _warm_up()
    serve(sys.stdin.buffer, sys.stdout.buffer)
