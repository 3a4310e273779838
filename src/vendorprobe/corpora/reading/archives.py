"""Compressed files and archives inside a corpus, unpacked in memory and within a budget."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any

from vendorprobe import limits

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
COMPRESSED = tuple(_COMPRESSED)
# Zstandard, 7-Zip, RAR, LZ4, Parquet, ORC, Avro, a cabinet, a Debian or RPM package, SquashFS and a git pack.
UNREAD = (
    *(b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a", b"\x04\x22\x4d\x18", b"PAR1\x15", b"ORC\x11", b"Obj\x01"),
    *(b"MSCF\0", b"!<arch>\ndebian", b"\xed\xab\xee\xdb", b"hsqs", b"PACK\0"),
)
# zlib's header, at the start or after a few lines of comment.
_ZLIB = re.compile(rb"(?:#[^\n]{0,500}\n){0,10}(?=x[\x01^\x9c\xda])")
_TRIAL_BYTES = 256
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error, OSError, EOFError, RuntimeError, ValueError)


class OverBudget(Exception):
    """The file unpacks to more than the limits allow."""


class Budget:
    """What one file of a corpus may still unpack to."""

    def __init__(self) -> None:
        self._bytes, self._members = limits.UNPACKED_BYTES, limits.UNPACKED_MEMBERS

    def read(self, stream: IO[bytes]) -> bytes:
        return self._spend(stream.read(self._bytes + 1))

    def inflate(self, packed: bytes) -> tuple[bytes, bytes]:
        """What a zlib stream holds, and what follows it."""
        inflater = zlib.decompressobj()
        content = self._spend(inflater.decompress(packed, self._bytes + 1))
        if not inflater.eof:
            raise EOFError
        return content, inflater.unused_data

    def _spend(self, content: bytes) -> bytes:
        self._bytes, self._members = self._bytes - len(content), self._members - 1
        if self._bytes < 0 or self._members < 0:
            raise OverBudget
        return content


def is_tar(content: bytes) -> bool:
    return content.startswith((b"ustar\0", b"ustar  \0"), 257)


def zlib_start(content: bytes) -> int | None:
    """Where its zlib stream starts, if it is one. Two bytes of header may be chance, so more of it must inflate."""
    if not (head := _ZLIB.match(content)):
        return None
    try:
        zlib.decompressobj().decompress(content[head.end() : head.end() + _TRIAL_BYTES])
    except zlib.error:
        return None
    return head.end()


def decompressed(content: bytes, budget: Budget) -> bytes:
    opener = next(opener for signature, opener in _COMPRESSED.items() if content.startswith(signature))
    with opener(io.BytesIO(content)) as stream:
        return budget.read(stream)


def members(content: bytes, budget: Budget) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file in a ZIP or tar archive."""
    if is_tar(content):
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:", errors="backslashreplace") as tar:
            for member in tar:
                if member.isreg() and (stream := tar.extractfile(member)):
                    yield member.name, budget.read(stream)
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for info in archive.infolist():
            # zipfile inflates the other methods with no regard for how much is asked for.
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise OverBudget
            with archive.open(info) as stream:
                yield info.filename, budget.read(stream)
