"""The order of releases, for versions that are written as npm packages and git tags write them."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

_VERSION = re.compile(r"(\d+(?:[._]\d+)*)([^+]*)(?:\+.*)?")
_BEFORE, _PLAIN, _AFTER = range(3)


class Rank(NamedTuple):
    """Sorts as Semantic Versioning does, with any number of parts, and with `.post1` after its release."""

    numbers: tuple[int, ...]
    stage: int
    # Of the suffix. A number sorts before a word.
    parts: tuple[tuple[bool, int, str], ...]

    @property
    def is_prerelease(self) -> bool:
        return self.stage == _BEFORE


def rank(version: str) -> Rank:
    """Raises ValueError for what does not start with a number."""
    if not (found := _VERSION.fullmatch(version)):
        raise ValueError(f"{version} is not a version.")
    numbers = [int(number) for number in re.split(r"[._]", found[1])]
    while numbers and numbers[-1] == 0:
        numbers.pop()
    words = re.findall(r"\d+|[A-Za-z]+", found[2])
    parts = tuple((False, int(word), "") if word.isdigit() else (True, 0, word) for word in words)
    if not words:
        return Rank(tuple(numbers), _PLAIN, parts)
    return Rank(tuple(numbers), _AFTER if words[0] == "post" and found[2][0] != "-" else _BEFORE, parts)


def in_order(releases: Iterable[str], key: Callable[[str], Any], last: str | None = None) -> list[str]:
    """Oldest first and ending in `last`, with prereleases only when there is no other.

    `key` gives something that sorts and has `is_prerelease`. Of two spellings of a version, one is kept.
    """
    ranked = {key(release): release for release in sorted(releases)}
    if last is not None:
        top = key(last)
        ranked = {each: release for each, release in ranked.items() if each < top} | {top: last}
    if not all(each.is_prerelease for each in ranked):
        ranked = {each: release for each, release in ranked.items() if release == last or not each.is_prerelease}
    return [ranked[each] for each in sorted(ranked)]
