"""Gitignore-style patterns for paths."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any


@cache
def path_patterns(patterns: tuple[str, ...]) -> Any:
    """Compiled, with `match_file(path)`. Raises ValueError for one that is not a pattern."""
    from pathspec import GitIgnoreSpec

    # To git, `docs/**/` is the folders inside docs. pathspec would also take the files beside them.
    lines = [re.sub(r"(^!?|/)(\*\*/)+$", r"\1*/", pattern) for pattern in patterns]
    try:
        return GitIgnoreSpec.from_lines(lines, backend="simple")
    except re.error as error:  # a range that runs backwards, as in items[i-1]
        raise ValueError(str(error)) from None


def matching(patterns: tuple[str, ...], paths: Iterable[str]) -> set[str]:
    """Those that match. Most are ruled out by lacking a pattern's plain text, which is far quicker to look for."""
    clues = [_plain_text(pattern) for pattern in patterns if not pattern.startswith("!")]
    matches = path_patterns(patterns).match_file
    return set(filter(matches, {path for path in paths for clue in clues if clue in path}))


def _plain_text(pattern: str) -> str:
    runs = re.split(r"[*?/]", re.split(r"[\[\\]", pattern)[0])
    return max(runs, key=len).strip()


def pointless(key: str, patterns: tuple[str, ...]) -> Iterator[str]:
    """A sentence on each pattern that can have no effect, whatever files there are."""
    for index, pattern in enumerate(patterns):
        if pattern.startswith("#"):
            yield f"`{pattern}` in `{key}` is a comment, so it has no effect. Start it with / or **/."
        elif all(each.startswith("!") for each in patterns[: index + 1]):
            advice = "To leave files out, use `exclude`." if key == "paths" else "Put it after the pattern it narrows."
            yield f"`{pattern}` in `{key}` has no effect, since nothing comes before it. {advice}"
        elif re.search(r"\{.*,.*\}", pattern):
            yield f"`{pattern}` in `{key}` has no effect, since braces are not expanded. List each pattern."


def unmatched(key: str, patterns: tuple[str, ...], paths: Sequence[str]) -> Iterator[str]:
    """A sentence on each pattern that matches none of these paths."""
    for pattern in patterns:
        if not matching((pattern.removeprefix("!"),), paths):
            yield f"`{pattern}` in `{key}` matches nothing here, so it has no effect."
