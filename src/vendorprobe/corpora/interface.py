"""What a corpus kind provides. A probe sees the outside only through the reader that `open` returns."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from pydantic import ConfigDict

from vendorprobe.audit.model import Corpus
from vendorprobe.corpora.access import Pin, Session
from vendorprobe.corpora.evidence import ControlResult, Doubt, Hit
from vendorprobe.errors import Reason


class Unread(NamedTuple):
    # A few words for the coverage list: "missing object".
    cause: str
    # What a claim gets when none of its scope could be read; an empty `advice` stands for a generic sentence.
    reason: Reason = "incomplete"
    advice: str = ""


class Entry(NamedTuple):
    path: str
    kind: Literal["file", "symlink", "submodule"] = "file"
    size: int | None = None
    # Equal digests mean equal content in every view, so findings may be cached by it.
    digest: str | None = None
    # Set when the listing already shows that the entry can't be read.
    unread: Unread | None = None


class View(NamedTuple):
    """Which text of a page a claim reads. None leaves the choice to the corpus; files have only one view."""

    extract: Literal["all", "main"] | None = None
    select: str | None = None


@dataclass(frozen=True)
class Checkout:
    """Where the reader's `command` leaves the files, so that a probe's command can go on from there."""

    folder: str
    # The commit to read, if the folder is a repository.
    revision: str | None = None


class Reader:
    """An open corpus. Its attributes are read after the claims have run, so a reader may fetch lazily."""

    pin: str | None = None
    version: str | None = None
    # When the content dates from, in ISO 8601.
    date: str | None = None
    # Plain shell that gets the same content.
    command: str | None = None
    notes: tuple[str, ...] = ()
    # The versions of the libraries that turned the content into text.
    extractors: tuple[tuple[str, str], ...] = ()
    # The versions of what was installed to run it.
    installed: Mapping[str, str] = {}


class Documents(Reader):
    """A corpus of files or pages."""

    noun: ClassVar[str] = "file"
    control_advice: ClassVar[str] = "Check that the corpus is the surface you mean, and that the control term is on it."
    checkout: Checkout | None = None

    @abstractmethod
    def entries(self) -> Sequence[Entry]:
        """Everything that the corpus lists, in a stable order."""

    @abstractmethod
    def read(self, entries: Sequence[Entry], view: View) -> Iterator[tuple[Entry, bytes | Unread]]:
        """The content of each of these files, one at a time, in any order. Pages come as UTF-8 text."""

    def hit(self, hit: Hit, view: View) -> Hit:
        """The hit with its permalink."""
        return hit

    def doubts(self) -> tuple[Doubt, ...]:
        """What makes every miss here a bound, such as a listing that was cut short."""
        return ()

    def decoys(self) -> tuple[ControlResult, ...]:
        return ()


class CorpusKind(Corpus):
    model_config = ConfigDict(extra="forbid")
    # Corpora with the same group share a rate limit, so `--shard` keeps them together.
    shard_group: ClassVar[str | None] = None

    @abstractmethod
    def open(self, session: Session, pin: Pin | None) -> Reader:
        """Reads today's content, or that of `session.as_of`, or of `pin`. Raises `Unavailable`."""

    @abstractmethod
    def surface(self) -> str:
        """What a report calls it: "repository github.com/owner/name"."""

    def is_relative(self) -> bool:
        """Whether it can be found only from the audit's folder."""
        return False
