"""The examiner that finds a quotation, in a text as it is written and as it is seen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import ClassVar, NamedTuple

from vendorprobe import limits
from vendorprobe.corpora.reading import formats, pages, wraps
from vendorprobe.probes.scan.document import UNKNOWN_ENCODING, Document, Seen, Spot, Unexaminable
from vendorprobe.probes.scan.spelling import NOT_ALPHANUMERIC
from vendorprobe.probes.text.placing import standing, word_offsets
from vendorprobe.probes.text.prose import Prose, as_written, normalise, unmarked, without_markup

_LINK_TARGET = re.compile(rb"\]\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)")


class Quoted(NamedTuple):
    found: int
    spots: tuple[Spot, ...]
    # Whether markup had to be left out to find them all.
    loosely: bool
    # Whether it is code, and commented out at each of its spots.
    is_commented_out: bool = False


class _Attempt(NamedTuple):
    needle: bytes
    prose: Prose
    # None for the text as it is written.
    seen: Seen | None
    loosely: bool


@dataclass(frozen=True)
class QuoteFinder:
    """Finds the text as it is written or, unless `strict`, with markup left out of both."""

    reads_binaries: ClassVar[bool] = True

    text: str
    strict: bool = False
    # Whether it may start or end inside a word or a number.
    partial: bool = False

    @cached_property
    def _needles(self) -> tuple[bytes, bytes]:
        return normalise(self.text).encode(), b"" if self.strict else normalise(without_markup(self.text)).encode()

    @cached_property
    def _words(self) -> list[bytes]:
        # Normalising can't make any of these characters out of others. It does make K, from the kelvin sign.
        words = re.findall(rb"[A-JL-Za-z0-9]+", self._needles[1] or self._needles[0])
        return sorted(set(words), key=lambda word: (-len(word), word))[:4]

    def examine(self, document: Document) -> Quoted | None:
        if found := [quoted for part in document.parts if (quoted := self._find(part))]:
            spots = tuple(islice((spot for quoted in found for spot in quoted.spots), limits.HITS))
            loosely, is_out = any(each.loosely for each in found), all(each.is_commented_out for each in found)
            return Quoted(sum(each.found for each in found), spots, loosely, is_out)
        if not self.text.isascii() and any(part.text.is_guessed for part in document.parts):
            raise Unexaminable(UNKNOWN_ENCODING)
        return None

    def _find(self, document: Document) -> Quoted | None:
        """In whichever form of the text has most, and of equals the first."""
        if document.text.format is not formats.PAGES:
            written = document.derived(letters)
            if not all(word in written for word in self._words):
                return None
        # Normalising may join a letter and an accent, so only the letters of an ASCII quotation are sure to be there.
        if self._needles[0].isascii() and not self._may_be_seen_oftener(document, 0):
            return None
        # A compiler packs strings together with nothing between them.
        partial = self.partial or document.text.format is formats.BINARY

        def found(attempt: _Attempt) -> int:
            return sum(1 for _ in attempt.prose.starts(attempt.needle, partial=partial))

        exact, bare = self._needles
        best = _Attempt(exact, document.derived(as_written), None, loosely=False)
        may_be_more = not exact.isascii() or self._may_be_seen_oftener(document, found(best))
        if may_be_more and bare and document.text.format is not formats.BINARY:
            best = max(best, _Attempt(bare, document.derived(unmarked), None, loosely=True), key=found)
        if may_be_more and self._may_be_seen_oftener(document, found(best)):
            best = max((best, *self._as_seen(document)), key=found)
        placed = list(islice(self._spots(document, best, partial=partial), limits.HITS))
        spots = tuple(spot for spot, _ in placed)
        return Quoted(found(best), spots, best.loosely, all(is_out for _, is_out in placed)) if spots else None

    def _may_be_seen_oftener(self, document: Document, found: int) -> bool:
        """Normalising and rendering are dear, so first its letters alone are counted."""
        if document.text.format is formats.PAGES:
            return True
        forms = [*document.derived(letters).split(), document.derived(_letters_without_escapes)]
        needles = (needle.translate(None, NOT_ALPHANUMERIC) for needle in self._needles if needle)
        return any(form.count(needle) > found for needle in needles for form in forms)

    def _as_seen(self, document: Document) -> Iterator[_Attempt]:
        exact, bare = self._needles
        is_paged = document.text.format is formats.PAGES
        for seen in document.renditions(pages.lenses(pages.Hyphens.of(exact)) if is_paged else None):
            for needle in dict.fromkeys(filter(None, (exact, bare))):
                if not (self.strict and seen.drops_markup):
                    loosely = seen.drops_markup or needle != exact
                    yield _Attempt(needle, seen.document.derived(as_written), seen, loosely)

    def _spots(self, document: Document, attempt: _Attempt, *, partial: bool) -> Iterator[tuple[Spot, bool]]:
        """Each with whether it is code that is commented out there."""
        data = attempt.seen.document.data if attempt.seen else document.data
        reached = 0
        for start in attempt.prose.starts(attempt.needle, partial=partial):
            spot = attempt.prose.spot(start, start + len(attempt.needle))
            offsets = word_offsets(data, max(reached, line_start(data, spot.line)), attempt.needle, partial=partial)
            reached = offsets[0] + 1
            if attempt.seen:
                offsets = [attempt.seen.rendition.origin(offset) for offset in offsets]
                spot = spot._replace(line=document.line_at(offsets[0]))
            spot = document.placed(spot, offsets[0])
            place, is_commented_out = standing(document, offsets, self.text)
            yield spot._replace(stands=spot.stands or place), is_commented_out


def line_start(data: bytes, line: int | None) -> int:
    found = re.compile(rb"(?:[^\n]*+\n){%d}+" % ((line or 1) - 1)).match(data)
    return found.end() if found else 0


def letters(document: Document) -> bytes:
    """Holds every word that any form of the text does, and costs far less to make."""
    forms = document.forms()
    if b"](" in document.data:
        forms.append(_LINK_TARGET.sub(b"", document.data))
    return b" ".join(form.translate(None, NOT_ALPHANUMERIC) for form in forms)


def _letters_without_escapes(document: Document) -> bytes:
    return wraps.sketch(document.data).translate(None, NOT_ALPHANUMERIC)
