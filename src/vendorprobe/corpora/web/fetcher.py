"""Gets pages for one corpus, through its tape: redirects followed, refusals raised."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from vendorprobe import limits
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.http.client import http_client
from vendorprobe.corpora.http.exchange import Exchange, Request, resolve
from vendorprobe.corpora.http.tape import Tape
from vendorprobe.corpora.web import html
from vendorprobe.corpora.web.text import decode, text_of
from vendorprobe.errors import Unavailable


def page_name(url: str) -> str:
    """The same for a page's path with a final slash, an index file, or the ending of one of its forms."""
    return re.sub(r"(/index)?(\.html?|\.mdx?)?/*$", "", unquote(urlsplit(url).path), count=1)


@dataclass(frozen=True)
class Page:
    """The address that was asked for, and the reply that it led to."""

    asked: str
    reply: Exchange

    @property
    def has_moved(self) -> bool:
        return page_name(self.asked) != page_name(self.reply.url)


class Fetcher:
    def __init__(self, visit: Visit, max_bytes: int) -> None:
        self._visit, self._max_bytes = visit, max_bytes
        self._tape = Tape(visit.evidence / f"{visit.name}.warc.gz", replay=visit.replay)

    def first(self, url: str, max_bytes: int | None = None) -> Exchange:
        """The first reply, whatever its status."""
        request = Request(urldefrag(url).url, max_bytes or self._max_bytes, self._visit.name)

        def ask(report: Callable[[Exchange], None]) -> Exchange:
            return self._visit.client(http_client).send(replace(request, report=report))

        return self._tape.play(request.url, ask)

    def follow(self, url: str, max_bytes: int | None = None) -> Page:
        """The last reply, whatever its status."""
        reply = self.first(url, max_bytes)
        for _ in range(limits.REDIRECTS + 1):
            if (target := reply.location or _refresh(reply)) is None:
                return Page(url, reply)
            reply = self.first(target, max_bytes)
        raise Unavailable("error", f"{url} redirects more than {limits.REDIRECTS} times, or in a circle. Check `url`.")

    def decoy(self, url: str) -> "Decoy":
        """Asks for a made-up address beside `url`, with the same ending. Raises if that tells nothing."""
        path = urlsplit(url).path
        ending = found[0] if (found := re.search(r"\.\w{1,5}$|/$", path)) and path != "/" else ""
        beside = urljoin(url, path.rstrip("/").rpartition("/")[0] + "/")
        made_up = f"{beside}no-such-page-{hashlib.sha256(beside.encode()).hexdigest()[:12]}{ending}"
        page = self.follow(made_up)
        if page.reply.status in (429, 502, 503, 504) and not page.reply.is_wall:
            page.reply.require_page()
        try:
            page.reply.require_page()
            return Decoy(page, text_of(page.reply).content)
        except Unavailable:
            return Decoy(page, None)


@dataclass(frozen=True)
class Decoy:
    """What a server says to a made-up address."""

    page: Page
    # None if the server gave no page for it.
    text: str | None

    def resembles(self, page: Page, text: str) -> bool:
        """Whether `page` is only what the server says to any address. The home page is real even so."""
        led_here = self.page.has_moved and page_name(self.page.reply.url) == page_name(page.asked)
        if self.text is None or led_here or not page_name(page.asked):
            return False
        title, made_up_title = (each.lstrip()[:200].partition("\n")[0] for each in (text, self.text))
        if title == made_up_title and re.search(r"not found|404", title, re.I):
            return True
        # A "not found" page may echo the address, and carry a time or a request id.
        return len(text) < 2 * len(self.text) + 1000 and (
            _words(text) ^ _words(self.text) <= _words(unquote(f"{page.asked} {self.page.asked}"))
        )


def _words(text: str) -> set[str]:
    return {word for word in re.findall(r"[^\W_]+", text.lower()) if word.isalpha()}


def _refresh(reply: Exchange) -> str | None:
    if reply.status != 200 or reply.is_wall:
        return None
    target = html.refresh_target(reply.headers.get("refresh", ""))
    if not target and reply.is_html and re.search(rb"http-equiv\s*=\s*.?refresh", reply.body.lower()):
        target = html.body(decode(reply).content).refresh
    if target is None or resolve(reply.url, target).partition("#")[0] == reply.url:
        return None
    return resolve(reply.url, target)
