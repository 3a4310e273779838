"""A page's tree without its scripts and without the menus and footers that every page of its site has."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

from lxml import etree

_SURROUNDINGS = ("nav", "header", "footer", "aside", "dialog")
_ROLES = ("navigation", "banner", "contentinfo", "search", "dialog", "menu", "menubar")
_NAME = re.compile(
    r"(^|\s)((site|page|top|main)[-_])?(nav|navbar|menu|header|footer|sidebar|topbar|cookie\S*)(\s|$)", re.I
)
_NOT_PROSE = ("a", "button", "label", "option", "h1", "h2", "h3", "h4", "h5", "h6")
_NOT_CODE = re.compile(r"ld\+json|importmap|speculationrules")
_LOADING = re.compile(r"(loading|please wait)((?! comments| search)( \w+){1,4} ?(\.\.\.|…)|\W*)", re.I)
_LOADING_NODES: Any = etree.XPath("//text()[string-length() < 200][contains(., 'oading') or contains(., 'lease wait')]")
# Here and in the modules that use this one, a look at the markup spares most pages a walk of the whole tree.
_MAY_LOAD = ("Loading", "Please wait", "loading...", "loading…", ">loading<")
_SHOWN_WITHOUT_TEXT = ("img", "picture", "video", "iframe", "frame", "embed", "object", "input", "textarea")
# More than this much prose is a page of its own, whatever else it waits for.
MUCH_PROSE = 600


class Content:
    """It takes the tree apart, so links and frames are read first."""

    def __init__(self, root: Any, markup: str) -> None:
        self.root, self.markup = root, markup
        code = [script for script in root.iter("script") if not _NOT_CODE.search(script.get("type", ""))]
        self.has_scripts = bool(code)
        self.scripts: list[str] = [script.text for script in code if script.text]
        self.script_ids = {script.get("id") for script in code}
        self.noscript = " ".join("".join(each.itertext()) for each in root.iter("noscript"))
        etree.strip_elements(root, "script", "style", "noscript", "title", with_tail=False)
        for element in [each for each in root.iter("div", "ul", *_SURROUNDINGS) if _is_surrounding(each)]:
            if not _mains(element):
                element.clear(keep_tail=True)
                element.tag = "br"
        self.mains = _mains(root)
        nodes = _LOADING_NODES(root) if any(clue in markup for clue in _MAY_LOAD) else ()
        self.placeholders = [element for element in map(_placeholder, nodes) if element is not None]
        for element in self.placeholders:
            element.text = None
            for spinner in element:
                spinner.tail = None

    @cached_property
    def prose(self) -> int:
        """How many characters it has outside headings, links and controls, counted up to `MUCH_PROSE`."""
        total = 0
        for text in _prose(self.root):
            total += len(text.strip(" \t\r\n|·•"))
            if total >= MUCH_PROSE:
                break
        return total

    def is_in_main(self, element: Any) -> bool:
        return any(each in self.mains for each in (element, *element.iterancestors()))


def is_empty(element: Any) -> bool:
    has_text = any(text.strip() for text in element.itertext())
    return not has_text and next(element.iter(*_SHOWN_WITHOUT_TEXT), None) is None


def text_in(element: Any) -> str:
    return " ".join("".join(element.itertext()).split())


def _mains(element: Any) -> list[Any]:
    return [each for each in element.iter("main", "article", "div") if each.tag != "div" or each.get("role") == "main"]


def _is_surrounding(element: Any) -> bool:
    if element.tag == "nav" and element.get("role") == "tablist":
        return False
    is_named = _is_named_so(element.get("id")) or _is_named_so(element.get("class"))
    if element.tag not in _SURROUNDINGS and element.get("role") not in _ROLES and not is_named:
        return False
    # Within the content, only a menu is none of it.
    return element.tag == "nav" or next(element.iterancestors("main", "article"), None) is None


@lru_cache(maxsize=1000)
def _is_named_so(name: str | None) -> bool:
    return bool(name and _NAME.search(name))


def _placeholder(node: Any) -> Any:
    """The element whose text only says that it is loading, perhaps after a spinner."""
    element = node.getparent() if node.is_text else node.getparent().getparent()
    if element is None or element.tag in ("pre", "code", "li", "td", "th", "dt", "summary", *_NOT_PROSE):
        return None
    is_quoted = next(element.iterancestors("pre", "code", "li", "td", "p", *_NOT_PROSE), None) is not None
    is_alone = not any(each.tail for each in element) if node.is_text else text_in(element) == node.strip()
    return element if _LOADING.fullmatch(node.strip()) and is_alone and not is_quoted else None


def _prose(root: Any) -> Iterator[str]:
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            yield element.tail or ""
        elif element.tag in _NOT_PROSE:
            walk.skip_subtree()
        else:
            yield element.text or ""
