"""The text of a PDF, in the form that `pages` describes."""

import atexit
import json
import re
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from vendorprobe import limits
from vendorprobe.errors import Unavailable
from vendorprobe.pipes import stop

_WORKER = Path(__file__).with_name("pdf_worker.py")
# A server may put a byte-order mark or blank lines before it.
_SIGNATURE = re.compile(rb"[\xef\xbb\xbf\0\t\n\r ]{0,1019}%PDF-")


class PdfText(NamedTuple):
    text: str
    # What kept some or all of it from being read. It completes "a PDF with …".
    hole: str | None

    @property
    def is_too_large(self) -> bool:
        return self.hole in ("too many pages", _OVER_LIMITS)

    @property
    def has_only_ascii_in_order(self) -> bool:
        """Whether that is all that is wrong with it."""
        return self.hole == "Arabic, whose letters may be out of order"


_OVER_LIMITS = "more than the limits of time and memory allow"
# A death by one of these says nothing about the PDF. Its limits end the process in other ways.
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


def is_pdf(content: bytes) -> bool:
    return _SIGNATURE.match(content) is not None


class _Worker:
    """One process for all the PDFs of a run, started at the first, and again after one has brought it down."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        atexit.register(self._stop)

    def read(self, content: bytes) -> PdfText:
        with self._lock:
            process = self._process if self._process and self._process.poll() is None else self._start()
            assert process.stdin and process.stdout
            answer = b""
            try:
                with suppress(BrokenPipeError):
                    process.stdin.writelines((b"%d\n" % len(content), content))
                    process.stdin.flush()
                    answer = process.stdout.readline()
                if answer.endswith(b"\n"):
                    return PdfText(*json.loads(answer))
                if -process.wait() in _FROM_OUTSIDE:
                    raise Unavailable("error", "The process that reads PDFs was stopped. Run again.")
                return PdfText("", _OVER_LIMITS)
            finally:
                if not answer.endswith(b"\n"):
                    self._stop()

    def interrupt(self) -> None:
        """From any thread."""
        if process := self._process:
            process.kill()

    def _start(self) -> "subprocess.Popen[bytes]":
        self._stop()
        caps = map(str, (limits.PDF_PAGES, limits.PDF_MEMORY_BYTES, limits.PDF_SECONDS))
        # -P: the modules beside the worker must not stand in for the standard library's.
        # It stays in our process group, so that whatever stops that group stops it too.
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", _WORKER, *caps],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        if process.stdout is None or not process.stdout.readline():
            raise Unavailable("error", "The process that reads PDFs did not start. Is pypdfium2 installed?")
        return process

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            stop(process)


_worker = _Worker()
text_of, interrupt = _worker.read, _worker.interrupt
