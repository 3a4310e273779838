"""Finds the base64 that is embedded in a text. It spells short words by chance, and no reader sees them."""

import re
import string

_ALPHABET = (string.ascii_letters + string.digits + "+/-_").encode()
# A SHA-256 digest is shorter than any other blob, so it must also have a digit and its padding.
_SHORTEST, _SHORTEST_UNPADDED = 43, 60
_RUN = re.compile(rb"[A-Za-z0-9+/_-]*+")
# Half of the shortest blob on one side, or the padding of a last line. Few words in code or prose have either.
_MAY_BE_IN_ONE = re.compile(rb"[A-Za-z0-9+/_-]{22}|(?<=[A-Za-z0-9+/_-]{22})|[A-Za-z0-9+/]*+=")
_IN_ALPHABET = bytes(byte in _ALPHABET for byte in range(256))
_LONG_ENOUGH = b"\1" * _SHORTEST
_SORTS = bytes.maketrans(_ALPHABET, b"a" * 26 + b"A" * 26 + b"0" * 10 + b"aaaa")
_SORT_RUNS = re.compile(rb"a+|A+|0+")
# The last line of a wrapped block is shorter than the others.
_LAST_LINE = re.compile(rb"(?:\n|\\n)[ \t]*[A-Za-z0-9+/]+=")
# In base64, six characters in ten differ in sort from the one before. In a long name or a path, three at most do.
_RANDOM = 0.45
_SAMPLE = 400
# A place in a last line is never further than this from a run that is long enough.
_BEHIND = _SAMPLE + 2 * _SHORTEST_UNPADDED
_AHEAD = 2_000
# How a PNG, a JPEG and a GIF begin. A plain picture is far from random.
_PICTURES = (b"iVBORw0KGg", b"/9j/4", b"R0lGOD")


class Blobs:
    """The base64 in one text. A file may have thousands of blobs and a hit in none, so each is judged on demand."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        # Of the stretch that was judged last.
        self._end, self._is_blob = 0, False

    def cover(self, offset: int) -> bool:
        """For offsets in ascending order."""
        if offset >= self._end:
            if not _MAY_BE_IN_ONE.match(self._data, offset):
                return False
            self._end, self._is_blob = self._judge(offset)
        return self._is_blob

    def _judge(self, offset: int) -> tuple[int, bool]:
        """How far the text goes on as it is at this place, and whether that is base64."""
        window = max(0, offset - _BEHIND)
        first_long_run = self._data[window : offset + _AHEAD].translate(_IN_ALPHABET).find(_LONG_ENOUGH)
        if first_long_run < 0:
            return offset + _AHEAD - _SHORTEST, False
        if window + first_long_run > offset:
            return window + first_long_run, False
        start, run = self._run_start(offset), _RUN.match(self._data, offset)
        assert run
        return run.end(), _is_base64(self._data, start, run.end()) or self._is_a_last_line(start, offset)

    def _run_start(self, end: int) -> int:
        while end and not (rest := self._data[max(0, end - _SAMPLE) : end].rstrip(_ALPHABET)):
            end = max(0, end - _SAMPLE)
        return max(0, end - _SAMPLE) + len(rest) if end else 0

    def _is_a_last_line(self, start: int, offset: int) -> bool:
        window = max(0, start - _SAMPLE)
        above = window + max(self._data[window : start + 1].rfind(mark) for mark in (b"\n", b"\\n"))
        line = _LAST_LINE.match(self._data, above) if above >= window else None
        return bool(line and offset < line.end()) and _is_base64(self._data, self._run_start(above), above)


def _is_base64(data: bytes, start: int, end: int) -> bool:
    is_digest = end - start == _SHORTEST and data.startswith(b"=", end) and b"0" in data[start:end].translate(_SORTS)
    if end - start < _SHORTEST_UNPADDED and not is_digest:
        return False
    return data.endswith(b"base64,", 0, start) or data.startswith(_PICTURES, start) or _looks_random(data[start:end])


def _looks_random(run: bytes) -> bool:
    middle = max(0, (len(run) - _SAMPLE) // 2)
    sorts = run[middle : middle + _SAMPLE].translate(_SORTS)
    # Hexadecimal has one case only, and may be a digest that somebody looks for.
    is_mixed = b"A" in sorts and b"a" in sorts
    return is_mixed and len(_SORT_RUNS.findall(sorts)) >= _RANDOM * len(sorts)
