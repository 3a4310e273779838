"""One document as examiners see it, and what an examiner is."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from vendorprobe.corpora.evidence import Excerpt, Hit

T = TypeVar("T")
F_co = TypeVar("F_co", covariant=True)

CONTEXT_BYTES = 160
_CONTEXT_LINES = 2
_MATCH_BYTES = 600


class Spot(NamedTuple):
    """A place in a document, with the text around it."""

    line: int
    before: str
    match: str
    after: str

    def hit(self, path: str, term: str | None = None, note: str | None = None) -> Hit:
        excerpt = Excerpt(before=self.before, match=self.match, after=self.after)
        return Hit(path=path, line=self.line, url=None, term=term, note=note, excerpt=excerpt)


def spot(data: bytes | bytearray, start: int, end: int, line: int) -> Spot:
    before = _context(data[max(0, start - CONTEXT_BYTES - 1) : start][::-1])[::-1]
    after = _context(data[end : end + CONTEXT_BYTES + 1])
    parts = before, data[start : min(end, start + _MATCH_BYTES)], after if end - start <= _MATCH_BYTES else b""
    return Spot(line, *(part.decode(errors="ignore") for part in parts))


def _context(outward: bytes | bytearray) -> bytes:
    """Ends at the end of a line if it can, else of a word."""
    text = b"\n".join(outward.split(b"\n")[: _CONTEXT_LINES + 1])
    if len(text) <= CONTEXT_BYTES:
        return text
    return text[: next(cut for cut in (text.rfind(b"\n"), text.rfind(b" "), CONTEXT_BYTES) if cut >= 0)]


class Document:
    """A file's or a page's text, as bytes."""

    def __init__(self, data: bytes) -> None:
        # A file saved on Windows reads like any other.
        self.data = data.removeprefix(b"\xef\xbb\xbf")
        if b"\r" in self.data:
            self.data = self.data.replace(b"\r\n", b"\n")
        self._derived: dict[Hashable, Any] = {}

    def derived(self, derive: "Callable[[Document], T]") -> T:
        """`derive(self)`, computed once however many examiners ask."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast(T, self._derived[derive])

    def require_encoding_for(self, wanted: str) -> None:
        """For a miss. In a file that is not UTF-8, only plain ASCII could have been found."""
        if not wanted.isascii() and not self.derived(_is_utf8):
            raise Unexaminable("not UTF-8")

    def spots(self, spans: Iterable[tuple[int, int]]) -> Iterator[Spot]:
        """For spans in ascending order."""
        line, position = 1, 0
        for start, end in spans:
            line += self.data.count(b"\n", position, start)
            position = start
            yield spot(self.data, start, end, line)


def _is_utf8(document: Document) -> bool:
    return document.data.decode(errors="replace").encode() == document.data


class Unexaminable(Exception):
    """The examiner can't read this document. It is a hole in that claim's scope, with the message as its cause."""


class Examiner(Protocol[F_co]):
    """A pure function of a document's content, so that its findings can be cached under its repr.

    A finding is of any type that pydantic can store as JSON. None means that nothing was found.
    """

    def examine(self, document: Document, /) -> F_co | None: ...
