"""The text that a page's inline scripts carry for parts that it has not mounted, such as a tab that is not chosen.

Frameworks nest it: JSON in a string, or compiled MDX in a string in JSON. One scanner reads each level.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from vendorprobe.corpora.web import html

_STRING = r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`"""
_TOKEN = re.compile(
    # A React element, as a server component's row or as a call of compiled JSX.
    r'\["\$",\s*"(?P<row>[^"]*)",\s*(?:null|"[^"]*")'
    r'|jsxs?\)?\(\s*(?:"|\w+\.)?(?P<call>\w+)"?'
    rf'|(?<=[{{,])\s*(?P<key>[\w$]++|"[\w$-]++")\s*:|(?P<string>{_STRING})|(?P<open>[\[{{(])|(?P<close>[\]}})])',
    re.S,
)
_FLIGHT_CHUNK = re.compile(rf"__next_f\.push\(\[\s*1,\s*({_STRING})", re.S)
_FLIGHT_TEXT = re.compile(rb"[0-9a-f]+:T([0-9a-f]+),")
_ESCAPE = re.compile(r"\\(?:u\{?([0-9a-fA-F]{4})\}?|x([0-9a-fA-F]{2})|(.))", re.S)
_CODE = re.compile(r"""\bchildren"?\s*:|^\s*[\[{]\s*[\[{"]""")
_MARKUP = re.compile(r"</(p|div|span|li|code|pre|h[1-6]|td|a|strong|em)>")
_RENDERS = re.compile(r"__next_f|compiledSource")
_FOLDS = re.compile(r"""\b(tabs|panels|accordions?)\\?["']?\s*[:=]\s*[\[{]""", re.I)
_INLINE = ("a", "b", "i", "em", "strong", "code", "span", "kbd", "mark", "sub", "sup", "del", "abbr")
_WORDED_KEYS = re.compile(r"children|title|label|text|content|body|description|code|html|__html|answer|markdown", re.I)
_TECHNICAL_KEYS = re.compile(r"class(Name)?|style|d|viewBox|srcSet|sizes|rel|fontFamily|transform|keywords|alt")
# What a framework ships with every page, for when something goes wrong.
_SPARE_PAGES = ("notFound", "forbidden", "unauthorized", "error")
_NESTING = 4


@dataclass(frozen=True)
class _Place:
    """Within one pair of brackets."""

    key: str = ""
    is_block: bool = False
    is_spare: bool = False


def shipped_text(scripts: Sequence[str], *, everything: bool) -> str:
    """A passage to a line. Unless `everything` is asked for, only what is there to be shown: other data is no text."""
    chunks = [found for script in scripts for found in _FLIGHT_CHUNK.findall(script)]
    sources = [(script, bool(_RENDERS.search(script))) for script in scripts if not _FLIGHT_CHUNK.search(script)]
    parts: list[str] = []
    if chunks:
        rows, long_texts = _flight("".join(map(_unquote, chunks)))
        sources.append((rows, True))
        for text in long_texts:
            parts += _value(text, _Place(), everything or bool(_FOLDS.search(rows)), 0)
    for source, renders in sources:
        takes_all = everything or bool(_FOLDS.search(source))
        if takes_all or renders:
            parts += ["\n", *_scan(source, takes_all, 0)]
    return "\n".join(filter(None, (line.strip() for line in "".join(parts).split("\n"))))


def carries_tabs(scripts: Sequence[str], labels: Sequence[str], shown: str) -> bool:
    """Scripts that spell out each tab's label are where the tabs come from, if they have text that is not `shown`."""
    wanted = [label.lower() for label in labels]
    sources = {script: _ESCAPE.sub(_unescaped, _ESCAPE.sub(_unescaped, script)).lower() for script in scripts}
    if not all(any(label in source for source in sources.values()) for label in wanted):
        return False
    # Next.js cuts one stream into many scripts.
    naming = [each for each in scripts if _FLIGHT_CHUNK.search(each) or any(label in sources[each] for label in wanted)]
    return any(passage not in shown for passage in shipped_text(naming, everything=True).split("\n"))


def _flight(stream: str) -> tuple[str, list[str]]:
    """Next.js sends a long string as a row of its own, unquoted, after its length in bytes."""
    data, rows, texts, start = stream.encode(errors="replace"), [], [], 0
    while start < len(data):
        if found := _FLIGHT_TEXT.match(data, start):
            start = found.end() + int(found[1], 16)
            texts.append(data[found.end() : start].decode(errors="replace"))
        else:
            end = data.find(b"\n", start) + 1 or len(data)
            rows.append(data[start:end].decode(errors="replace"))
            start = end
    return "".join(rows), texts


def _scan(source: str, everything: bool, nesting: int) -> Iterator[str]:
    """Pieces of text, with a line break wherever a block starts or ends."""
    places = [_Place()]
    for token in _TOKEN.finditer(source):
        here, kind = places[-1], token.lastgroup
        is_spare = here.is_spare or here.key in _SPARE_PAGES
        if kind in ("row", "call"):
            tag = token[kind]
            places.append(_Place("", tag not in _INLINE, is_spare or tag in ("style", "script", "title", "meta")))
            yield "" if tag in _INLINE else "\n"
        elif kind == "open":
            places.append(_Place(here.key, is_spare=is_spare))
        elif kind == "close" and len(places) > 1:
            yield "\n" if places.pop().is_block else ""
        elif kind == "key":
            places[-1] = replace(here, key=token[kind].strip('"'))
        elif kind == "string" and not is_spare:
            yield from _value(_unquote(token[kind]), here, everything, nesting)


def _value(text: str, place: _Place, everything: bool, nesting: int) -> Iterator[str]:
    if re.fullmatch(r"\$[\w@:.$-]*", text) or _TECHNICAL_KEYS.fullmatch(place.key):
        return
    is_code = not _WORDED_KEYS.fullmatch(place.key) or "_jsx" in text
    if is_code and _CODE.search(text) and nesting < _NESTING:
        yield from ("\n", *_scan(text, everything, nesting + 1), "\n")
    elif place.key == "children":
        yield text
    elif everything and _MARKUP.search(text):
        yield f"\n{html.body(text).text}\n"
    elif everything and (_WORDED_KEYS.fullmatch(place.key) or re.search(r"\w\W? \W?\w|[^\x00-\u2fff]", text)):
        yield f"\n{text}\n"


def _unquote(literal: str) -> str:
    try:
        text = str(json.loads(literal))
    except ValueError:
        text = _ESCAPE.sub(_unescaped, literal[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(found: re.Match[str]) -> str:
    if number := found[1] or found[2]:
        return chr(int(number, 16))
    return {"n": "\n", "t": "\t", "r": ""}.get(found[3], found[3])
