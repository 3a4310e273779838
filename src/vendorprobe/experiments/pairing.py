"""Says which row of one dump is which row of the next."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterable

from vendorprobe.experiments.protocol import Row
from vendorprobe.experiments.stores import POSITION

# None for the row that was not there.
Pair = tuple[Row | None, Row | None]


def pairs(before: Iterable[Row], after: Iterable[Row]) -> list[Pair]:
    """By their keys, except in a list: there a key may be only a position, which another row takes when they move."""
    old = {(row.store, row.key): row for row in before}
    new = {(row.store, row.key): row for row in after}
    found: list[tuple[Row, Row]] = []
    for match in (_unmoved, _moved, _alike):
        for one, other in match(list(old.values()), list(new.values())):
            if (one.store, one.key) in old and (other.store, other.key) in new:
                found.append((old.pop((one.store, one.key)), new.pop((other.store, other.key))))
    return [*found, *((row, None) for row in old.values()), *((None, row) for row in new.values())]


def _unmoved(before: list[Row], after: list[Row]) -> list[tuple[Row, Row]]:
    new = {(row.store, row.key): row for row in after}
    namesakes = ((one, new[one.store, one.key]) for one in before if (one.store, one.key) in new)
    return [(one, other) for one, other in namesakes if not _are_listed(one, other) or one.fields == other.fields]


def _moved(before: list[Row], after: list[Row]) -> list[tuple[Row, Row]]:
    waiting: defaultdict[str, deque[Row]] = defaultdict(deque)
    for row in after:
        if _are_listed(row):
            waiting[_content(row)].append(row)
    return [(row, same.popleft()) for row in before if _are_listed(row) and (same := waiting[_content(row)])]


def _alike(before: list[Row], after: list[Row]) -> list[tuple[Row, Row]]:
    """Rows that changed and may also have moved, the likeliest pair first."""
    possible = [(one, other) for one in before for other in after if _may_be_one(one, other)]
    return sorted(possible, key=lambda pair: _likeness(*pair), reverse=True)


def _are_listed(*rows: Row) -> bool:
    return all(POSITION in row.fields for row in rows)


def _content(row: Row) -> str:
    return json.dumps([row.store, {**row.fields, POSITION: None}], sort_keys=True, default=str)


def _may_be_one(one: Row, other: Row) -> bool:
    if one.store != other.store or not _are_listed(one, other):
        return False
    # Rows that share an id are numbered in their order.
    ids = {re.sub(r" \(\d+\)$", "", row.key) for row in (one, other)}
    return len(ids) == 1 or all(row.key == str(row.fields[POSITION]) for row in (one, other))


def _likeness(one: Row, other: Row) -> tuple[int, int, bool]:
    """Text comes first, since counters and weights are often equal by chance."""
    shared = [value for name, value in one.fields.items() if name != POSITION and other.fields.get(name) == value]
    return sum(isinstance(value, str) for value in shared), len(shared), one.key == other.key
