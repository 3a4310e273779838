"""Finds the terms of a corpus in a text as it is written, and tells which of them a rendition may have more of."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from vendorprobe.corpora.reading import escapes, formats
from vendorprobe.corpora.reading.scripts import may_part_words
from vendorprobe.probes.scan import spelling
from vendorprobe.probes.scan.clues import Clues
from vendorprobe.probes.scan.document import Document, Span
from vendorprobe.probes.scan.regexes import regex_spans
from vendorprobe.probes.scan.scanner import Expression, Scanner, offsets_of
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
            for name in ("_loose", "_clues", "_scanner", "_letter_scanner", "_letterless", "_screen"):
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
        return Scanner((*expressions, *self._clues.expressions))

    @cached_property
    def _clues(self) -> Clues:
        return Clues(self._terms)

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
        offsets, possible, suspects = self._find(document.data)
        kind = document.text.format
        if kind is formats.PAGES:
            return Scan(offsets, set(self._terms), set(self._terms))
        # The letters of an escape beside a whole word are not seen.
        unsure = self._letterless.union(term for term in offsets if term.whole_word)
        if (suspects or unsure) and document.has_signs():
            possible |= unsure
            for sketch in document.bare() if suspects else ():
                possible |= suspects & self._with_more_letters(sketch, None)
        if kind.sketches:
            possible = self._behind_markup(document, offsets, possible)
        return Scan(offsets, possible, possible.union(offsets))

    def _find(self, data: bytes) -> tuple[_Offsets, set[Term], set[Term]]:
        """Also the terms that the end of a line may stand in the middle of, and those that it has a clue to."""
        offsets, parted, clues = {}, set(), []
        for index, found in self._scanner(data).items():
            if index >= len(self._terms):
                clues.append(index - len(self._terms))
                continue
            term = self._terms[index]
            exact = offsets_of(spelling.exact(term), data) if self._loose[index] else found
            if exact:
                offsets[term] = exact
            if len(found) > len(exact):
                parted.add(term)
        return offsets, parted, self._clues.suspects(clues)

    def _behind_markup(self, document: Document, offsets: _Offsets, parted: set[Term]) -> set[Term]:
        kind = document.text.format
        possible = parted | self._letterless
        has_escapes = kind not in (formats.MARKDOWN, formats.MARKUP) and b"\\" in document.data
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
            offsets = self._find(data)[0]
        return {term for term, found in lettered.items() if len(found) > len(offsets.get(term, ()))}

    def _lettered(self, data: bytes) -> _Offsets:
        found = self._letter_scanner(data.translate(None, MAY_BE_UNSEEN))
        return {self._terms[index]: offsets for index, offsets in found.items()}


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
