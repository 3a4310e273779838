"""The text of LaTeX, RTF and manual pages, without the commands and braces that stand in it."""

import re
from collections.abc import Iterator

from vendorprobe.corpora.reading.rendition import Piece, replaced

_TEX = re.compile(rb"\\([_%&#${} -])|\\[A-Za-z]+\*?|[{}$]|(~)")
_RTF = re.compile(rb"\\'([0-9a-f]{2})|\\u(-?\d{1,5}) ?(?:\\'..|\?)?|\\([a-z]+)-?\d* ?|\\(.)|[{}\n]", re.S)
_ROFF = re.compile(rb"\\f(?:\(..|\[\w*\]|.)|\\[&%]|\\(-)|^\.[A-Z]{1,2} ", re.M)
_RTF_WORDS = {b"par": b"\n", b"line": b"\n", b"cell": b"\t", b"tab": b"\t", b"lquote": b"'", b"rquote": b"'"}
_RTF_WORDS |= {b"ldblquote": b'"', b"rdblquote": b'"', b"~": b" ", b"_": b"-", b"-": b"", b"*": b""}


def tex(data: bytes) -> Iterator[Piece]:
    return replaced(data, _TEX, lambda found: b" " if found[2] else (found[1] or b"").strip(b"-"))


def roff(data: bytes) -> Iterator[Piece]:
    return replaced(data, _ROFF, lambda found: found[1] or b"")


def rtf(data: bytes) -> Iterator[Piece]:
    return replaced(data, _RTF, _seen_in_rtf)


def _seen_in_rtf(found: re.Match[bytes]) -> bytes:
    byte, number, word, symbol = found.groups()
    if byte:
        return bytes([int(byte, 16)]).decode("cp1252", "replace").encode()
    if number:
        return chr(int(number) % 0x10000).encode(errors="replace")
    return _RTF_WORDS.get(word or symbol, symbol or b"")
