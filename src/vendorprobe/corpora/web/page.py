"""The `page` corpus: one address, as HTML, Markdown, plain text or PDF."""

import hashlib
import shlex
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.evidence import ControlResult, Doubt
from vendorprobe.corpora.interface import Entry
from vendorprobe.corpora.web.fetcher import Page
from vendorprobe.corpora.web.reader import Pages, WebCorpus, moved, path_of, unread
from vendorprobe.errors import Unavailable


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
        self.command = shlex.join(["curl", "-gsSL", "--compressed", corpus.url])

    @cached_property
    def _entry(self) -> Entry:
        """Only now are redirects followed: an `http` claim needs no more than the first reply."""
        try:
            self._page = page = self.fetcher.follow(self.url)
            self.pin = hashlib.sha256(page.reply.body).hexdigest()
            if page.reply.url != self.first.url:
                self.notes = (f"Redirected to {page.reply.url}.",)
            page.reply.require_page()
        except Unavailable as error:
            return Entry(path_of(self.url), unread=unread(error))
        if page.has_moved:
            self._doubts.add(moved(page))
        return Entry(path_of(self.url), size=len(page.reply.body))

    def entries(self) -> Sequence[Entry]:
        return [self._entry]

    def page(self, path: str) -> Page:
        return self._page

    def doubts(self) -> tuple[Doubt, ...]:
        self.decoys()
        return super().doubts()

    def decoys(self) -> tuple[ControlResult, ...]:
        return self._decoys

    @cached_property
    def _decoys(self) -> tuple[ControlResult, ...]:
        if self._entry.unread:
            return ()
        try:
            decoy = self.fetcher.decoy(self.url)
        except Unavailable as error:
            self._doubts.add(Doubt(error.reason, f"The decoy address could not be asked for. {error.advice}"))
            return ()
        try:
            same = decoy.text is not None and decoy.resembles(self._page, self._texts.text_of(self._page.reply).content)
        except Unavailable:
            return ()
        outcome = "returned this same page, so the real one may be gone" if same else "did not return this page"
        return (ControlResult(kind="decoy", passed=not same, detail=f"A made-up address beside it {outcome}."),)
