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
# Words that make it less sure, or true of fewer cases.
_HEDGES = re.compile(
    r"\b(?:might|can|could|would|should|will|shall|perhaps|maybe|possibly|probably|potentially|likely|unlikely"
    r"|allegedly|reportedly|sometimes|occasionally|often|usually|typically|generally|normally|mostly|partly|partially"
    r"|almost|nearly|barely|approximately|roughly|up to|at (?:most|least)|(?:less|fewer|more) than|some|few|most"
    r"|certain|optional(?:ly)?|when(?:ever)?|wherever|subject to|formerly|previously|stop(?:s|ped)?|den(?:y|ies|ied)"
    r"|(?:aim|plann?|intend|tr[yi]|hop|expect|seem|appear|refus|declin|fail|ceas)(?:e|e?s|ed|ing)? to"
    # These have a plain sense too: a month, a topic, a place, a source and a purpose.
    r"|(?<!\bin )(?<!\bof )(?<!\bsince )may(?!,? \d)|(?<!\bis )(?<!\bare )(?<!\bbe )(?<!, )used to"
    r"|about(?=\Z| \W?\d| (?:to|half|once|twice"
    r"|an? (?:third|quarter|dozen|hundred|thousand|\w+llion|minute|hour|day|week|month|year)"
    r"|one|two|three|four|five|six|seven|eight|nine|ten"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)(?:teen|ty))\b)"
    r"|where(?=\Z| (?:\w+(?:ed|ble)|necessary|appropriate|relevant|(?:the )?laws?|we|you|it is)\b)"
    r"|provided(?! (?:by|to|with|in|for)\b)"
    r"|kann|können|könnten?|darf|dürfen|vielleicht|manchmal|wenn|falls|peut|peuvent|pouvons|pourr\w+|parfois|si"
    r"|pueden?|podemos|podría\w*|podem?|può|possono|possiamo|kan|kunnen|kanske|voi|voimme|может|можем|могут|если)\b"
    r"|可能|可以|或许|或許|也许|有时|有時|如果|場合|かもしれ|ことがあ",
    re.I,
)
# From within one sentence to within another, which makes a sentence that nobody wrote.
_SPLICE = re.compile(r"\A[^.!?。]*\w(?:[.!?] (?![a-z])|。).*[^.!?。]\Z")


class Omission(NamedTuple):
    """Of a quotation whose parts one passage has, in their order."""

    left_out: tuple[str, ...]

    @property
    def may_change_the_sense(self) -> bool:
        return any(sign.search(words) for words in self.left_out for sign in (_TURNS, _HEDGES, _SPLICE))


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
