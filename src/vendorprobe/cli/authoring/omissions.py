"""What the ellipses of a quotation leave out of the passage that a claim checks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# Words that deny or limit what stands around them, in the languages whose quotation marks are known.
_TURNS = re.compile(
    r"\b(?:not|no|never|nor|neither|none|nothing|nobody|cannot|without|unless|except|only|if|until|hardly|rarely|seldom"
    r"|nicht|nie|niemals|kein\w*|ohne|nur|ne|pas|jamais|sans|sauf|aucune?|nunca|sin|não|non|mai|senza|niet|geen|nooit"
    r"|inte|ej|ikke|aldrig|aldri|ingen|inga|inget|ei|не|нет|ни|никогда|без)\b|n't\b|\bn'|ない|ません|[不没沒未無无非않]",
    re.I,
)


class Omission(NamedTuple):
    """Of a quotation whose parts one passage has, in their order."""

    left_out: tuple[str, ...]

    @property
    def may_change_the_sense(self) -> bool:
        return any(map(_TURNS.search, self.left_out))


def omission(parts: Sequence[str], passage: str) -> Omission | None:
    """None if the passage does not have them so."""
    gaps, reached = [], None
    for part in parts:
        found = re.compile(rf"(?<![A-Za-z0-9-]){re.escape(part)}(?![A-Za-z0-9])").search(passage, reached or 0)
        if found is None:
            return None
        if reached is not None:
            gaps.append(passage[reached : found.start()].strip())
        reached = found.end()
    return Omission(tuple(gaps))
