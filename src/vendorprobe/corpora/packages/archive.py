"""A downloaded package, read as data: nothing is extracted to disk, so member names and links can do no harm."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from pydantic import TypeAdapter

from vendorprobe import limits
from vendorprobe.corpora import cache
from vendorprobe.corpora.evidence import Doubt
from vendorprobe.corpora.interface import Documents, Entry, View
from vendorprobe.corpora.packages.elsewhere import Elsewhere
from vendorprobe.corpora.unread import Unread
from vendorprobe.errors import Unavailable
from vendorprobe.lazy import slow_property

# An entry, and how to get its bytes while the archive is at that member.
Member = tuple[Entry, Callable[[], bytes]]
Members = Callable[[Path], Iterator[Member]]

_HEADER_BYTES = limits.MIB
_ENTRIES = TypeAdapter(list[Entry])
_DECOMPRESSORS: dict[bytes, Callable[[Path], io.BufferedIOBase]] = {b"BZ": bz2.BZ2File, b"\xfd7": lzma.LZMAFile}
_EXTENDED_HEADERS = (
    tarfile.XHDTYPE,
    tarfile.XGLTYPE,
    tarfile.SOLARIS_XHDTYPE,
    tarfile.GNUTYPE_LONGNAME,
    tarfile.GNUTYPE_LONGLINK,
)
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, lzma.LZMAError, zlib.error, EOFError, RuntimeError)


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


class _Header(tarfile.TarInfo):
    """tarfile reads an extended header whole, however large it says it is. This is its hook for subclasses."""

    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        if self.type in _EXTENDED_HEADERS and not 0 <= self.size <= _HEADER_BYTES:
            raise _too_large()
        return cast(tarfile.TarInfo, super()._proc_member(archive))  # type: ignore[misc]


def _decompressed(file: Path) -> io.BufferedIOBase:
    with file.open("rb") as stream:
        return _DECOMPRESSORS.get(stream.read(2), gzip.GzipFile)(file)


def tar_members(file: Path) -> Iterator[Member]:
    """Without the one folder that everything is put in."""
    with (
        _decompressed(file) as stream,
        tarfile.open(fileobj=stream, mode="r:", tarinfo=_Header, errors="backslashreplace") as archive,
    ):
        for info in archive:
            if not info.isdir():
                entry = Entry(
                    info.name.partition("/")[2] or info.name, "file" if info.isreg() else "symlink", info.size
                )

                def content(info: tarfile.TarInfo = info) -> bytes:
                    return cast(IO[bytes], archive.extractfile(info)).read()

                yield entry, content


@contextmanager
def _undamaged() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Unavailable("error", f"The package's archive can't be read ({type(error).__name__}).") from None


class PackageReader(Documents):
    """The members of an archive that is named by its SHA-256."""

    def __init__(self, file: Path, name: str, version: str, members: Members) -> None:
        self.file, self.name, self._members = file, name, members
        self.version = version
        self.pin = f"{version} sha256:{file.name}"

    @abstractmethod
    def requirements(self) -> dict[str, str]:
        """The dependencies that it declares, optional ones too, each with its range of versions ("" for any)."""

    @abstractmethod
    def optional(self) -> set[str]:
        """Those of its `requirements` that it works without, or that its user is to bring."""

    @abstractmethod
    def install_script(self) -> str:
        """What its installation would run, with the settings that this is given. Empty if nothing."""

    def folder_as_dependency(self) -> str:
        """Where it is installed beside a package that needs it, with a final slash."""
        return ""

    def entries(self) -> Sequence[Entry]:
        return self._entries

    def elsewhere(self, beside: Collection[str] = ()) -> tuple[Doubt, ...]:
        """`beside` has the canonical names of the packages that are read with it."""
        return self._elsewhere.doubts(beside)

    @slow_property
    def _elsewhere(self) -> Elsewhere:
        return Elsewhere.of(self)

    def texts(self, pattern: str) -> dict[str, str]:
        """Of the small files whose whole path matches a regular expression."""
        return self.texts_at(entry.path for entry in self.entries() if re.fullmatch(pattern, entry.path))

    def texts_at(self, paths: Iterable[str]) -> dict[str, str]:
        """Of the small files among these."""
        named = set(paths)
        files = (e for e in self.entries() if e.kind == "file" and (e.size or 0) <= limits.PARSED_BYTES)
        wanted = [entry for entry in files if entry.path in named]
        contents = self.read(wanted, View()) if wanted else ()
        return {e.path: data.decode("utf-8-sig", "replace") for e, data in contents if isinstance(data, bytes)}

    @slow_property
    def _entries(self) -> list[Entry]:
        """A tarball can only be listed by unpacking all of it, so the list is kept beside it."""
        listing = self.file.with_suffix(".listing")
        if kept := cache.recall(listing, self._members.__name__):
            return _ENTRIES.validate_json(kept)
        cache.keep(listing, self._members.__name__, _ENTRIES.dump_json(entries := self._list()))
        return entries

    def _list(self) -> list[Entry]:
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
