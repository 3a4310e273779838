"""The bytes of a text file as UTF-8."""

import codecs
from typing import NamedTuple

_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# Where git looks for a NUL byte.
_BINARY_SNIFF = 8000
# Source code may hold a NUL in a string. A binary has far more of them than one in so many bytes.
_BYTES_PER_STRAY_NUL = 200


class Decoded(NamedTuple):
    data: bytes
    # Whether the file is not UTF-8 and does not say what it is. Only its ASCII is then certain.
    is_guessed: bool = False


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("vendorprobe.western", _as_western)


def decoded(content: bytes) -> Decoded | None:
    """None for a binary. A file saved on Windows reads like any other."""
    is_utf8 = content.isascii() or _is_utf8(content)
    has_nul = content.find(b"\0", 0, _BINARY_SNIFF) >= 0 and not content.startswith(_MARKS)
    if has_nul and not (is_utf8 and _has_only_stray_nuls(content)):
        return None
    data, is_guessed = (content, False) if is_utf8 else _transcoded(content)
    data = data.removeprefix(codecs.BOM_UTF8)
    return Decoded(data.replace(b"\r\n", b"\n") if b"\r" in data else data, is_guessed)


def _has_only_stray_nuls(content: bytes) -> bool:
    return b"\n" in content and content.count(b"\0") <= 1 + len(content) // _BYTES_PER_STRAY_NUL


def _is_utf8(content: bytes) -> bool:
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True


def _meant(label: str) -> str:
    """As a browser takes it. A label that could be read as ASCII is not in UTF-16, whatever it says."""
    import webencodings

    known = webencodings.lookup(label)
    name = known.codec_info.name if known else label
    return "utf-8" if name.startswith("utf-16") else name


def _transcoded(content: bytes) -> Decoded:
    from bs4.dammit import EncodingDetector

    content, marked = EncodingDetector.strip_byte_order_mark(content)
    label = EncodingDetector.find_declared_encoding(content, is_html=True) or "utf-8"
    try:
        return Decoded(content.decode(marked or _meant(label)).encode())
    except (LookupError, ValueError):
        return Decoded(content.decode(marked or "utf-8", "vendorprobe.western").encode(), is_guessed=True)
