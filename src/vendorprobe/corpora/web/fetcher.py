"""Gets pages for one corpus, through its tape: from the site, a browser or an archive, with redirects followed."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from http.cookiejar import CookieJar
from urllib.parse import urldefrag

from vendorprobe import limits
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.http.client import http_client
from vendorprobe.corpora.http.credentials import Credentials
from vendorprobe.corpora.http.exchange import Exchange, Request, resolve
from vendorprobe.corpora.http.memento import Archive
from vendorprobe.corpora.http.tape import Tape
from vendorprobe.corpora.web import html
from vendorprobe.corpora.web.browser import Rendering, browser
from vendorprobe.corpora.web.names import is_other_page, route_of
from vendorprobe.corpora.web.text import decode
from vendorprobe.errors import Unavailable

# Its name and version in a record. Raise it with any change to which requests are made, or to what they add.
WALK = ("page walk", "4")


@dataclass(frozen=True)
class Page:
    """The address that was asked for, and the reply that it led to."""

    asked: str
    reply: Exchange
    # In a browser: the page again after each tab or section that was opened, and what could not be loaded.
    states: tuple[Exchange, ...] = ()
    doubt: str | None = None

    @property
    def has_moved(self) -> bool:
        return is_other_page(self.asked, self.reply.url)


class Fetcher:
    """`headers` names an environment variable for each header that goes to `origin`."""

    def __init__(
        self, visit: Visit, max_bytes: int, *, origin: str = "", headers: Mapping[str, str] = {}, render: bool = False
    ) -> None:
        self._visit, self._max_bytes, self.renders = visit, max_bytes, render
        # A run from before links, frames and cookies were followed is replayed without them.
        self.is_early = visit.pin is not None and visit.replay and WALK[0] not in visit.pin.versions
        self._is_of_another_walk = visit.pin is not None and visit.pin.versions.get(WALK[0]) not in (None, WALK[1])
        self.is_archived = bool(visit.pin.date if visit.pin else visit.settings.as_of)
        self._archive = None
        if cutoff := visit.settings.cutoff:
            if not visit.settings.archive:
                raise Unavailable("no-past", "A page has no past of its own. Add --archive to ask a web archive.")
            self._archive = Archive(visit.client(http_client), cutoff)
        self._credentials = Credentials(origin, {} if visit.replay or cutoff else headers)
        self._cookies = CookieJar()
        if render and not visit.replay:
            visit.client(browser).require()
        self._tape = Tape(visit.evidence / f"{visit.name}.warc.gz", replay=visit.replay)

    def first(self, url: str, max_bytes: int | None = None, capture: str = "") -> Exchange:
        """The first reply, whatever its status."""
        request = Request(urldefrag(url).url, max_bytes or self._max_bytes)
        if self._is_of_another_walk and not self._tape.can_play(request.url):
            return Exchange(request.url, {}, 404, {}, b"")  # to that walk, it was no page
        return self._tape.play(request.url, lambda report: self._send(request, report), capture)

    def _send(self, request: Request, report: Callable[[Exchange], None]) -> Exchange:
        if self._archive:
            return self._archive.send(request)
        masked = self._credentials.masked
        request = replace(
            request,
            asker=self._visit.name,
            headers={**request.headers, **self._credentials.headers_for(request.url)},
            cookies=self._cookies,
            report=lambda reply: report(masked(reply)),
        )
        return masked(self._visit.client(http_client).send(request))

    def follow(self, url: str, max_bytes: int | None = None) -> Page:
        """The last reply, whatever its status."""
        target, visits = url, Counter[str]()
        for _ in range(limits.REDIRECTS + 1):
            # A redirect may set a cookie and lead back, so an address gets a second chance.
            is_back = visits[target] > 0 and not self.is_early
            visits[target] += 1
            reply = self.first(target, max_bytes, "again" if is_back else "")
            if (onward := reply.location or _refresh(reply)) is None:
                return Page(url, reply)
            target = onward.partition("#")[0]
        raise Unavailable("error", f"{url} redirects more than {limits.REDIRECTS} times, or in a circle. Check `url`.")

    def open(self, url: str) -> Page:
        """As `follow`, and then as a browser shows it, if the corpus asks for that."""
        page = self.follow(url)
        reply = page.reply
        if not self.renders or not reply.is_html or reply.status != 200 or reply.fault or reply.is_wall:
            return page
        fragment = url.partition("#")[2]
        address = f"{reply.url}#{fragment}" if route_of(url) else reply.url
        stored = self._tape.play(address, lambda _: self._render(address, reply), "rendered")
        stored.require_page()
        rendering = Rendering.model_validate_json(stored.body)
        headers = {**reply.headers, "content-type": "text/html; charset=utf-8"}
        first, *rest = (Exchange(rendering.url, {}, 200, headers, state.encode()) for state in rendering.states)
        return Page(url, first, tuple(rest), rendering.doubt)

    def _render(self, address: str, reply: Exchange) -> Exchange:
        rendering = self._visit.client(browser).render(address, self._load, self._max_bytes)
        body = rendering.model_dump_json().encode()
        return self._credentials.masked(Exchange(reply.url, {}, 200, {"content-type": "application/json"}, body))

    def _load(self, request: Request) -> Exchange:
        """What a page in the browser asks for. POSTs to one address are told apart by their content."""
        if request.method == "GET" or self._archive:
            return self.follow(request.url).reply
        request = replace(request, max_bytes=self._max_bytes)
        capture = f"{request.method}-{hashlib.sha256(request.content or b'').hexdigest()}"
        return self._tape.play(request.url, lambda report: self._send(request, report), capture)


def _refresh(reply: Exchange) -> str | None:
    if reply.status != 200 or reply.is_wall:
        return None
    target = html.refresh_target(reply.headers.get("refresh", ""))
    if not target and reply.is_html and re.search(rb"http-equiv\s*=\s*.?refresh", reply.body.lower()):
        target = html.refresh(decode(reply).content)
    if target is None or resolve(reply.url, target).partition("#")[0] == reply.url:
        return None
    return resolve(reply.url, target)
