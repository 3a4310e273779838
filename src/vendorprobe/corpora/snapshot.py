"""Documents that can't be had again from a pin, kept in the run's evidence as one archive."""

import hashlib
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from vendorprobe.corpora.access import Access, Visit
from vendorprobe.corpora.interface import Documents, Entry, View
from vendorprobe.corpora.unread import Unread
from vendorprobe.errors import Altered, Unavailable


def snapshot(visit: Visit, documents: Iterable[tuple[str, bytes | Unread]]) -> "SnapshotReader":
    """A replay reads the evidence. Only where that is missing are the documents listed again, and held to the pin."""
    file = visit.evidence / f"{visit.name}.zip"
    is_stored = visit.replay and file.is_file()
    if not is_stored:
        file = Path(visit.client(_scratch)) / file.name if visit.replay else file
        _store(visit, documents, file)
    try:
        reader = SnapshotReader(file)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise Altered(f"{file.name} is damaged") from None
    if visit.pin and visit.pin.pin != reader.pin and not is_stored:
        raise Unavailable("gone", f"The run's evidence/{file.name} is missing, and the corpus has changed since.")
    return reader


def _scratch(access: Access) -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="vendorprobe-")


def _store(visit: Visit, documents: Iterable[tuple[str, bytes | Unread]], file: Path) -> None:
    """A member's comment says why it was not read, if it was not."""
    with zipfile.ZipFile(file, "w") as archive:
        for path, content in documents:
            visit.progress.checkpoint()
            if path in archive.NameToInfo:
                raise ValueError("two documents have one path")
            info = zipfile.ZipInfo(path)
            if isinstance(content, Unread):
                info.comment = content.cause.encode()[:500] or b"unreadable"
            archive.writestr(info, b"" if isinstance(content, Unread) else content, zipfile.ZIP_DEFLATED)


class SnapshotReader(Documents):
    def __init__(self, file: Path) -> None:
        self._file, self._entries = file, []
        with zipfile.ZipFile(file) as archive:
            for info in sorted(archive.infolist(), key=lambda info: info.filename):
                digest = hashlib.sha256(archive.read(info)).hexdigest()
                unread = Unread(info.comment.decode(errors="ignore")) if info.comment else None
                self._entries.append(Entry(info.filename, "file", None if unread else info.file_size, digest, unread))
        listing = "".join(f"{entry.path}\0{entry.digest}\0{bool(entry.unread)}\0" for entry in self._entries)
        self.pin = hashlib.sha256(listing.encode()).hexdigest()

    def entries(self) -> Sequence[Entry]:
        return self._entries

    def read(self, entries: Sequence[Entry], view: View) -> Iterator[tuple[Entry, bytes | Unread]]:
        with zipfile.ZipFile(self._file) as archive:
            for entry in entries:
                yield entry, archive.read(entry.path)
