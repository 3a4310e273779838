"""Finds a site's pages from its llms.txt and sitemaps, and what its robots.txt allows."""

import re
import threading
from collections import deque
from collections.abc import Container
from dataclasses import dataclass, field
from urllib.parse import urljoin, urlsplit

from protego import Protego

from vendorprobe import limits
from vendorprobe.corpora.evidence import Doubt
from vendorprobe.corpora.http import addresses
from vendorprobe.corpora.http.exchange import host_of, resolve
from vendorprobe.corpora.web.fetcher import Fetcher, page_name
from vendorprobe.corpora.web.listings import Listing, NotAListing, read_listing
from vendorprobe.corpora.web.text import decode
from vendorprobe.errors import Unavailable

AGENT = "vendorprobe"
_LISTING = re.compile(r"\.(txt|xml|gz|md)$|/sitemap[^/]*$")


class Robots:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._rules: dict[str, Protego] = {}
        self._lock = threading.Lock()

    def of(self, url: str) -> Protego:
        """By RFC 9309 a 4xx allows everything, and a 5xx or no answer forbids everything: that raises."""
        address = urljoin(url, "/robots.txt")
        with self._lock:
            if address not in self._rules:
                reply = self._fetcher.follow(address, limits.DOCUMENT_BYTES).reply
                if reply.status >= 500 or reply.status == 429 or (reply.status == 200 and reply.fault):
                    error = reply.refusal() or Unavailable("incomplete", "The reply was cut short.")
                    raise Unavailable(error.reason, f"No page may be read without robots.txt. {error.advice}")
                self._rules[address] = Protego.parse(decode(reply).content if reply.status == 200 else "")
            return self._rules[address]


@dataclass
class Walk:
    """One pass over a site's listings."""

    fetcher: Fetcher
    url: str
    named: Container[str]
    # By host, name and query. Of a page's forms, such as HTML and Markdown, only the first listed is kept.
    _pages: dict[tuple[str, str, str], str] = field(default_factory=dict)
    _seen: set[str] = field(default_factory=set)
    _hosts: set[str] = field(default_factory=set)
    _partial: list[str] = field(default_factory=list)
    _has_sitemap: bool = False
    elsewhere: set[str] = field(default_factory=set)
    doubts: list[Doubt] = field(default_factory=list)

    def pages(self, robots: Robots) -> list[str]:
        """Raises if no listing could be read."""
        self._hosts.add(_site(self.url))
        is_root = not _LISTING.search(urlsplit(self.url).path)
        if is_root:
            self._discover(robots)
        else:
            self._descend(self._read(self.url), "")
        if not (is_root and self._has_sitemap):
            advice = "{} is cut short, or has a malformed link. Name the site's root or its sitemap instead."
            self.doubts += [Doubt("incomplete", advice.format(url)) for url in self._partial]
        pages = list(self._pages.values())
        # It repeats the other pages.
        return [url for url in pages if not url.endswith("/llms-full.txt")] or pages

    def _discover(self, robots: Robots) -> None:
        """A curated llms.txt and a sitemap each leave pages out, so both are read."""
        root = urljoin(self.url, urlsplit(self.url).path.rstrip("/") + "/")
        guessed = ("llms.txt", "/llms.txt", "/.well-known/llms.txt", "sitemap.xml", "/sitemap.xml")
        declared = [resolve(root, url) for url in robots.of(root).sitemaps]
        errors, found = [], False
        for url in dict.fromkeys([*(urljoin(root, name) for name in guessed), *declared]):
            if url in self._seen or (found and "/.well-known/" in url):
                continue
            try:
                self._descend(self._read(url), page_name(root))
                found = True
            except Unavailable as error:
                if url in declared or not (error.reason == "gone" or isinstance(error, NotAListing)):
                    errors.append(error)
        if not found:
            raise (
                errors[0] if errors else Unavailable("gone", f"No llms.txt or sitemap is at {root}. Name one in `url`.")
            )
        self.doubts += [Doubt("incomplete", f"A listing was not read. {error.advice}") for error in errors]

    def _read(self, url: str) -> Listing:
        self._seen.add(url)
        reply = self.fetcher.follow(url, limits.DOCUMENT_BYTES).reply
        reply.require_page()
        listing = read_listing(reply)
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
                if not below or f"{page_name(url)}/".startswith(f"{below}/"):
                    self._pages.setdefault((host_of(url), page_name(url), urlsplit(url).query), url)
            for url in self._ours(listing, listing.listings):
                if len(self._seen) >= limits.SITE_LISTINGS or len(self._pages) > limits.SITE_ADDRESSES:
                    size = f"{limits.SITE_LISTINGS:,} listings or {limits.SITE_ADDRESSES:,} addresses"
                    self.doubts.append(Doubt("too-large", f"The site has more than {size}. Name one of its listings."))
                    return
                try:
                    if url not in self._seen:
                        due.append(self._read(url))
                except Unavailable as error:
                    self.doubts.append(Doubt("incomplete", f"A listing was not read. {error.advice}"))

    def _ours(self, listing: Listing, urls: tuple[str, ...]) -> list[str]:
        """An llms.txt also links to other sites. An address that will be refused stays, to be counted as unread."""
        ours = []
        for url in (url.partition("#")[0] for url in urls):
            within = any(f".{_site(url)}".endswith(f".{host}") for host in self._hosts)
            if listing.is_sitemap or within or addresses.is_refused(url, self.named):
                ours.append(url)
            else:
                self.elsewhere.add(host_of(url))
        return ours


def _site(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")
