"""A page as it was on a day, from a web archive, by the Memento protocol (RFC 7089)."""

import datetime
import os
import re
from dataclasses import replace
from email.utils import format_datetime

from vendorprobe import limits
from vendorprobe.corpora.http.client import Client
from vendorprobe.corpora.http.exchange import Exchange, Request, epoch, host_of, resolve
from vendorprobe.errors import Unavailable

_WAYBACK_MACHINE = "https://web.archive.org/web/"
# The Internet Archive asks clients for at most 480 captures and 80 TimeMaps a minute.
_CAPTURE_SECONDS, _TIMEMAP_SECONDS = 60 / 480, 60 / 80
# In a capture's address: the time, a flag for the way it is replayed, and the page's own address.
_CAPTURE = re.compile(r"/(\d{14})(?:[a-z]{2}_)?/(https?:.*)")
_LINK = re.compile(r'<([^>]*)>((?:\s*;\s*[\w-]+\s*=\s*(?:"[^"]*"|[^,;]*))*)')


class Archive:
    """The TimeGate that VENDORPROBE_ARCHIVE names, or else the Wayback Machine's."""

    def __init__(self, client: Client, cutoff: datetime.datetime) -> None:
        self._client, self._last = client, cutoff - datetime.timedelta(seconds=1)
        self._gate = (os.environ.get("VENDORPROBE_ARCHIVE") or _WAYBACK_MACHINE).rstrip("/") + "/"
        if not re.match(r"https?://[\w\[]", self._gate):
            raise Unavailable("error", "VENDORPROBE_ARCHIVE is no web address. Set it to an archive's TimeGate.")
        self._host = host_of(self._gate)

    def send(self, request: Request) -> Exchange:
        """The last capture before the cutoff, as the page's own reply. Its `content-location` is the capture's."""
        gate = self._ask(request, self._gate + request.url)
        offered = next((address for address, relations in _links(gate) if relations == ["memento"]), gate.location)
        if offered is None:
            raise Unavailable("error", f"{self._host} does not answer as a TimeGate. Check VENDORPROBE_ARCHIVE.")
        reply = self._capture(request, offered)
        # A TimeGate offers the nearest capture, which may be a later one.
        if not self._is_in_time(reply) and (earlier := self._earlier(request, [*_links(reply), *_links(gate)])):
            reply = self._capture(request, earlier)
        if not self._is_in_time(reply):
            advice = f"{self._host} could not play back a capture of {request.url}. Try another day or archive."
            raise Unavailable("no-past", advice)
        headers = {**reply.headers, "content-location": _flagged(reply.url, "")}
        if reply.location and (wrapped := _CAPTURE.search(reply.location)):
            is_relative = not _CAPTURE.search(reply.headers["location"])
            headers["location"] = reply.headers["location"] if is_relative else wrapped[2]
        return replace(reply, url=request.url, headers=headers)

    def _capture(self, request: Request, address: str) -> Exchange:
        """A redirect without a capture's date is the archive's own."""
        for _ in range(limits.REDIRECTS):
            reply = self._ask(request, _flagged(address, "id_"))
            if "memento-datetime" in reply.headers or reply.location is None:
                break
            address = reply.location
        return reply

    def _is_in_time(self, reply: Exchange) -> bool:
        captured = epoch(reply.headers.get("memento-datetime", ""))
        return captured is not None and captured <= self._last.timestamp() and bool(_CAPTURE.search(reply.url))

    def _earlier(self, request: Request, links: list[tuple[str, list[str]]]) -> str | None:
        """The previous capture if the archive names it, since the whole TimeMap can be long."""
        if previous := self._latest([address for address, relations in links if "prev" in relations]):
            return previous
        if (timemap := next((address for address, relations in links if "timemap" in relations), None)) is None:
            return None
        listing = self._ask(replace(request, max_bytes=limits.DOCUMENT_BYTES), timemap, _TIMEMAP_SECONDS)
        listing.require_page()
        listed = _links(listing, listing.body.decode(errors="replace"))
        if chosen := self._latest([address for address, relations in listed if "memento" in relations]):
            return chosen
        raise self._no_capture(request)

    def _latest(self, addresses: list[str]) -> str | None:
        times = {found[1]: address for address in addresses if (found := _CAPTURE.search(address))}
        early = [time for time in times if time <= f"{self._last:%Y%m%d%H%M%S}"]
        return times[max(early)] if early else None

    def _ask(self, request: Request, url: str, spacing: float = _CAPTURE_SECONDS) -> Exchange:
        # pywb would cut a TimeMap short at this date, so only the TimeGate is told it.
        is_gate = url == self._gate + request.url
        headers = {"accept-datetime": format_datetime(self._last, usegmt=True)} if is_gate else {}
        is_own = host_of(url) == self._host
        ours = Request(url, request.max_bytes, headers=headers, quota="archive", spacing=spacing, is_trusted=is_own)
        reply = self._client.send(ours)
        self._require_answer(request, reply)
        return reply

    def _require_answer(self, request: Request, reply: Exchange) -> None:
        """Without a capture's date, an error is the archive's own and says nothing about the page."""
        if "memento-datetime" in reply.headers or reply.status < 400:
            return
        if reply.status == 404:
            raise self._no_capture(request)
        if reply.status in (403, 451) and not reply.is_throttled:
            raise Unavailable("blocked", f"{self._host} withholds its captures of {request.url}. Try another archive.")
        reply.require_page()

    def _no_capture(self, request: Request) -> Unavailable:
        advice = f"{self._host} has no capture of {request.url} by {self._last:%Y-%m-%d}. Try a later day."
        return Unavailable("no-past", advice)


def capture_day(reply: Exchange) -> str | None:
    """Of a reply that `Archive.send` gave."""
    moment = epoch(reply.headers.get("memento-datetime", ""))
    return None if moment is None else datetime.datetime.fromtimestamp(moment, datetime.UTC).date().isoformat()


def _flagged(address: str, flag: str) -> str:
    """With `id_`, an archive sends the bytes that it captured, without its banner and with the links unchanged."""
    return _CAPTURE.sub(rf"/\1{flag}/\2", address, count=1)


def _links(reply: Exchange, text: str = "") -> list[tuple[str, list[str]]]:
    """Each address in a TimeMap's text, or else in the reply's Link header, with its relations."""
    links = []
    for address, parameters in _LINK.findall(text or reply.headers.get("link", "")):
        relations = re.search(r'rel\s*=\s*"?([^";]*)', parameters)
        links.append((resolve(reply.url, address), relations[1].split() if relations else []))
    return links
