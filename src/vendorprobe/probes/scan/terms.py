"""Finds the terms of a corpus in a text as it is written, and tells which of them a rendition may have more of."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from vendorprobe.corpora.reading import formats, wraps
from vendorprobe.probes.scan import spelling
from vendorprobe.probes.scan.document import Document, Span
from vendorprobe.probes.scan.regexes import regex_spans
from vendorprobe.probes.scan.scanner import Expression, Scanner
from vendorprobe.probes.scan.screen import screen_for
from vendorprobe.probes.scan.spelling import MAY_BE_UNSEEN, Term

__all__ = ["Matcher", "Term", "stands_alone"]


# For each term that a text has, starts and ends by turns.
_Offsets = dict[Term, Sequence[int]]


class Scan(NamedTuple):
    """The literal terms of one document."""

    # In the text as written.
    offsets: _Offsets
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
            for name in ("_loose", "_scanner", "_letter_scanner", "_letterless", "_screen"):
                self.__dict__.pop(name, None)

    def scan(self, document: Document) -> Scan:
        return document.derived(self._scan)

    def spans(self, document: Document, term: Term) -> Iterator[Span]:
        """In the text as written: left to right, without overlap."""
        if term.regex:
            return regex_spans(document.data, term)
        return _apart(document.data, self.scan(document).offsets.get(term, ()), term.whole_word)

    @cached_property
    def _loose(self) -> list[str]:
        return [spelling.loose(term) for term in self._terms]

    @cached_property
    def _scanner(self) -> Scanner:
        """A term of several words is slow to compile, so it has only its loose form here. Few texts have even that."""
        expressions = [
            Expression(loose or spelling.exact(term), term.case_sensitive, has_starts=not loose)
            for term, loose in zip(self._terms, self._loose, strict=True)
        ]
        return Scanner((*expressions, Expression(wraps.SPLIT_WORD, case_sensitive=True)))

    @cached_property
    def _letter_scanner(self) -> Scanner:
        return Scanner(tuple(Expression(spelling.skeleton(term), term.case_sensitive) for term in self._terms))

    @cached_property
    def _letterless(self) -> set[Term]:
        return {term for term in self._terms if not spelling.letters(term)}

    @cached_property
    def _screen(self) -> Any:
        return screen_for(self._terms)

    def _scan(self, document: Document) -> Scan:
        offsets, parted = self._find(document.data)
        kind = document.text.format
        if kind is formats.PAGES:
            possible = set(self._terms)
        else:
            possible = self._behind_markup(document, offsets, parted) if kind.sketches else parted
        return Scan(offsets, possible, possible.union(offsets))

    def _find(self, data: bytes) -> tuple[_Offsets, set[Term]]:
        """Also the terms that the end of a line, in a comment or a string, may stand in the middle of."""
        offsets, parted = {}, set()
        scanned = self._scanner(data)
        splits_a_word = scanned.pop(len(self._terms), None)
        for index, found in scanned.items():
            term = self._terms[index]
            exact = _exact_offsets(data, term) if self._loose[index] else found
            if exact:
                offsets[term] = exact
            if len(found) > len(exact):
                parted.add(term)
        if splits_a_word:
            parted |= self._with_more_letters(wraps.sketch(data), offsets)
        return offsets, parted

    def _behind_markup(self, document: Document, offsets: _Offsets, parted: set[Term]) -> set[Term]:
        kind = document.text.format
        possible = parted | self._letterless
        has_escapes = kind in (formats.JSON, formats.YAML) and b"\\" in document.data
        if has_escapes or b"\x1b" in document.data:
            # The letters of an escape beside a whole word are not seen.
            possible |= {term for term in offsets if term.whole_word}
        if kind.is_screened and self._screen and not self._screen.search(document.data):
            return possible
        if len(sections := document.sections()) > 1:
            uncut = {term for term in self._terms if formats.may_cross_sections(term.text)}
            return uncut.union(*(self.scan(section).possibly_seen for _, section in sections))
        for sketch in document.sketches():
            possible |= self._with_more_letters(sketch, offsets if sketch is document.data else None)
        return possible

    def _with_more_letters(self, data: bytes, offsets: _Offsets | None) -> set[Term]:
        """The terms that a text has more of once all that may be markup is taken out."""
        if not (lettered := self._lettered(data)):
            return set()
        if offsets is None:
            offsets, _ = self._find(data)
        return {term for term, found in lettered.items() if len(found) > len(offsets.get(term, ()))}

    def _lettered(self, data: bytes) -> _Offsets:
        found = self._letter_scanner(data.translate(None, MAY_BE_UNSEEN))
        return {self._terms[index]: offsets for index, offsets in found.items()}


def _exact_offsets(data: bytes, term: Term) -> Sequence[int]:
    """Those of overlapping matches too, as a scanner gives them."""
    compiled, offsets, position = spelling.compiled(spelling.exact(term)), array("Q"), 0
    while found := compiled.search(data, position):
        offsets.extend(found.span())
        position = found.start() + 1
    return offsets


def _apart(data: bytes, candidates: Sequence[int], whole_word: bool) -> Iterator[Span]:
    """A scan has overlapping matches too, and knows no Unicode word boundary."""
    reached, offsets = 0, iter(candidates)
    for start, end in zip(offsets, offsets, strict=True):
        if start >= reached and (not whole_word or stands_alone(data, start, end)):
            yield start, end
            reached = end


def stands_alone(data: bytes, start: int, end: int) -> bool:
    before = data[max(0, start - 4) : start].decode(errors="replace")[-1:]
    after = data[end : end + 4].decode(errors="replace")[:1]
    follows_an_escape = data.endswith((b"\\n", b"\\t"), 0, start)
    return (follows_an_escape or not before.isalnum()) and not after.isalnum()
