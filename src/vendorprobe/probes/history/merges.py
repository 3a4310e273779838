"""What merges changed by themselves, as when a conflict is resolved: the files that are as in none of their parents."""

import datetime
from collections import defaultdict
from collections.abc import Iterator

from vendorprobe.corpora.git.directory import GitDir
from vendorprobe.corpora.git.log import Commit, Edit


def merges(repository: GitDir, tip: str) -> list[Commit]:
    """Such a file has one edit for each parent. Needs no blob."""
    if not (ids := repository.output("rev-list", "--merges", tip)):
        return []
    options = ("--stdin", "-c", "-r", "--raw", "-z", "--no-renames", "--format=%H %ct%n%B")
    fields = iter(repository.output("diff-tree", *options, stdin=ids).decode(errors="backslashreplace").split("\0"))
    found: list[Commit] = []
    for field in (each.lstrip("\n") for each in fields):
        if field.startswith("::"):
            # The modes and then the blobs: each parent's, and last the merge's own.
            words = field.lstrip(":").split()[:-1]
            sides = zip(words[: len(words) // 2], words[len(words) // 2 :], strict=True)
            *olds, new = (blob if mode.startswith("100") else None for mode, blob in sides)
            path = next(fields)
            found[-1].edits.extend(Edit(path, old, new) for old in olds)
        elif field.strip():
            heading, _, message = field.partition("\n")
            name, seconds = heading.split()
            day = datetime.datetime.fromtimestamp(int(seconds), datetime.UTC).date()
            found.append(Commit(name, day, message, [], is_cut=False))
    return found


def files_of(merge: Commit) -> Iterator[tuple[list[str | None], str | None]]:
    """Each file's blobs in the parents, and its blob in the merge."""
    olds = defaultdict(list)
    for edit in merge.edits:
        olds[edit.path, edit.new].append(edit.old)
    return ((blobs, new) for (_, new), blobs in olds.items())
