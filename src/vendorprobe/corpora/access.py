"""What the readers of one run share: its options, folders and services."""

import datetime
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

from vendorprobe import __version__, limits
from vendorprobe.audit.model import Audit, Corpus
from vendorprobe.corpora.cache import cache_folder
from vendorprobe.errors import Cancelled, Unavailable

T = TypeVar("T")


@dataclass(frozen=True)
class Pin:
    """What a recorded run read of a corpus, for reading the same again."""

    pin: str
    # Unread paths and their causes.
    unread: Mapping[str, str]


@dataclass(frozen=True, kw_only=True)
class Session:
    audit: Audit
    # Where readers store what can't be had again from a pin. When `replay` is set they read it and write nothing.
    evidence: Path
    replay: bool = False
    cache: Path = field(default_factory=cache_folder)
    mirrors: Path | None = None
    as_of: datetime.date | None = None
    timeout: float = limits.TIMEOUT_SECONDS
    user_agent: str | None = None
    experiments: bool = False
    # Lets experiments run where no network namespace can be made.
    allow_unisolated: bool = False
    # Tells the user about a wait.
    say: Callable[[str], None] = lambda message: None
    cancelled: threading.Event = field(default_factory=threading.Event)
    _services: dict[Any, Any] = field(default_factory=dict)
    _exits: ExitStack = field(default_factory=ExitStack)
    _lock: threading.RLock = field(default_factory=threading.RLock)

    @property
    def cutoff(self) -> datetime.datetime | None:
        """The first instant after the `as_of` day, in UTC."""
        if self.as_of is None:
            return None
        return datetime.datetime.combine(self.as_of, datetime.time(), datetime.UTC) + datetime.timedelta(days=1)

    @property
    def agent(self) -> str:
        return self.user_agent or f"Mozilla/5.0 (compatible; vendorprobe/{__version__})"

    def name_of(self, corpus: Corpus) -> str:
        return next(name for name, each in self.audit.corpora.items() if each is corpus)

    def require_present(self, surface: str) -> None:
        if self.as_of is not None:
            raise Unavailable("no-past", f"{surface} has no past to read. Run without --as-of to check it.")

    def checkpoint(self, wait: float = 0) -> None:
        """Waits that long, and raises if the run has been interrupted. Long loops call it."""
        if self.cancelled.wait(wait) if wait else self.cancelled.is_set():
            raise Cancelled

    @contextmanager
    def exclusive(self, folder: Path) -> Iterator[None]:
        """Keeps other threads and runs out of a folder of the cache."""
        from filelock import FileLock, Timeout

        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.with_suffix(".lock"))
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.2)
            except Timeout:
                self.checkpoint()
        try:
            yield
        finally:
            lock.release()

    def service(self, factory: "Callable[[Session], AbstractContextManager[T]]") -> T:
        """The run's one instance of `factory(session)`, entered on first use and left when the run ends."""
        with self._lock:
            if factory not in self._services:
                self._services[factory] = self._exits.enter_context(factory(self))
            return cast(T, self._services[factory])

    def close(self) -> None:
        self._exits.close()
