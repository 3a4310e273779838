"""Tries the suspects of the first pass on a text's sketches, so that only a text which may hide one is rendered."""

from collections.abc import Sequence
from functools import cached_property

from vendorprobe.corpora.reading import formats
from vendorprobe.probes.scan import spelling
from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.scan.first_pass import FirstPass, Glance, Offsets
from vendorprobe.probes.scan.scanner import Expression, Scanner, offsets_of
from vendorprobe.probes.scan.spelling import MAY_BE_UNSEEN, Term


class Hidden:
    """Gives the terms that a rendition may have more of than the text as written. Not for use by two threads."""

    def __init__(self, terms: Sequence[Term], first_pass: FirstPass) -> None:
        self._terms, self._first_pass = terms, first_pass
        # Neither the first pass nor a sketch can tell that such a term is not hidden.
        self._letterless = {term for term in terms if not spelling.ascii_runs(term)}
        # The letters of an escape beside such a term are not seen.
        self._whole_words = {term for term in terms if term.whole_word}

    def __call__(self, document: Document, glance: Glance) -> set[Term]:
        kind = document.text.format
        if not kind.lenses:
            return set()
        if kind is formats.PAGES:
            # No sketch holds what its columns and pages may be joined to.
            seen = (self._first_pass(each.rendition.data, None).offsets for each in document.renditions())
            return set().union(*seen)
        suspects = glance.apart | glance.split if kind.seam else set(self._terms)
        whole_words = self._whole_words.intersection(glance.offsets)
        if not (suspects or whole_words or self._letterless):
            return set()
        possible = {term for term in glance.apart if _is_wrapped(term, document.data, glance.offsets)}
        if glance.split or document.has_signs():
            possible |= whole_words | self._letterless
            for sketch in document.bare() if suspects - possible else ():
                possible |= self._with_more_letters(sketch, suspects, None)
        if kind.sketches:
            possible |= self._letterless | (whole_words if _has_escapes(document) else set())
            for sketch in document.sketches() if suspects - possible else ():
                offsets = glance.offsets if sketch is document.data else None
                possible |= self._with_more_letters(sketch, suspects, offsets)
        return possible

    @cached_property
    def _letter_scanner(self) -> Scanner:
        return Scanner(tuple(Expression(spelling.skeleton(term), term.case_sensitive) for term in self._terms))

    def _with_more_letters(self, data: bytes, terms: set[Term], offsets: Offsets | None) -> set[Term]:
        """Those of the terms that a text has more of once all that may be markup is taken out."""
        found = self._letter_scanner(data.translate(None, MAY_BE_UNSEEN))
        lettered = {self._terms[index]: each for index, each in found.items() if self._terms[index] in terms}
        if not lettered:
            return set()
        if offsets is None:
            offsets = self._first_pass(data, None).offsets
        return {term for term, each in lettered.items() if len(each) > len(offsets.get(term, ()))}


def _is_wrapped(term: Term, data: bytes, offsets: Offsets) -> bool:
    """Whether the end of a line may stand in the middle of it."""
    if not (loose := spelling.loose(term)):
        return False
    found = offsets_of(loose if term.case_sensitive else f"(?i){loose}", data)
    return len(found) > len(offsets.get(term, ()))


def _has_escapes(document: Document) -> bool:
    is_escaped = document.text.format not in (formats.MARKDOWN, formats.MARKUP) and b"\\" in document.data
    return is_escaped or b"\x1b" in document.data
