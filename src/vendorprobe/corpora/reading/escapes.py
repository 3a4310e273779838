"""The strings of JSON, notebooks and YAML, with their escapes decoded."""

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
_ANY_ESCAPE = re.compile(rb"\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U[0-9a-fA-F]{8}|[\\a-zLNP0])")
_ESCAPED_LETTER = re.compile(rb"\\(?:u00|x|U000000)([3-7][0-9a-fA-F])")
_YAML_ESCAPE = re.compile(rb"\\(?:\n[ \t]*|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U[0-9a-fA-F]{8}|[ -~])|''")


def json_strings(data: bytes) -> Iterator[Piece]:
    """JSON has backslashes only in strings, so this also reads JSON Lines, comments and a file that was cut short."""
    return replaced(data, _JSON, lambda found: _json_string(found[1]))


@lru_cache(maxsize=1000)
def _json_string(escapes: bytes) -> bytes:
    return str(json.loads(b'"%b"' % escapes)).encode(errors="replace")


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


def sketch(data: bytes) -> bytes:
    if b"\\" not in data:
        return data
    data = _ESCAPED_LETTER.sub(lambda found: b"\1%c\1" % int(found[1], 16), data)
    # The commonest two go several times faster without a regular expression.
    data = data.replace(rb"\\", b"\1\1").replace(rb"\n", b"\1\1")
    return _ANY_ESCAPE.sub(b"\1", data)
