"""How a run reaches the outside: its settings, its shared clients and its evidence."""

import datetime
import os
import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

from vendorprobe import __version__, limits
from vendorprobe.audit.model import Audit
from vendorprobe.corpora.cache import cache_folder
from vendorprobe.errors import Cancelled, VendorprobeError

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What the user chose."""

    cache: Path = field(default_factory=cache_folder)
    mirrors: Path | None = None
    as_of: datetime.date | None = None
    # Lets `as_of` read pages from a web archive, which then learns their addresses.
    archive: bool = False
    timeout: float = limits.TIMEOUT_SECONDS
    user_agent: str | None = None
    experiments: bool = False
    # Lets experiments run where no network namespace can be made.
    allow_unisolated: bool = False

    @property
    def cutoff(self) -> datetime.datetime | None:
        """The first instant after the `as_of` day, in UTC."""
        if self.as_of is None:
            return None
        return datetime.datetime.combine(self.as_of, datetime.time(), datetime.UTC) + datetime.timedelta(days=1)

    @property
    def agent(self) -> str:
        return self.user_agent or f"Mozilla/5.0 (compatible; vendorprobe/{__version__})"


def find_mirrors(mirrors: str | os.PathLike[str] | None) -> Path | None:
    if not (chosen := mirrors or os.environ.get("VENDORPROBE_MIRRORS")):
        return None
    if not (folder := Path(chosen).expanduser()).is_dir():
        raise VendorprobeError(f"The mirrors folder {chosen} does not exist. It holds repositories as owner/name.")
    return folder.absolute()


@dataclass(frozen=True)
class Progress:
    """Tells the user what is going on, and stops the work when they interrupt it."""

    say: Callable[[str], None] = lambda message: None
    cancelled: threading.Event = field(default_factory=threading.Event)

    def checkpoint(self, wait: float = 0) -> None:
        """Waits that long, and raises if the run has been interrupted. Long loops call it."""
        if wait:
            self.cancelled.wait(wait)
        if self.cancelled.is_set():
            raise Cancelled


@dataclass(frozen=True, kw_only=True)
class Access:
    """What the readers of one run share. Leaving its `with` block stops them, and closes their clients."""

    audit: Audit
    # Where readers store what can't be had again from a pin. When `replay` is set they read it and write nothing.
    evidence: Path
    replay: bool = False
    settings: Settings = field(default_factory=Settings)
    progress: Progress = field(default_factory=Progress)
    _clients: dict[Any, Any] = field(default_factory=dict)
    _exits: ExitStack = field(default_factory=ExitStack)
    _lock: threading.RLock = field(default_factory=threading.RLock)

    def visit(self, name: str, pin: "Pin | None" = None) -> "Visit":
        return Visit(**vars(self), name=name, pin=pin)

    def client(self, factory: "Callable[[Access], AbstractContextManager[T]]") -> T:
        """The run's one instance of `factory(access)`, entered on first use."""
        with self._lock:
            if factory not in self._clients:
                self._clients[factory] = self._exits.enter_context(factory(self))
            return cast(T, self._clients[factory])

    def __enter__(self) -> "Access":
        return self

    def __exit__(self, *_: object) -> None:
        self.progress.cancelled.set()
        self._exits.close()


@dataclass(frozen=True)
class Pin:
    """What a recorded run read of a corpus, for reading the same again."""

    pin: str
    # Unread paths and their causes.
    unread: Mapping[str, str] = field(default_factory=dict)
    date: str | None = None
    # Of the program and the extractors that read it.
    versions: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Visit(Access):
    """The same access, for one reading of one corpus."""

    # The corpus's id. It also names its evidence.
    name: str
    # None reads today's content, or that of `settings.as_of`.
    pin: Pin | None
