"""The `page` corpus: one address, as HTML, Markdown, plain text or PDF."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal
from urllib.parse import urljoin

from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.evidence import ControlResult, Doubt
from vendorprobe.corpora.http.exchange import Exchange, host_of
from vendorprobe.corpora.http.memento import capture_day
from vendorprobe.corpora.interface import Entry, View
from vendorprobe.corpora.web.decoys import ask_decoy
from vendorprobe.corpora.web.fetcher import Page
from vendorprobe.corpora.web.names import path_of, route_of
from vendorprobe.corpora.web.reader import Pages, WebCorpus, moved, unread
from vendorprobe.corpora.web.text import text_of
from vendorprobe.errors import Unavailable
from vendorprobe.lazy import slow_property


class PageCorpus(WebCorpus):
    offers = frozenset({"documents", "markup", "http"})
    family = "Pages"

    kind: Literal["page"]

    def surface(self) -> str:
        return f"page {self.url.partition('://')[2]}"

    def reader(self, visit: Visit) -> "PageReader":
        return PageReader(self, visit)


class PageReader(Pages):
    def __init__(self, corpus: PageCorpus, visit: Visit) -> None:
        super().__init__(corpus, visit)
        self.url = corpus.url
        self.first = self.fetcher.first(corpus.url)
        self.pin = hashlib.sha256(self.first.body).hexdigest()
        self._name_capture(self.first)

    def _name_capture(self, reply: Exchange) -> None:
        if self.fetcher.is_archived:
            self.date = capture_day(reply)
            self.notes += (f"From the capture of {self.date}: {reply.headers['content-location']}",)

    @slow_property
    def _entry(self) -> Entry:
        """Only now are redirects followed: an `http` claim needs no more than the first reply."""
        path = path_of(self.url)
        try:
            self._page = page = self.fetcher.open(self.url)
            self.pin = hashlib.sha256(page.reply.body).hexdigest()
            if page.reply.url != self.first.url:
                self.notes = (f"Redirected to {page.reply.url}.",)
                self._name_capture(page.reply)
            self._require_living_host(page.reply)
            page.reply.require_page()
        except Unavailable as error:
            return Entry(path, unread=unread(error))
        if page.has_moved:
            self._doubts.add(moved(page))
        if route_of(self.url) and not (self.fetcher.renders or self.fetcher.is_early):
            self._doubts.add(Doubt("incomplete", f"A script chooses what {self.url} shows. Set `render = true`."))
        if page.reply.is_html:
            with suppress(Unavailable):  # reading it will say why
                self.pin = self.whole(path, [page], View()).digest
        return Entry(path, size=len(page.reply.body))

    def _require_living_host(self, reply: Exchange) -> None:
        """A host that has lost its whole site answers 404 too, and that says nothing about one page."""
        if reply.status != 404 or self.fetcher.is_early or self.fetcher.is_archived:
            return
        if all(self.fetcher.first(urljoin(reply.url, path)).status == 404 for path in ("/", "/robots.txt")):
            advice = f"{host_of(reply.url)} answers 404 even for its home page. Run again later, or find the site."
            raise Unavailable("unreachable", advice)

    def entries(self) -> Sequence[Entry]:
        return [self._entry]

    def forms(self, path: str) -> Sequence[Page]:
        return [self._page]

    def doubts(self) -> tuple[Doubt, ...]:
        self.decoys()
        return super().doubts()

    def decoys(self) -> tuple[ControlResult, ...]:
        return self._decoys

    @slow_property
    def _decoys(self) -> tuple[ControlResult, ...]:
        if self._entry.unread or self.fetcher.is_archived:
            return ()
        try:
            decoy = ask_decoy(self.fetcher, self.url)
        except Unavailable as error:
            self._doubts.add(Doubt(error.reason, f"The decoy address could not be asked for. {error.advice}"))
            return ()
        try:
            same = decoy.text is not None and decoy.resembles(self._page, text_of(self._page.reply).content)
        except Unavailable:
            return ()
        outcome = "returned this same page, so the real one may be gone" if same else "did not return this page"
        return (ControlResult(kind="decoy", passed=not same, detail=f"A made-up address beside it {outcome}."),)
