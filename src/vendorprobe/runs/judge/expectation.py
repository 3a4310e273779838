"""Whether the values that a measurement allows meet an expectation: all (True), none (False), or some (None)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from vendorprobe.audit.expect import Expect, Value
from vendorprobe.audit.patterns import path_patterns

Truth = bool | None


def meets(expect: Expect, value: Value | None, by_term: Mapping[str, int], *, exact: bool) -> Truth:
    """When not exact, a number is a lower bound, a list is a subset, and any other value is unknown."""
    if not exact and not is_bounded(value):
        return None
    truths = list(_conditions(expect, value, exact))
    if expect.each is not None:
        truths += [meets(expect.each, count, {}, exact=exact) for count in by_term.values()] or [None]
    return _all(truths)


def is_bounded(value: Value | None) -> bool:
    return _size(value) is not None


def _all(truths: Iterable[Truth]) -> Truth:
    seen = set(truths)
    if False in seen:
        return False
    return None if None in seen else True


def _size(value: Value | None) -> float | None:
    if isinstance(value, list):
        return len(value)
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def _conditions(expect: Expect, value: Value | None, exact: bool) -> Iterator[Truth]:
    def settled_if_true(true: bool) -> Truth:
        """For a condition that more findings can only make true."""
        return true if exact or true else None

    def settled_if_false(true: bool) -> Truth:
        return true if exact or not true else None

    size = _size(value)
    items = [value] if isinstance(value, str) else []
    if isinstance(value, list):
        items = value
    if expect.absent:
        yield value is None
    if expect.at_least is not None:
        yield size is not None and settled_if_true(size >= expect.at_least)
    if expect.at_most is not None:
        yield size is not None and settled_if_false(size <= expect.at_most)
    if isinstance(wanted := expect.equals, list):
        surplus = not isinstance(value, list) or bool(Counter(value) - Counter(wanted))
        yield not surplus and (len(items) == len(wanted) if exact else None)
    elif wanted is not None and (number := _size(wanted)) is not None:
        yield size is not None and (size == number if exact else settled_if_false(size <= number))
    elif wanted is not None:
        yield type(value) is type(wanted) and value == wanted
    for pattern in expect.contains or ():
        yield settled_if_true(any(_matches(item, (pattern,)) for item in items))
    for pattern in expect.lacks or ():
        yield settled_if_false(not any(_matches(item, (pattern,)) for item in items))
    if expect.only:
        yield settled_if_false(all(_matches(item, expect.only) for item in items))
        yield settled_if_true(bool(items))


def _matches(item: str, patterns: tuple[str, ...]) -> bool:
    """The item itself, or a gitignore-style pattern for it. A folder's name may be written with its slash."""
    valid = tuple(filter(_is_pattern, patterns))
    return item in patterns or f"{item}/" in patterns or bool(path_patterns(valid).match_file(item))


def _is_pattern(text: str) -> bool:
    """Captured code need not be one."""
    try:
        path_patterns((text,))
    except ValueError:
        return False
    return True
