"""Finds the terms of a corpus in a text as it is written, and tells which of them a rendition may have more of."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from vendorprobe.corpora.reading import escapes, formats
from vendorprobe.corpora.reading.scripts import may_part_words
from vendorprobe.probes.scan.document import Document, Span
from vendorprobe.probes.scan.first_pass import FirstPass, Offsets
from vendorprobe.probes.scan.hidden import Hidden
from vendorprobe.probes.scan.regexes import regex_spans
from vendorprobe.probes.scan.spelling import Term

__all__ = ["Matcher", "Term", "stands_alone"]


class Scan(NamedTuple):
    """The literal terms of one document."""

    # In the text as written.
    offsets: Offsets
    # Those that a rendition may have more of. Few documents have any, so few are ever rendered.
    possibly_seen: set[Term]
    # Both together.
    candidates: set[Term]


class Matcher:
    """The terms of one corpus. All are added before the first document is scanned. Not for use by two threads."""

    def __init__(self) -> None:
        self._terms: tuple[Term, ...] = ()

    def __getstate__(self) -> dict[str, Any]:
        return {"_terms": self._terms}

    def add(self, terms: Iterable[Term]) -> None:
        if new := {term for term in terms if not term.regex}.difference(self._terms):
            self._terms = tuple(sorted(new.union(self._terms)))
            for name in ("_first_pass", "_hidden", "_may_cross_sections"):
                self.__dict__.pop(name, None)

    def scan(self, document: Document) -> Scan:
        return document.derived(self._scan)

    def spans(self, document: Document, term: Term) -> Iterator[Span]:
        """In the text as written: left to right, without overlap."""
        if term.regex:
            return regex_spans(document.data, term)
        return _apart(document.data, self.scan(document).offsets.get(term, ()), term.whole_word)

    @cached_property
    def _first_pass(self) -> FirstPass:
        return FirstPass(self._terms)

    @cached_property
    def _hidden(self) -> Hidden:
        return Hidden(self._terms, self._first_pass)

    @cached_property
    def _may_cross_sections(self) -> bool:
        return any(formats.may_cross_sections(term.text) for term in self._terms)

    def _scan(self, document: Document) -> Scan:
        kind = document.text.format
        if kind is formats.JSON and not self._may_cross_sections and len(document.sections()) > 1:
            return self._by_sections(document)
        glance = self._first_pass(document.data, kind.seam)
        possible = self._hidden(document, glance)
        return Scan(glance.offsets, possible, possible.union(glance.offsets))

    def _by_sections(self, document: Document) -> Scan:
        """A clue in one section then costs nothing in the others."""
        offsets: dict[Term, array[int]] = {}
        possible: set[Term] = set()
        for start, section in document.sections():
            scan = self.scan(section)
            possible |= scan.possibly_seen
            for term, found in scan.offsets.items():
                offsets.setdefault(term, array("Q")).extend(start + offset for offset in found)
        return Scan(offsets, possible, possible.union(offsets))


def _apart(data: bytes, candidates: Sequence[int], whole_word: bool) -> Iterator[Span]:
    """A scan has overlapping matches too, and knows no Unicode word boundary."""
    reached, offsets = 0, iter(candidates)
    for start, end in zip(offsets, offsets, strict=True):
        if start >= reached and (not whole_word or stands_alone(data, start, end)):
            yield start, end
            reached = end


def stands_alone(data: bytes, start: int, end: int) -> bool:
    if data.endswith(rb"\b", 0, start) and data.startswith(rb"\b", end):
        return True  # as a regular expression in the code says
    before, first = _meeting(data, start)
    if before.isalnum() and not (may_part_words(before, first) or data.endswith(escapes.BETWEEN_WORDS, 0, start)):
        return False
    last, after = _meeting(data, end)
    return not after.isalnum() or may_part_words(last, after)


def _meeting(data: bytes, offset: int) -> tuple[str, str]:
    """The characters on either side of a place."""
    before, after = data[max(0, offset - 4) : offset], data[offset : offset + 4]
    return before.decode(errors="replace")[-1:], after.decode(errors="replace")[:1]
