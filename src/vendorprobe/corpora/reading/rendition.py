"""A text as its reader sees it, made of pieces that each know where in the file they came from."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

# An offset in the text as it is written, and what is seen from there on.
Piece = tuple[int, bytes]
# A start, an end, and what is seen in place of the bytes between them.
Edit = tuple[int, int, bytes]
Step = Callable[[bytes], Iterable[Piece]]


class Lens(NamedTuple):
    """One way to see a text. Each step reads what the one before it gave."""

    steps: tuple[Step, ...]
    # Whether it leaves out something that is written, which a `strict` quotation forbids. Decoding an escape does not.
    drops_markup: bool = True


class Rendition:
    """What one step makes of a text, or of another rendition."""

    def __init__(self, pieces: Iterable[Piece], source: "Rendition | None" = None) -> None:
        self._source = source
        self._starts, self._origins = array("L"), array("L")
        seen = bytearray()
        for origin, text in pieces:
            if text:
                self._starts.append(len(seen))
                self._origins.append(origin)
                seen += text
        self.data = bytes(seen)

    def origin(self, offset: int) -> int:
        """Where in the file the byte at this offset came from."""
        index = bisect_right(self._starts, offset) - 1
        origin = self._origins[index] + offset - self._starts[index] if index >= 0 else 0
        return self._source.origin(origin) if self._source else origin


def render(data: bytes, lens: Lens) -> Rendition | None:
    """None if the reader sees just what is written."""
    rendition = None
    for step in lens.steps:
        rendition = refined(data, rendition, step)
    return rendition


def refined(data: bytes, rendition: Rendition | None, step: Step) -> Rendition | None:
    """One step on from a rendition of the data, or from the data itself."""
    seen = rendition.data if rendition else data
    stepped = Rendition(step(seen), rendition)
    return rendition if stepped.data == seen else stepped


def edited(data: bytes, edits: Iterable[Edit]) -> Iterator[Piece]:
    """For edits in ascending order."""
    reached = 0
    for start, end, seen in edits:
        yield reached, data[reached:start]
        yield start, seen
        reached = end
    yield reached, data[reached:]


def replaced(data: bytes, pattern: re.Pattern[bytes], seen: Callable[[re.Match[bytes]], bytes]) -> Iterator[Piece]:
    return edited(data, ((*found.span(), seen(found)) for found in pattern.finditer(data)))


def joined(pieces: Iterable[Piece], between: bytes = b"") -> bytes:
    """What is seen, with no way back to the file. A sketch has \\1 between its pieces."""
    return between.join(text for _, text in pieces)
