"""The examiners that count terms, and that list what a regular expression captures."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import ClassVar, NamedTuple

from vendorprobe import limits
from vendorprobe.probes.scan.document import UNKNOWN_ENCODING, Document, Span, Spot, Unexaminable
from vendorprobe.probes.scan.regexes import captured
from vendorprobe.probes.scan.sightings import count, only_seen, written
from vendorprobe.probes.scan.standing import stands
from vendorprobe.probes.scan.terms import Matcher, Term


class Tally(NamedTuple):
    """One term in one document."""

    term: str
    found: int
    spots: tuple[Spot, ...] = ()
    # Hits that an exception covers: its text, and the spot.
    set_aside: tuple[tuple[str, Spot], ...] = ()
    values: tuple[str, ...] = ()

    def plus(self, other: "Tally") -> "Tally":
        """Of two parts of one document."""
        spots, aside = (self.spots + other.spots)[: limits.HITS], (self.set_aside + other.set_aside)[: limits.HITS]
        return Tally(self.term, self.found + other.found, spots, aside, self.values + other.values)


@dataclass(frozen=True)
class Tallier:
    """Gives a tally for each of its terms that a document has."""

    reads_binaries: ClassVar[bool] = True

    matcher: Matcher = field(repr=False)
    terms: tuple[Term, ...]
    # How many hits of each term to keep with their context.
    spots: int = 0
    # Hits on a line that holds one of these are set aside.
    unless: tuple[str, ...] = ()
    # Whether each spot says where it stands, which takes a parse.
    places: bool = False
    # Whether to keep the distinct texts that a regular expression captures.
    values: bool = False

    def __post_init__(self) -> None:
        self.matcher.add(self.terms)

    @cached_property
    def _order(self) -> dict[Term, int]:
        return {term: index for index, term in enumerate(self.terms)}

    def examine(self, document: Document) -> tuple[Tally, ...] | None:
        tallies: dict[Term, Tally] = {}
        is_guessed = False
        for part in document.parts:
            is_guessed = is_guessed or part.text.is_guessed
            # A claim's terms are all regular expressions, or none is.
            for term in self.terms if self.terms[0].regex else self.matcher.scan(part).candidates:
                if term in self._order and (tally := self._tally(part, term)):
                    tallies[term] = tallies[term].plus(tally) if term in tallies else tally
        found = tuple(tallies[term] for term in sorted(tallies, key=self._order.__getitem__)) if tallies else None
        if is_guessed and any(not term.text.isascii() and term not in tallies for term in self.terms):
            raise Unexaminable(UNKNOWN_ENCODING, found)
        return found

    def _tally(self, document: Document, term: Term) -> Tally | None:
        if not (self.spots or self.unless or self.values):
            found = count(self.matcher, document, term)
            return Tally(term.text, found) if found else None
        aside: list[tuple[str, Span]] = []
        spans = written(self.matcher, document, term)
        spans = self._sift(document.data, spans, aside) if self.unless else spans
        values: set[str] = set()
        spans = _noting(document.data, term, spans, values) if self.values else spans
        first = list(islice(spans, self.spots))
        found = len(first) + sum(1 for _ in spans)
        spots = list(zip((start for start, _ in first), document.spots(first), strict=True))
        set_aside = list(zip((text for text, _ in aside), document.spots(span for _, span in aside), strict=True))
        for index, sighting in enumerate(only_seen(self.matcher, document, term)):
            seen = sighting.seen.document.data
            if excuse := self._excuse(document.data, sighting.origin) or self._excuse(seen, sighting.span[0]):
                set_aside += [(excuse, sighting.spot(document))] if len(set_aside) < limits.HITS else []
                continue
            found += 1
            if self.values:
                values.add(captured(seen, sighting.span, term))
            if index < self.spots + len(set_aside):
                spots.append((sighting.origin, sighting.spot(document)))
        if not (found or set_aside):
            return None
        listed = (self._placed(document, *each) for each in sorted(spots, key=lambda each: each[0])[: self.spots])
        return Tally(term.text, found, tuple(listed), tuple(set_aside), tuple(sorted(values - {""})))

    def _placed(self, document: Document, offset: int, spot: Spot) -> Spot:
        return spot._replace(stands=stands(document, offset)) if self.places and not spot.stands else spot

    def _excuse(self, data: bytes, offset: int) -> str | None:
        if not self.unless:
            return None
        start, end = data.rfind(b"\n", 0, offset) + 1, _line_end(data, offset)
        return next((text for text in self.unless if data.find(text.encode(), start, end) >= 0), None)

    def _sift(self, data: bytes, spans: Iterator[Span], aside: list[tuple[str, Span]]) -> Iterator[Span]:
        line_end, excuse = -1, None
        for start, end in spans:
            if start > line_end:
                line_end, excuse = _line_end(data, start), self._excuse(data, start)
            if excuse is None:
                yield start, end
            elif len(aside) < limits.HITS:
                aside.append((excuse, (start, end)))


def _line_end(data: bytes, offset: int) -> int:
    end = data.find(b"\n", offset)
    return len(data) if end < 0 else end


def _noting(data: bytes, term: Term, spans: Iterator[Span], values: set[str]) -> Iterator[Span]:
    for span in spans:
        values.add(captured(data, span, term))
        yield span
