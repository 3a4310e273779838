"""The text of an HTML page: all of its body, its main content, or what a selector matches."""

import re
from dataclasses import dataclass
from typing import Any, cast

from lxml import etree

from vendorprobe import limits
from vendorprobe.corpora.reading.markup import BREAKS
from vendorprobe.corpora.web.flattening import flattened
from vendorprobe.errors import Unavailable

_REFRESH = re.compile(r"""\s*([0-9]+)[0-9.]*\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.I)
# A slower refresh is a page that reloads or logs out, not a stub.
_STUB_SECONDS = 10
_SAYS_NOTHING = re.compile(r"\W*+(loading\W*+)?", re.I)
_LEVELS_AT_ONCE = 50


@dataclass(frozen=True)
class Body:
    text: str
    # Whether it shows nothing until a script has run.
    is_shell: bool


def body(html: str) -> Body:
    tree = _parsed(html, limits.HTML_DEPTH)
    if tree is None:
        return Body("", is_shell=True)
    if "data-as" in html:
        _rename_as_styled(tree)
    flat = flattened(tree)
    return Body(flat.text, is_shell=bool(_SAYS_NOTHING.fullmatch(flat.with_scripts_on)))


def refresh(html: str) -> str | None:
    """Where a `meta refresh` leads."""
    tree = _parsed(html, limits.HTML_DEPTH)
    metas = [] if tree is None else tree.xpath("//meta[@http-equiv][not(ancestor::noscript)]")
    contents = (meta.get("content", "") for meta in metas if meta.get("http-equiv").lower() == "refresh")
    return next(filter(None, map(refresh_target, contents)), None)


def refresh_target(content: str) -> str | None:
    found = _REFRESH.match(content)
    return found[2].strip() if found and float(found[1]) <= _STUB_SECONDS else None


def _parsed(html: str, deepest: int) -> Any:
    """The whole document: what follows </html> stands beside its root. The parser itself gives up at 2,048 levels."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    root: Any = etree.fromstring(html.encode(errors="replace") or b" ", parser)
    if root is None:
        return None
    level = root.xpath("/*")
    for done in range(0, deepest, _LEVELS_AT_ONCE):
        down = etree.XPath("." + "/*" * min(_LEVELS_AT_ONCE, deepest - done))
        level = [below for element in level for below in cast(list[Any], down(element))]
        if not level:
            return root.getroottree()
    raise Unavailable("too-large", f"The page's HTML nests more than {deepest:,} deep. Use its Markdown or text form.")


def _rename_as_styled(tree: Any) -> None:
    """Some sites write <span data-as="p">, and style it as a block."""
    for element in tree.xpath("//*[@data-as]"):
        if element.get("data-as") in BREAKS and element.get("data-as") != "title":
            element.tag = element.get("data-as")


def selected(html: str, selector: str) -> str:
    """The HTML of the outermost matches."""
    from bs4 import BeautifulSoup

    matches = BeautifulSoup(html, "lxml", huge_tree=True).select(selector)
    chosen = set(map(id, matches))
    outermost = (match for match in matches if not any(id(parent) in chosen for parent in match.parents))
    return "".join(f"<div>{match}</div>" for match in outermost)


def main_content(html: str) -> str:
    import trafilatura

    _parsed(html, limits.MAIN_CONTENT_DEPTH)  # refuses what nests too deep
    if (tree := trafilatura.load_html(html)) is None:
        return ""
    _rename_as_styled(tree)
    # On a short page trafilatura would put each on a line of its own.
    etree.strip_tags(tree, "span")
    return trafilatura.extract(tree, include_tables=True, include_comments=False, favor_recall=True) or ""
