"""A row as it is shown: a result beside its claim and its corpus."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import get_args

from vendorprobe.audit.model import Claim, Corpus, Source
from vendorprobe.corpora.registry import KINDS
from vendorprobe.probes.registry import PROBES
from vendorprobe.reports import wording
from vendorprobe.reports.view.surfaces import Surface
from vendorprobe.runs.record.model import CorpusRecord
from vendorprobe.runs.record.result import Outcome, Result


@dataclass(frozen=True)
class RowView:
    """A result, with the claim and the corpus that it is of."""

    result: Result
    claim: Claim
    corpus: Corpus
    read: CorpusRecord
    source: Source | None
    # The same vendor's surfaces that were not read whole.
    unread: tuple[Surface, ...]

    @property
    def closed(self) -> tuple[str, ...]:
        return tuple(surface.name for surface in self.unread if surface.reach == "closed")

    @property
    def quotes(self) -> bool:
        return PROBES.built_in(self.claim.probe).quotes

    @property
    def runs_code(self) -> bool:
        return PROBES.built_in(self.claim.probe).runs_code

    @property
    def is_closed(self) -> bool:
        return KINDS.built_in(self.corpus.kind).is_closed

    @property
    def today(self) -> str:
        return wording.today(self.result)

    @property
    def found(self) -> str:
        return wording.found(self.result, quotes=self.quotes)

    @property
    def published(self) -> str:
        """What the source said: `published`, or else what the claim expects on its word."""
        if self.claim.published is not None:
            return wording.value(self.claim.published)
        return self.expected if self.source else ""

    @property
    def expected(self) -> str:
        # A quote's default expectation is not written into the record.
        return wording.expected_of(self.claim, "present" if self.quotes else "")

    @property
    def quotation(self) -> str | None:
        return self.key("text") if self.quotes else None

    def key(self, name: str) -> str | None:
        """One of the probe's own keys, in words."""
        found = getattr(self.claim, name, None)
        return ", ".join(map(str, found)) if isinstance(found, list | tuple) else found and str(found)

    @property
    def is_known(self) -> bool:
        """Whether the claim's `known` acknowledges exactly this result."""
        return self._matches_known and not self.may_be_known

    @property
    def may_be_known(self) -> bool:
        """Whether it fails with a bound at the `known` value, behind which any larger one may lie."""
        return self._matches_known and self.result.outcome == "fails" and not self.result.exact

    @property
    def _matches_known(self) -> bool:
        known, result = self.claim.known, self.result
        return known is not None and known.covers(result.outcome, result.reason, result.value)

    @property
    def searched(self) -> str:
        if self.result.value is None and not self.result.exact:
            return "nothing"
        within = f" matching {paths}" if (paths := self.key("paths")) else ""
        amount = f"{wording.searched(self.result.coverage)}{within} in " if self.result.coverage else ""
        index = "the search index of " if self.result.in_index else ""
        return f"{amount}{index}{self.read.surface} ({wording.pin(self.read)})"

    @property
    def not_searched(self) -> list[str]:
        parts = wording.not_searched(self.result.coverage) if self.result.coverage else []
        if excluded := ", ".join(filter(None, (*self.corpus.exclude, self.key("exclude")))):
            parts.append(f"what is excluded ({excluded})")
        others = (surface for surface in self.unread if surface.corpus != self.result.corpus)
        return [*parts, *(surface.described for surface in others)]


def by_claim(rows: tuple[RowView, ...]) -> dict[str, list[RowView]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.result.claim].append(row)
    return grouped


def tally(rows: tuple[RowView, ...]) -> dict[Outcome, int]:
    counts = Counter(row.result.outcome for row in rows)
    return {outcome: counts[outcome] for outcome in get_args(Outcome) if counts[outcome]}
