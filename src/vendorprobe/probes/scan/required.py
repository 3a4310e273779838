"""The plain words that a text must have for a regular expression to match in it."""

import re
from functools import cache

# What matches no particular letter: an escape, a class, a count, or a letter that may be left out or repeated.
_NO_LETTER = re.compile(
    r"\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\\d+|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\{[\d,]*\}|\w(?=[?*{])", re.S
)
_INNERMOST_GROUP = re.compile(r"\((?:\?[a-zA-Z-]*:|\?P?<\w+>)?([^()]*)\)([?*]?)")
_MOST_CHOICES = 200


@cache
def required_words(regex: str) -> tuple[tuple[bytes, ...], ...] | None:
    """In lower case, all the words of at least one of these. None if nothing can be told."""
    if "\\Q" in regex:
        return None
    choices = _choices(_NO_LETTER.sub(lambda found: "? " if found[0][0] == "{" else " ", regex))
    words = tuple(tuple(word.encode() for word in re.findall("[a-z0-9]{2,}", choice.lower())) for choice in choices)
    return words if all(words) and len(words) <= _MOST_CHOICES else None


def _choices(pattern: str) -> list[str]:
    """Every way through its groups and bars. A group that is optional, or only sets flags, stands for nothing."""
    pending = [pattern]
    done: list[str] = []
    while pending and len(pending) + len(done) <= _MOST_CHOICES:
        if group := _INNERMOST_GROUP.search(each := pending.pop()):
            inner = [""] if group[2] or group[1].startswith("?") else group[1].split("|")
            pending += [f"{each[: group.start()]} {choice} {each[group.end() :]}" for choice in inner]
        else:
            done += each.split("|")
    return [""] if pending else done
