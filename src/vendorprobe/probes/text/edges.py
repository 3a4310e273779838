"""Where a quotation may start and end: at the edge of a word or a number."""

import re
import unicodedata
from collections.abc import Iterator

from vendorprobe.corpora.reading import markup, wraps
from vendorprobe.corpora.reading.escapes import BETWEEN_WORDS
from vendorprobe.corpora.reading.rendition import joined
from vendorprobe.corpora.reading.scripts import may_part_words

# With a bar at the place, and any letter as "a": what is one word or one number, though it has punctuation in it.
_JOINED = r"[a0]\|[a0]|[a0]_+\|_*[a0]|[a0]\|_+[a0]|0\|[.,]0|0[.,]\|0|0\|[-–]0|0–\|0"
# "compliant" is no quotation of "non-compliant", nor "5" of "-5" or ".5". But "30" is one of "30-day".
_INSIDE_AT_START = re.compile(rf"{_JOINED}|[a0]-\|[a0]|a- \|a|(?:^|[ (=$€£])[-−.]\|0")
_INSIDE_AT_END = re.compile(rf"{_JOINED}|a\|'t|0\|'000")
# What may follow a word or a number and turn it into another.
_DENIAL, _THOUSANDS = re.compile(r"['’]t\b", re.I), re.compile(r"[ '’]000\b")
_REACH = 40
# Markup that a reader sees nothing of, even within a word. A link or a span is too often set apart by its style.
_UNSEEN = re.compile(rb"</?(?:b|i|u|em|strong|mark|wbr ?/?)>|\*\*+|(?<![\w*])\*(\w+)\*$")
_MAY_BE_MARKUP = re.compile(rb"[<*&\\]")
_HYPHENS = str.maketrans("\u2010\u2011", "--")


def is_edge(text: bytes | bytearray, offset: int, *, opens: bool) -> bool:
    """`text` is normalised, and `opens` says whether the quotation starts here or ends here."""
    if text.endswith(BETWEEN_WORDS, 0, offset):
        return True
    before, after = bytes(text[max(0, offset - _REACH) : offset]), bytes(text[offset : offset + _REACH])
    # What lies outside the quotation is judged as it is seen, or "can" would be found in `can&apos;t`.
    if opens:
        before = _as_seen(before)
    else:
        after = _as_seen(after)
    last, following = before.decode(errors="ignore")[-3:], after.decode(errors="ignore")
    if may_part_words(last[-1:], following[:1]):
        return True
    shape = f"{_shape(last)}|{_shape_of_what_follows(following)}"
    return not (_INSIDE_AT_START if opens else _INSIDE_AT_END).search(shape)


def _as_seen(data: bytes) -> bytes:
    if not _MAY_BE_MARKUP.search(data):
        return data
    unescaped = joined(wraps.strings(data))
    return markup.ENTITIES.sub(lambda entity: markup.unescaped(entity[0]), _UNSEEN.sub(rb"\1", unescaped))


def _shape_of_what_follows(text: str) -> str:
    if _DENIAL.match(text):
        return "'t"
    return "'000" if _THOUSANDS.match(text) else _shape(text[:3])


def _shape(text: str) -> str:
    sorts = {"L": "a", "M": "a", "N": "0"}
    # A raised number is a footnote's mark.
    shaped = (" " if c in "|¹²³⁴⁵⁶⁷⁸⁹" else sorts.get(unicodedata.category(c)[0], c) for c in text)
    return "".join(shaped).translate(_HYPHENS)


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
