"""Comments and strings in source code, without their escapes and what stands between their lines."""

import re
from collections.abc import Iterator

from vendorprobe.corpora.reading import escapes
from vendorprobe.corpora.reading.rendition import Edit, Piece, edited, replaced

# In a patch, a sign stands before it.
_MARKER = re.compile(
    rb"^\+?[ \t]*+(//[/!]?|#++[:']?|\*++(?=\s)|--[|-]?(?=\s)|;++|%++|>(?=\s)|!(?=\s)|'++(?= ))[ \t]*+"
    rb"|\*/[ \t]*+(?=\n[ \t]*+/\*)(\n)[ \t]*+/\*",
    re.M,
)
# Adjacent literals, perhaps with a plus sign or a dot between them; or one with a backslash at the end of its line.
GOES_ON = r"""["'`][ \t]*[+.\\]?[ \t]*\n[ \t]*[+.]?[ \t]*[fr$]?["'`]"""
_STRING_GOES_ON = rb"""%b(?!["'])|\\\n[ \t]*+""" % GOES_ON.replace("]*", "]*+").encode()
# As SQL, CSV and YAML write a quotation mark within a string.
_DOUBLED = rb"""''(?<=\w'')(?=\w)|""(?:(?=\w)|(?<=[\w.,?!]""))"""
_IN_STRINGS = re.compile(rb"""(%b)|\\["'/]|%%20|(?<!["'])%b|%b""" % (escapes.IN_SOURCE, _STRING_GOES_ON, _DOUBLED))
_STRING_PREFIX = re.compile(rb"""\n[ \t+]*+[fr]["']""")
_ESCAPED = {b'\\"': b'"', b"\\'": b"'", b"\\/": b"/", b'""': b'"', b"''": b"'", b"%20": b" "}
# All the punctuation that these steps can take out from between two words.
TAKEN_OUT = "/!#:'*-|;%>\"`+\\"


def comments(data: bytes) -> Iterator[Piece]:
    return edited(data, _markers(data))


def _markers(data: bytes) -> Iterator[Edit]:
    """Only where the line above is part of the same comment, so that code is never joined to a comment below it."""
    for found in _MARKER.finditer(data):
        if found[2]:  # each line is a block comment of its own
            yield found.start(), found.start(2), b""
            yield found.end(2), found.end(), b""
            continue
        above = data[data.rfind(b"\n", 0, max(0, found.start() - 1)) + 1 : found.start()]
        if found[1] == b"*":
            # At the very start of a line, it is more often the bullet of a list.
            goes_on = b"/*" in above or (above.lstrip().startswith(b"*") and not found[0].startswith(b"*"))
        else:
            # The comment may have started after some code, or at the start of a string.
            starts_within = b" %b " % found[1] in above or b'"%b ' % found[1] in above
            goes_on = starts_within or above.lstrip(b"+ \t").startswith(found[1])
        if goes_on:
            yield *found.span(), b""


def strings(data: bytes) -> Iterator[Piece]:
    return replaced(data, _IN_STRINGS, _seen)


def _seen(found: re.Match[bytes]) -> bytes:
    return escapes.source_character(found[1]) if found[1] else _ESCAPED.get(found[0], b"")


def sketches(data: bytes) -> tuple[bytes, bytes]:
    """Without the letters that `strings` would take out. See `escapes.sketches`."""
    return escapes.sketches(_STRING_PREFIX.sub(b"\1", data).replace(b"%20", b"\1"), escapes.LETTERED_IN_SOURCE)


def sketch(data: bytes) -> bytes:
    return sketches(data)[0]
