"""What the `page` and `site` corpora share: a fetcher on the run's evidence, and pages read as documents."""

import shlex
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.metadata import version
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StrictBool

from vendorprobe.audit.fields import Text, WebAddress, css_selector
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.evidence import Doubt, Hit
from vendorprobe.corpora.http.credentials import check_headers
from vendorprobe.corpora.http.exchange import Exchange
from vendorprobe.corpora.http.memento import capture_day
from vendorprobe.corpora.interface import CorpusKind, Documents, Entry, View
from vendorprobe.corpora.unread import Unread
from vendorprobe.corpora.web import fragments, text
from vendorprobe.corpora.web.assembly import RENDER, Assembler, Cut, Whole
from vendorprobe.corpora.web.fetcher import WALK, Fetcher, Page
from vendorprobe.corpora.web.names import route_of
from vendorprobe.corpora.web.spool import spool
from vendorprobe.errors import Unavailable

_CAUSES = {
    "control-failed": "no text",
    "empty-scope": "nothing selected",
    "too-large": "over the size limit",
    "no-past": "no capture",
}
_REMEDIES = {
    "no text": "Set `render = true` for pages that need JavaScript",
    "behind a login": "Give the corpus `headers`",
    "page cap": "Raise `max_pages`",
    "no capture": "Try a later day",
}


class WebCorpus(CorpusKind):
    """The keys that `page` and `site` share."""

    # Only from a web archive, and only if the user asks for one.
    has_past = True

    url: WebAddress
    extract: Literal["all", "main"] = "all"
    select: Annotated[Text, AfterValidator(css_selector)] | None = None
    render: StrictBool = False
    # Each header's name, and the environment variable that holds its value.
    headers: Annotated[dict[str, str], AfterValidator(check_headers)] = Field(default_factory=dict)


def unread(error: Unavailable) -> Unread:
    return Unread(_CAUSES.get(error.reason, error.reason), error.reason, error.advice)


def moved(page: Page) -> Doubt:
    return Doubt("moved", f"{page.asked} now leads to {page.reply.url}. If that is the same page, name it instead.")


def _is_file(reply: Exchange) -> bool:
    """A download, such as a Word document or a program."""
    # Servers go by a file's suffix, and so take TypeScript for a video and a CSV file for a workbook.
    is_download = text.is_binary(reply) and reply.media_type.startswith(("application/", "video/mp2t"))
    is_opaque = reply.media_type == "application/octet-stream" and b"\0" in reply.body[:8000]
    return is_download or (is_opaque and not text.is_pdf(reply) and not reply.is_html)


class Pages(Documents):
    """Pages as documents. Each is parsed once for a view, however often it is read."""

    noun = "page"
    retry_advice = "Run again"
    listing_is_proof = False
    control_advice = f"Check that the control term is on the page. Does it need JavaScript? {RENDER}"

    def __init__(self, corpus: WebCorpus, visit: Visit) -> None:
        self.fetcher = Fetcher(visit, corpus.max_bytes, origin=corpus.url, headers=corpus.headers, render=corpus.render)
        self.assembler = Assembler(self.fetcher, visit.client(spool))
        self._corpus = corpus
        self._doubts: set[Doubt] = set()
        self._lines = lru_cache(maxsize=2)(self._lines_of)
        libraries = ((name, version(name)) for name in ("lxml", "beautifulsoup4"))
        self.extractors = (("page text", text.VERSION), WALK, *libraries)
        headers = (f' -H "{name}: ${variable}"' for name, variable in corpus.headers.items())
        self.command = shlex.join(["curl", "-gsSL", "--compressed", corpus.url]) + "".join(headers)

    @abstractmethod
    def forms(self, path: str) -> Sequence[Page]:
        """Of an entry that is not unread, from the evidence. The first is the one that the path names."""

    def cut(self, view: View) -> Cut:
        return Cut(view.extract or self._corpus.extract, view.select or self._corpus.select)

    def whole(self, path: str, forms: Sequence[Page], view: View) -> Whole:
        """Raises `Unavailable`."""
        return self.assembler.whole(forms, self.cut(view))

    def read(self, entries: Sequence[Entry], view: View) -> Iterator[tuple[Entry, bytes | Unread]]:
        for entry in entries:
            yield entry, self._content(entry.path, view)

    def _content(self, path: str, view: View) -> bytes | Unread:
        forms = self.forms(path)
        reply = forms[0].reply
        if _is_file(reply):
            return reply.body  # for the formats that a repository's files are read in
        if text.is_binary(reply):
            return b"\0"
        if text.is_pdf(reply):
            self._use("pypdfium2")
        elif self.cut(view).extract == "main":
            self._use("trafilatura")
        try:
            whole = self.whole(path, forms, view)
        except Unavailable as error:
            self.advise_on(unread(error))
            return unread(error)
        self._doubts.update(Doubt("incomplete", advice) for advice in whole.doubts)
        return whole.text.encode(errors="replace")

    def advise_on(self, hole: Unread) -> None:
        """For some holes, running again would not help."""
        if hole.cause in _REMEDIES and not (hole.cause == "no text" and self._corpus.render):
            self.retry_advice = _REMEDIES[hole.cause]

    def _use(self, library: str) -> None:
        if library not in dict(self.extractors):
            self.extractors += ((library, version(library)),)

    def _lines_of(self, path: str, view: View) -> list[tuple[Exchange, fragments.Lines, int]]:
        """Each part of the page, with the number of lines that it takes up."""
        parts = self.whole(path, self.forms(path), view).parts
        return [(part.reply, fragments.Lines(part.text), part.text.count("\n") + 2) for part in parts]

    def hit(self, hit: Hit, view: View) -> Hit:
        if _is_file(reply := self.forms(hit.path)[0].reply):
            return hit.model_copy(update={"url": reply.url})
        if hit.line is None or hit.excerpt is None:
            return hit
        line = hit.line
        for reply, lines, length in self._lines(hit.path, view):
            if line < length:
                return self._linked(hit, reply, lines, line)
            line -= length
        return hit

    def _linked(self, hit: Hit, reply: Exchange, lines: fragments.Lines, line: int) -> Hit:
        url = reply.url
        if day := capture_day(reply) if self.fetcher.is_archived else None:
            hit, url = hit.model_copy(update={"date": day}), reply.headers["content-location"]
        if self.fetcher.renders and (route := route_of(self.forms(hit.path)[0].asked)):
            return hit.model_copy(update={"url": url + route})
        if text.is_pdf(reply):
            return hit.model_copy(update={"url": f"{url}#page={lines.pdf_page(line)}"})
        sentence = lines.sentence(line, hit.excerpt) if hit.excerpt else ""
        if source := lines.source(line):
            page = url if self.fetcher.is_archived else source
            return hit.model_copy(update={"page": source, "url": fragments.link(page, fragments.rendered(sentence))})
        return hit.model_copy(update={"url": fragments.link(url, sentence)})

    def doubts(self) -> tuple[Doubt, ...]:
        return tuple(sorted(self._doubts, key=lambda doubt: doubt.advice))
