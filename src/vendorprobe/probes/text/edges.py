"""Where a quotation may start and end: at the edge of a word or a number."""

import re
import unicodedata
from collections.abc import Iterator

from vendorprobe.corpora.reading.escapes import BETWEEN_WORDS
from vendorprobe.corpora.reading.scripts import may_part_words

# With a bar at the place, and any letter as "a": what is one word or one number, though it has punctuation in it.
_JOINED = r"[a0]\|[a0]|[a0]_+\|_*[a0]|[a0]\|_+[a0]|0\|[.,]0|0[.,]\|0|0\|-0"
# "compliant" is no quotation of "non-compliant", nor "5" of "-5" or ".5". But "30" is one of "30-day".
_INSIDE_AT_START = re.compile(rf"{_JOINED}|[a0]-\|[a0]|(?:^|[ (=])[-−.]\|0")
_INSIDE_AT_END = re.compile(rf"{_JOINED}|a\|'t")
_REACH = 12


def is_edge(text: bytes | bytearray, offset: int, *, opens: bool) -> bool:
    """`text` is normalised, and `opens` says whether the quotation starts here or ends here."""
    before = text[max(0, offset - _REACH) : offset].decode(errors="ignore")[-3:]
    after = text[offset : offset + _REACH].decode(errors="ignore")[:3]
    if text.endswith(BETWEEN_WORDS, 0, offset) or may_part_words(before[-1:], after[:1]):
        return True
    shape = _shape(before) + "|" + ("'t" if re.match(r"'t\b", after) else _shape(after))
    return not (_INSIDE_AT_START if opens else _INSIDE_AT_END).search(shape)


def _shape(text: str) -> str:
    sorts = {"L": "a", "M": "a", "N": "0"}
    # A raised number is a footnote's mark.
    return "".join(" " if c in "|¹²³⁴⁵⁶⁷⁸⁹" else sorts.get(unicodedata.category(c)[0], c) for c in text)


def whole_starts(text: bytes | bytearray, needle: bytes) -> Iterator[int]:
    """Where the needle is, without starting or ending inside a word or a number."""
    start = text.find(needle)
    while start >= 0:
        end = start + len(needle)
        if is_whole := is_edge(text, start, opens=True) and is_edge(text, end, opens=False):
            yield start
        start = text.find(needle, end if is_whole else start + 1)


def is_quoted_in(words: str, passage: str) -> bool:
    return next(whole_starts(passage.encode(), words.encode()), None) is not None
