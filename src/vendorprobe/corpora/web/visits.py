"""Reads one page of a site in all its forms, and says what came of it."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field

from vendorprobe.corpora.evidence import Doubt
from vendorprobe.corpora.http.memento import capture_day
from vendorprobe.corpora.unread import Unread
from vendorprobe.corpora.web.assembly import RENDER, UNEXPANDED, Assembler, Cut
from vendorprobe.corpora.web.decoys import SiteDecoys
from vendorprobe.corpora.web.fetcher import Fetcher, Page
from vendorprobe.corpora.web.names import html_twins, is_markdown
from vendorprobe.corpora.web.reader import moved, unread
from vendorprobe.corpora.web.robots import Forbidden, Robots
from vendorprobe.corpora.web.spool import Spool
from vendorprobe.corpora.web.switcher import version_roots
from vendorprobe.corpora.web.text import decode, is_binary
from vendorprobe.errors import Unavailable

LOOKALIKE = Unread("same as a made-up address", "control-failed", f"The site says this to any address. {RENDER}")
_SIGN_IN = re.compile(r"\b(log-?[io]n|sign[-_]?in|sso|oauth2?|authorize)\b", re.I)
_ACCOUNT = re.compile(r"sign[-_]?up|register|password|account|auth", re.I)
_PASSWORD_FIELD = re.compile(rb"""type=["']?password""")


class _NoPage(Unavailable):
    """Nothing is at the address, for a reader either."""

    def __init__(self, why: Unread) -> None:
        super().__init__(why.reason, why.advice)
        self.why = why


@dataclass
class Target:
    """A page that is known of."""

    path: str
    # Its addresses, such as that of its Markdown and that of its HTML.
    forms: list[str]
    is_listed: bool
    # Other spellings that links gave it, to be tried if nothing is at this one.
    spares: list[str] = field(default_factory=list)


@dataclass
class Outcome:
    """Small, since a site's pages stay on disk."""

    target: Target
    unread: Unread | None = None
    is_dead: bool = False
    # Those that were read.
    forms: list[str] = field(default_factory=list)
    size: int | None = None
    digest: str = ""
    text_digest: str = ""
    day: str | None = None
    links: list[str] = field(default_factory=list)
    # Where it led, if that is another page.
    moved_to: str | None = None
    doubts: list[Doubt] = field(default_factory=list)


@dataclass(frozen=True)
class Visitor:
    """For any thread."""

    fetcher: Fetcher
    robots: Robots
    decoys: SiteDecoys
    assembler: Assembler
    texts: Spool
    cut: Cut

    def visit(self, target: Target) -> Outcome:
        outcome, pages, errors = Outcome(target), [], {}
        for url in target.forms:
            try:
                pages.append(self.open(url))
            except Unavailable as error:
                errors[url] = error
        if not pages:
            worst = min(errors.values(), key=lambda each: isinstance(each, _NoPage))
            return Outcome(target, _why(worst), is_dead=isinstance(worst, _NoPage))
        for url, failure in errors.items():
            if not isinstance(failure, _NoPage) and not is_markdown(url):
                outcome.doubts.append(Doubt("incomplete", f"Only another form of {url} was read. {failure.advice}"))
        if all(map(self._is_locked, pages)):
            return Outcome(target, _behind_a_login(pages[0]))
        if stayed := [page for page in pages if not page.has_moved]:
            outcome.links += [page.reply.url for page in pages if page.has_moved]
            pages = stayed + self._html_twin(stayed, outcome)
        elif self._leads_to_login(pages[0]):
            hole = _behind_a_login(pages[0])
            return Outcome(target, hole, doubts=[Doubt("moved", hole.advice)] if target.is_listed else [])
        else:
            pages, outcome.moved_to = pages[:1], pages[0].reply.url
            outcome.doubts.append(moved(pages[0]))
        return self._read(pages, outcome)

    def open(self, url: str) -> Page:
        """Raises unless it is a page."""
        self.robots.require(url)
        self.robots.wait(url)
        page, decoy = self.fetcher.open(url), self.decoys.of(url)
        try:
            page.reply.require_page()
        except Unavailable as error:
            if error.reason == "gone" or (decoy and decoy.refuses_like(page.reply)):
                raise _NoPage(unread(error)) from None
            raise
        if decoy and decoy.text is not None and not is_binary(page.reply):
            # Where every address gives one shell, each may still be a page once its scripts have run.
            is_alike = decoy.resembles(page, self.texts.text_of(page.reply).content)
            if is_alike and not self.assembler.outline(page.reply).waits:
                raise _NoPage(LOOKALIKE)
        return page

    def _read(self, pages: list[Page], outcome: Outcome) -> Outcome:
        reply = pages[0].reply
        outcome.forms, outcome.size, outcome.day = [page.asked for page in pages], len(reply.body), capture_day(reply)
        outcome.digest = outcome.text_digest = hashlib.sha256(reply.body).hexdigest()
        with suppress(Unavailable):  # reading it will say why
            whole = self.assembler.whole(pages, self.cut, outcome.links)
            outcome.digest = whole.digest
            outcome.text_digest = hashlib.sha256(whole.text.encode(errors="replace")).hexdigest()
            for url in sorted(whole.version_lists):
                self._add_versions(url, outcome)
        return outcome

    def _add_versions(self, url: str, outcome: Outcome) -> None:
        try:
            self.robots.require(url)
            reply = self.fetcher.follow(url).reply
            reply.require_page()
            outcome.links += version_roots(reply)
        except Unavailable as error:
            if error.reason != "gone":
                outcome.doubts.append(Doubt("incomplete", f"The site's list of versions was not read. {error.advice}"))

    def _html_twin(self, pages: list[Page], outcome: Outcome) -> list[Page]:
        """A page's Markdown can say less than its HTML, which an llms.txt does not list."""
        url = pages[0].asked
        if self.fetcher.is_early or not all(map(is_markdown, outcome.target.forms)):
            return []
        for guess in html_twins(url):
            with suppress(Unavailable):
                if (page := self.open(guess)).reply.is_html and not page.has_moved:
                    return [page]
        if UNEXPANDED.search(decode(pages[0].reply).content):
            advice = f"{url} has a component in place of text, and its HTML could not be read. Name the site's root."
            outcome.doubts.append(Doubt("incomplete", advice))
        return []

    def _is_locked(self, page: Page) -> bool:
        """Whether a form for a password stands in the place of a page that is not about signing in."""
        if page.has_moved or _SIGN_IN.search(page.asked) or _ACCOUNT.search(page.asked):
            return False
        return bool(_PASSWORD_FIELD.search(page.reply.body)) and self.assembler.outline(page.reply).is_locked

    def _leads_to_login(self, page: Page) -> bool:
        if self.fetcher.is_early or _SIGN_IN.search(page.asked):
            return False
        return bool(_SIGN_IN.search(page.reply.url)) or self.assembler.outline(page.reply).asks_password


def _behind_a_login(page: Page) -> Unread:
    advice = f"{page.asked} leads to a login. Give the corpus `headers`, or `exclude` the page."
    return Unread("behind a login", "blocked", advice)


def _why(error: Unavailable) -> Unread:
    if isinstance(error, _NoPage):
        return error.why
    return Unread("robots.txt", error.reason, error.advice) if isinstance(error, Forbidden) else unread(error)
