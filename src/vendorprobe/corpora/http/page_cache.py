"""Replies kept between runs for conditional requests. One is used only when the server has just said 304."""

import hashlib
import json
import re
from pathlib import Path

from vendorprobe.corpora.cache import store
from vendorprobe.corpora.http.exchange import Exchange

# Only a strong ETag vouches for the bytes. A date does not: a host that goes back to an older copy still says 304.
_STRONG = re.compile(r"(?!W/)[ -~]+")


class PageCache:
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
        is_whole = exchange.status == 200 and not exchange.fault and not exchange.is_wall
        if not is_whole or not _STRONG.fullmatch(exchange.headers.get("etag", "")):
            return
        content = json.dumps(dict(exchange.headers)).encode() + b"\n" + exchange.body
        store(self._file(exchange.url), hashlib.sha256(content).hexdigest().encode() + b"\n" + content)

    def _file(self, url: str) -> Path:
        return self._folder / hashlib.sha256(f"etag {self._variant} {url}".encode()).hexdigest()
