"""What a corpus kind provides. A probe sees the outside only through the reader that `open` returns."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple, Protocol, final

from pydantic import ConfigDict

from vendorprobe.audit.fields import Pattern, Table, Text
from vendorprobe.audit.model import Corpus
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.evidence import ControlResult, Doubt, Hit
from vendorprobe.corpora.unread import Unread
from vendorprobe.errors import Unavailable

EVERYTHING = frozenset({"documents", "markup", "history", "package", "releases", "http", "github"})


class Entry(NamedTuple):
    """One thing that a corpus lists."""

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


class ByDigest(Protocol):
    """Reads files by their digests. It can be pickled, and is not for use by two threads."""

    def __call__(self, digests: Sequence[str]) -> Iterator[bytes | None]:
        """In order. It may give None for a file, or end early, and `Documents.read` will then say why."""

    def close(self) -> None: ...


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
    retry_advice: str = "Run again on a complete copy"
    # Whether an entry is known to exist from the listing alone. A page is only known once it has been read.
    listing_is_proof: ClassVar[bool] = True
    checkout: Checkout | None = None

    @abstractmethod
    def entries(self) -> Sequence[Entry]:
        """Everything that the corpus lists, in a stable order."""

    @abstractmethod
    def read(self, entries: Sequence[Entry], view: View) -> Iterator[tuple[Entry, bytes | Unread]]:
        """The content of each of these files, one at a time, in any order. Pages come as UTF-8 text."""

    def by_digest(self) -> ByDigest | None:
        """A way for other processes to read the files, which spares this one the handing over."""
        return None

    def hit(self, hit: Hit, view: View) -> Hit:
        """The hit with its permalink."""
        return hit

    def doubts(self) -> tuple[Doubt, ...]:
        """What makes every miss here a bound, such as a listing that was cut short."""
        return ()

    def elsewhere(self) -> tuple[Doubt, ...]:
        """What makes a miss in the corpus as a whole a bound: what it stands for is kept somewhere else."""
        return ()

    def decoys(self) -> tuple[ControlResult, ...]:
        """Whether asking for something made up gave nothing, where a surface might answer to anything."""
        return ()

    def lay_out(self, entries: Sequence[Entry], folder: Path) -> dict[str, Unread]:
        """Writes these files below `folder`, for a tool that needs one. Returns those that were not written."""
        holes = {entry.path: entry.unread for entry in entries if entry.unread}
        for entry, content in self.read([e for e in entries if e.kind == "file" and not e.unread], View()):
            file = folder / entry.path.lstrip("/")
            if isinstance(content, Unread):
                holes[entry.path] = content
            elif ".." in file.relative_to(folder).parts or file.exists() or any(map(Path.is_file, file.parents)):
                holes[entry.path] = Unread("no place for it in a folder")
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
        return holes


class SetAside(Table):
    """Files that can't be read, and that the author has found not to matter."""

    path: Pattern
    why: Text


class CorpusKind(Corpus):
    """A kind of surface. Its fields are the corpus's keys."""

    model_config = ConfigDict(extra="forbid")
    # What a reader calls surfaces of this kind: "Repositories".
    family: ClassVar[str] = "Others"
    # Whether `reader` heeds `as_of`. A kind that says nothing is never opened under it.
    has_past: ClassVar[bool] = False
    # Whether it stands for a surface that nobody outside can read.
    is_closed: ClassVar[bool] = False
    # Corpora with the same group share a rate limit, so `--shard` keeps them together.
    shard_group: ClassVar[str | None] = None

    set_aside: tuple[SetAside, ...] = ()

    @final
    def open(self, visit: Visit) -> Reader:
        """Raises `Unavailable`."""
        if visit.settings.as_of and not (self.has_past or self.is_closed):
            raise Unavailable("no-past", f"A `{self.kind}` corpus has no past. Run without --as-of to check it.")
        return self.reader(visit)

    @abstractmethod
    def reader(self, visit: Visit) -> Reader:
        """Of today's content, or of `visit.pin`. Only `open` calls it."""

    @abstractmethod
    def surface(self) -> str:
        """What a report calls it: "repository github.com/owner/name"."""

    def needs_audit_folder(self) -> bool:
        """Whether it can be found only from there."""
        return False

    def queries(self, terms: Sequence[str]) -> list[str]:
        """What is sent to search it for these terms, where that is more than the terms."""
        return []

    def releases(self, visit: Visit) -> list[str]:
        """For a kind that offers "releases". Oldest first, up to the corpus's own, and never empty.

        Prereleases are among them only when there is no other. Heeds `as_of`, and raises `Unavailable`.
        """
        raise Unavailable("no-past", f"A `{self.kind}` corpus has no releases.")

    def at(self, release: str) -> "CorpusKind":
        """The same corpus at one of its `releases`."""
        raise Unavailable("no-past", f"A `{self.kind}` corpus has no releases.")

    def trail(self, visit: Visit, old: str, new: str) -> "Trail | None":
        """The way from one pin to another, if it is already on this machine."""
        return None

    @classmethod
    def compare_link(cls, recorded: Corpus, old: str, new: str) -> str | None:
        """A page that shows what changed between two pins."""
        return None


class Trail(NamedTuple):
    """The states that a corpus went through."""

    # The corpus, as it can be opened at each of them without fetching.
    corpus: CorpusKind
    # Oldest first.
    pins: list[str]
    # The day of one, and its author's line about it.
    describe: Callable[[str], tuple[str, str]]
