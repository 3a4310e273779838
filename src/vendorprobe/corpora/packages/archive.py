"""A downloaded package, read as data: nothing is extracted to disk, so member names and links can do no harm."""

import gzip
import hashlib
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from vendorprobe import limits
from vendorprobe.corpora.access import Pin, Visit
from vendorprobe.corpora.interface import Documents, Entry, Unread, View
from vendorprobe.errors import Unavailable
from vendorprobe.saving import scratch

# An entry, and how to get its bytes while the archive is at that member.
Member = tuple[Entry, Callable[[], bytes]]
Members = Callable[[Path], Iterator[Member]]

_STEP = limits.MIB


def _too_large() -> Unavailable:
    size = f"{limits.ARCHIVE_MEMBERS:,} members or {limits.ARCHIVE_BYTES // limits.MIB:,} MiB unpacked"
    return Unavailable("too-large", f"The package is past the limit of {size}. Unpack it into a `folder` corpus.")


def zip_members(file: Path) -> Iterator[Member]:
    with zipfile.ZipFile(file) as archive:
        for info in archive.infolist():
            if not info.is_dir():
                link = info.external_attr >> 28 == 0o12
                entry = Entry(info.filename, "symlink" if link else "file", info.file_size)

                def content(info: zipfile.ZipInfo = info) -> bytes:
                    with archive.open(info) as member:
                        return member.read(info.file_size)

                yield entry, content


class _Metered(gzip.GzipFile):
    """tarfile reads an extended header whole, however large it says it is."""

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= _STEP:
            raise _too_large()
        return super().read(size)


def tar_members(file: Path) -> Iterator[Member]:
    """Without the one folder that npm puts everything in."""
    with _Metered(file) as stream, tarfile.open(fileobj=stream, mode="r:", errors="backslashreplace") as archive:
        for info in archive:
            if not info.isdir():
                entry = Entry(
                    info.name.partition("/")[2] or info.name, "file" if info.isreg() else "symlink", info.size
                )

                def content(info: tarfile.TarInfo = info) -> bytes:
                    member = cast(IO[bytes], archive.extractfile(info))
                    return b"".join(iter(lambda: member.read(_STEP // 2), b""))

                yield entry, content


@contextmanager
def _undamaged() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Unavailable("error", f"The package's archive can't be read ({type(error).__name__}).") from None


class PackageReader(Documents):
    """The members of an archive that is named by its SHA-256."""

    def __init__(self, file: Path, version: str, members: Members) -> None:
        self.file, self._members = file, members
        self.version = version
        self.pin = f"{version} sha256:{file.name}"

    def entries(self) -> Sequence[Entry]:
        found: dict[str, Entry] = {}
        size = 0
        with _undamaged():
            for count, (entry, _) in enumerate(self._members(self.file), 1):
                size += entry.size or 0
                if count > limits.ARCHIVE_MEMBERS or size > limits.ARCHIVE_BYTES:
                    raise _too_large()
                twice = Unread("two members with this name") if entry.path in found else None
                found[entry.path] = entry._replace(digest=f"{self.file.name}/{entry.path}", unread=twice)
        return sorted(found.values())

    def read(self, entries: Sequence[Entry], view: View) -> Iterator[tuple[Entry, bytes | Unread]]:
        wanted = {entry.path: entry for entry in entries}
        with _undamaged():
            for member, content in self._members(self.file):
                if member.path in wanted:
                    yield wanted.pop(member.path), content()
                if not wanted:
                    return


def pinned_version(pin: Pin) -> str:
    return pin.pin.split()[0]


def fetch_package(visit: Visit, download: Callable[[Path], None]) -> Path:
    """The package's file in the cache, named by its SHA-256. `download` puts one file into the folder it is given.

    Only a pin is answered from the cache: the same name and version may be another file on another registry.
    """
    store = visit.settings.cache / "packages"
    wanted = visit.pin.pin.rpartition("sha256:")[2] if visit.pin else None
    if wanted and wanted.isalnum() and (store / wanted).is_file() and _sha256(store / wanted) == wanted:
        return store / wanted
    with scratch(store) as folder:
        download(folder)
        (file,) = folder.iterdir()
        digest = _sha256(file)
        if wanted and digest != wanted:
            raise Unavailable("gone", "The registry now serves a different file under the pinned version.")
        return file.replace(store / digest)


def _sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
