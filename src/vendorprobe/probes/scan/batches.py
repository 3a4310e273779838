"""Files in batches, and the job that any process can do on one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from vendorprobe import limits
from vendorprobe.corpora.reading import pdf

if TYPE_CHECKING:
    from vendorprobe.corpora.interface import ByDigest

K = TypeVar("K")
R = TypeVar("R")

_BATCH_FILES = 200
# A larger file is examined in the run's own process, so that only one of them is in memory.
_LARGEST_SENT = 8 * limits.MIB


class Listed(NamedTuple):
    """A file that has not been read."""

    digest: str
    size: int
    # Its ending, and whatever else the function takes after the content.
    arguments: tuple[str, *tuple[Any, ...]]


# A file's content, and whatever else the function takes.
Arguments = tuple[bytes, *tuple[Any, ...]]


@dataclass
class Batch(Generic[K]):
    may_be_sent: bool = True
    names: list[K] = field(default_factory=list)
    # For each file, its content or its digest, and then the rest.
    arguments: list[tuple[Any, ...]] = field(default_factory=list)
    size: int = 0


@dataclass(frozen=True)
class Job(Generic[R]):
    function: Callable[..., R]
    # With one, a batch has digests, and the process that examines a file reads it too.
    fetch: "ByDigest | None" = None

    def __call__(self, batch: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, R]]:
        """The place and the result of each file, but for those that could not be fetched."""
        firsts = [arguments[0] for arguments in batch]
        for place, content in enumerate(self.fetch(firsts) if self.fetch else firsts):
            if content is not None:
                yield place, self.function(content, *batch[place][1:])


def of_contents(files: Iterable[tuple[K, Arguments]]) -> Iterator[Batch[K]]:
    return _batches((name, each, len(each[0]), pdf.is_pdf(each[0])) for name, each in files)


def of_digests(files: Iterable[tuple[K, Listed]]) -> Iterator[Batch[K]]:
    return _batches((name, (digest, *rest), size, rest[0] == ".pdf") for name, (digest, size, rest) in files)


def _batches(files: Iterable[tuple[K, tuple[Any, ...], int, bool]]) -> Iterator[Batch[K]]:
    batch: Batch[K] = Batch()
    for name, arguments, size, is_pdf in files:
        # A PDF goes to a process of its own as it is.
        if size > _LARGEST_SENT or is_pdf:
            yield Batch(False, [name], [arguments], size)
            continue
        batch.names.append(name)
        batch.arguments.append(arguments)
        batch.size += size
        if batch.size >= limits.BATCH_BYTES or len(batch.names) >= _BATCH_FILES:
            yield batch
            batch = Batch()
    if batch.names:
        yield batch
