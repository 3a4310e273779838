"""What a site's robots.txt allows, and how long it asks to be left between pages."""

import threading
from urllib.parse import urljoin

from protego import Protego

from vendorprobe import limits
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.http import addresses
from vendorprobe.corpora.http.client import named_hosts
from vendorprobe.corpora.web.fetcher import Fetcher
from vendorprobe.corpora.web.text import decode
from vendorprobe.errors import Unavailable

_AGENT = "vendorprobe"


class Forbidden(Unavailable):
    def __init__(self) -> None:
        super().__init__("blocked", "The site's robots.txt forbids reading these pages.")


class Robots:
    """Of every host of one corpus. An archive's captures are read without asking the site, so no rule applies."""

    def __init__(self, fetcher: Fetcher, visit: Visit) -> None:
        self._fetcher, self._visit, self.named = fetcher, visit, named_hosts(visit.audit)
        self._rules: dict[str, Protego] = {}
        self._lock, self._turn = threading.Lock(), threading.Lock()

    def sitemaps(self, url: str) -> list[str]:
        try:
            return list(self._of(url).sitemaps)
        except Unavailable as error:
            if error.reason == "no-past":
                return []
            raise

    def require(self, url: str) -> None:
        """Raises unless the page may be read."""
        if addresses.is_refused(url, self.named):
            raise addresses.refused()
        if not self._fetcher.is_archived and not self._of(url).can_fetch(url, _AGENT):
            raise Forbidden

    def is_open(self, url: str) -> bool:
        try:
            self.require(url)
        except Unavailable:
            return False
        return True

    def wait(self, url: str) -> None:
        """For the site's crawl delay, if it has one."""
        if not (self._visit.replay or self._fetcher.is_archived) and (delay := self._of(url).crawl_delay(_AGENT)):
            with self._turn:
                self._visit.progress.checkpoint(wait=min(delay, self._visit.settings.timeout))

    def _of(self, url: str) -> Protego:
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
