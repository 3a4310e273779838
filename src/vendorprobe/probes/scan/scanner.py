"""Looks for many expressions in one pass, with hyperscan."""

import threading
from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

_compiling = threading.Lock()


class Expression(NamedTuple):
    """It is matched against bytes. An empty one matches nothing."""

    pattern: str
    case_sensitive: bool
    # Whether the starts of its matches are wanted. If not, each is given as 0.
    has_starts: bool = False


class Scanner:
    """Not for use by two threads."""

    def __init__(self, expressions: tuple[Expression, ...]) -> None:
        import hyperscan

        with _compiling:
            self._database = _database(expressions)
            self._scratch = self._database and hyperscan.Scratch(self._database)

    def __call__(self, data: bytes) -> dict[int, Sequence[int]]:
        """By each expression's place, starts and ends by turns. They are packed: a large file may have millions."""
        found: dict[int, Sequence[int]] = {}
        if data and self._database:
            self._database.scan(data, match_event_handler=_note, context=found, scratch=self._scratch)
        return found


def _note(index: int, start: int, end: int, flags: int, found: "dict[int, array[int]]") -> None:
    if index in found:
        found[index].extend((start, end))
    else:
        found[index] = array("Q", (start, end))


@lru_cache(maxsize=32)
def _database(expressions: tuple[Expression, ...]) -> Any:
    import hyperscan

    if not (ids := [index for index, expression in enumerate(expressions) if expression.pattern]):
        return None
    database = hyperscan.Database()
    database.compile(
        expressions=[expressions[index].pattern.encode() for index in ids],
        ids=ids,
        flags=[_flags(expressions[index]) for index in ids],
    )
    return database


def _flags(expression: Expression) -> int:
    import hyperscan

    case = 0 if expression.case_sensitive else hyperscan.HS_FLAG_CASELESS
    return int(case | (hyperscan.HS_FLAG_SOM_LEFTMOST if expression.has_starts else 0))
