"""A git directory on this machine, read through its objects: no checkout, and no need of a config file."""

import datetime
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, nullcontext
from pathlib import Path
from typing import IO

from vendorprobe.corpora.git.blobs import Blobs
from vendorprobe.corpora.git.process import start_git
from vendorprobe.corpora.interface import Entry
from vendorprobe.corpora.unread import MISSING
from vendorprobe.errors import DamagedCopy, Unavailable


class GitDir:
    def __init__(self, path: Path, discard: Callable[[], None] | None = None) -> None:
        """`path` is a work tree or a git directory. `discard` drops it, if it is a copy that was fetched whole."""
        self._discard = discard
        # Of the commits that have been looked up, in seconds.
        self._times: dict[str, int] = {}
        if shutil.which("git") is None:
            raise Unavailable("error", "git is not installed. Install it and run again.")
        self.path = path / ".git" if (path / ".git").exists() else path

    def attempt(self, *args: str, stdin: IO[bytes] | None = None) -> bytes | None:
        """The command's output, or None if it failed."""
        with start_git(self.path, args, stdin or subprocess.DEVNULL) as process:
            output, _ = process.communicate()
        return output if process.returncode == 0 else None

    def output(self, *args: str, stdin: bytes | None = None) -> bytes:
        with nullcontext() if stdin is None else _file_of(stdin) as stream:
            output = self.attempt(*args, stdin=stream)
        if output is None:
            self._drop_if_a_copy()
            raise Unavailable("error", f"git {args[0]} failed: the repository is damaged. Clone it again.")
        return output

    def _drop_if_a_copy(self) -> None:
        if self._discard:
            self._discard()
            raise DamagedCopy

    def commit(self, ref: str) -> str | None:
        if ".." in ref:  # a range is no commit
            return None
        found = self.attempt("rev-list", "--timestamp", "--no-walk", "--end-of-options", f"{ref}^{{commit}}", "--")
        if not found:
            return None
        seconds, commit = found.decode().split()
        self._times[commit] = int(seconds)
        return commit

    def date(self, commit: str) -> str:
        seconds = self._times.get(commit) or int(self.output("rev-list", "--timestamp", "-1", commit).split()[0])
        return datetime.datetime.fromtimestamp(seconds, datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def last_before(self, commit: str, cutoff: datetime.datetime) -> str | None:
        before = f"--min-age={int(cutoff.timestamp()) - 1}"
        return self.output("rev-list", "--first-parent", "-1", before, commit).decode().strip() or None

    def entries(self, commit: str) -> list[Entry]:
        entries = []
        for line in self.output("ls-tree", "-r", "-l", "-z", "--full-tree", commit).split(b"\0")[:-1]:
            details, _, name = line.partition(b"\t")
            mode, _, digest, size = details.decode().split()
            path = name.decode(errors="backslashreplace")
            if mode == "160000":
                entries.append(Entry(path, "submodule"))
            elif mode == "120000":
                entries.append(Entry(path, "symlink"))
            elif size.isdigit():
                entries.append(Entry(path, "file", int(size), digest))
            else:  # git prints BAD for a blob that it lacks, and exits 0
                self._drop_if_a_copy()
                entries.append(Entry(path, "file", None, digest, MISSING))
        return entries

    def shallow_commits(self) -> set[str]:
        file = Path(os.fsdecode(self.output("rev-parse", "--git-path", "shallow").rstrip(b"\n")))
        return set(file.read_text().split()) if file.exists() else set()

    def sizes(self, digests: Iterable[str]) -> dict[str, int | None]:
        """None for one that is missing."""
        listing = self.output("cat-file", "--batch-check", "--buffer", stdin="\n".join(digests).encode()).decode()
        sizes = {words[0]: int(words[2]) if words[2:] else None for words in map(str.split, listing.splitlines())}
        if None in sizes.values():
            self._drop_if_a_copy()
        return sizes

    def blobs(self, digests: Iterable[str]) -> Iterator[bytes | None]:
        """The content of each, in order; None for one that is missing."""
        wanted, count = list(digests), 0
        with closing(self.by_digest()) as fetch:
            for content in fetch(wanted):
                if content is None:
                    self._drop_if_a_copy()
                count += 1
                yield content
        if count < len(wanted):
            self._drop_if_a_copy()
            raise Unavailable("error", "git could not read an object: the repository is damaged. Clone it.")

    def by_digest(self) -> Blobs:
        return Blobs(str(self.path))


def _file_of(content: bytes) -> IO[bytes]:
    """Unlike a pipe, it can't fill up while git waits for its output to be read."""
    stream = tempfile.TemporaryFile()  # noqa: SIM115
    stream.write(content)
    stream.seek(0)
    return stream
