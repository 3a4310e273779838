"""HTML in a file, and what is written like it: SVG, XML, JSX and the templates of components.

A parser gives no offsets, and refuses or rearranges the dialects. Seeing the text takes only tags and entities.
"""

import html
import re
from collections.abc import Iterator

from vendorprobe.corpora.reading.rendition import Piece, replaced

_BLOCK_NAMES = """address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset
figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav noscript ol optgroup option p
pre search section summary table tbody template textarea tfoot thead tr ul"""
# What each tag puts between its text and its neighbours'. Any other is inline, and splits no word.
BREAKS = dict.fromkeys(_BLOCK_NAMES.split(), "\n") | dict.fromkeys(
    ("td", "th", "button", "label", "text", "title"), "\t"
)

# Nothing here reaches past a `<`, so time stays linear.
# The ranges say [^<"] twice as fast, which counts in a drawing whose attributes are megabytes long.
_TAG = rb"""<(?:/?[A-Za-z](?:[^<>"'=]++|=>?|"[\0-!#-;=-\xff]*+"|'[^<']*+')*+|!--(?:[^<>]++|(?<!--)>)*+|/?)>"""
_ENTITY = rb"&#?\w{1,32};"
_JSX_SPACE = rb"""\{["'] ["']\}"""
_MARKUP = re.compile(b"|".join((_TAG, _ENTITY, _JSX_SPACE)))
_TAGS, ENTITIES = re.compile(_TAG), re.compile(_ENTITY)
_NAME = re.compile(rb"""</?([\w:-]*)(?:[^>]*\sdata-as=["']?(\w+))?""")
_LINE_OF_A_DRAWING = re.compile(rb"<tspan[^>]*\sd?y=")
_OPENING = tuple(mark.encode() for mark in "(“‘")
_CLOSING = tuple(mark.encode() for mark in ",.;:!?)’”")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")


def rendered(data: bytes) -> Iterator[Piece]:
    return replaced(data, _MARKUP, _seen)


def _seen(found: re.Match[bytes]) -> bytes:
    if found[0].startswith(b"<"):
        return b"" if _is_within_a_sentence(found) else seen_for_tag(found[0])
    return b" " if found[0].startswith(b"{") else unescaped(found[0])


def _is_within_a_sentence(tag: re.Match[bytes]) -> bool:
    """No block ends just before a comma, or starts just after a bracket."""
    if tag[0].startswith(b"</"):
        return tag.string.startswith(_CLOSING, tag.end())
    return tag.string.endswith(_OPENING, 0, tag.start())


def seen_for_tag(tag: bytes) -> bytes:
    if _LINE_OF_A_DRAWING.match(tag):
        return b"\n"
    named = _NAME.match(tag)
    name = (named[2] or named[1]).decode() if named else ""
    # A component, whose name is capitalised, may well be a block.
    return BREAKS.get(name.lower(), "\n" if name.istitle() else "").encode()


def unescaped(entity: bytes) -> bytes:
    return _INVISIBLE.sub("", html.unescape(entity.decode())).replace("\xa0", " ").encode()


def sketch(data: bytes) -> bytes:
    if b"<" in data:
        data = _TAGS.sub(b"\1", data)
    return ENTITIES.sub(lambda found: b"\1%b\1" % unescaped(found[0]), data) if b"&" in data else data
