"""Shares the examination of many files between this process and a few others. Where it is done changes no result."""

import os
import pickle
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from contextlib import closing
from queue import SimpleQueue
from typing import Self, TypeVar

from vendorprobe import limits
from vendorprobe.corpora.access import Access
from vendorprobe.corpora.interface import ByDigest
from vendorprobe.corpora.reading import pdf
from vendorprobe.probes.scan import batches
from vendorprobe.probes.scan.batches import Arguments, Batch, Job, Listed
from vendorprobe.probes.scan.worker import Worker

K = TypeVar("K")
R = TypeVar("R")


class Workers:
    """One for a whole run, from `Access.client`."""

    def __init__(self, access: Access) -> None:
        self._progress = access.progress
        self._workers = [Worker() for _ in range(min((os.cpu_count() or 1) - 1, limits.WORKERS))]
        # None stands for this process. A worker is here twice, so that its next batch is waiting when it is done.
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
        return self._map(Job(function), batches.of_contents(files), size, is_local)

    def map_listed(
        self, function: Callable[..., R], fetch: ByDigest, files: dict[K, Listed], size: int, *, is_local: bool = False
    ) -> Iterator[tuple[K, R]]:
        """As `map`, for files that each process reads for itself. What it leaves in `files` could not be fetched."""
        with closing(fetch):
            for name, result in self._map(Job(function, fetch), batches.of_digests([*files.items()]), size, is_local):
                del files[name]
                yield name, result

    def _map(self, job: Job[R], due: Iterator[Batch[K]], size: int, is_local: bool) -> Iterator[tuple[K, R]]:
        self._bytes_asked += size
        may_share = not is_local and size >= limits.BATCH_BYTES
        while not (may_share and self._is_worth_sharing):
            if (batch := next(due, None)) is None:
                return
            yield from self._do_here(job, batch)
        yield from self._share(job, due)

    def _share(self, job: Job[R], due: Iterable[Batch[K]]) -> Iterator[tuple[K, R]]:
        pickled, at_once = pickle.dumps(job), 2 * len(self._workers) + 1
        # What can't be sent is slow, and must not keep the other batches from the workers.
        with ThreadPoolExecutor(at_once) as anywhere, ThreadPoolExecutor(1) as here:
            sizes: dict[Future[list[tuple[K, R]]], int] = {}
            for batch in due:
                if batch.may_be_sent:
                    sizes[anywhere.submit(self._do_anywhere, job, pickled, batch)] = batch.size
                else:
                    sizes[here.submit(self._do_here, job, batch)] = batch.size
                while sum(sizes.values()) > (at_once + 1) * limits.BATCH_BYTES:
                    for future in wait(sizes, return_when=FIRST_COMPLETED).done:
                        del sizes[future]
                        yield from future.result()
            yield from (result for future in as_completed(sizes) for result in future.result())

    def _do_anywhere(self, job: Job[R], pickled: bytes, batch: Batch[K]) -> list[tuple[K, R]]:
        worker = self._idle.get()
        try:
            self._progress.checkpoint()
            if worker and (results := worker.call(pickled, batch.arguments)) is not None:
                return [(batch.names[place], result) for place, result in results]
            return self._do_here(job, batch)
        finally:
            self._idle.put(worker)

    def _do_here(self, job: Job[R], batch: Batch[K]) -> list[tuple[K, R]]:
        results = []
        with self._here:
            started = time.thread_time()
            self._progress.checkpoint()
            for place, result in job(batch.arguments):
                self._progress.checkpoint()
                results.append((batch.names[place], result))
            self._seconds_here += time.thread_time() - started
        return results
