"""What the `page` and `site` corpora share: a fetcher on the run's evidence, and pages read as documents."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.metadata import version
from typing import Annotated, Literal
from urllib.parse import unquote, urlsplit

from pydantic import AfterValidator

from vendorprobe.audit.fields import Text, WebAddress, css_selector
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.evidence import Doubt, Hit
from vendorprobe.corpora.http.exchange import Exchange
from vendorprobe.corpora.interface import CorpusKind, Documents, Entry, Unread, View
from vendorprobe.corpora.web import fragments, text
from vendorprobe.corpora.web.fetcher import Fetcher, Page
from vendorprobe.corpora.web.spool import spool
from vendorprobe.errors import Unavailable

_CAUSES = {"control-failed": "no text", "empty-scope": "nothing selected", "too-large": "over the size limit"}


class WebCorpus(CorpusKind):
    """The keys that `page` and `site` share."""

    url: WebAddress
    extract: Literal["all", "main"] = "all"
    select: Annotated[Text, AfterValidator(css_selector)] | None = None


def path_of(url: str) -> str:
    parts = urlsplit(url)
    return (unquote(parts.path) or "/") + (f"?{parts.query}" if parts.query else "")


def unread(error: Unavailable) -> Unread:
    return Unread(_CAUSES.get(error.reason, error.reason), error.reason, error.advice)


def moved(page: Page) -> Doubt:
    return Doubt("moved", f"{page.asked} now leads to {page.reply.url}. If that is the same page, name it instead.")


class Pages(Documents):
    """Pages as documents. Each is parsed once for a view, however often it is read."""

    noun = "page"
    retry_advice = "Run again"
    listing_is_proof = False
    control_advice = f"Check that the control term is on the page. {text.TWIN}"

    def __init__(self, corpus: WebCorpus, visit: Visit) -> None:
        self.fetcher, self._corpus = Fetcher(visit, corpus.max_bytes), corpus
        self._texts = visit.client(spool)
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
        """Raises `Unavailable`."""
        extract, select = view.extract or self._corpus.extract, view.select or self._corpus.select
        if text.is_pdf(reply):
            self._use("pypdf")
        elif extract == "main":
            self._use("trafilatura")
        content, doubt = self._texts.text_of(reply, extract, select)
        if doubt:
            self._doubts.add(Doubt("incomplete", doubt))
        return content

    def _use(self, library: str) -> None:
        if library not in dict(self.extractors):
            self.extractors += ((library, version(library)),)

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
