"""Tells which terms a text may have with markup, a split string or an unseen character in the middle of a word."""

from collections import defaultdict
from collections.abc import Sequence

from vendorprobe.corpora.reading import unseen
from vendorprobe.probes.scan.scanner import Expression, Scanner, offsets_of
from vendorprobe.probes.scan.spelling import Term, ascii_runs, compiled


class Seams:
    """The first seam in a word has two of the word's letters on one side, or all that the word has there."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._terms = set(terms)
        self._with_letters: dict[bytes, set[Term]] = defaultdict(set)
        self._with_word: dict[bytes, set[Term]] = defaultdict(set)
        for term in terms:
            for run in map(str.encode, ascii_runs(term)):
                self._with_word[run].add(term)
                for start in range(len(run) - 1):
                    self._with_letters[run[start : start + 2]].add(term)
                    self._with_letters[run[start : start + 3]].add(term)
        # An index in code is a digit after a bracket, which looks like a seam.
        self._letters = "a-z" if all(word.isalpha() for word in self._with_word) else "0-9a-z"
        self.expressions = tuple(map(self._hint, unseen.RARE_HINTS))
        self._scanners: dict[str, Scanner] = {}

    def suspects(self, data: bytes, seam: unseen.Seam, has_a_rare_hint: bool) -> set[Term]:
        """The caller has scanned the text for `expressions`."""
        if has_a_rare_hint and compiled(f"(?i){unseen.ENCODED}").search(data):
            return set(self._terms)
        suspects: set[Term] = set()
        if has_a_rare_hint or self._has_a_hint(data, seam):
            # The letter of an escape is in no word.
            expression = rf"(?i)[^\\][{self._letters}]{seam.expression}[{self._letters}]"
            offsets = iter(offsets_of(expression, data := b" " + data))
            for start, end in zip(offsets, offsets, strict=True):
                suspects |= self._across(data[start : start + 2].lower(), data[end - 1 : end + 1].lower())
        return suspects

    def _hint(self, hint: str) -> Expression:
        return Expression(hint.replace(unseen.LETTERS, self._letters), case_sensitive=False, once=True)

    def _has_a_hint(self, data: bytes, seam: unseen.Seam) -> bool:
        if data[:1].isalnum() and not data[1:2].isalnum():
            return True  # a hint may need a byte before its first letter
        for hint in seam.hints:
            if hint not in self._scanners:
                self._scanners[hint] = Scanner((self._hint(hint),))
            if self._scanners[hint](data):
                return True
        return False

    def _across(self, before: bytes, after: bytes) -> set[Term]:
        """From the two characters on either side of a seam, of which the nearer is a letter or a digit."""
        last, first = before[-1:], after[:1]
        left = before + first if before.isalnum() else last + first
        right = last + after if after.isalnum() else last + first
        return self._with_letters[left] | self._with_letters[right] | self._with_word[last + first]
