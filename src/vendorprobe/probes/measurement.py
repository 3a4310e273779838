"""What a probe found, and what its inquiry makes of that for the judge."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Self

from vendorprobe.audit.expect import Value
from vendorprobe.corpora.evidence import ControlResult, Coverage, Doubt, Hit, Recorded
from vendorprobe.errors import Unavailable

# How strong a row's evidence is, the strongest first.
Grade = Literal["observed", "source", "documented", "silent"]


class Change(Recorded):
    """One thing that an experiment saw change."""

    target: str
    store: str
    key: str
    field: str | None = None
    before: str | None = None
    after: str | None = None


@dataclass(frozen=True, kw_only=True)
class Finding:
    """What a probe returns. Its controls and doubts are added to the inquiry's own, and can't take their place."""

    value: Value | None
    # False when nothing was read. A `value` of None is then no finding; otherwise it is a null field.
    read: bool = True
    by_term: Mapping[str, int] = field(default_factory=dict)
    # Only from `grep`: the files with most hits, in its order.
    by_file: Mapping[str, int] = field(default_factory=dict)
    hits: tuple[Hit, ...] = ()
    set_aside: tuple[Hit, ...] = ()
    # Where a missing quote nearly is, or is now.
    nearest: Hit | None = None
    changes: tuple[Change, ...] = ()
    controls: tuple[ControlResult, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    # Explains an exact value, as `gone` does for a quote on a deleted page.
    because: Doubt | None = None
    # What to try about an exact value that has no `reason`. It is shown if the row fails.
    advice: str | None = None
    # A grade that the row can't have, whatever its claim says, and the one that it has instead.
    demoted: tuple[Grade, Grade] | None = None
    # A count in someone's index, not in the world.
    in_index: bool = False
    notes: tuple[str, ...] = ()
    # Plain shell that repeats the measurement.
    command: str | None = None


@dataclass(frozen=True, kw_only=True)
class Measurement(Finding):
    """A finding with all that says how far it can be trusted."""

    coverage: Coverage | None = None
    # Whether a miss needs a present or an own control.
    needs_control: bool = True
    # What to try when a control fails on this kind of surface.
    control_advice: str = ""
    skipped: bool = False
    # The claim as TOML, corrected for a move.
    corrected: str | None = None

    @classmethod
    def failed(cls, error: Unavailable) -> Self:
        return cls(value=None, read=False, doubts=(Doubt.of(error),))
