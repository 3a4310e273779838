"""What a probe reports to the judge. The pydantic values here go into the record as they are."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from vendorprobe.audit.expect import Value
from vendorprobe.errors import Reason, Unavailable


class Recorded(BaseModel):
    """A part of a run's record.

    A field at its default is not written. So a field added after a release needs a default, and none may change.
    """

    model_config = ConfigDict(frozen=True, defer_build=True)


class Excerpt(Recorded):
    """Third-party text: a match in its context."""

    before: str = ""
    match: str
    after: str = ""


class Hit(Recorded):
    path: str
    line: int | None
    url: str | None
    term: str | None = None
    # The page within a single-file documentation corpus.
    page: str | None = None
    commit: str | None = None
    date: str | None = None
    # Why the hit was set aside, or how a near miss differs. Our words or the author's, never the vendor's.
    note: str | None = None
    excerpt: Excerpt | None = None


class Change(Recorded):
    """One thing that an experiment saw change."""

    target: str
    store: str
    key: str
    field: str | None = None
    before: str | None = None
    after: str | None = None


class ControlResult(Recorded):
    kind: Literal["present", "own", "planted", "decoy"]
    passed: bool
    id: str | None = None
    term: str | None = None
    found: int | None = None
    # One sentence: what was tried and what came back.
    detail: str = ""


class Gap(Recorded):
    path: str
    cause: str


class Coverage(Recorded):
    """Every entry of a scope, in exactly one of these counts."""

    text: int = 0
    binary: int = 0
    symlinks: int = 0
    submodules: int = 0
    # Unread, but named as an image, sound, video or font, so no hole.
    unread_media: int = 0
    unread: int = 0
    # The first few of `unread`.
    holes: tuple[Gap, ...] = ()
    noun: str = "file"


@dataclass(frozen=True)
class Doubt:
    """Why a measurement is only a bound, and what to do about it."""

    reason: Reason
    advice: str


@dataclass(frozen=True, kw_only=True)
class Measurement:
    value: Value | None
    # False when nothing was read. A `value` of None is then no finding; otherwise it is a null field.
    read: bool = True
    by_term: Mapping[str, int] = field(default_factory=dict)
    hits: tuple[Hit, ...] = ()
    set_aside: tuple[Hit, ...] = ()
    # Where a missing quote nearly is, or is now.
    nearest: Hit | None = None
    changes: tuple[Change, ...] = ()
    controls: tuple[ControlResult, ...] = ()
    # Whether a miss needs a present or an own control.
    needs_control: bool = True
    doubts: tuple[Doubt, ...] = ()
    # Explains an exact value, as `gone` does for a quote on a deleted page.
    because: Doubt | None = None
    coverage: Coverage | None = None
    # What to try when a control fails on this kind of surface.
    control_advice: str = ""
    # A count in someone's index, not in the world.
    in_index: bool = False
    skipped: bool = False
    notes: tuple[str, ...] = ()
    # Plain shell that repeats the measurement.
    command: str | None = None

    @classmethod
    def failed(cls, error: Unavailable) -> Self:
        return cls(value=None, read=False, doubts=(Doubt(error.reason, error.advice),))
