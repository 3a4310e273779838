"""The commits behind one, merges aside, with the blobs that each changed."""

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
    """Newest first. Needs no blob, so a copy that lacks some still gives them all."""
    cut = repository.shallow_commits()
    # Plumbing, which the user's git configuration does not change.
    ids = repository.output("rev-list", "--no-merges", "--date-order", tip)
    options = ("--stdin", "--always", "--root", "-r", "--raw", "-z", "--no-renames", "--format=%H %ct%n%B")
    fields = iter(repository.output("diff-tree", *options, stdin=ids).decode(errors="backslashreplace").split("\0"))
    found: list[Commit] = []
    for field in fields:
        if field.lstrip("\n").startswith(":"):
            old_mode, new_mode, old, new, _ = field.lstrip("\n:").split()
            blobs = (blob if mode.startswith("100") else None for mode, blob in ((old_mode, old), (new_mode, new)))
            found[-1].edits.append(Edit(next(fields), *blobs))
        elif field.strip():
            heading, _, message = field.lstrip("\n").partition("\n")
            name, seconds = heading.split()
            day = datetime.datetime.fromtimestamp(int(seconds), datetime.UTC).date()
            found.append(Commit(name, day, message, [], name in cut))
    return found
