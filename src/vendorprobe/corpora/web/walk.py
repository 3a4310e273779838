"""Finds the pages that a site's llms.txt and sitemaps list."""

import re
from collections import deque
from dataclasses import dataclass, field
from urllib.parse import urljoin, urlsplit

from vendorprobe import limits
from vendorprobe.corpora.evidence import Doubt
from vendorprobe.corpora.http import addresses
from vendorprobe.corpora.http.exchange import host_of, resolve
from vendorprobe.corpora.web.decoys import ask_decoy
from vendorprobe.corpora.web.fetcher import Fetcher
from vendorprobe.corpora.web.listings import Listing, NotAListing, read_listing
from vendorprobe.corpora.web.names import is_below, page_name, route_of
from vendorprobe.corpora.web.robots import Robots
from vendorprobe.errors import Unavailable

_LISTING = re.compile(r"\.(txt|xml|gz|md)$|/sitemap[^/]*$")


def is_listing(url: str) -> bool:
    return bool(_LISTING.search(urlsplit(url).path))


@dataclass
class Walk:
    """One pass over a site's listings."""

    fetcher: Fetcher
    url: str
    # The folder whose pages are wanted, if `url` is no listing.
    root: str
    robots: Robots
    # Every listing that was asked for, and those that were read.
    seen: set[str] = field(default_factory=set)
    read: list[str] = field(default_factory=list)
    elsewhere: set[str] = field(default_factory=set)
    doubts: list[Doubt] = field(default_factory=list)
    _pages: dict[str, None] = field(default_factory=dict)
    _hosts: set[str] = field(default_factory=set)
    _partial: list[str] = field(default_factory=list)
    _has_sitemap: bool = False

    def pages(self, *, needs_listing: bool) -> list[str]:
        """In the order of their listings. A page may be there in several forms."""
        self._hosts.add(_site(self.url))
        is_root = not is_listing(self.url)
        if is_root:
            self._discover(needs_listing)
        else:
            self._descend(self._read(self.url), "")
        if not (is_root and self._has_sitemap):
            advice = "{} is cut short, or has a malformed link. Name the site's root or its sitemap instead."
            self.doubts += [Doubt("incomplete", advice.format(url)) for url in self._partial]
        return list(self._pages)

    def _discover(self, needs_listing: bool) -> None:
        """A curated llms.txt and a sitemap each leave pages out, so both are read."""
        root = self.root
        guessed = ("llms.txt", "/llms.txt", "/.well-known/llms.txt", "sitemap.xml", "/sitemap.xml")
        declared = [resolve(root, url) for url in self.robots.sitemaps(root)]
        errors, found = [], False
        for url in dict.fromkeys([*(urljoin(root, name) for name in guessed), *declared]):
            if url in self.seen or (found and "/.well-known/" in url):
                continue
            try:
                self._descend(self._read(url), page_name(root))
                found = True
            except Unavailable as error:
                if url in declared or not self._is_absent(url, error):
                    errors.append(error)
        if not found and errors and needs_listing:
            raise errors[0]
        if not found and needs_listing:
            advice = f"No llms.txt or sitemap is at {root}. Name one in `url`, or set `crawl = true`."
            raise Unavailable("no-past" if self.fetcher.is_archived else "gone", advice)
        self.doubts += [Doubt("incomplete", f"A listing was not read. {error.advice}") for error in errors]

    def _is_absent(self, guess: str, error: Unavailable) -> bool:
        if error.reason in ("gone", "no-past") or isinstance(error, NotAListing):
            return True
        if error.reason != "blocked" or self.fetcher.is_early:
            return False
        try:
            reply = self.fetcher.follow(guess, limits.DOCUMENT_BYTES).reply
            return ask_decoy(self.fetcher, guess).refuses_like(reply)
        except Unavailable:
            return False

    def _read(self, url: str) -> Listing:
        self.seen.add(url)
        reply = self.fetcher.follow(url, limits.DOCUMENT_BYTES).reply
        reply.require_page()
        listing = read_listing(reply)
        self.read.append(reply.url)
        self._hosts.add(_site(reply.url))
        if listing.is_partial:
            self._partial.append(url)
        self._has_sitemap |= listing.is_sitemap and bool(listing.pages)
        return listing

    def _descend(self, first: Listing, below: str) -> None:
        due = deque([first])
        while due:
            listing = due.popleft()
            for url in self._ours(listing, listing.pages):
                if not below or is_below(url, below):
                    self._pages[url] = None
            for url in self._ours(listing, listing.listings):
                if len(self.seen) >= limits.SITE_LISTINGS or len(self._pages) > limits.SITE_ADDRESSES:
                    size = f"{limits.SITE_LISTINGS:,} listings or {limits.SITE_ADDRESSES:,} addresses"
                    self.doubts.append(Doubt("too-large", f"The site has more than {size}. Name one of its listings."))
                    return
                try:
                    if url not in self.seen:
                        due.append(self._read(url))
                except Unavailable as error:
                    self.doubts.append(Doubt("incomplete", f"A listing was not read. {error.advice}"))

    def _ours(self, listing: Listing, urls: tuple[str, ...]) -> list[str]:
        """An llms.txt also links to other sites. An address that will be refused stays, to be counted as unread."""
        ours = []
        for link in urls:
            url = link if self.fetcher.renders and route_of(link) else link.partition("#")[0]
            within = any(f".{_site(url)}".endswith(f".{host}") for host in self._hosts)
            if listing.is_sitemap or within or addresses.is_refused(url, self.robots.named):
                ours.append(url)
            else:
                self.elsewhere.add(host_of(url))
        return ours


def _site(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")
