"""Where a reader would find a term: in the text as written, and in what only its renditions show."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from vendorprobe.corpora.reading import blobs, formats
from vendorprobe.probes.scan.document import Document, Seen, Spot, spot
from vendorprobe.probes.scan.terms import Matcher, Span, Term, stands_alone

# Base64 does not spell so many bytes by chance, so whoever looks for them means it.
_NO_CHANCE = 16
# A regular expression with an anchor is about how the file is laid out, which a rendition changes.
_ANCHORED = re.compile(r"(?<![\[\\])\^|(?<!\\)\$|\\[Az]")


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
    data = document.data
    for start, end in matcher.spans(document, term):
        # Most hits are words by themselves, and their documents are never searched for base64.
        if end - start >= _NO_CHANCE or not _is_in_a_run(data, start, end) or not _is_in_blob(document, start):
            yield start, end


def _is_in_a_run(data: bytes, start: int, end: int) -> bool:
    return blobs.may_reach(data, start, end) and not stands_alone(data, start, end)


def _is_in_blob(document: Document, offset: int) -> bool:
    edges = document.derived(_blob_edges)
    return bisect_right(edges, offset) % 2 == 1


def _blob_edges(document: Document) -> list[int]:
    # A compiler packs names together with nothing between them.
    is_compiled = document.text.format is formats.BINARY and not document.text.has_lines
    return [] if is_compiled else [edge for blob in blobs.blobs(document.data) for edge in blob]


def only_seen(matcher: Matcher, document: Document, term: Term) -> list[Sighting]:
    """In order. A hit that overlaps a written one, or that of an earlier rendition, is the same hit."""
    if term.regex and _ANCHORED.search(term.text):
        return []
    if not term.regex and term not in matcher.possibly_seen(document):
        return []
    sightings: list[Sighting] = []
    taken: bytearray | None = None
    for seen in document.renditions():
        for start, end in written(matcher, seen.document, term):
            if taken is None:
                taken = _marked(len(document.data), written(matcher, document, term))
            first, last = seen.rendition.origin(start), seen.rendition.origin(end - 1)
            # Only its ends, since what was left out between them, such as a link's target, may be a hit of its own.
            if not any(taken[first : first + 1] + taken[last : last + 1]):
                taken[first : first + 1] = taken[last : last + 1] = b"\1"
                sightings.append(Sighting(first, seen, (start, end)))
    return sorted(sightings, key=lambda sighting: sighting.origin)


def _marked(size: int, spans: Iterator[Span]) -> bytearray:
    flags = bytearray(size)
    for start, end in spans:
        flags[start:end] = b"\1" * (end - start)
    return flags


def count(matcher: Matcher, document: Document, term: Term) -> int:
    return sum(1 for _ in written(matcher, document, term)) + len(only_seen(matcher, document, term))
