"""The strings of a compiled file, as `strings` would print them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# No term or quotation reaches across it, as one would across a line break.
SEPARATOR = b"\0\n"
_NARROW = re.compile("[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffd]{2,}")
# The low bytes in UTF-16 of the Latin letters, and of the dashes, curly quotation marks and ellipsis.
_BYTES = {b"latin": rb"\t\n\r -~\xa0-\xff", b"marks": rb"\x10-\x1f&"}
# UTF-16, as Windows, Java and JavaScript engines keep text. Latin letters match in either byte order.
_WIDE = re.compile(
    rb"[%(latin)b%(marks)b](?:\0(?<=[%(latin)b].)| (?<=[%(marks)b].))(?:[%(latin)b]\0|[%(marks)b] ){2,}[ -~]?" % _BYTES,
    re.S,
)
# Where the byte order is known, the alphabets up to Arabic can be told from other data too.
_LITTLE = re.compile(rb"(?:[%(latin)b]\0|[%(marks)b] |.[\x01-\x06]){3,}" % _BYTES, re.S)
_BIG = re.compile(rb"(?:\0[%(latin)b]| [%(marks)b]|[\x01-\x06].){3,}" % _BYTES, re.S)
_WIDE_WORDS = re.compile(rb" \0(?<=[A-Za-z]\0[a-z]\0 \0)[A-Za-z]\0[a-z]\0")
# UTF-32, as C keeps a wide string on Linux and macOS.
_WIDER = re.compile(rb"[\t\n\r -~]\0\0\0(?:[\t\n\r -~\xa0-\xff]\0\0\0){2,}[ -~]?")
_BETWEEN_STRINGS = re.compile(rb"\0\0\0\0|[\x01-\x08]")
_BLOCK_BYTES = 1 << 20
OLD_OFFICE, _PROPERTY_LIST, _WINDOWS_PROGRAM = b"\xd0\xcf\x11\xe0", b"bplist0", b"MZ"


class _Storage(NamedTuple):
    """How a format keeps its strings."""

    narrow: str = "utf-8"
    wide: str = "utf-16-le"
    wide_string: re.Pattern[bytes] = _WIDE


_STORAGE = {OLD_OFFICE: _Storage("cp1252", "utf-16-le", _LITTLE), _PROPERTY_LIST: _Storage("utf-8", "utf-16-be", _BIG)}


def strings(content: bytes) -> bytes:
    return SEPARATOR.join(_strings_by_block(content))


def _strings_by_block(content: bytes) -> Iterator[bytes]:
    """A large file has millions, which as objects would take many times its size."""
    storage = next((each for signature, each in _STORAGE.items() if content.startswith(signature)), _Storage())
    start = 0
    while start < len(content):
        cut = _BETWEEN_STRINGS.search(content, start + _BLOCK_BYTES)
        block = content[start : cut.end() if cut else len(content)]
        start += len(block)
        narrow = _NARROW.findall(block.decode(storage.narrow, "replace"))
        # Read from its second byte on, a string in the other byte order is half a letter short.
        wide = [(found + bytes(len(found) % 2)).decode(storage.wide) for found in storage.wide_string.findall(block)]
        wide += [found[::4].decode("latin-1") for found in _WIDER.findall(block)]
        yield SEPARATOR.decode().join(narrow + wide).encode()


def may_have_other_letters(content: bytes) -> bool:
    """Whether it keeps text in UTF-16 or UTF-32, in which most scripts can't be told from other data."""
    is_known_to = content.startswith((*_STORAGE, _WINDOWS_PROGRAM))
    return is_known_to or _may_be_wide_text(content) or _WIDE_WORDS.search(content) is not None


def _may_be_wide_text(content: bytes) -> bool:
    """With no byte-order mark."""
    is_utf16 = len(content) % 2 == 0 and b"\0\0\0" not in content
    is_utf32 = len(content) % 4 == 0 and not (content[3::4].strip(b"\0") and content[::4].strip(b"\0"))
    return is_utf16 or (is_utf32 and b"\0" * 7 not in content)


def is_packed(content: bytes) -> bool:
    """Whether it is a program that UPX or PyInstaller made, or one with a ZIP archive at its end."""
    return b"UPX!" in content[:4096] or b"MEI\x0c\x0b\x0a\x0b\x0e" in content or content.startswith(b"PK\x05\x06", -22)
