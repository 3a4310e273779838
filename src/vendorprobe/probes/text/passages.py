"""The examiners that find the passage nearest to a quotation that is missing."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from vendorprobe import limits
from vendorprobe.probes.scan.document import Document, Spot
from vendorprobe.probes.scan.spelling import NOT_ALPHANUMERIC
from vendorprobe.probes.text.finder import letters, line_start
from vendorprobe.probes.text.prose import normalise, unmarked, without_markup

_SPACED = bytes(byte if bytes([byte]).isalnum() or byte > 127 else ord(" ") for byte in range(256))
_COMPARED_BYTES = 2 * limits.MIB
_ANCHORS = 6
_WINDOWS_PER_ANCHOR = 40
_NEAR_ENOUGH = 60


class Near(NamedTuple):
    # Out of 100.
    similarity: float
    spot: Spot


@dataclass(frozen=True)
class Resemblance:
    """How many of a text's pairs of words a document has, then how many of its words. It is cheap to work out."""

    text: str

    @cached_property
    def _wanted(self) -> tuple[set[tuple[bytes, bytes]], set[bytes]]:
        return _vocabulary(Document(normalise(without_markup(self.text)).encode()))

    def examine(self, document: Document) -> tuple[int, int] | None:
        if not _has_half_of(self._anchors, document):
            return None
        pairs, words = document.derived(_vocabulary)
        return len(self._wanted[0] & pairs), len(self._wanted[1] & words)

    @cached_property
    def _anchors(self) -> list[bytes]:
        return _longest_words(normalise(without_markup(self.text)).encode().lower())


def _vocabulary(document: Document) -> tuple[set[tuple[bytes, bytes]], set[bytes]]:
    words = document.data[:_COMPARED_BYTES].lower().translate(_SPACED).split()
    return set(pairwise(words)), set(words)


def _longest_words(needle: bytes) -> list[bytes]:
    return sorted(set(re.findall(rb"[\w\x80-\xff]+", needle)), key=lambda word: (-len(word), word))[: 2 * _ANCHORS]


def _has_half_of(words: list[bytes], document: Document) -> bool:
    lower = document.derived(_lower_letters)
    return 2 * sum(word.translate(None, NOT_ALPHANUMERIC) in lower for word in words) >= len(words)


@dataclass(frozen=True)
class NearestPassage:
    """Only ever explains a miss. It compares windows around the quote's rarer words, so its cost stays linear."""

    text: str

    def examine(self, document: Document) -> Near | None:
        from rapidfuzz import fuzz

        needle = normalise(without_markup(self.text)).encode().lower()
        if not _has_half_of(words := _longest_words(needle), document):
            return None
        prose = document.derived(unmarked)
        lower = bytes(prose.data.lower())
        best: tuple[float, int, int] | None = None
        for _, word in sorted((count, word) for word in words if (count := lower.count(word)))[:_ANCHORS]:
            for match in islice(re.finditer(re.escape(word), lower), _WINDOWS_PER_ANCHOR):
                start = max(0, match.start() - needle.index(word) - len(needle) // 2)
                window = lower[start : start + 2 * len(needle)].ljust(len(needle))
                found = fuzz.partial_ratio_alignment(needle, window, score_cutoff=_NEAR_ENOUGH)
                if found and (best is None or found.score > best[0]):
                    best = found.score, start + found.dest_start, start + found.dest_end
        if best is None:
            return None
        similarity, start, end = best
        spot = prose.spot(*_whole_words(lower, start, end))
        return Near(round(similarity, 1), document.placed(spot, line_start(document.data, spot.line) + 1))


def _lower_letters(document: Document) -> bytes:
    return document.derived(letters).lower()


def _whole_words(data: bytes, start: int, end: int) -> tuple[int, int]:
    if data[start : start + 1] == b" ":
        start += 1
    first, last = data.rfind(b" ", max(0, start - 30), start), data.find(b" ", end - 1, end + 30)
    is_near_an_edge = first >= 0 or start < 30
    return first + 1 if is_near_an_edge else start, last if last > start else end
