"""What the `page` and `site` corpora share: a browser on the run's evidence, and pages read as documents."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from importlib.metadata import version
from typing import Annotated, Literal
from urllib.parse import unquote, urlsplit

from pydantic import AfterValidator

from vendorprobe.audit.fields import Text, WebAddress, css_selector
from vendorprobe.audit.model import Audit
from vendorprobe.corpora.access import Session
from vendorprobe.corpora.evidence import Doubt, Hit
from vendorprobe.corpora.http.client import Live, Request
from vendorprobe.corpora.http.exchange import Exchange
from vendorprobe.corpora.http.tape import Tape
from vendorprobe.corpora.interface import CorpusKind, Documents, Entry, Unread, View
from vendorprobe.corpora.web import fragments, text
from vendorprobe.corpora.web.fetcher import Browser, Page
from vendorprobe.errors import Unavailable

_CAUSES = {"control-failed": "no text", "empty-scope": "nothing selected", "too-large": "over the size limit"}


def named_hosts(audit: Audit) -> set[str]:
    addresses = [getattr(corpus, "url", None) for corpus in audit.corpora.values()]
    addresses += [getattr(claim, "control", None) for claim in audit.claims.values()]
    return {urlsplit(url).hostname or "" for url in addresses if isinstance(url, str) and url.startswith("http")}


def _live(session: Session) -> Live:
    return Live(
        user_agent=session.agent,
        timeout=session.timeout,
        named=named_hosts(session.audit),
        cache=session.cache / "pages",
        say=session.say,
        checkpoint=session.checkpoint,
    )


class WebCorpus(CorpusKind):
    url: WebAddress
    extract: Literal["all", "main"] = "all"
    select: Annotated[Text, AfterValidator(css_selector)] | None = None

    def browser(self, session: Session) -> Browser:
        session.require_present("A web page")
        name = session.name_of(self)

        def get(url: str, max_bytes: int, report: Callable[[Exchange], None]) -> Exchange:
            return session.service(_live).get(Request(url, max_bytes, name, report))

        return Browser(Tape(session.evidence / f"{name}.warc.gz", replay=session.replay), get, self.max_bytes)


def path_of(url: str) -> str:
    parts = urlsplit(url)
    return (unquote(parts.path) or "/") + (f"?{parts.query}" if parts.query else "")


def unread(error: Unavailable) -> Unread:
    return Unread(_CAUSES.get(error.reason, error.reason), error.reason, error.advice)


def moved(page: Page) -> Doubt:
    return Doubt("moved", f"{page.asked} now leads to {page.reply.url}. If that is the same page, name it instead.")


class Pages(Documents):
    noun = "page"
    control_advice = f"Check that the control term is on the page. {text.TWIN}"

    def __init__(self, corpus: WebCorpus, browser: Browser) -> None:
        self.browser, self._corpus = browser, corpus
        self._doubts: set[Doubt] = set()
        self._lines = lru_cache(maxsize=2)(self._lines_of)
        self.extractors = (("page text", text.VERSION), *((name, version(name)) for name in ("lxml", "beautifulsoup4")))

    @abstractmethod
    def page(self, path: str) -> Page:
        """Of an entry that is not unread, from the evidence."""

    def read(self, entries: Sequence[Entry], view: View) -> Iterator[tuple[Entry, bytes | Unread]]:
        for entry in entries:
            reply = self.page(entry.path).reply
            try:
                yield entry, b"\0" if text.is_binary(reply) else self._text(reply, view).encode(errors="replace")
            except Unavailable as error:
                yield entry, unread(error)

    def _text(self, reply: Exchange, view: View) -> str:
        extract = view.extract or self._corpus.extract
        used = ["pypdf"] if text.is_pdf(reply) else ["trafilatura"] * (extract == "main")
        self.extractors += tuple((name, version(name)) for name in used if name not in dict(self.extractors))
        content, doubt = text.text_of(reply, extract, view.select or self._corpus.select)
        self._doubts.update([Doubt("incomplete", doubt)] if doubt else [])
        return content

    def _lines_of(self, path: str, view: View) -> tuple[Exchange, fragments.Lines]:
        reply = self.page(path).reply
        return reply, fragments.Lines(self._text(reply, view))

    def hit(self, hit: Hit, view: View) -> Hit:
        if hit.line is None or hit.excerpt is None:
            return hit
        reply, lines = self._lines(hit.path, view)
        if text.is_pdf(reply):
            return hit.model_copy(update={"url": f"{reply.url}#page={lines.pdf_page(hit.line)}"})
        sentence = lines.sentence(hit.line, hit.excerpt)
        if source := lines.source(hit.line):
            return hit.model_copy(update={"page": source, "url": fragments.link(source, fragments.rendered(sentence))})
        return hit.model_copy(update={"url": fragments.link(reply.url, sentence)})

    def doubts(self) -> tuple[Doubt, ...]:
        return tuple(sorted(self._doubts, key=lambda doubt: doubt.advice))
