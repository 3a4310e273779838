"""Replies kept between runs for conditional requests. One is used only when the server has just said 304."""

import hashlib
import json
from pathlib import Path

from vendorprobe.corpora.cache import store
from vendorprobe.corpora.http.exchange import Exchange

_CONDITIONS = {"etag": "if-none-match", "last-modified": "if-modified-since"}


class Validators:
    def __init__(self, folder: Path, variant: str) -> None:
        """`variant` is whatever else the reply may depend on."""
        self._folder, self._variant = folder, variant

    def recall(self, url: str, max_bytes: int) -> Exchange | None:
        try:
            digest, _, content = self._file(url).read_bytes().partition(b"\n")
        except OSError:
            return None
        headers, _, body = content.partition(b"\n")
        if hashlib.sha256(content).hexdigest().encode() != digest or len(body) > max_bytes:
            return None
        return Exchange(url, {}, 200, json.loads(headers), body)

    def keep(self, exchange: Exchange) -> None:
        if exchange.status != 200 or exchange.fault or exchange.is_wall or not conditions(exchange):
            return
        content = json.dumps(dict(exchange.headers)).encode() + b"\n" + exchange.body
        store(self._file(exchange.url), hashlib.sha256(content).hexdigest().encode() + b"\n" + content)

    def _file(self, url: str) -> Path:
        return self._folder / hashlib.sha256(f"{self._variant} {url}".encode()).hexdigest()


def conditions(earlier: Exchange) -> dict[str, str]:
    headers = {name: value for name, value in earlier.headers.items() if value.isascii()}
    # Last-Modified has whole seconds, so it can't vouch for a page that was fetched in the second it changed.
    if "etag" in headers or headers.get("last-modified") == headers.get("date"):
        headers.pop("last-modified", None)
    return {asked: headers[name] for name, asked in _CONDITIONS.items() if name in headers}
