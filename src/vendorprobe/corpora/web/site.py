"""The `site` corpus: every page that a site's llms.txt or sitemaps list."""

import hashlib
import shlex
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Literal
from urllib.parse import urlsplit

from vendorprobe import limits
from vendorprobe.audit.fields import Patterns, Positive
from vendorprobe.audit.patterns import path_patterns
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.evidence import ControlResult, Doubt
from vendorprobe.corpora.http import addresses
from vendorprobe.corpora.http.client import named_hosts
from vendorprobe.corpora.http.exchange import host_of
from vendorprobe.corpora.http.manners import PER_HOST
from vendorprobe.corpora.interface import Entry, Unread
from vendorprobe.corpora.web import text
from vendorprobe.corpora.web.fetcher import Decoy, Page, page_name
from vendorprobe.corpora.web.reader import Pages, WebCorpus, moved, path_of, unread
from vendorprobe.corpora.web.walk import AGENT, Robots, Walk
from vendorprobe.errors import Unavailable

_OVER_CAP = Unread("page cap", "incomplete", "The site has more pages than `max_pages`. Raise it, or narrow `paths`.")
_FORBIDDEN = Unread("robots.txt", "blocked", "The site's robots.txt forbids reading these pages.")
_LOOKALIKE = Unread("same as a made-up address", "control-failed", f"The site says this to any address. {text.TWIN}")
_DECOYS = 12


class SiteCorpus(WebCorpus):
    offers = frozenset({"documents", "markup"})
    family = "Whole sites"

    kind: Literal["site"]
    paths: Patterns = ()
    max_pages: Positive = limits.SITE_PAGES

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
        self._visit, self._named, self._robots = visit, named_hosts(visit.audit), Robots(self.fetcher)
        self._turn = threading.Lock()
        walk = Walk(self.fetcher, corpus.url, self._named)
        listed = walk.pages(self._robots)
        home = host_of(corpus.url if any(host_of(url) == host_of(corpus.url) for url in listed) else [*listed, ""][0])
        paths = {(path_of(url) if host_of(url) == home else url): url for url in listed}
        self._urls = {path: url for path, url in paths.items() if corpus.wants(path)}
        self._names = {(host_of(url), page_name(url)) for url in self._urls.values()}
        self._doubts.update(walk.doubts)
        if others := ", ".join(sorted(walk.elsewhere)[:10]):
            self.notes = (f"Links to other sites were not followed: {others}.",)
        self.command = shlex.join(["curl", "-gsSL", "--compressed", corpus.url])

        due = list(self._urls)[: corpus.max_pages]
        self._decoys = self._ask_decoys([self._urls[path] for path in due])
        fetched = self._fetch_all(due)
        fetched += [(Entry(path, unread=_OVER_CAP), "") for path in list(self._urls)[corpus.max_pages :]]
        fetched.sort(key=lambda pair: pair[0].path)
        self._entries = [entry for entry, _ in fetched]
        self.pin = hashlib.sha256("".join(f"{e.path}\0{digest}\0" for e, digest in fetched).encode()).hexdigest()

    def _fetch_all(self, paths: list[str]) -> list[tuple[Entry, str]]:
        name, fetched = self._visit.name, []
        pool = ThreadPoolExecutor(PER_HOST + 2)
        try:
            for each in pool.map(self._fetch, paths):
                fetched.append(each)
                if len(fetched) % 100 == 0:
                    self._visit.progress.say(f"{name}: {len(fetched):,} of {len(paths):,} pages")
        finally:
            pool.shutdown(cancel_futures=True)
        return fetched

    def _fetch(self, path: str) -> tuple[Entry, str]:
        self._visit.progress.checkpoint()
        try:
            if not self._may_read(self._urls[path]):
                return Entry(path, unread=_FORBIDDEN), ""
            page = self.page(path)
            page.reply.require_page()
            if page.has_moved and (host_of(page.reply.url), page_name(page.reply.url)) in self._names:
                raise Unavailable("moved", moved(page).advice)  # its text is counted under the other path
            decoy = self._decoys.get(_section(page.asked))
            comparable = decoy and decoy.text is not None and not text.is_binary(page.reply)
            if decoy and comparable and decoy.resembles(page, self._texts.text_of(page.reply).content):
                return Entry(path, unread=_LOOKALIKE), ""
        except Unavailable as error:
            return Entry(path, unread=unread(error)), ""
        if page.has_moved:
            self._doubts.add(moved(page))
        return Entry(path, size=len(page.reply.body)), hashlib.sha256(page.reply.body).hexdigest()

    def _may_read(self, url: str) -> bool:
        """Waits for the site's crawl delay, if it has one."""
        if addresses.is_refused(url, self._named):
            raise addresses.refused()
        rules = self._robots.of(url)
        if not rules.can_fetch(url, AGENT):
            return False
        if (delay := rules.crawl_delay(AGENT)) and not self._visit.replay:
            with self._turn:
                self._visit.progress.checkpoint(wait=min(delay, self._visit.settings.timeout))
        return True

    def _ask_decoys(self, urls: list[str]) -> dict[tuple[str, ...], Decoy]:
        """One per section of the site, since each may be served by another program."""
        decoys = {}
        for section, url in list({_section(url): url for url in urls}.items())[:_DECOYS]:
            try:
                if not self._may_read(url):
                    continue
            except Unavailable:
                continue
            try:
                decoys[section] = self.fetcher.decoy(url)
            except Unavailable as error:
                self._doubts.add(Doubt("incomplete", f"A decoy address could not be asked for. {error.advice}"))
        return decoys

    def entries(self) -> Sequence[Entry]:
        return self._entries

    def page(self, path: str) -> Page:
        return self.fetcher.follow(self._urls[path])

    def decoys(self) -> tuple[ControlResult, ...]:
        """A page that fails its decoy is unread, so a hit on the others still counts."""
        if not self._decoys:
            return ()
        alike = sum(entry.unread == _LOOKALIKE for entry in self._entries)
        detail = f"Made-up addresses returned {alike or 'none'} of the pages."
        passed = not alike or any(entry.unread is None for entry in self._entries)
        return (ControlResult(kind="decoy", passed=passed, found=alike, detail=detail),)


def _section(url: str) -> tuple[str, ...]:
    folders = urlsplit(url).path.strip("/").split("/")
    return host_of(url), *folders[:-1][:1], folders[-1].partition(".")[2].rpartition(".")[2]
