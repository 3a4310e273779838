"""The examiner that counts terms."""

from dataclasses import dataclass
from typing import NamedTuple

from vendorprobe import limits
from vendorprobe.scan.document import Document, Spot
from vendorprobe.scan.terms import Matcher, Span, Term


class Tally(NamedTuple):
    """One term in one document."""

    term: str
    found: int
    spots: tuple[Spot, ...] = ()
    # Hits that an exception covers: its text, and the spot.
    set_aside: tuple[tuple[str, Spot], ...] = ()


@dataclass(frozen=True)
class Tallier:
    matcher: Matcher
    terms: tuple[Term, ...]
    # A control needs only the number.
    spots: bool = True
    # Hits on a line that holds one of these are set aside.
    unless: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.matcher.add(self.terms)

    def examine(self, document: Document) -> tuple[Tally, ...] | None:
        tallies = []
        for term in self.terms:
            if spans := self.matcher.spans(document, term):
                kept, aside = self._sift(document, spans) if self.unless else (spans, [])
                spots = tuple(document.spots(kept[: limits.HITS])) if self.spots else ()
                aside = aside[: limits.HITS]
                aside_spots = zip((text for text, _ in aside), document.spots(span for _, span in aside), strict=True)
                tallies.append(Tally(term.text, len(kept), spots, tuple(aside_spots)))
        return tuple(tallies) or None

    def _sift(self, document: Document, spans: list[Span]) -> tuple[list[Span], list[tuple[str, Span]]]:
        data = document.data
        kept, aside = [], []
        line_end, excuse = -1, None
        for start, end in spans:
            if start > line_end:
                line_start, line_end = data.rfind(b"\n", 0, start) + 1, data.find(b"\n", start)
                line_end = len(data) if line_end < 0 else line_end
                excuse = next(
                    (text for text in self.unless if data.find(text.encode(), line_start, line_end) >= 0), None
                )
            if excuse is None:
                kept.append((start, end))
            else:
                aside.append((excuse, (start, end)))
        return kept, aside
