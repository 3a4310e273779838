"""What a terminal printed, without the codes that gave it colours."""

import re
from collections.abc import Iterator

from vendorprobe.corpora.reading.rendition import Piece, replaced

_CODE = re.compile(rb"\x1b\[[0-9;:]*[mK]")


def has_codes(data: bytes) -> bool:
    return b"\x1b" in data and _CODE.search(data) is not None


def rendered(data: bytes) -> Iterator[Piece]:
    return replaced(data, _CODE, lambda found: b"")


def sketch(data: bytes) -> bytes:
    return _CODE.sub(b"\1", data) if b"\x1b" in data else data
