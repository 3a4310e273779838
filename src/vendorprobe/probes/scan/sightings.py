"""Where a reader would find a term: in the text as written, and in what only its renditions show."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from vendorprobe.corpora.reading import formats
from vendorprobe.corpora.reading.blobs import Blobs
from vendorprobe.probes.scan.document import Document, Seen, Span, Spot, spot
from vendorprobe.probes.scan.required import required_words
from vendorprobe.probes.scan.spelling import NOT_ALPHANUMERIC
from vendorprobe.probes.scan.terms import Matcher, Term, stands_alone

# Base64 does not spell so many bytes by chance, so whoever looks for them means it.
_NO_CHANCE = 16
# Of a regular expression: a quoted stretch, an escape, a class or one character.
_PIECE = re.compile(r"\\Q.*?(?:\\E|$)|\\[pP]\{[^}]*\}|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|.", re.S)
_SPANS_WORDS = re.compile(r"""[ "']|\\[sWntb]|\[\^|space:|(?<!\\)\.""")


class Sighting(NamedTuple):
    """A hit that the text as written does not have."""

    # Where it starts in that text.
    origin: int
    seen: Seen
    span: Span

    def spot(self, document: Document) -> Spot:
        return document.placed(spot(self.seen.document.data, *self.span, document.line_at(self.origin)), self.origin)


def written(matcher: Matcher, document: Document, term: Term) -> Iterator[Span]:
    """Left to right, without those that embedded base64 spells by chance."""
    spans = matcher.spans(document, term)
    # A compiler packs names together with nothing between them.
    is_compiled = document.text.format is formats.BINARY and not document.text.has_lines
    return spans if is_compiled else _meant(document.data, spans)


def _meant(data: bytes, spans: Iterator[Span]) -> Iterator[Span]:
    """Even in base64 a word by itself is meant, like a part of a path that ends in a key."""
    blobs = Blobs(data)
    for start, end in spans:
        if end - start >= _NO_CHANCE or not blobs.cover(start) or stands_alone(data, start, end):
            yield start, end


def only_seen(matcher: Matcher, document: Document, term: Term) -> list[Sighting]:
    """In order. A hit that overlaps a written one, or that of an earlier rendition, is the same hit."""
    if not (_may_match(document, term) if term.regex else term in matcher.scan(document).possibly_seen):
        return []
    sightings: list[Sighting] = []
    taken: bytearray | None = None
    for offset, seen in _renditions(matcher, document, term):
        for start, end in written(matcher, seen.document, term):
            if taken is None:
                taken = _marked(len(document.data), written(matcher, document, term))
            first, last = offset + seen.rendition.origin(start), offset + seen.rendition.origin(end - 1)
            # Only its ends, since what was left out between them, such as a link's target, may be a hit of its own.
            if not any(taken[first : first + 1] + taken[last : last + 1]):
                taken[first : first + 1] = taken[last : last + 1] = b"\1"
                sightings.append(Sighting(first, seen, (start, end)))
    return sorted(sightings, key=lambda sighting: sighting.origin)


def _renditions(matcher: Matcher, document: Document, term: Term) -> list[tuple[int, Seen]]:
    """Those that may have it, each with the place in the document from which it counts its offsets."""
    if term.regex or formats.may_cross_sections(term.text):
        return [(0, seen) for seen in document.renditions()]
    sections = (each for each in document.sections() if term in matcher.scan(each[1]).possibly_seen)
    return [(offset, seen) for offset, section in sections for seen in section.renditions()]


def _may_match(document: Document, term: Term) -> bool:
    """Whether it is worth rendering the document for a regular expression."""
    kind = document.text.format
    if not kind.lenses or _is_anchored(term.text):
        return False
    if kind is formats.SOURCE and not (term.whole_word or _SPANS_WORDS.search(term.text) or document.has_signs()):
        return False
    needed = required_words(term.text)
    letters = b"" if needed is None or kind is formats.PAGES else document.derived(_lower_letters)
    return not letters or any(all(word in letters for word in words) for words in needed or ())


@cache
def _is_anchored(regex: str) -> bool:
    """Such an expression is about how the file is laid out, which a rendition changes."""
    return any(piece in ("^", "$", r"\A", r"\z") for piece in _PIECE.findall(regex))


def _lower_letters(document: Document) -> bytes:
    return b" ".join(form.translate(None, NOT_ALPHANUMERIC) for form in document.forms()).lower()


def _marked(size: int, spans: Iterator[Span]) -> bytearray:
    flags = bytearray(size)
    for start, end in spans:
        flags[start:end] = b"\1" * (end - start)
    return flags


def count(matcher: Matcher, document: Document, term: Term) -> int:
    return sum(1 for _ in written(matcher, document, term)) + len(only_seen(matcher, document, term))
