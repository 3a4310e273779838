"""Tells from a scan which terms an escape or inline markup may hide, so that few texts are searched for signs."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from vendorprobe.corpora.reading import signs
from vendorprobe.probes.scan.scanner import Expression
from vendorprobe.probes.scan.spelling import Term


class Clues:
    """Markup between a term's words, or the escape of a character that is not ASCII, leaves its runs of ASCII whole.

    So the text must have the longest run, and one that is not the last with neither a letter nor a digit after it.
    """

    def __init__(self, terms: Sequence[Term]) -> None:
        self._terms = set(terms)
        with_run: dict[str, set[Term]] = defaultdict(set)
        with_break: dict[str, set[Term]] = defaultdict(set)
        for term in terms:
            runs = [run.lower() for run in re.findall("[0-9A-Za-z]+", unicodedata.normalize("NFC", term.text))]
            if runs and runs != [term.text.lower()]:
                with_run[max(runs, key=len)].add(term)
                with_break[f"(?:{'|'.join(runs[:-1])})[^0-9a-z]" if runs[1:] else runs[0]].add(term)
        patterns = list(dict.fromkeys((*with_run, *with_break)))
        self._run_of = [with_run.get(pattern, set()) for pattern in patterns]
        self._break_of = [with_break.get(pattern, set()) for pattern in patterns]
        self.expressions = (
            *(Expression(pattern, case_sensitive=False, once=True) for pattern in patterns),
            *(Expression(sign, case_sensitive=True, once=True) for sign in signs.WITHIN_WORDS),
        )

    def suspects(self, found: Iterable[int]) -> set[Term]:
        """From the places of those of `expressions` that a text has."""
        with_run: set[Term] = set()
        with_break: set[Term] = set()
        for place in found:
            if place >= len(self._run_of):
                return self._terms
            with_run |= self._run_of[place]
            with_break |= self._break_of[place]
        return with_run & with_break
