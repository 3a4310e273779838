"""Rules out, in one quick pass, that markup hides any of a few terms. Most texts then need no sketch."""

from functools import lru_cache
from typing import Any

from vendorprobe.corpora.reading import formats
from vendorprobe.probes.scan import spelling
from vendorprobe.probes.scan.spelling import Term

# With more letters than this in all, the automaton has too many states to be quick.
_MOST_LETTERS = 400
# The expression for a split word grows with the square of its length.
_LONGEST_WORD = 12


@lru_cache(maxsize=32)
def screen_for(terms: tuple[Term, ...]) -> Any:
    """An expression that is found wherever a sketch has a term's letters oftener than the term. None for many terms."""
    if sum(len(spelling.letters(term)) for term in terms) > _MOST_LETTERS:
        return None
    expressions = {_hidden(term) for term in terms if spelling.letters(term)}
    return spelling.compiled("|".join((formats.ENCODED, *sorted(expressions))))


def _hidden(term: Term) -> str:
    letters = [f"[{letter.lower()}{letter.upper()}]" for letter in spelling.letters(term)]
    between = f"{formats.UNSEEN}*"
    if len(letters) < len(term.text) or not 1 < len(letters) <= _LONGEST_WORD:
        return between.join(letters)
    # A plain word may be everywhere, as a control's is. It is hidden only where something splits it.
    firsts = range(1, len(letters))
    return "|".join(f"{''.join(letters[:at])}{formats.UNSEEN}+{between.join(letters[at:])}" for at in firsts)
