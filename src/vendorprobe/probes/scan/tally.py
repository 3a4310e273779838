"""The examiner that counts terms."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from vendorprobe import limits
from vendorprobe.probes.scan.document import Document, Spot
from vendorprobe.probes.scan.terms import Matcher, Span, Term


class Tally(NamedTuple):
    """One term in one document."""

    term: str
    found: int
    spots: tuple[Spot, ...] = ()
    # Hits that an exception covers: its text, and the spot.
    set_aside: tuple[tuple[str, Spot], ...] = ()


@dataclass(frozen=True)
class Tallier:
    """Gives a tally for each of its terms that a document has."""

    matcher: Matcher = field(repr=False)
    terms: tuple[Term, ...]
    # How many hits of each term to keep with their context.
    spots: int = 0
    # Hits on a line that holds one of these are set aside.
    unless: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.matcher.add(self.terms)

    @cached_property
    def _order(self) -> dict[Term, int]:
        return {term: index for index, term in enumerate(self.terms)}

    @cached_property
    def _beyond_ascii(self) -> set[str]:
        return {term.text for term in self.terms if not term.text.isascii()}

    def examine(self, document: Document) -> tuple[Tally, ...] | None:
        # A claim's terms are all regular expressions, or none is.
        likely = self.terms if self.terms[0].regex else self._order.keys() & self.matcher.candidates(document)
        tallies = []
        for term in sorted(likely, key=self._order.__getitem__):
            aside: list[tuple[str, Span]] = []
            spans = self.matcher.spans(document, term)
            spans = self._sift(document.data, spans, aside) if self.unless else spans
            first = list(islice(spans, self.spots))
            if (found := len(first) + sum(1 for _ in spans)) or aside:
                aside_spots = zip((text for text, _ in aside), document.spots(span for _, span in aside), strict=True)
                tallies.append(Tally(term.text, found, tuple(document.spots(first)), tuple(aside_spots)))
        if self._beyond_ascii - {tally.term for tally in tallies}:
            document.require_encoding_for("".join(self._beyond_ascii))
        return tuple(tallies) or None

    def _sift(self, data: bytes, spans: Iterator[Span], aside: list[tuple[str, Span]]) -> Iterator[Span]:
        line_end, excuse = -1, None
        for start, end in spans:
            if start > line_end:
                line_start, line_end = data.rfind(b"\n", 0, start) + 1, data.find(b"\n", start)
                line_end = len(data) if line_end < 0 else line_end
                excuse = next(
                    (text for text in self.unless if data.find(text.encode(), line_start, line_end) >= 0), None
                )
            if excuse is None:
                yield start, end
            elif len(aside) < limits.HITS:
                aside.append((excuse, (start, end)))
