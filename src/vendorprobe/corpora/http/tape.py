"""A corpus's exchanges as one WARC file. A run reads every reply back from it, just as a replay does."""

import gzip
import hashlib
import io
import json
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import responses
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit, urlunsplit

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParserException
from warcio.warcwriter import WARCWriter

from vendorprobe.corpora.http.exchange import Exchange, kept
from vendorprobe.errors import Altered, Unavailable

# Makes the request. It is handed a function to report the replies that it did not settle for.
Ask = Callable[[Callable[[Exchange], None]], Exchange]

_KEY, _DIGEST = "Vendorprobe-Request", "Vendorprobe-Body"
_TRUNCATED = {"too-large": "length", "incomplete": "disconnect"}
_FAULTS: dict[str, Any] = {written: fault for fault, written in _TRUNCATED.items()}


class Tape:
    def __init__(self, file: Path, *, replay: bool) -> None:
        self._file, self._replay = file, replay
        self._offsets: dict[str, int] = {}
        self._lock = threading.Lock()
        self._turns: dict[str, threading.Lock] = {}
        if replay:
            self._index()

    def play(self, request: str, ask: Ask, capture: str = "") -> Exchange:
        """The reply to `request`, asked at most once. A failure is stored too, and raised as `Unavailable`.

        `capture` tells two replies to one request apart, such as a page on two days.
        """
        key = _ascii(f"{request}#{capture}" if capture else request)
        # Two replies to one request might differ, and a replay would see only the later.
        with self._turns.setdefault(key, threading.Lock()):
            if key not in self._offsets:
                if self._replay:
                    raise Altered(f"{self._file.name} lacks the reply to {request}")
                try:
                    self._append(key, _records(key, ask(lambda passed: self._append(None, _records("", passed)))))
                except Unavailable as error:
                    self._append(key, (b"", _failure(key, error)))
        with self._intact(), self._file.open("rb") as stream:
            stream.seek(self._offsets[key])
            record = next(ArchiveIterator(stream))
            body = record.raw_stream.read()
        if record.rec_type == "metadata":
            raise Unavailable(*json.loads(body))
        headers = {name.lower(): value for name, value in record.http_headers.headers}
        url, status = record.rec_headers["WARC-Target-URI"], int(record.http_headers.get_statuscode())
        return Exchange(url, {}, status, headers, body, _FAULTS.get(record.rec_headers["WARC-Truncated"]))

    def can_play(self, request: str) -> bool:
        """False in the replay of a run that never made this request."""
        return not self._replay or _ascii(request) in self._offsets

    def _append(self, key: str | None, records: tuple[bytes, bytes]) -> None:
        with self._lock, self._file.open("ab") as stream:
            stream.write(records[0])
            offset = stream.tell()
            stream.write(records[1])
            stream.flush()
            if key is not None:
                self._offsets[key] = offset

    def _index(self) -> None:
        if not self._file.is_file():
            raise Unavailable("error", f"The run's evidence/{self._file.name} is missing. Get it from the run's maker.")
        with self._intact(), self._file.open("rb") as stream:
            records = ArchiveIterator(stream)
            for record in records:
                # warcio passes a file that was cut short, so each body carries its own length and digest.
                if record.rec_type != "request" and record.rec_headers[_DIGEST] != _digest(record.raw_stream.read()):
                    raise Altered(f"{self._file.name}: a body is not the one that was stored")
                if key := record.rec_headers[_KEY]:
                    self._offsets[key] = records.get_record_offset()

    @contextmanager
    def _intact(self) -> Iterator[None]:
        try:
            yield
        except (ArchiveLoadFailed, StatusAndHeadersParserException, zlib.error, EOFError, AttributeError):
            raise Altered(f"{self._file.name} is damaged") from None


def _ascii(text: str) -> str:
    return quote(text, safe="!\"#$%&'()*+,/:;<=>?@[\\]^`{|}", errors="replace")


def _digest(body: bytes) -> str:
    return f"{len(body)} sha256:{hashlib.sha256(body).hexdigest()}"


def _records(key: str, exchange: Exchange) -> tuple[bytes, bytes]:
    url = _ascii(exchange.url)
    parts = urlsplit(url)
    sent = [("host", parts.netloc), *kept(exchange.sent).items()]
    line = f"GET {urlunsplit(('', '', parts.path or '/', parts.query, ''))} HTTP/1.1"
    received = [(name, " ".join(map(_ascii, value.split()))) for name, value in kept(exchange.headers).items()]
    status = f"{exchange.status} {responses.get(exchange.status, 'Unknown')}"
    own = {_KEY: key, _DIGEST: _digest(exchange.body), "WARC-Truncated": _TRUNCATED.get(exchange.fault or "")}
    return (
        _record(url, "request", b"", {}, StatusAndHeaders(line, sent, is_http_request=True)),
        _record(url, "response", exchange.body, own, StatusAndHeaders(status, received, protocol="HTTP/1.1")),
    )


def _failure(key: str, error: Unavailable) -> bytes:
    body = json.dumps([error.reason, error.advice]).encode()
    return _record(key, "metadata", body, {_KEY: key, _DIGEST: _digest(body), "Content-Type": "application/json"}, None)


def _record(url: str, kind: str, body: bytes, own: dict[str, Any], http: StatusAndHeaders | None) -> bytes:
    written = io.BytesIO()
    writer = WARCWriter(written, gzip=False)
    headers = {name: value for name, value in own.items() if value}
    writer.write_record(
        writer.create_warc_record(url, kind, io.BytesIO(body), len(body), warc_headers_dict=headers, http_headers=http)
    )
    # One member per record, as WARC asks. warcio's own level 9 would cost more than the rest of a walk.
    return gzip.compress(written.getvalue(), compresslevel=3)
