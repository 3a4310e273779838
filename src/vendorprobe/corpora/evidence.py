"""The values that say what was found and what was read. The pydantic ones go into the record as they are."""

from dataclasses import dataclass
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from vendorprobe.corpora.stands import Stands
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


class Step(Recorded):
    """One function of a chain: how it was entered, and the line at which the chain leaves it."""

    path: str
    line: int
    function: str
    link: Literal["call", "dispatch", "handoff", "guess"]
    # The conditions that the line is under, outermost first. Third-party text.
    guards: tuple[str, ...] = ()
    url: str | None = None


class Sink(Recorded):
    """What the statement at the end of a chain does. Its names are third-party text."""

    store: str
    action: str
    # The table, label, key or collection.
    target: str = ""
    fields: tuple[str, ...] = ()


class Hit(Recorded):
    """A place where something was found."""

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
    # In a file that has no lines: "page 3", or the member of an archive.
    part: str | None = None
    stands: Stands | None = None
    in_test: bool = False
    # From an entry to this statement.
    chain: tuple[Step, ...] = ()
    sink: Sink | None = None


class ControlResult(Recorded):
    """One test of the instrument, on the surface or on planted text."""

    kind: Literal["present", "own", "planted", "decoy"]
    passed: bool
    id: str | None = None
    term: str | None = None
    found: int | None = None
    # One sentence: what was tried and what came back.
    detail: str = ""


class Gap(Recorded):
    """An entry that was not read."""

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
    # Unread, but set aside by the audit with a reason, so no hole.
    set_aside: int = 0
    # The first few of `unread`.
    holes: tuple[Gap, ...] = ()
    noun: str = "file"


@dataclass(frozen=True)
class Doubt:
    """Why a measurement is only a bound, and what to do about it."""

    reason: Reason
    advice: str

    @classmethod
    def of(cls, error: Unavailable) -> Self:
        return cls(error.reason, error.advice)
