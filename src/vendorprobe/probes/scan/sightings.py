"""Where a reader would find a term: in the text as written, and in what only its renditions show."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vendorprobe.corpora.reading import formats, wraps
from vendorprobe.corpora.reading.blobs import Blobs
from vendorprobe.probes.scan.document import Document, Seen, Span, Spot, spot
from vendorprobe.probes.scan.required import required_words
from vendorprobe.probes.scan.spelling import NOT_ALPHANUMERIC, compiled
from vendorprobe.probes.scan.terms import Matcher, Term, stands_alone

# Base64 does not spell so many bytes by chance, so whoever looks for them means it.
_NO_CHANCE = 16
# A regular expression with an anchor is about how the file is laid out, which a rendition changes.
_ANCHORED = re.compile(r"(?<![\[\\])\^|(?<!\\)\$|\\[Az]")
_SPANS_WORDS = re.compile(r"""[ "']|\\[sWnt]|\[\^|space:""")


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
    if not (_may_match(document, term.text) if term.regex else term in matcher.scan(document).possibly_seen):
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


def _may_match(document: Document, regex: str) -> bool:
    """Whether it is worth rendering the document for a regular expression."""
    if _ANCHORED.search(regex) or not document.text.format.lenses:
        return False
    if document.text.format is formats.SOURCE and not (_SPANS_WORDS.search(regex) or document.derived(_is_split)):
        return False
    needed = required_words(regex)
    letters = b"" if needed is None or document.text.format is formats.PAGES else document.derived(_lower_letters)
    return not letters or any(all(word in letters for word in words) for words in needed or ())


def _lower_letters(document: Document) -> bytes:
    forms = document.forms()
    if document.derived(_is_split):
        forms.append(wraps.sketch(document.data))
    return b" ".join(form.translate(None, NOT_ALPHANUMERIC) for form in forms).lower()


def _is_split(document: Document) -> bool:
    """Whether a string in it goes on in the next line."""
    return compiled(wraps.SPLIT_STRING).search(document.data) is not None


def _marked(size: int, spans: Iterator[Span]) -> bytearray:
    flags = bytearray(size)
    for start, end in spans:
        flags[start:end] = b"\1" * (end - start)
    return flags


def count(matcher: Matcher, document: Document, term: Term) -> int:
    return sum(1 for _ in written(matcher, document, term)) + len(only_seen(matcher, document, term))
