"""The one pass that every text gets: it finds terms as they are written, and names those that may be hidden."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from vendorprobe.corpora.reading.unseen import Seam
from vendorprobe.probes.scan import spelling
from vendorprobe.probes.scan.clues import Clues
from vendorprobe.probes.scan.scanner import Expression, Scanner, offsets_of
from vendorprobe.probes.scan.seams import Seams
from vendorprobe.probes.scan.spelling import Term

# For each term that a text has, starts and ends by turns.
Offsets = Mapping[Term, Sequence[int]]

# Most corpora of an audit are searched for the same terms.
_clues_to = lru_cache(maxsize=32)(Clues)


class Glance(NamedTuple):
    """What the first pass makes of a text."""

    offsets: Offsets
    # The terms that it may have with something between their words, and with something within a word.
    apart: set[Term]
    split: set[Term]


class FirstPass:
    """Not for use by two threads."""

    def __init__(self, terms: tuple[Term, ...]) -> None:
        self._terms, self._clues, self._seams = terms, _clues_to(terms), Seams(terms)
        self._own = tuple(map(_own_expression, terms))
        self._first_of_seams = len(terms) + len(self._clues.expressions)
        self._scanner = Scanner((*self._own, *self._clues.expressions, *self._seams.expressions))

    def __call__(self, data: bytes, seam: Seam | None) -> Glance:
        offsets: dict[Term, Sequence[int]] = {}
        apart: set[Term] = set()
        clues, has_a_hint = {}, False
        for index, found in self._scanner(data).items():
            if index >= self._first_of_seams:
                has_a_hint = True
            elif index >= len(self._terms):
                clues[index - len(self._terms)] = found
            elif self._own[index].has_starts:
                offsets[self._terms[index]] = found
            else:
                apart.add(self._terms[index])
        if clues or apart:
            plain, suspects = self._clues.read(data, clues)
            apart |= suspects
            for term in (plain | apart).difference(offsets):
                if found := offsets_of(spelling.exact(term), data):
                    offsets[term] = found
        return Glance(offsets, apart, self._seams.suspects(data, seam, has_a_hint) if seam else set())


def _own_expression(term: Term) -> Expression:
    """A term of several words is slow to compile. It has only its loose form here, or none if it has clues enough."""
    if not (loose := spelling.loose(term)):
        return Expression(spelling.exact(term), term.case_sensitive, has_starts=True)
    return Expression("" if term.text.isascii() else loose, term.case_sensitive, once=True)
