"""The `folder` corpus: the files below a local folder."""

import hashlib
import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from vendorprobe.audit.fields import Text
from vendorprobe.audit.patterns import path_patterns
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.evidence import Doubt
from vendorprobe.corpora.interface import Checkout, CorpusKind, Documents, Entry, View
from vendorprobe.corpora.unread import Unread
from vendorprobe.errors import Unavailable


class FolderCorpus(CorpusKind):
    offers = frozenset({"documents"})
    family = "Folders"

    kind: Literal["folder"]
    path: Text

    def surface(self) -> str:
        return f"folder {self.path}"

    def needs_audit_folder(self) -> bool:
        return not Path(self.path).expanduser().is_absolute()

    def reader(self, visit: Visit) -> "FolderReader":
        root = visit.audit.folder / Path(self.path).expanduser()
        if not root.is_dir():
            raise Unavailable("unreachable", f"There is no folder {self.path}. Paths start at the audit's folder.")
        reader = FolderReader(self, root, visit)
        if visit.pin and visit.pin.pin != reader.pin:
            raise Unavailable("gone", f"The folder {self.path} has changed since the run.")
        return reader


class FolderReader(Documents):
    def __init__(self, corpus: FolderCorpus, root: Path, visit: Visit) -> None:
        self.checkout = Checkout(corpus.path)
        self._files: dict[str, Path] = {}
        self._closed: list[str] = []
        excluded = path_patterns(corpus.exclude)
        entries = []
        for path, file in self._walk(root):
            visit.progress.checkpoint()
            if not excluded.match_file(path):
                self._files[path] = file
                entries.append(_entry(path, file, corpus.max_bytes))
        self._entries = sorted(entries)
        listing = "".join(f"{entry.path}\0{entry.kind}\0{entry.digest or entry.size}\0" for entry in self._entries)
        self.pin = hashlib.sha256(listing.encode()).hexdigest()

    def _walk(self, root: Path) -> Iterator[tuple[str, Path]]:
        def name(file: Path) -> str:
            return _printable(file.relative_to(root).as_posix())

        for above, folders, files in os.walk(root, onerror=lambda e: self._closed.append(name(Path(e.filename)))):
            folders[:] = [folder for folder in folders if folder != ".git"]
            here = Path(above)
            links = [folder for folder in folders if (here / folder).is_symlink()]
            prefix = "" if here == root else f"{name(here)}/"
            yield from ((prefix + _printable(file), here / file) for file in files + links)

    def entries(self) -> Sequence[Entry]:
        return self._entries

    def read(self, entries: Sequence[Entry], view: View) -> Iterator[tuple[Entry, bytes | Unread]]:
        for entry in entries:
            content = self._files[entry.path].read_bytes()
            if hashlib.sha256(content).hexdigest() != entry.digest:
                raise Unavailable("error", f"{entry.path} changed while it was being read. Run again.")
            yield entry, content

    def doubts(self) -> tuple[Doubt, ...]:
        advice = "The folder {} can't be listed. Check its permissions."
        return tuple(Doubt("incomplete", advice.format(folder)) for folder in sorted(self._closed))


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def _entry(path: str, file: Path, max_bytes: int) -> Entry:
    try:
        status = file.lstat()
        if stat.S_ISLNK(status.st_mode):
            return Entry(path, "symlink")
        if not stat.S_ISREG(status.st_mode):
            return Entry(path, unread=Unread("not a regular file"))
        if status.st_size > max_bytes:
            return Entry(path, size=status.st_size)
        with file.open("rb") as stream:
            return Entry(path, "file", status.st_size, hashlib.file_digest(stream, "sha256").hexdigest())
    except OSError as error:
        return Entry(path, unread=Unread((error.strerror or "unreadable").lower()))
