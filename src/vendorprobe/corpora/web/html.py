"""The text of an HTML page: all of its body, its main content, or what a selector matches."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

from lxml import etree

from vendorprobe import limits
from vendorprobe.corpora.reading.markup import BREAKS
from vendorprobe.errors import Unavailable

_NOT_TEXT = ("script", "style")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_REFRESH = re.compile(r"""\s*([0-9]+)[0-9.]*\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.I)
# A slower refresh is a page that reloads or logs out, not a stub.
_STUB_SECONDS = 10


@dataclass(frozen=True)
class Body:
    text: str
    depth: int
    # Where a `meta refresh` leads.
    refresh: str | None
    # Whether it shows nothing until a script has run.
    is_shell: bool


def refresh_target(content: str) -> str | None:
    found = _REFRESH.match(content)
    return found[2].strip() if found and float(found[1]) <= _STUB_SECONDS else None


def too_deep(limit: int) -> Unavailable:
    return Unavailable("too-large", f"The page's HTML nests more than {limit:,} deep. Use its Markdown or text form.")


class _Collector:
    """A parser target. A tree would lose text after </html>, and what lies past libxml2's depth limit."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        # What each open element puts after its text. Some sites write <span data-as="p">, and style it as a block.
        self._breaks: list[str] = []
        self._shown = ""
        self._open = dict.fromkeys(("skipped", "pre", "noscript", "svg"), 0)
        self._depth = self._deepest = 0
        self._refresh: str | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if self._depth > self._deepest:
            self._deepest = self._depth
            if self._depth > limits.HTML_DEPTH:
                raise too_deep(limits.HTML_DEPTH)
        if tag == "meta" and attributes.get("http-equiv", "").lower() == "refresh" and not self._open["noscript"]:
            self._refresh = self._refresh or refresh_target(attributes.get("content", ""))
        self._breaks.append(BREAKS.get(attributes.get("data-as", "")) or BREAKS.get(tag, ""))
        self._parts.append(self._breaks[-1])
        self._cross(tag, 1)

    def end(self, tag: str) -> None:
        self._depth -= 1
        self._parts.append(self._breaks.pop() if self._breaks else "")
        self._cross(tag, -1)

    def _cross(self, tag: str, step: int) -> None:
        if tag in _NOT_TEXT or (tag == "title" and not self._open["svg"]):
            self._open["skipped"] += step
        elif tag in self._open and tag != "skipped":
            self._open[tag] += step

    def data(self, text: str) -> None:
        if not self._open["skipped"]:
            self._parts.append(text if self._open["pre"] else _SPACES.sub(" ", text))
            if len(self._shown) < 100 and not self._open["noscript"]:
                self._shown += text.strip()

    def close(self) -> Body:
        lines = (line.strip(" \t") for line in "".join(self._parts).split("\n"))
        # lxml holds its target in a cycle, so this would otherwise wait for the garbage collector.
        self._parts.clear()
        is_shell = bool(re.fullmatch(r"\W*(loading\W*)?", self._shown, re.I))
        return Body("\n".join(filter(None, lines)), self._deepest, self._refresh, is_shell)


def body(html: str) -> Body:
    parser = etree.HTMLParser(target=cast(Any, _Collector()), encoding="utf-8", huge_tree=True)
    parser.feed(html.encode(errors="replace") or b" ")
    return cast(Body, parser.close())


def selected(html: str, selector: str) -> str:
    """The HTML of the outermost matches."""
    from bs4 import BeautifulSoup

    matches = BeautifulSoup(html, "lxml", huge_tree=True).select(selector)
    chosen = set(map(id, matches))
    outermost = (match for match in matches if not any(id(parent) in chosen for parent in match.parents))
    return "".join(f"<div>{match}</div>" for match in outermost)


def main_content(html: str) -> str:
    import trafilatura

    if (tree := trafilatura.load_html(html)) is None:
        return ""
    for element in tree.iterfind(".//*[@data-as]"):
        if element.get("data-as") in BREAKS:
            element.tag = element.get("data-as")
    # On a short page trafilatura would put each on a line of its own.
    etree.strip_tags(tree, "span")
    return trafilatura.extract(tree, include_tables=True, include_comments=False, favor_recall=True) or ""
