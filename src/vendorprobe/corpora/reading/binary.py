"""The strings of a compiled file, as `strings` would print them."""

import re
from collections.abc import Iterator

# No term or quotation reaches across it, as one would across a line break.
SEPARATOR = b"\0\n"
_NARROW = re.compile("[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffd]{2,}")
# UTF-16 in either byte order, as Windows, Java and JavaScript engines keep text.
_WIDE = re.compile(rb"[\t\n\r -~\xa0-\xff]\0(?:[\t\n\r -~\xa0-\xff]\0){2,}[ -~]?")
# UTF-32, as C keeps a wide string on Linux and macOS.
_WIDER = re.compile(rb"[\t\n\r -~]\0\0\0(?:[\t\n\r -~\xa0-\xff]\0\0\0){2,}[ -~]?")
_BETWEEN_STRINGS = re.compile(rb"\0\0\0\0|[\x01-\x08]")
_BLOCK_BYTES = 1 << 20


def strings(content: bytes) -> bytes:
    return SEPARATOR.join(_strings_by_block(content))


def _strings_by_block(content: bytes) -> Iterator[bytes]:
    """A large file has millions, which as objects would take many times its size."""
    start = 0
    while start < len(content):
        cut = _BETWEEN_STRINGS.search(content, start + _BLOCK_BYTES)
        block = content[start : cut.end() if cut else len(content)]
        start += len(block)
        narrow = _NARROW.findall(block.decode(errors="replace"))
        wide = [found[::2].decode("latin-1") for found in _WIDE.findall(block)]
        wide += [found[::4].decode("latin-1") for found in _WIDER.findall(block)]
        yield SEPARATOR.decode().join(narrow + wide).encode()


def may_be_wide_text(content: bytes) -> bool:
    """UTF-16 or UTF-32 with no byte-order mark, of which `strings` gives only the Latin letters."""
    is_utf16 = len(content) % 2 == 0 and b"\0\0\0" not in content
    is_utf32 = len(content) % 4 == 0 and not (content[3::4].strip(b"\0") and content[::4].strip(b"\0"))
    return is_utf16 or (is_utf32 and b"\0" * 7 not in content)


def is_packed(content: bytes) -> bool:
    """Whether it is a program that UPX or PyInstaller made, or one with a ZIP archive at its end."""
    return b"UPX!" in content[:4096] or b"MEI\x0c\x0b\x0a\x0b\x0e" in content or content.startswith(b"PK\x05\x06", -22)
