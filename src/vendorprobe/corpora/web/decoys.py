"""What a server says to a made-up address, which shows whether its answer to a real one is a page at all."""

import hashlib
import re
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from urllib.parse import unquote, urljoin, urlsplit

from vendorprobe.corpora.evidence import Doubt
from vendorprobe.corpora.http.exchange import Exchange, host_of
from vendorprobe.corpora.web.fetcher import Fetcher, Page
from vendorprobe.corpora.web.names import page_name, route_of
from vendorprobe.corpora.web.robots import Robots
from vendorprobe.corpora.web.text import text_of
from vendorprobe.errors import Unavailable

_SECTIONS, _EARLY_SECTIONS = 50, 12
_NOT_FOUND = re.compile(r"^\W*(?:(?:error )?404\W+(?:page )?not found|page not found)\W*$", re.I | re.M)


@dataclass(frozen=True)
class Decoy:
    """The answer to one made-up address."""

    page: Page
    # None if the server gave no page for it.
    text: str | None

    def resembles(self, page: Page, text: str) -> bool:
        """Whether `page` is only what the server says to any address. The home page is real even so."""
        led_here = self.page.has_moved and page_name(self.page.reply.url) == page_name(page.asked)
        if self.text is None or led_here or not (page_name(page.asked) or route_of(page.asked)):
            return False
        title, made_up_title = (each.lstrip()[:200].partition("\n")[0] for each in (text, self.text))
        if title == made_up_title and re.search(r"not found|404", title, re.I):
            return True
        if len(text) >= 2 * len(self.text) + 1000:
            return False
        # A "not found" page may suggest other pages, echo the address, and carry a time or a request id.
        if _NOT_FOUND.search(text) and _NOT_FOUND.search(self.text):
            return True
        return _words(text) ^ _words(self.text) <= _words(unquote(f"{page.asked} {self.page.asked}"))

    def refuses_like(self, reply: Exchange) -> bool:
        """Object stores such as S3 answer 403 for what is not there."""
        return reply.status == self.page.reply.status == 403 and not reply.is_wall and not self.page.reply.is_wall


def ask_decoy(fetcher: Fetcher, url: str) -> Decoy:
    """Asks for a made-up address beside `url`, with the same ending. Raises if that tells nothing."""
    path = urlsplit(url).path
    ending = found[0] if (found := re.search(r"\.\w{1,5}$|/$", path)) and path != "/" else ""
    beside = urljoin(url, path.rstrip("/").rpartition("/")[0] + "/")
    if fetcher.renders and route_of(url):
        beside, ending = url[: url.index("/", url.index("#")) + 1], ""
    page = fetcher.open(f"{beside}no-such-page-{hashlib.sha256(beside.encode()).hexdigest()[:12]}{ending}")
    if page.reply.status in (429, 502, 503, 504) and not page.reply.is_wall:
        page.reply.require_page()
    try:
        page.reply.require_page()
        return Decoy(page, text_of(page.reply).content)
    except Unavailable:
        return Decoy(page, None)


class SiteDecoys:
    """One for each section of a site, since each may be served by another program."""

    def __init__(self, fetcher: Fetcher, robots: Robots) -> None:
        self._fetcher, self._robots = fetcher, robots
        self._asked: set[tuple[str, ...]] = set()
        self._decoys: dict[tuple[str, ...], Decoy] = {}
        self.doubts: set[Doubt] = set()

    @property
    def were_asked(self) -> bool:
        return bool(self._decoys)

    def prepare(self, urls: Iterable[str], pool: Executor) -> None:
        """Past the limit, sections share the decoy of another with the same host and ending."""
        if self._fetcher.is_archived:  # nobody captured a made-up address
            return
        due = {}
        for section, url in {_section(url): url for url in urls if self._may_ask(url)}.items():
            has_room = len(self._asked) < (_EARLY_SECTIONS if self._fetcher.is_early else _SECTIONS)
            is_new_kind = not self._fetcher.is_early and all(asked[:2] != section[:2] for asked in self._asked)
            if section not in self._asked and (has_room or is_new_kind):
                self._asked.add(section)
                due[section] = url
        for section, decoy in zip(due, pool.map(self._ask, due.values()), strict=True):
            if decoy:
                self._decoys[section] = decoy
                self._decoys.setdefault(section[:2], decoy)

    def of(self, url: str) -> Decoy | None:
        return self._decoys.get(_section(url)) or self._decoys.get(_section(url)[:2])

    def _may_ask(self, url: str) -> bool:
        """Early runs chose a section's address before they looked at robots.txt."""
        return self._fetcher.is_early or self._robots.is_open(url)

    def _ask(self, url: str) -> Decoy | None:
        if not self._robots.is_open(url):
            return None
        try:
            self._robots.wait(url)
            return ask_decoy(self._fetcher, url)
        except Unavailable as error:
            self.doubts.add(Doubt("incomplete", f"A decoy address could not be asked for. {error.advice}"))
            return None


def _section(url: str) -> tuple[str, ...]:
    """The host, the ending, and the top folder."""
    folders = urlsplit(url).path.strip("/").split("/")
    ending = "#" if route_of(url) else folders[-1].partition(".")[2].rpartition(".")[2]
    return host_of(url), ending, "".join(folders[:-1][:1])


def _words(text: str) -> set[str]:
    return {word for word in re.findall(r"[^\W_]+", text.lower()) if word.isalpha()}
