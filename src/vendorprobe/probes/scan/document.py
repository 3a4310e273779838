"""One document as examiners see it, and what an examiner is."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from vendorprobe.corpora.reading import binary, formats, signs
from vendorprobe.corpora.reading.files import Opened, Text, open_file
from vendorprobe.corpora.reading.rendition import Lens, Rendition, Step, refined
from vendorprobe.corpora.stands import Stands
from vendorprobe.probes.scan.spelling import compiled

if TYPE_CHECKING:
    from vendorprobe.corpora.evidence import Hit

T = TypeVar("T")
F_co = TypeVar("F_co", covariant=True)

# A start and an end, in bytes.
Span = tuple[int, int]

CONTEXT_BYTES = 160
_CONTEXT_LINES = 2
_MATCH_BYTES = 600


class Spot(NamedTuple):
    """A place in a document, with the text around it."""

    # None where the file has no lines that a reader could go to.
    line: int | None
    before: str
    match: str
    after: str
    # The page of a PDF, or the member of an archive.
    part: str | None = None
    stands: Stands | None = None

    def hit(self, path: str, term: str | None = None, note: str | None = None) -> "Hit":
        from vendorprobe.corpora.evidence import Excerpt, Hit  # a worker starts far sooner without pydantic

        excerpt = Excerpt(before=self.before, match=self.match, after=self.after)
        return Hit(
            path=path,
            line=self.line,
            url=None,
            term=term,
            note=note,
            excerpt=excerpt,
            part=self.part,
            stands=self.stands,
        )


def spot(data: bytes | bytearray, start: int, end: int, line: int) -> Spot:
    before = _context(data[max(0, start - CONTEXT_BYTES - 1) : start][::-1])[::-1]
    after = _context(data[end : end + CONTEXT_BYTES + 1])
    parts = before, data[start : min(end, start + _MATCH_BYTES)], after if end - start <= _MATCH_BYTES else b""
    before_text, match, after_text = (part.decode(errors="ignore") for part in parts)
    return Spot(line, before_text, match, after_text)


def _context(outward: bytes | bytearray) -> bytes:
    """Ends at the end of a line if it can, else of a word."""
    text = b"\n".join(outward.split(b"\n")[: _CONTEXT_LINES + 1])
    if len(text) <= CONTEXT_BYTES:
        return text
    return text[: next(cut for cut in (text.rfind(b"\n"), text.rfind(b" "), CONTEXT_BYTES) if cut >= 0)]


class Document:
    """A file's or a page's text as it is written, in UTF-8. What a reader sees of it is in its `renditions`."""

    def __init__(self, content: bytes | Opened | Text) -> None:
        """Bytes are read as a file with no name would be."""
        opened = open_file(content, "") if isinstance(content, bytes) else content
        texts = opened.texts if isinstance(opened, Opened) else [opened]
        self._parts: tuple[Document, ...] = ()
        if len(texts) == 1:
            self.text = texts[0]
        else:
            self._parts = tuple(map(Document, texts))
            self.text = Text(binary.SEPARATOR.join(text.data for text in texts), formats.BINARY, "", has_lines=False)
        self.data = self.text.data
        self._derived: dict[Hashable, Any] = {}

    @property
    def parts(self) -> "tuple[Document, ...]":
        """The members of an archive, each in its own format. Any other document is its own one part."""
        return self._parts or (self,)

    def shown(self) -> str:
        """For a person: a text as it is written, or a binary's strings."""
        return self.data.decode(errors="replace").replace("\0", "")

    def derived(self, derive: "Callable[[Document], T]") -> T:
        """`derive(self)`, computed once however many examiners ask."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        value: T = self._derived[derive]
        return value

    def renditions(self, lenses: Iterable[Lens] | None = None) -> "list[Seen]":
        """Those that differ from the text as written and from each other. By default, through its format's lenses."""
        distinct: dict[bytes, Seen] = {}
        for lens in self.text.format.lenses if lenses is None else lenses:
            if (rendition := self.derived(_Through(lens.steps))) and rendition.data not in distinct:
                distinct[rendition.data] = Seen(rendition, self.derived(_Shown(rendition)), lens.drops_markup)
        return list(distinct.values())

    def sketches(self) -> list[bytes]:
        """Those that differ from each other. See `Format.sketches`."""
        return self.derived(_sketches)

    def forms(self) -> list[bytes]:
        """The text as written, and each sketch that differs from it."""
        forms = [self.data, *(sketch for sketch in self.sketches() if sketch != self.data)]
        return [*forms, *self.bare()] if self.has_signs() else forms

    def has_signs(self) -> bool:
        """Whether it has its format's `sign`."""
        return self.derived(_has_signs)

    def bare(self) -> set[bytes]:
        """Its sketches through the lenses that all texts share."""
        return self.derived(_bare)

    def sections(self) -> "list[tuple[int, Document]]":
        """Stretches that can each be rendered without the rest, with where they start. Most texts are just one."""
        return self.derived(_sections) or [(0, self)]

    def spots(self, spans: Iterable[Span]) -> Iterator[Spot]:
        """For spans in ascending order."""
        line, position = 1, 0
        for start, end in spans:
            line += self.data.count(b"\n", position, start)
            position = start
            yield self.placed(spot(self.data, start, end, line), start)

    def line_at(self, offset: int) -> int:
        return 1 + self.data.count(b"\n", 0, offset)

    def placed(self, found: Spot, offset: int) -> Spot:
        """In a file that has no lines, the page or the member takes their place."""
        if self.text.has_lines:
            return found
        found = found._replace(line=None, part=self.text.member)
        if self.text.format is formats.PAGES:
            page = 1 + self.data.count(b"\f", 0, offset)
            return found._replace(part=", ".join(filter(None, (self.text.member, f"page {page}"))))
        if self.text.format is formats.BINARY:
            before, after = found.before.rpartition("\0")[2].lstrip(), found.after.partition("\0")[0]
            return found._replace(before=before, match=found.match.replace("\0", ""), after=after, stands="binary")
        return found


class Seen(NamedTuple):
    """A rendition, and its text as a document that can be searched like any other."""

    rendition: Rendition
    document: Document
    drops_markup: bool


@dataclass(frozen=True)
class _Through:
    """Lenses that start alike share the work of their first steps."""

    steps: tuple[Step, ...]

    def __call__(self, document: Document) -> Rendition | None:
        if not self.steps:
            return None
        return refined(document.data, document.derived(_Through(self.steps[:-1])), self.steps[-1])


@dataclass(frozen=True)
class _Shown:
    rendition: Rendition

    def __call__(self, document: Document) -> Document:
        return Document(Text(self.rendition.data, formats.BINARY, ""))


def _sketches(document: Document) -> list[bytes]:
    sketches = document.text.format.sketches
    return [sketch for sketch, _ in groupby(sketches(document.data))] if sketches else []


def _has_signs(document: Document) -> bool:
    sign = document.text.format.sign
    return bool(sign and compiled(sign).search(document.data))


def _bare(document: Document) -> set[bytes]:
    return signs.sketches(document.data, is_json=document.text.format is formats.JSON)


def _sections(document: Document) -> list[tuple[int, Document]]:
    data, text = document.data, document.text
    if not (cuts := formats.cuts(data, text.format)):
        return []
    return [(start, Document(text._replace(data=data[start:end]))) for start, end in pairwise((0, *cuts, len(data)))]


class Unexaminable(Exception):
    """The examiner can't read this document. It is a hole in that claim's scope, with the message as its cause."""

    def __init__(self, cause: str = "", finding: Any = None) -> None:
        """`finding` is what it found in the part that it could read."""
        super().__init__(cause)
        self.finding = finding


# A miss in a file of unknown encoding proves nothing, unless what was looked for is plain ASCII.
UNKNOWN_ENCODING = "an unknown encoding"


class Examiner(Protocol[F_co]):
    """A pure function of a document's content and ending, so that its findings can be cached under its repr.

    A finding is of any type that pydantic can store as JSON. None means that nothing was found. An examiner is shown
    the strings of binaries and the members of archives only if it has a true attribute `reads_binaries`.
    It may be pickled and called in another process, unless it has a true attribute `is_plugged_in`.
    """

    def examine(self, document: Document, /) -> F_co | None: ...
