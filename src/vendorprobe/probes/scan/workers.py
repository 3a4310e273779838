"""Shares the examination of many files between this process and a few others. Where it is done changes no result."""

import os
import pickle
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, Generic, Self, TypeVar

from vendorprobe import limits
from vendorprobe.corpora.access import Access
from vendorprobe.corpora.reading import pdf
from vendorprobe.probes.scan.worker import Worker

K = TypeVar("K")
R = TypeVar("R")
# A file's content, and whatever else the function takes.
Arguments = tuple[bytes, *tuple[Any, ...]]

_BATCH_FILES = 200
# A larger file is not copied to another process.
_LARGEST_SENT = 8 * limits.MIB


@dataclass
class _Batch(Generic[K]):
    may_be_sent: bool = True
    names: list[K] = field(default_factory=list)
    arguments: list[Arguments] = field(default_factory=list)
    size: int = 0

    def add(self, name: K, arguments: Arguments) -> None:
        self.names.append(name)
        self.arguments.append(arguments)
        self.size += len(arguments[0])


class Workers:
    """One for a whole run, from `Access.client`."""

    def __init__(self, access: Access) -> None:
        self._progress = access.progress
        self._workers = [Worker() for _ in range(min((os.cpu_count() or 1) - 1, limits.WORKERS))]
        # None stands for this process.
        self._idle: SimpleQueue[Worker | None] = SimpleQueue()
        for worker in (*self._workers, None, *self._workers):
            self._idle.put(worker)
        # Threads that examined side by side would only pass the interpreter back and forth at every hit.
        self._here = threading.Lock()
        self._bytes_asked, self._seconds_here = 0, 0.0

    def __enter__(self) -> Self:
        threading.Thread(target=self._interrupt_when_cancelled, daemon=True).start()
        return self

    def _interrupt_when_cancelled(self) -> None:
        """A thread that waits for another process passes no checkpoint, and one PDF may take a minute."""
        self._progress.cancelled.wait()
        for worker in self._workers:
            worker.kill()
        # More than once, since the process may be only just starting.
        while self._here.locked():
            pdf.interrupt()
            time.sleep(0.05)

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.stop()

    @property
    def _is_worth_sharing(self) -> bool:
        """Whether this run has so much to examine that it pays to start other processes."""
        return self._bytes_asked >= limits.SHARED_BYTES or self._seconds_here >= limits.SHARED_SECONDS

    def map(
        self, function: Callable[..., R], files: Iterable[tuple[K, Arguments]], size: int, *, is_local: bool = False
    ) -> Iterator[tuple[K, R]]:
        """Each file's name and result, in any order. `size` is of them all, counted once for each examiner."""
        self._bytes_asked += size
        batches = _batches(files)
        may_share = not is_local and size >= limits.BATCH_BYTES
        while not (may_share and self._is_worth_sharing):
            if (batch := next(batches, None)) is None:
                return
            yield from self._do_here(function, batch)
        yield from self._share(function, batches)

    def _share(self, function: Callable[..., R], batches: Iterable[_Batch[K]]) -> Iterator[tuple[K, R]]:
        pickled, at_once = pickle.dumps(function), 2 * len(self._workers) + 1
        # What can't be sent is slow, and must not keep the other batches from the workers.
        with ThreadPoolExecutor(at_once) as anywhere, ThreadPoolExecutor(1) as here:
            sizes: dict[Future[list[tuple[K, R]]], int] = {}
            for batch in batches:
                if batch.may_be_sent:
                    sizes[anywhere.submit(self._do_anywhere, function, pickled, batch)] = batch.size
                else:
                    sizes[here.submit(self._do_here, function, batch)] = batch.size
                while sum(sizes.values()) > (at_once + 1) * limits.BATCH_BYTES:
                    for future in wait(sizes, return_when=FIRST_COMPLETED).done:
                        del sizes[future]
                        yield from future.result()
            yield from (result for future in as_completed(sizes) for result in future.result())

    def _do_anywhere(self, function: Callable[..., R], pickled: bytes, batch: _Batch[K]) -> list[tuple[K, R]]:
        worker = self._idle.get()
        try:
            self._progress.checkpoint()
            if worker and (results := worker.call(pickled, batch.arguments)) is not None:
                return list(zip(batch.names, results, strict=True))
            return self._do_here(function, batch)
        finally:
            self._idle.put(worker)

    def _do_here(self, function: Callable[..., R], batch: _Batch[K]) -> list[tuple[K, R]]:
        results = []
        with self._here:
            started = time.thread_time()
            for name, arguments in zip(batch.names, batch.arguments, strict=True):
                self._progress.checkpoint()
                results.append((name, function(*arguments)))
            self._seconds_here += time.thread_time() - started
        return results


def _batches(files: Iterable[tuple[K, Arguments]]) -> Iterator[_Batch[K]]:
    batch: _Batch[K] = _Batch()
    for name, arguments in files:
        # A PDF goes to a process of its own as it is.
        if len(arguments[0]) > _LARGEST_SENT or pdf.is_pdf(arguments[0]):
            yield _Batch(False, [name], [arguments], len(arguments[0]))
            continue
        batch.add(name, arguments)
        if batch.size >= limits.BATCH_BYTES or len(batch.names) >= _BATCH_FILES:
            yield batch
            batch = _Batch()
    if batch.names:
        yield batch
