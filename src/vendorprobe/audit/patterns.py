"""Gitignore-style patterns for paths."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any


@cache
def path_patterns(patterns: tuple[str, ...]) -> Any:
    """Compiled, with `match_file(path)`. Raises ValueError for one that is not a pattern."""
    from pathspec import GitIgnoreSpec

    # To git, `docs/**/` is the folders inside docs. pathspec would also take the files beside them.
    lines = [re.sub(r"(^!?|/)(\*\*/)+$", r"\1*/", pattern) for pattern in patterns]
    return GitIgnoreSpec.from_lines(lines, backend="simple")


def matching(patterns: tuple[str, ...], paths: Iterable[str]) -> set[str]:
    """Those that match. Most are ruled out by lacking a pattern's plain text, which is far quicker to look for."""
    clues = [_plain_text(pattern) for pattern in patterns if not pattern.startswith("!")]
    matches = path_patterns(patterns).match_file
    return set(filter(matches, {path for path in paths for clue in clues if clue in path}))


def _plain_text(pattern: str) -> str:
    runs = re.split(r"[*?/]", re.split(r"[\[\\]", pattern)[0])
    return max(runs, key=len).strip()
