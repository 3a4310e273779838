"""The `site` corpus: every page that a site's llms.txt or sitemaps list, and those that they link to."""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from typing import Literal
from urllib.parse import urljoin

from pydantic import StrictBool

from vendorprobe import limits
from vendorprobe.audit.fields import Patterns, Positive
from vendorprobe.audit.patterns import path_patterns
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.evidence import ControlResult
from vendorprobe.corpora.http.exchange import Exchange
from vendorprobe.corpora.http.manners import PER_HOST
from vendorprobe.corpora.interface import Entry, View
from vendorprobe.corpora.web import fragments
from vendorprobe.corpora.web.assembly import Assembler, Cut, Part, Whole
from vendorprobe.corpora.web.crawl import Crawl
from vendorprobe.corpora.web.decoys import SiteDecoys
from vendorprobe.corpora.web.fetcher import Page
from vendorprobe.corpora.web.full_text import Surplus, is_full_text, surplus
from vendorprobe.corpora.web.names import folder_of, route_of
from vendorprobe.corpora.web.reader import Pages, WebCorpus
from vendorprobe.corpora.web.robots import Robots
from vendorprobe.corpora.web.spool import spool
from vendorprobe.corpora.web.territory import Territory, crawl_root, root_of
from vendorprobe.corpora.web.visits import LOOKALIKE, Outcome, Target, Visitor
from vendorprobe.corpora.web.walk import Walk, is_listing
from vendorprobe.errors import Unavailable


class SiteCorpus(WebCorpus):
    offers = frozenset({"documents", "markup"})
    family = "Whole sites"

    kind: Literal["site"]
    paths: Patterns = ()
    max_pages: Positive = limits.SITE_PAGES
    crawl: StrictBool = False

    def surface(self) -> str:
        name = f"site {self.url.partition('://')[2]}"
        return f"{name} ({', '.join(self.paths)})" if self.paths else name

    def reader(self, visit: Visit) -> "SiteReader":
        return SiteReader(self, visit)

    def wants(self, path: str) -> bool:
        included = not self.paths or path_patterns(self.paths).match_file(path)
        return bool(included and not path_patterns(self.exclude).match_file(path))


class SiteReader(Pages):
    """Bodies stay in the evidence on disk, so memory does not grow with the site."""

    def __init__(self, corpus: SiteCorpus, visit: Visit) -> None:
        super().__init__(corpus, visit)
        robots, texts = Robots(self.fetcher, visit), visit.client(spool)
        self.assembler, self._decoys = Assembler(self.fetcher, texts, robots.require), SiteDecoys(self.fetcher, robots)
        self._visitor = Visitor(self.fetcher, robots, self._decoys, self.assembler, texts, self.cut(View()))
        self._outcomes: dict[str, Outcome] = {}
        self._surplus: dict[str, Surplus] = {}
        pool = ThreadPoolExecutor(PER_HOST + 2)
        try:
            self._read_site(corpus, visit, pool)
        finally:
            pool.shutdown(cancel_futures=True)
        self._doubts.update(self._decoys.doubts)
        ordered = sorted(self._outcomes.items())
        self._entries = [Entry(path, size=each.size, unread=each.unread) for path, each in ordered]
        self.pin = hashlib.sha256("".join(f"{path}\0{each.digest}\0" for path, each in ordered).encode()).hexdigest()
        for entry in self._entries:
            if entry.unread:
                self.advise_on(entry.unread)
        if self.fetcher.is_archived:
            self._name_captures()

    def _read_site(self, corpus: SiteCorpus, visit: Visit, pool: Executor) -> None:
        root, starts = self._start(corpus)
        walk = Walk(self.fetcher, corpus.url, root, self._visitor.robots)
        listed = walk.pages(needs_listing=not corpus.crawl)
        # With `paths`, they alone say how far a crawl goes.
        folder = "" if corpus.crawl and corpus.paths else folder_of(root)
        territory = Territory(root, folder, listed, corpus.wants)
        pages = [url for url in listed if not is_full_text(url)] or listed
        crawl = Crawl(self._visitor, territory, {*walk.seen, *walk.read}, visit, pool)
        crawl.read_listed([url for url in pages if corpus.wants(territory.path(url))], corpus.max_pages)
        crawl.read_linked(starts, corpus.max_pages, is_crawl=corpus.crawl)
        self._outcomes = {outcome.target.path: outcome for outcome in crawl.outcomes}
        self._doubts.update(walk.doubts, crawl.doubts)
        if others := ", ".join(sorted(walk.elsewhere)[:10]):
            self.notes = (f"Links to other sites were not followed: {others}.",)
        if self.fetcher.is_early:
            return
        self.notes += (f"Links were followed within {territory.describe()}.",)
        self._read_full_texts(list(filter(is_full_text, listed)), walk, territory)

    def _start(self, corpus: SiteCorpus) -> tuple[str, list[str]]:
        """The site's folder, and where links start from besides its listed pages."""
        url = corpus.url if self.fetcher.renders and route_of(corpus.url) else corpus.url.partition("#")[0]
        if is_listing(url):
            return urljoin(url, "."), []
        if not corpus.crawl:
            return root_of(url), [url]
        try:
            page = self._visitor.open(url)
        except Unavailable:  # a listing may still name pages, and the crawl will account for this one
            return root_of(url), [url]
        links = self.assembler.outline(page.reply).links
        root, reached = crawl_root(url, links), page.reply.url
        if not reached.startswith(root) and f"{reached}/" != root:
            root = crawl_root(reached, links)
        return root, [url, reached, *links]

    def _read_full_texts(self, listed: list[str], walk: Walk, territory: Territory) -> None:
        """Some hosts answer that address with the index, or with a page of HTML."""
        seen = {hashlib.sha256(self.fetcher.first(url).body).hexdigest() for url in walk.read}
        beside = [walk.root, *(url for url in walk.read if url.endswith("/llms.txt"))]
        for url in dict.fromkeys([*listed, *(urljoin(url, "llms-full.txt") for url in beside)]):
            path = territory.path(url)
            if path in self._outcomes or not territory.holds(url):
                continue
            outcome = self._visit_full_text(Target(path, [url], is_listed=False), is_guess=url not in listed)
            if outcome is None or outcome.digest in seen:
                continue
            if not outcome.unread:
                seen.add(outcome.digest)
                with suppress(Unavailable):
                    text = self.assembler.whole([self.fetcher.open(url)], Cut("all", None)).text
                    self._surplus[path] = surplus(text, self._parts(), territory)
            if outcome.unread or (path in self._surplus and self._surplus[path].text.strip()):
                self._outcomes[path] = outcome

    def _visit_full_text(self, target: Target, *, is_guess: bool) -> Outcome | None:
        """None if there is no such file."""
        outcome = self._visitor.visit(target)
        if outcome.unread is None:
            return None if self.fetcher.open(target.forms[0]).reply.is_html else outcome
        is_refused = is_guess and outcome.unread.reason in ("no-past", "blocked", "control-failed")
        return None if outcome.is_dead or is_refused else outcome

    def _parts(self) -> Iterator[Part]:
        for path, outcome in self._outcomes.items():
            if not outcome.unread:
                with suppress(Unavailable):
                    yield from self.assembler.whole(self.forms(path), Cut("all", None)).parts

    def _name_captures(self) -> None:
        if not (days := sorted(outcome.day for outcome in self._outcomes.values() if outcome.day)):
            raise Unavailable("no-past", "The archive has no capture of the site's pages by then. Try a later day.")
        self.date = days[-1]
        self.notes += (f"From captures of {days[0]} to {days[-1]}.",)

    def entries(self) -> Sequence[Entry]:
        return self._entries

    def forms(self, path: str) -> Sequence[Page]:
        return [self.fetcher.open(url) for url in self._outcomes[path].forms]

    def whole(self, path: str, forms: Sequence[Page], view: View) -> Whole:
        reply = forms[0].reply
        # A selector is about the site's pages, not about the files that they link to.
        if self.cut(view).select and not reply.is_html and not self._outcomes[path].target.is_listed:
            return Whole([Part(reply, "")])
        if path in self._surplus:
            return Whole([Part(reply, self._surplus[path].text)])
        return self.assembler.whole(forms, self.cut(view))

    def _lines_of(self, path: str, view: View) -> list[tuple[Exchange, fragments.Lines, int]]:
        found = super()._lines_of(path, view)
        return (
            [(reply, self._surplus[path].lines, length) for reply, _, length in found]
            if path in self._surplus
            else found
        )

    def decoys(self) -> tuple[ControlResult, ...]:
        """A page that fails its decoy is unread, so a hit on the others still counts."""
        if not self._decoys.were_asked:
            return ()
        alike = sum(entry.unread == LOOKALIKE for entry in self._entries)
        detail = f"Made-up addresses returned {alike or 'none'} of the pages."
        passed = not alike or any(entry.unread is None for entry in self._entries)
        return (ControlResult(kind="decoy", passed=passed, found=alike, detail=detail),)
