"""Tells from a scan which terms a text may have with more than a plain separator between their words."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from vendorprobe.corpora.reading import unseen
from vendorprobe.probes.scan.scanner import Expression
from vendorprobe.probes.scan.spelling import Term, ascii_runs, compiled

# A shorter word is too common to look at each time.
_SHORTEST_LEAD = 4
# Past either of these, one search of the whole text is quicker than a look at each gap.
_LONGEST_GAP = 1_000
_BYTES_PER_GAP, _FEW_GAPS = 500, 20
_GAP, _PLAIN_GAP = f"(?i){unseen.GAP}", re.compile(unseen.PLAIN_GAP)


class Clues:
    """What stands between a term's words, or stands for a character that is not ASCII, leaves its runs of ASCII whole.

    A scanner is quick to compile and to run only with plain words. So it looks for a term's plain spellings, and for
    a word of the term that leads to some other gap. Each such gap is then followed to its end.
    """

    def __init__(self, terms: Sequence[Term]) -> None:
        # Each of these is by an expression.
        spelled: dict[str, set[Term]] = defaultdict(set)
        with_run: dict[str, set[Term]] = defaultdict(set)
        followers: dict[str, dict[bytes, set[Term]]] = defaultdict(lambda: defaultdict(set))
        for term in terms:
            runs = ascii_runs(term)
            pairs = [(lead, follower) for lead, follower in pairwise(runs) if len(lead) >= _SHORTEST_LEAD]
            if pairs and term.text.isascii():
                lead, follower = max(pairs, key=lambda pair: len(pair[0]))
                followers[_leading(lead, term)][follower.encode()].add(term)
                for joint in ("", " ", "-", "_"):
                    # A longer term may yet have any gap between two other words.
                    (spelled if len(runs) == 2 else with_run)[f"{lead}{joint}{follower}"].add(term)
            elif runs and runs != (term.text.lower(),):
                with_run[max(runs, key=len)].add(term)
        self.expressions = (
            *(Expression(pattern, case_sensitive=False, once=True) for pattern in (*spelled, *with_run)),
            *(Expression(pattern, case_sensitive=False) for pattern in followers),
        )
        self._spelled = dict(enumerate(spelled.values()))
        self._with_run = dict(enumerate(with_run.values(), len(spelled)))
        self._followers = dict(enumerate(followers.values(), len(spelled) + len(with_run)))

    def read(self, data: bytes, found: Mapping[int, Sequence[int]]) -> tuple[set[Term], set[Term]]:
        """The terms that a text may have in a plain spelling, and in any other. `found` is by `expressions`."""
        plain: set[Term] = set()
        suspects: set[Term] = set()
        for place, offsets in found.items():
            if place in self._spelled:
                plain |= self._spelled[place]
            elif place in self._with_run:
                suspects.update(term for term in self._with_run[place] if _is_near(term, data))
            else:
                suspects |= _followed(data, offsets[1::2], self._followers[place])
        return plain, suspects


def _leading(word: str, term: Term) -> str:
    """It ends with the first character of a gap that is not just one plain separator."""
    seen = re.escape("".join(char for char in unseen.NEVER_FIRST if char not in term.text))
    return f"{word}(?:[ _-][^0-9a-z{seen}]|[^0-9a-z{seen} _-])"


def _followed(data: bytes, ends: Sequence[int], followers: Mapping[bytes, set[Term]]) -> set[Term]:
    """The terms whose next word is in one of these gaps, or just after it."""
    if (gaps := _gaps(data, ends, max(map(len, followers)))) is not None:
        return {term for word, terms in followers.items() if word in gaps for term in terms}
    lower = data.lower()
    return {term for word, terms in followers.items() if word in lower for term in terms if _is_near(term, data)}


def _gaps(data: bytes, ends: Sequence[int], margin: int) -> bytes | None:
    """In lower case, each with a margin of what follows. None if they are too many, or one is too long."""
    if len(ends) > _FEW_GAPS + len(data) // _BYTES_PER_GAP:
        return None
    longest_gap, gaps = compiled(_GAP, longest=True).match, []
    for end in ends:
        reach = (_PLAIN_GAP.match(data, end - 1) or longest_gap(data, end - 1)).end()
        if reach > end + _LONGEST_GAP:
            return None
        gaps.append(data[end : reach + margin])
    return b" ".join(gaps).lower()


def _is_near(term: Term, data: bytes) -> bool:
    return compiled(f"(?i){unseen.GAP.join(ascii_runs(term))}").search(data) is not None
