"""The texts of a run's pages, in a temporary file, so that none is parsed twice and none stays in memory."""

import hashlib
import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Literal

from vendorprobe.corpora.access import Access
from vendorprobe.corpora.http.exchange import Exchange
from vendorprobe.corpora.web.text import Text, text_of


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._lock = file, threading.Lock()
        # The offset and size of each text, and its doubt.
        self._places: dict[object, tuple[int, int, str | None]] = {}

    def text_of(self, reply: Exchange, extract: Literal["all", "main"] = "all", select: str | None = None) -> Text:
        key = reply.url, reply.headers.get("content-type"), hashlib.sha256(reply.body).digest(), extract, select
        if key not in self._places:
            content, doubt = text_of(reply, extract, select)
            with self._lock:
                offset, size = self._file.tell(), self._file.write(content.encode(errors="replace"))
                self._file.flush()
                self._places[key] = offset, size, doubt
        offset, size, doubt = self._places[key]
        return Text(os.pread(self._file.fileno(), size, offset).decode(), doubt)


@contextmanager
def spool(access: Access) -> Iterator[Spool]:
    """For `Access.client`."""
    with tempfile.TemporaryFile() as file:
        yield Spool(file)
