"""Looks for many expressions in one pass, with hyperscan."""

import threading
from array import array
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from vendorprobe.probes.scan.spelling import compiled

_compiling = threading.Lock()


class Expression(NamedTuple):
    """It is matched against bytes. An empty one matches nothing."""

    pattern: str
    case_sensitive: bool
    # Whether the starts of its matches are wanted. If not, each is given as 0.
    has_starts: bool = False
    # Whether its first match is enough.
    once: bool = False


class Scanner:
    """Not for use by two threads."""

    def __init__(self, expressions: tuple[Expression, ...]) -> None:
        import hyperscan

        with _compiling:
            self._database, self._refused = _compile(expressions)
            self._scratch = self._database and hyperscan.Scratch(self._database)

    def __call__(self, data: bytes) -> dict[int, Sequence[int]]:
        """By each expression's place, starts and ends by turns. They are packed: a large file may have millions."""
        found: dict[int, Sequence[int]] = {}
        if data and self._database:
            self._database.scan(data, match_event_handler=_note, context=found, scratch=self._scratch)
        for index, expression in self._refused.items():
            if offsets := offsets_of(expression, data):
                found[index] = offsets
        return found


def offsets_of(expression: str, data: bytes) -> Sequence[int]:
    """With RE2. Those of overlapping matches too, as a scanner gives them."""
    search, offsets, position = compiled(expression).search, array("Q"), 0
    while found := search(data, position):
        offsets.extend(found.span())
        position = found.start() + 1
    return offsets


def _note(index: int, start: int, end: int, flags: int, found: "dict[int, array[int]]") -> None:
    if index in found:
        found[index].extend((start, end))
    else:
        found[index] = array("Q", (start, end))


@lru_cache(maxsize=32)
def _compile(expressions: tuple[Expression, ...]) -> tuple[Any, dict[int, str]]:
    """Also those that are too large for hyperscan, as RE2 takes them. One long term must not cost the others' rows."""
    import hyperscan

    wanted = {index: expression for index, expression in enumerate(expressions) if expression.pattern}
    with suppress(hyperscan.error):
        return _database(wanted), {}
    refused = {}
    for index, expression in list(wanted.items()):
        try:
            _database({index: expression})
        except hyperscan.error:
            # An expression whose starts are wanted spells out its cases.
            is_caseless = not (expression.case_sensitive or expression.has_starts)
            refused[index] = f"(?i){expression.pattern}" if is_caseless else expression.pattern
            del wanted[index]
    return _database(wanted), refused


def _database(expressions: dict[int, Expression]) -> Any:
    import hyperscan

    if not expressions:
        return None
    database = hyperscan.Database()
    database.compile(
        expressions=[expression.pattern.encode() for expression in expressions.values()],
        ids=list(expressions),
        flags=[_flags(expression) for expression in expressions.values()],
    )
    return database


def _flags(expression: Expression) -> int:
    import hyperscan

    flags = 0 if expression.case_sensitive else hyperscan.HS_FLAG_CASELESS
    if expression.has_starts:
        flags |= hyperscan.HS_FLAG_SOM_LEFTMOST
    if expression.once:
        flags |= hyperscan.HS_FLAG_SINGLEMATCH
    return int(flags)
