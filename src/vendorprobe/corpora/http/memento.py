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
        address = self._choose(request)
        for _ in range(limits.REDIRECTS):
            reply = self._ask(request, _flagged(address, "id_"))
            if "memento-datetime" in reply.headers or reply.location is None:
                break
            address = reply.location
        self._require_answer(request, reply)
        captured = epoch(reply.headers.get("memento-datetime", ""))
        if captured is None or captured > self._last.timestamp() or not _CAPTURE.search(address):
            advice = f"{self._host} could not play back its capture of {request.url}. Try another day or archive."
            raise Unavailable("no-past", advice)
        headers = {**reply.headers, "content-location": _flagged(address, "")}
        if reply.location:
            wrapped = _CAPTURE.search(reply.location)
            headers["location"] = wrapped[2] if wrapped else reply.headers["location"]
        return replace(reply, url=request.url, headers=headers)

    def _choose(self, request: Request) -> str:
        """A TimeGate offers the nearest capture, which may be a later one. Only then is the whole list asked for."""
        gate = self._ask(request, self._gate + request.url)
        self._require_answer(request, gate)
        links = _links(gate.url, gate.headers.get("link", ""))
        offered = [address for address, relations in links if relations in (["memento"], ["prev", "memento"])]
        if chosen := self._latest([*offered, gate.location or ""]):
            return chosen
        timemap = next((address for address, relations in links if "timemap" in relations), None)
        if timemap is None and gate.location:  # the Wayback Machine puts its links on the capture
            later = self._ask(request, _flagged(gate.location, "id_"))
            self._require_answer(request, later)
            links = _links(later.url, later.headers.get("link", ""))
            timemap = next((address for address, relations in links if "timemap" in relations), None)
        if timemap is None:
            raise Unavailable("error", f"{self._host} does not answer as a TimeGate. Check VENDORPROBE_ARCHIVE.")
        listing = self._ask(replace(request, max_bytes=limits.DOCUMENT_BYTES), timemap, _TIMEMAP_SECONDS)
        self._require_answer(request, listing)
        listing.require_page()
        links = _links(listing.url, listing.body.decode(errors="replace"))
        if chosen := self._latest([address for address, relations in links if "memento" in relations]):
            return chosen
        raise self._no_capture(request)

    def _latest(self, addresses: list[str]) -> str | None:
        times = {found[1]: address for address in addresses if (found := _CAPTURE.search(address))}
        early = [time for time in times if time <= f"{self._last:%Y%m%d%H%M%S}"]
        return times[max(early)] if early else None

    def _ask(self, request: Request, url: str, spacing: float = _CAPTURE_SECONDS) -> Exchange:
        headers = {"accept-datetime": format_datetime(self._last, usegmt=True)}
        is_own = host_of(url) == self._host
        ours = Request(url, request.max_bytes, headers=headers, quota="archive", spacing=spacing, is_trusted=is_own)
        return self._client.send(ours)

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


def _links(base: str, text: str) -> list[tuple[str, list[str]]]:
    """Each address in a Link header or a TimeMap, with its relations."""
    links = []
    for address, parameters in _LINK.findall(text):
        relations = re.search(r'rel\s*=\s*"?([^";]*)', parameters)
        links.append(
            (address if "://" in address[:8] else resolve(base, address), relations[1].split() if relations else [])
        )
    return links
