"""Tells which terms a text may have with markup, a split string or an unseen character in the middle of a word."""

from collections import defaultdict
from functools import lru_cache

from vendorprobe.corpora.reading import unseen
from vendorprobe.probes.scan.scanner import Expression, Scanner
from vendorprobe.probes.scan.spelling import Term, ascii_runs, compiled

# With more seams than this, a text is sooner sketched than its seams are looked at.
_BYTES_PER_SEAM, _FEW_SEAMS = 500, 20


class Seams:
    """The first seam in a word has two of the word's letters on one side, or all that the word has there."""

    def __init__(self, terms: tuple[Term, ...]) -> None:
        self._terms = terms
        self._with_letters, self._with_word = _by_letters_and_by_word(terms)
        # An index in code is a digit after a bracket, which looks like a seam.
        self._letters = "a-z" if all(word.isalpha() for word in self._with_word) else "0-9a-z"
        self.expressions = tuple(map(self._hint, unseen.RARE_HINTS))
        self._scanners: dict[str, Scanner] = {}

    def suspects(self, data: bytes, seam: unseen.Seam, has_a_rare_hint: bool) -> set[Term]:
        """The caller has scanned the text for `expressions`."""
        if has_a_rare_hint and compiled(f"(?i){unseen.ENCODED}").search(data):
            return set(self._terms)
        if not (has_a_rare_hint or self._has_a_hint(data, seam)):
            return set()
        # The letter of an escape is in no word.
        search = compiled(rf"(?i)[^\\][{self._letters}]{seam.expression}[{self._letters}]").search
        suspects: set[Term] = set()
        data, start = b" " + data, -1
        for _ in range(_FEW_SEAMS + len(data) // _BYTES_PER_SEAM):
            if not (found := search(data, start + 1)):
                return suspects
            start, end = found.span()
            suspects |= self._across(data[start : start + 2].lower(), data[end - 1 : end + 1].lower())
        return set(self._terms)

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
        with_letters, with_word = self._with_letters.get, self._with_word.get
        return {*with_letters(left, ()), *with_letters(right, ()), *with_word(last + first, ())}


@lru_cache(maxsize=32)
def _by_letters_and_by_word(terms: tuple[Term, ...]) -> tuple[dict[bytes, set[Term]], dict[bytes, set[Term]]]:
    """The letters are every two or three in a row."""
    by_letters: dict[bytes, set[Term]] = defaultdict(set)
    by_word: dict[bytes, set[Term]] = defaultdict(set)
    for term in terms:
        for run in map(str.encode, ascii_runs(term)):
            by_word[run].add(term)
            for start in range(len(run) - 1):
                by_letters[run[start : start + 2]].add(term)
                by_letters[run[start : start + 3]].add(term)
    return dict(by_letters), dict(by_word)
