"""Where in a file a quotation that was found stands, and whether it is code that is commented out."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vendorprobe import limits
from vendorprobe.corpora.stands import Stands
from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.scan.standing import grammar_of, stands
from vendorprobe.probes.text.disabled import looks_like_code
from vendorprobe.probes.text.edges import is_edge
from vendorprobe.probes.text.prose import normalise

_WORD = re.compile(rb"[0-9A-Za-z]+")
# Where a quotation runs through several of these, it stands in the first.
_LIVELIEST: tuple[Stands, ...] = ("binary", "code", "string", "docstring", "comment")
_INERT = ("comment", "docstring")
# The markers of a comment that documents the code beside it.
_DOCUMENTS = re.compile(r"\s*(?:/\*\*|\*|//[/!])\s")
# Of a longer quotation, only so many lines are placed.
_LINES = 60


class Standing(NamedTuple):
    stands: Stands | None
    is_commented_out: bool


def word_offsets(data: bytes, start: int, needle: bytes, *, partial: bool) -> list[int]:
    """Of the first word in each line of the needle, and of its last. Normalising kept only its first line's number."""
    spaced = rb"\s+".join(map(re.escape, needle.split()))
    for pattern in (spaced, rb"[^0-9A-Za-z]*+".join(_WORD.findall(needle))):
        if pattern and (run := _on_the_line(re.compile(pattern), data, start, partial=partial)):
            firsts = re.compile(rb"([0-9A-Za-z])[^\n]*").finditer(data, *run.span())
            words = [word.start() for word in _WORD.finditer(data, *run.span())]
            return [*(first.start() for first in firsts), *words[-1:]] or [run.start()]
    first = re.compile(rb"\S").search(data, start)
    return [first.start() if first else start]


def _on_the_line(pattern: re.Pattern[bytes], data: bytes, start: int, *, partial: bool) -> re.Match[bytes] | None:
    at, end = start, start + 20 * limits.QUOTE_CHARACTERS
    while (run := pattern.search(data, at, end)) and data.find(b"\n", at, run.start()) < 0:
        if partial or (is_edge(data, run.start(), opens=True) and is_edge(data, run.end(), opens=False)):
            return run
        at = run.start() + 1
    return None


def standing(document: Document, offsets: Sequence[int], quotation: str) -> Standing:
    """Live code around it does not save a line whose comment marker the quotation leaves out."""
    places = {offset: stands(document, offset) for offset in (*offsets[:_LINES], offsets[-1])}
    liveliest = next((each for each in _LIVELIEST if each in places.values()), None)
    if liveliest in _INERT:
        return Standing(liveliest, looks_like_code(quotation, grammar_of(document)))
    comments = (offset for offset in offsets[:-1] if places.get(offset) == "comment")
    hidden = "\n".join(filter(None, (_unmarked(document.data, offset, quotation) for offset in comments)))
    if hidden and looks_like_code(hidden, grammar_of(document)):
        return Standing("comment", is_commented_out=True)
    return Standing(liveliest, is_commented_out=False)


def _unmarked(data: bytes, offset: int, quotation: str) -> str | None:
    """The comment in this line, unless it is documentation or the quotation shows the marker before it."""
    before = data[data.rfind(b"\n", 0, offset) + 1 : offset].decode(errors="ignore")
    comment = data[offset : offset + limits.QUOTE_CHARACTERS].partition(b"\n")[0].decode(errors="ignore")
    marker = re.split(r"[0-9A-Za-z]", before)[-1]
    is_shown = normalise(marker + comment[:1]) in normalise(quotation)
    return None if is_shown or _DOCUMENTS.match(marker) else marker + comment
