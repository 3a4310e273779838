"""The strings of JSON, notebooks, YAML and source code, with their escapes decoded."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from vendorprobe.corpora.reading.rendition import Edit, Piece, edited, replaced

_JSON_ESCAPES = rb"""(?:\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})++"""
# A notebook keeps a cell as a list of its lines.
_NEXT_LINE = rb'(?<=\\n)",\s*+"'
_JSON = re.compile(b"(%b)(?:%b)?" % (_JSON_ESCAPES, _NEXT_LINE))
# The end of a string that does not go on in the next.
BETWEEN_STRINGS = re.compile(rb'",(?<!\\",)(?<!\\n",)')
_COLOUR = rb"(?:e|033|x1[bB]|u001[bB])\[[0-9;:]*[mK]"
# The escapes that hold a letter, but for those that stand for a printable ASCII character.
IN_JSON = re.compile(rb'\\(?:n",\s*+"|[\\bfnrt]|%b|u(?!00[2-7])[0-9a-fA-F]{4})' % _COLOUR)
IN_YAML = re.compile(
    rb"\\(?!(?:u00|x|U000000)[2-7][0-9a-fA-F])(?:%b|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U[0-9a-fA-F]{8}|[\\a-zLNP0])"
    % _COLOUR
)
# The escapes that most languages share, but for the quotation marks. Those of one character may come as a run.
IN_SOURCE = rb"\\(?:[\\nt]|r(?=\\n)|%b|u\{[0-9a-fA-F]{1,5}\}|U000[0-9a-fA-F]{5}|%b|%b)" % (
    _COLOUR,
    rb"u[0-9a-fA-F]{4}(?:\\u[dD][c-fC-F][0-9a-fA-F]{2})?",
    rb"x[0-9a-fA-F]{2}(?:\\x[89abAB][0-9a-fA-F]){0,3}",
)
LETTERED_IN_SOURCE = re.compile(rb"\\(?!(?:u00|x|U000000)[2-7][0-9a-fA-F])%b" % IN_SOURCE.removeprefix(rb"\\"))
# Their letters are no part of the word that follows them. Any other is as likely to be in a Windows path.
BETWEEN_WORDS = (rb"\n", rb"\t")
_ESCAPED_ASCII = re.compile(rb"\\(?:(?:u00|x|U000000)([2-7][0-9a-fA-F])|/)")
_YAML_ESCAPE = re.compile(rb"\\(?:\n[ \t]*|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U[0-9a-fA-F]{8}|[ -~])|''")


def json_strings(data: bytes) -> Iterator[Piece]:
    """JSON has backslashes only in strings, so this also reads JSON Lines, comments and a file that was cut short."""
    return replaced(data, _JSON, lambda found: _json_string(found[1]))


@lru_cache(maxsize=1000)
def _json_string(escapes: bytes) -> bytes:
    return str(json.loads(b'"%b"' % escapes)).encode(errors="replace")


@lru_cache(maxsize=1000)
def source_character(escape: bytes) -> bytes:
    """For a match of `IN_SOURCE`."""
    if b"[" in escape:
        return b""
    if escape.startswith((b"\\u{", b"\\U")):
        return chr(int(escape[2:].strip(b"{}"), 16)).encode(errors="replace")
    if not escape.startswith(b"\\x"):
        return _json_string(escape)
    # In C these are the bytes of UTF-8, and in JavaScript each is a character.
    spelled = bytes.fromhex(escape.replace(b"\\x", b"").decode())
    return (spelled.decode(errors="ignore") or spelled.decode("latin-1")).encode()


def yaml_strings(data: bytes) -> Iterator[Piece]:
    """Escape by escape, since a template or a fragment of YAML has strings too, and would not parse."""
    return edited(data, _yaml_edits(data))


def _yaml_edits(data: bytes) -> Iterator[Edit]:
    import yaml

    known = {b"''": b"'"}
    for found in _YAML_ESCAPE.finditer(data):
        if found[0] not in known:
            known[found[0]] = found[0]
            with suppress(yaml.YAMLError, ValueError, OverflowError):
                known[found[0]] = yaml.safe_load(b'"%b"' % found[0]).encode(errors="replace")
        yield *found.span(), known[found[0]]


def sketches(data: bytes, lettered: re.Pattern[bytes]) -> tuple[bytes, bytes]:
    """Both have \1 for each escape that is `lettered`, and the others decoded. In the first, \1 marks those too."""
    if b"\\" not in data:
        return data, data
    data = lettered.sub(b"\1", data)
    marked, count = _ESCAPED_ASCII.subn(lambda found: b"\1%b\1" % _ascii(found), data)
    return marked, _ESCAPED_ASCII.sub(_ascii, data) if count else data


def _ascii(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 16)]) if escape[1] else b"/"
