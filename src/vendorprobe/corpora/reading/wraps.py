"""Comments and strings that go on over several lines of source code, without what stands between their lines."""

import re
from collections.abc import Iterator

from vendorprobe.corpora.reading.rendition import Edit, Piece, edited, replaced

_MARKER = re.compile(rb"^[ \t]*+(//[/!]?|#++[:']?|\*(?=\s)|--[|-]?(?=\s)|;++|%++|>(?=\s)|!(?=\s))[ \t]*+", re.M)
# Adjacent literals, perhaps with a plus sign between them; or one literal with a backslash at the end of its line.
_STRING_GOES_ON = rb"""["'`][ \t]*+[+\\]?[ \t]*+\n[ \t]*+\+?[ \t]*+[fr]?["'`](?!["'])|\\\n[ \t]*+"""
_IN_STRINGS = re.compile(rb"""\\[\\nt"']|(?<!["'])%b""" % _STRING_GOES_ON)
_LETTERED_ESCAPE = re.compile(rb"\\(?:[\\nt]|u[0-9a-fA-F]{4})")
_STRING_PREFIX = re.compile(rb"""\n[ \t+]*+[fr]["']""")
_ESCAPED = {b"\\\\": b"\\", b"\\n": b"\n", b"\\t": b"\t", b'\\"': b'"', b"\\'": b"'"}
# For a scanner or RE2: a string that goes on in the next line, and one that does so in the middle of a word.
SPLIT_STRING = r"""(?:["'`][ \t]*[+\\]?[ \t]*\n[ \t]*\+?[ \t]*[fr]?["'`]|\\\n[ \t]*)"""
SPLIT_WORD = f"[0-9A-Za-z]{SPLIT_STRING}+[0-9A-Za-z]"
# All the punctuation that these steps can take out from between two words.
TAKEN_OUT = "/!#:'*-|;%>\"`+\\"


def comments(data: bytes) -> Iterator[Piece]:
    return edited(data, _markers(data))


def _markers(data: bytes) -> Iterator[Edit]:
    """Only where the line above is part of the same comment, so that code is never joined to a comment below it."""
    for found in _MARKER.finditer(data):
        above = data[data.rfind(b"\n", 0, max(0, found.start() - 1)) + 1 : found.start()]
        if found[1] == b"*":
            # At the very start of a line, it is more often the bullet of a list.
            goes_on = b"/*" in above or (above.lstrip().startswith(b"*") and not found[0].startswith(b"*"))
        else:
            goes_on = above.lstrip().startswith(found[1]) or b" %b " % found[1] in above
        if goes_on:
            yield *found.span(), b""


def strings(data: bytes) -> Iterator[Piece]:
    return replaced(data, _IN_STRINGS, lambda found: _ESCAPED.get(found[0], b""))


def sketch(data: bytes) -> bytes:
    """Without the letters that `strings` would take out. Two passes are three times as quick as one alternation."""
    return _STRING_PREFIX.sub(b"\1", _LETTERED_ESCAPE.sub(b"\1", data))
