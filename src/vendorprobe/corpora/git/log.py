"""The commits behind one, with the blobs that each changed. No blob is read, so a copy may lack some."""

import datetime
from typing import NamedTuple

from vendorprobe.corpora.git.directory import GitDir


class Edit(NamedTuple):
    path: str
    # The blob, or None where there was no regular file.
    old: str | None
    new: str | None


class Commit(NamedTuple):
    id: str
    date: datetime.date
    message: str
    edits: list[Edit]
    # Its parents were not fetched, so it seems to add every file.
    is_cut: bool


def commits(repository: GitDir, tip: str) -> list[Commit]:
    """Newest first, and without the merges."""
    ids = repository.output("rev-list", "--no-merges", "--date-order", tip)
    return _described(repository, ids, ("--always", "--root"), repository.shallow_commits())


def merges(repository: GitDir, tip: str) -> list[Commit]:
    """With what they changed by themselves: a file that is as in none of the parents has one edit for each."""
    ids = repository.output("rev-list", "--merges", tip)
    return _described(repository, ids, ("-c",), set()) if ids else []


def _described(repository: GitDir, ids: bytes, options: tuple[str, ...], cut: set[str]) -> list[Commit]:
    # Plumbing, which the user's git configuration does not change.
    command = ("diff-tree", "--stdin", *options, "-r", "--raw", "-z", "--no-renames", "--format=%H %ct%n%B")
    fields = iter(repository.output(*command, stdin=ids).decode(errors="backslashreplace").split("\0"))
    found: list[Commit] = []
    for field in (each.lstrip("\n") for each in fields):
        if field.startswith(":"):
            # The modes and then the blobs: each parent's, and last the commit's own.
            words = field.lstrip(":").split()[:-1]
            sides = zip(words[: len(words) // 2], words[len(words) // 2 :], strict=True)
            *olds, new = (blob if mode.startswith("100") else None for mode, blob in sides)
            path = next(fields)
            found[-1].edits.extend(Edit(path, old, new) for old in olds)
        elif field.strip():
            heading, _, message = field.partition("\n")
            name, seconds = heading.split()
            day = datetime.datetime.fromtimestamp(int(seconds), datetime.UTC).date()
            found.append(Commit(name, day, message, [], name in cut))
    return found
