"""The examiners that find a quotation, or the passage nearest to it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from vendorprobe import limits
from vendorprobe.probes.scan.document import Document, Spot
from vendorprobe.probes.text.prose import as_written, normalise, unmarked, without_markup

_NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())
_LINK_TARGET = re.compile(rb"\]\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)")
_SPACED = bytes(byte if bytes([byte]).isalnum() or byte > 127 else ord(" ") for byte in range(256))
_COMPARED_BYTES = 2 * limits.MIB
_ANCHORS = 6
_WINDOWS_PER_ANCHOR = 40
_NEAR_ENOUGH = 60


class Quoted(NamedTuple):
    found: int
    spots: tuple[Spot, ...]
    # Whether markup had to be left out to find them all.
    loosely: bool


@dataclass(frozen=True)
class QuoteFinder:
    """Finds the text as it is written or, unless `strict`, with markup left out of both."""

    text: str
    strict: bool = False

    @cached_property
    def _needles(self) -> tuple[bytes, bytes]:
        return normalise(self.text).encode(), b"" if self.strict else normalise(without_markup(self.text)).encode()

    @cached_property
    def _words(self) -> list[bytes]:
        # Normalising can't make any of these characters out of others. It does make K, from the kelvin sign.
        words = re.findall(rb"[A-JL-Za-z0-9]+", self._needles[1] or self._needles[0])
        return sorted(set(words), key=len, reverse=True)[:4]

    def examine(self, document: Document) -> Quoted | None:
        letters = document.derived(_letters)
        if not all(word in letters for word in self._words):
            return None
        best = None
        for needle, form in zip(self._needles, (as_written, unmarked), strict=True):
            if needle:
                prose = document.derived(form)
                if (found := prose.data.count(needle)) > (best.found if best else 0):
                    starts = islice(prose.starts(needle), limits.HITS)
                    best = Quoted(found, tuple(prose.spot(s, s + len(needle)) for s in starts), form is unmarked)
        if best is None:
            document.require_encoding_for(self.text)
        return best


def _letters(document: Document) -> bytes:
    """Holds every word that either normalised form does, and costs far less to make."""
    data = document.data
    if b"](" in data:
        data += _LINK_TARGET.sub(b"", data)
    return data.translate(None, _NOT_ALPHANUMERIC)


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
    letters = document.derived(_lower_letters)
    return 2 * sum(word.translate(None, _NOT_ALPHANUMERIC) in letters for word in words) >= len(words)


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
        return Near(round(similarity, 1), prose.spot(*_whole_words(lower, start, end)))


def _lower_letters(document: Document) -> bytes:
    return document.derived(_letters).lower()


def _whole_words(data: bytes, start: int, end: int) -> tuple[int, int]:
    if data[start : start + 1] == b" ":
        start += 1
    first, last = data.rfind(b" ", max(0, start - 30), start), data.find(b" ", end - 1, end + 30)
    is_near_an_edge = first >= 0 or start < 30
    return first + 1 if is_near_an_edge else start, last if last > start else end
