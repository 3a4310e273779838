"""Mail, and the pages that a browser saves as one file, which are written in quoted-printable."""

import binascii
import re
from collections.abc import Iterator

from vendorprobe.corpora.reading.rendition import Piece, replaced

_QUOTED = re.compile(rb"(?:=\n|=[0-9A-F]{2})++")


def unquoted(data: bytes) -> Iterator[Piece]:
    return replaced(data, _QUOTED, lambda found: binascii.a2b_qp(found[0]).decode(errors="replace").encode())
