"""A judged row, and an answer's derived standing, as the record holds them."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from vendorprobe.audit.expect import Value
from vendorprobe.audit.model import RowKey
from vendorprobe.audit.verdicts import VerdictKind
from vendorprobe.corpora.evidence import ControlResult, Coverage, Hit, Recorded
from vendorprobe.errors import Reason
from vendorprobe.probes.measurement import Change, Grade

Outcome = Literal["holds", "fails", "inconclusive", "measured", "skipped"]
AnswerStatus = Literal["contested", "supported", "partial", "unverified"]


class Span(Recorded):
    """Releases in a row with one outcome. Its ends were read; in a bisection, those between them may not have been."""

    first: str
    last: str
    outcome: Outcome
    # Why its releases could not be checked, or the value that they share in a claim that only measures.
    reason: Reason | None = None
    value: Value | None = None


def since(timeline: Sequence[Span]) -> str | None:
    """The release since which a claim has held, where the one before is known not to."""
    return timeline[-1].first if [span.outcome for span in timeline[-2:]] == ["fails", "holds"] else None


class Result(Recorded):
    """One claim on one corpus."""

    claim: str
    corpus: str
    outcome: Outcome
    reason: Reason | None
    value: Value | None
    exact: bool
    by_term: dict[str, int]
    hits: tuple[Hit, ...]
    controls: tuple[ControlResult, ...]
    # Why the row is inconclusive, skipped or only a bound, and what to do.
    advice: str | None = None
    # The grade that the row gives an answer, if it holds.
    evidence: Grade | None = None
    # Whether the row says that something is not there.
    absence: bool = False
    in_index: bool = False
    set_aside: tuple[Hit, ...] = ()
    nearest: Hit | None = None
    changes: tuple[Change, ...] = ()
    coverage: Coverage | None = None
    notes: tuple[str, ...] = ()
    command: str | None = None
    # Only from `grep`.
    by_file: dict[str, int] = Field(default_factory=dict)
    # Oldest first. Releases between two spans were not read.
    timeline: tuple[Span, ...] = ()
    releases_read: tuple[str, ...] = ()
    # The claim as TOML, corrected for a file or a function that has moved.
    corrected: str | None = None

    @property
    def key(self) -> RowKey:
        return self.claim, self.corpus

    @property
    def since(self) -> str | None:
        return since(self.timeline)

    @property
    def is_vouched(self) -> bool:
        """Whether a control shows that this instrument finds things on this surface."""
        return any(control.kind in ("present", "own") and control.passed for control in self.controls)


def is_unshown(kind: VerdictKind, status: AnswerStatus, *, has_grade: bool) -> bool:
    """Whether a verdict's rows hold without showing it, so that its status alone would say too much."""
    return kind != "unknown" and status in ("supported", "partial") and not has_grade


class PartStanding(Recorded):
    """How far its own rows bear one part of an answer out."""

    of: str
    verdict: str
    status: AnswerStatus
    grade: Grade | None


class Standing(Recorded):
    """How far the rows bear an answer's headline out."""

    vendor: str
    question: str
    status: AnswerStatus
    grade: Grade | None
    parts: tuple[PartStanding, ...] = ()
