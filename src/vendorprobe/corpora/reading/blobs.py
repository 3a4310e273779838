"""Finds the base64 that is embedded in a text. It spells short words by chance, and no reader sees them."""

import re
import string
from bisect import bisect_right

_ALPHABET = (string.ascii_letters + string.digits + "+/-_").encode()
_SHORTEST = 60
_IN_ALPHABET = bytes(byte in _ALPHABET for byte in range(256))
_LONG_ENOUGH = b"\1" * _SHORTEST
_SORTS = bytes.maketrans(_ALPHABET, b"a" * 26 + b"A" * 26 + b"0" * 10 + b"aaaa")
_SORT_RUNS = re.compile(rb"a+|A+|0+")
# The last line of a wrapped block is shorter than the others.
_LAST_LINE = re.compile(rb"(?:\n|\\n)[ \t]*[A-Za-z0-9+/]+=")
# In base64, six characters in ten differ in sort from the one before. In a long name or a path, three at most do.
_RANDOM = 0.45
_SAMPLE = 400
# How a PNG, a JPEG and a GIF begin. A plain picture is far from random.
_PICTURES = (b"iVBORw0KGg", b"/9j/4", b"R0lGOD")


class Blobs:
    """The base64 in one text. A file may have thousands of blobs and a hit in none, so each is judged on demand."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._starts: list[int] = []
        self._ends: list[int] = []
        flags = data.translate(_IN_ALPHABET) + b"\0"
        start = flags.find(_LONG_ENOUGH)
        while start >= 0:
            end = flags.find(b"\0", start)
            self._starts.append(start)
            self._ends.append(end)
            start = flags.find(_LONG_ENOUGH, end)
        self._reaches: dict[int, int] = {}

    def __bool__(self) -> bool:
        """Whether the text may have any."""
        return bool(self._starts)

    def __contains__(self, offset: int) -> bool:
        last = bisect_right(self._starts, offset) - 1
        # The run before it counts too, since a blob's last line may be long enough to be a run itself.
        return any(offset < self._reach(index) for index in (last, last - 1) if index >= 0)

    def _reach(self, index: int) -> int:
        """Where that run ends, with its last line. It is 0 if the run is not base64."""
        if index not in self._reaches:
            start, end = self._starts[index], self._ends[index]
            last_line = _LAST_LINE.match(self._data, end)
            reach = last_line.end() if last_line else end
            self._reaches[index] = reach if _is_base64(self._data, start, end) else 0
        return self._reaches[index]


def _is_base64(data: bytes, start: int, end: int) -> bool:
    return data.endswith(b"base64,", 0, start) or data.startswith(_PICTURES, start) or _looks_random(data[start:end])


def _looks_random(run: bytes) -> bool:
    middle = max(0, (len(run) - _SAMPLE) // 2)
    sorts = run[middle : middle + _SAMPLE].translate(_SORTS)
    # Hexadecimal has one case only, and may be a digest that somebody looks for.
    is_mixed = b"A" in sorts and b"a" in sorts
    return is_mixed and len(_SORT_RUNS.findall(sorts)) >= _RANDOM * len(sorts)
