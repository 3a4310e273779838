"""Text that was set on pages, as it reads from line to line, column to column and page to page.

In such a text a form feed ends each page, a tab stands for a wide gap within a line, and U+FFFD for a glyph that its
font does not name. U+200A is a gap that may be no space, as between the letters of a spaced heading, and U+2006 stands
on both sides of what is raised after a word.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from vendorprobe.corpora.reading.rendition import Lens, Piece, replaced

_LINE = re.compile(rb"[^\n\f]+[\n\f]*|[\n\f]+")
_BROKEN_WORD = re.compile(rb"-(?<=[0-9A-Za-z\x80-\xff]-)[ \t]*+[\n\f]\s*+(?=[0-9A-Za-z\x80-\xff])")
_DASH = rb"\xe2\x80[\x90-\x95]"
# A line may end with no space after a dash or a slash, before a long dash, and anywhere in Chinese or Japanese.
_MAY_BE_NO_SPACE = re.compile(
    rb"\n(?:(?<=%b\n)|(?<=/\n)|(?=\f?\xe2\x80\x94)|(?<=[\xe3-\xe9\xef]..\n)(?=\f?[\xe3-\xe9\xef])())\s*+" % _DASH
)
_NARROW_GAPS = re.compile(rb"\xe2\x80[\x8a\x86]")
_MARK = re.compile("\u2006.*?\u2006".encode())
# A footnote's mark follows a word, a year or a clause. What is raised after a number, a symbol or a unit is a power.
_NOTED = re.compile(rb"""(?<=[A-Za-z\x80-\xff]{3})|(?<=(?:19|20)\d\d)|(?<=[.,;:!?"'])""")
_UNNAMED = re.compile("\ufffd".encode())
_PAGE_NUMBER = re.compile(rb"\W*(page )?(#|[ivxl]+)( ?(of|/) ?#)?\W*")
_NUMBERED = re.compile(rb"^\d+\s|\s\d+\s*+$")
# How many lines at the top and at the bottom of a page may be running heads, and how many pages away they recur.
_MARGIN_LINES, _NEIGHBOURS = 3, 2


def _lines(data: bytes) -> list[Piece]:
    return [(found.start(), found[0]) for found in _LINE.finditer(data)]


def _paged(data: bytes) -> list[list[Piece]]:
    pages: list[list[Piece]] = [[]]
    for line in _lines(data):
        pages[-1].append(line)
        if b"\f" in line[1]:
            pages.append([])
    return [page for page in pages if page]


def _pattern(line: Piece) -> bytes:
    return re.sub(rb"\d+", b"#", b" ".join(line[1].lower().split()))


def without_heads(data: bytes) -> Iterator[Piece]:
    """A running head or foot is a line in the margin that has a page's number, or recurs on a page nearby."""
    pages = _paged(data)
    margins = [{_pattern(line) for line in page[:_MARGIN_LINES] + page[-_MARGIN_LINES:]} for page in pages]
    for number, page in enumerate(pages):
        nearby = margins[max(0, number - _NEIGHBOURS) : number + _NEIGHBOURS + 1]
        seen = Counter(pattern for margin in nearby for pattern in margin)
        for index, line in enumerate(page):
            in_margin = index < _MARGIN_LINES or index >= len(page) - _MARGIN_LINES
            if not (in_margin and (seen[_pattern(line)] > 1 or _PAGE_NUMBER.fullmatch(_pattern(line)))):
                yield line


def without_outer_lines(data: bytes) -> Iterator[Piece]:
    """For a head that is on one page only, such as the title of a short section beside the page's number."""
    for page in _paged(data):
        yield from (line for line in page if line not in (page[0], page[-1]) or not _NUMBERED.search(line[1]))


def by_columns(data: bytes) -> Iterator[Piece]:
    """For columns that were drawn row by row: a run of lines with gaps in them is read down each column in turn."""
    for page in _paged(data):
        split = [index for index, (_, line) in enumerate(page) if b"\t" in line]
        # The first column is often a line longer than the last.
        first, end = (split[0], split[-1] + 2) if split else (0, 0)
        cells = sorted(
            (column, start + cell.start(), cell[0].strip() + b"\n")
            for start, line in page[first:end]
            for column, cell in enumerate(re.finditer(rb"[^\t]+", line))
        )
        yield from page[:first]
        yield from ((start, text) for _, start, text in cells)
        yield from page[end:]


@dataclass(frozen=True)
class Hyphens:
    """Mends the words that the ends of lines break. Nothing on the page says which hyphens belong to their words."""

    # Those that do, each with a byte from either side, in lower case. None stands for all.
    kept: frozenset[bytes] | None = frozenset()

    @classmethod
    def of(cls, wanted: bytes) -> "Hyphens":
        """Keeps those that this text has."""
        return cls(frozenset(re.findall(rb"(?=(.[-/].))", _hyphened(wanted))))

    def __call__(self, data: bytes) -> Iterator[Piece]:
        def seen(found: re.Match[bytes]) -> bytes:
            around = b"%c-%c" % (data[found.start() - 1], data[found.end()])
            return b"-" if self.kept is None or around.lower() in self.kept else b""

        return replaced(data, _BROKEN_WORD, seen)

    def joined(self, data: bytes) -> Iterator[Piece]:
        """Nor does the page say whether a space stands beside a dash or a slash at the end of a line."""

        def seen(found: re.Match[bytes]) -> bytes:
            start, end = found.span()
            before, after = _hyphened(data[max(0, start - 4) : start]), _hyphened(data[end : end + 4])
            around = before[-2:] + after[:1] if before.endswith((b"-", b"/")) else before[-1:] + after[:2]
            is_wanted = len(around.strip()) == 3 and (self.kept is None or around in self.kept)
            return b"" if is_wanted or found[1] is not None else found[0]

        return replaced(data, _MAY_BE_NO_SPACE, seen)


def _hyphened(text: bytes) -> bytes:
    return re.sub(_DASH, b"-", text.lower())


def closed_up(data: bytes) -> Iterator[Piece]:
    return replaced(data, _NARROW_GAPS, lambda found: b"")


def spaced(data: bytes) -> Iterator[Piece]:
    """A narrow gap may be a space after all, and a regular expression knows only the plain one."""
    return replaced(data, _NARROW_GAPS, lambda found: b" ")


def without_marks(data: bytes) -> Iterator[Piece]:
    """As a sentence is quoted, without the marks of its footnotes."""
    return replaced(data, _MARK, lambda found: b"" if _NOTED.match(data, found.start()) else found[0])


def commonest_ligature(data: bytes) -> Iterator[Piece]:
    """Only a guess, so a document with such a glyph in a word never counts as read whole."""
    return replaced(data, _UNNAMED, lambda found: b"fi")


def lenses(hyphens: Hyphens) -> tuple[Lens, ...]:
    layouts = ((), (without_heads,), (without_outer_lines, without_heads), (without_heads, by_columns))
    mended = (hyphens, hyphens.joined, commonest_ligature)
    whole = (Lens((*layout, closed_up, *mended), drops_markup=False) for layout in layouts)
    unmarked = (Lens((*layout, without_marks, *mended)) for layout in layouts[:2])
    return (*whole, *unmarked, Lens((spaced,), drops_markup=False))
