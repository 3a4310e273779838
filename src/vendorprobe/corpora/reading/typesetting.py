"""The text of LaTeX, RTF and manual pages, without the commands and braces that stand in it."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial

from vendorprobe.corpora.reading.rendition import Piece, replaced

_TEX = re.compile(
    rb"""
    \\(?P<accent>["'`^~=.]|[cvuHkr](?![A-Za-z]))\ ?\{?(?P<letter>\\i\b\ ?|[A-Za-z])
    | \\(?P<escaped>[_%&\#${}])
    # An argument that is not shown in its place.
    | \\(?:href|textcolor|color|colorbox|hyperlink|label|index)\{[^{}]{0,2000}\}
    | \\hyperref\[[^][]{0,200}\] | ~?\\(?:cite[pt]?|footnote)\{[^{}\\~$]{0,2000}\}
    | \\(?P<spelled>ss|ae|AE|oe|OE|aa|AA|[oOlLi])(?![A-Za-z])\ ?
    | (?P<symbol>\\[A-Za-z]+|\\[-\ ,;/@\\]|~|``|''|---|--(?![A-Za-z])|(?<=\w)--)\*?
    | [{}$]
    """,
    re.X,
)
_TEX_ACCENTS = dict(
    zip(
        b"\"'`^~=.cvuHkr", "\u0308\u0301\u0300\u0302\u0303\u0304\u0307\u0327\u030c\u0306\u030b\u0328\u030a", strict=True
    )
)
_TEX_LETTERS = dict(zip(b"ss ae AE oe OE aa AA o O l L i".split(), "ßæÆœŒåÅøØłŁı", strict=True))
_TEX_SYMBOLS = {b"~": " ", rb"\ ": " ", rb"\,": " ", rb"\;": " ", rb"\\": " ", b"``": "“", b"''": "”"}
_TEX_SYMBOLS |= {b"--": "–", b"---": "—", rb"\textendash": "–", rb"\textemdash": "—", rb"\ldots": "…", rb"\dots": "…"}
_TEX_SYMBOLS |= {rb"\textquotesingle": "'", rb"\textquoteright": "’", rb"\TeX": "TeX", rb"\LaTeX": "LaTeX"}

_ROFF = re.compile(
    rb"""
    \\f(?:\(..|\[\w*\]|.) | \\s[-+]?\d | \\[&%|^:/,] | \\c\n | ^\.[A-Z]{1,2}[ ]
    | \\\[u(?P<number>[0-9A-F]{4})\]
    | \\\*?[(\[](?P<accent>[:'`^~,])(?P<letter>[A-Za-z])\]?
    | \\\*?\((?P<short>..) | \\\*?\[(?P<long>\w{1,20})\] | \\(?P<single>[-\ ~0e])
    """,
    re.M | re.X,
)
_ROFF_ACCENTS = dict(zip(b":'`^~,", "\u0308\u0301\u0300\u0302\u0303\u0327", strict=True))
_ROFF_NAMES = (
    b'aq Aq dq oq cq lq rq L" R" Fo Fc em en hy mi bu co rg tm ti ha ga rs sl ul ba at sh Do Eu de mu <= >= ss'
)
_ROFF_SYMBOLS = dict(zip(_ROFF_NAMES.split(), "''\"‘’“”“”«»—–--•©®™~^`\\/_|@#$€°×≤≥ß", strict=True))
_ROFF_SYMBOLS |= {b"-": "-", b" ": " ", b"~": " ", b"0": " ", b"e": "\\"}

_RTF = re.compile(
    rb"((?:\\'[0-9a-f]{2}\n?)++)|\\u(-?\d{1,5}) ?(?:\\'..|\?)?|\\([a-z]+)-?\d* ?|\\(.)|[{}\n]",
    re.S,
)
_RTF_WORDS = {b"par": b"\n", b"line": b"\n", b"cell": b"\t", b"tab": b"\t", b"lquote": b"'", b"rquote": b"'"}
_RTF_WORDS |= {b"ldblquote": b'"', b"rdblquote": b'"', b"~": b" ", b"_": b"-", b"-": b"", b"*": b""}
_RTF_WORDS |= {b"emdash": "—".encode(), b"endash": "–".encode()}
_CODE_PAGE = re.compile(rb"\\ansicpg(874|932|936|949|950|125[0-8])(?!\d)")
_HEADER_BYTES = 1000
# The code pages that have one byte for each letter of an alphabet other than the Latin.
_ALPHABETS = ("cp874", "cp1251", "cp1253", "cp1255", "cp1256")
# Western text has no three accented letters in a row. Shift JIS starts each letter with a byte that it hardly uses.
_ESCAPED_WORD = re.compile(rb"\\'(?:[a-f].\\'[a-f].\\'[a-f]|8[1-38-9])")


def _accented(letter: bytes, accent: str) -> bytes:
    return unicodedata.normalize("NFC", letter.strip(b"\\ ").decode() + accent).encode()


def tex(data: bytes) -> Iterator[Piece]:
    return replaced(data, _TEX, _seen_in_tex)


def _seen_in_tex(found: re.Match[bytes]) -> bytes:
    if found["accent"]:
        return _accented(found["letter"], _TEX_ACCENTS[found["accent"][0]])
    return found["escaped"] or (_TEX_LETTERS.get(found["spelled"]) or _TEX_SYMBOLS.get(found["symbol"], "")).encode()


def roff(data: bytes) -> Iterator[Piece]:
    return replaced(data, _ROFF, _seen_in_roff)


def _seen_in_roff(found: re.Match[bytes]) -> bytes:
    if found["accent"]:
        return _accented(found["letter"], _ROFF_ACCENTS[found["accent"][0]])
    if found["number"]:
        return chr(int(found["number"], 16)).encode(errors="replace")
    name = found["short"] or found["long"] or found["single"]
    return _ROFF_SYMBOLS[name].encode() if name in _ROFF_SYMBOLS else found[0] if name else b""


def rtf(data: bytes) -> Iterator[Piece]:
    return replaced(data, _RTF, partial(_seen_in_rtf, _code_page(data)))


def has_unknown_letters(data: bytes) -> bool:
    """Whether an RTF file has words in a code page that only their font names, or in one of two bytes to a letter."""
    return _code_page(data) not in _ALPHABETS and _ESCAPED_WORD.search(data) is not None


def _code_page(data: bytes) -> str:
    declared = _CODE_PAGE.search(data, 0, _HEADER_BYTES)
    return f"cp{int(declared[1]) if declared else 1252}"


def _seen_in_rtf(code_page: str, found: re.Match[bytes]) -> bytes:
    escaped, number, word, symbol = found.groups()
    if escaped:
        return bytes.fromhex(escaped.replace(b"\\'", b"").decode()).decode(code_page, "replace").encode()
    if number:
        return chr(int(number) % 0x10000).encode(errors="replace")
    return _RTF_WORDS.get(word or symbol, symbol or b"")
