"""Tells a page that waits for JavaScript from one that only has scripts, as nearly every page does."""

import re
from typing import Any

from vendorprobe.corpora.web.content import MUCH_PROSE, Content, is_empty

# Viewers that draw an API's reference from its specification.
_VIEWER = re.compile(r"swagger(-ui)?|redoc(-container)?|rapi-doc|elements-api|api-reference|graphiql|asyncapi\S*", re.I)
# Where frameworks and hand-written pages put their content.
_MOUNT = re.compile(
    r"_*(\w+-)?(root|app|application|next|nuxt|gatsby|svelte|docusaurus|mount|outlet|island|content|docs?|main|page|view)",
    re.I,
)
# Ordinary pages keep these empty until they are needed.
_WIDGET = re.compile(
    r"search|modal|portal|dialog|overlay|toast|tooltip|popup|cookie|consent|chat|comment|disqus|giscus|feedback"
    r"|banner|announce|toc\b|nav|menu|sidebar|header|footer|theme|year|progress|skip|\bfb-|\bads?\b|captcha|version",
    re.I,
)
_SOURCES = ("data-src", "data-url", "data-include", "hx-get", "src")
_WRITES = re.compile(r"innerHTML|textContent|innerText|insertAdjacent|\.append|\.html\(|\.load\(|render\(|mount\(")
# A script that does nothing before it sends the reader on, and the most that such a page says.
_LEAVES, _STUB_PROSE = re.compile(r"\s*(\w+\.)?location(\.replace\(|\.assign\(|(\.href)?\s*=[^=])"), 200
_CUSTOM_TAG = re.compile(r"</[a-z0-9]++-")


def waits_for_script(content: Content, *, rendered: bool) -> bool:
    """Once its scripts have run, an empty place is empty for a reader too, unless the page has nothing else."""
    if not content.has_scripts:
        return False
    is_slight = content.prose < MUCH_PROSE
    if any(is_slight or content.is_in_main(element) for element in content.placeholders):
        return True
    if content.prose < _STUB_PROSE and not rendered and any(map(_LEAVES.match, content.scripts)):
        return True
    if is_empty(content.root) or (content.mains and all(map(is_empty, content.mains)) and is_slight):
        return True
    if rendered:
        return not content.prose and any(_MOUNT.fullmatch(name) for name, _ in _empty_places(content))
    if "api-reference" in content.script_ids or _has_bailed_out(content):
        return True
    return any(_is_awaited(name, element, content) for name, element in _empty_places(content))


def _has_bailed_out(content: Content) -> bool:
    """React marks the place of what the server left for the browser to render."""
    places = content.root.xpath("//template[@data-dgst]") if "data-dgst" in content.markup else ()
    return any(content.is_in_main(each) or not content.prose for each in places)


def _empty_places(content: Content) -> list[tuple[str, Any]]:
    """Each with its id, or else its tag."""
    places = []
    customs = content.root.xpath("//*[contains(name(), '-')]") if _CUSTOM_TAG.search(content.markup) else ()
    for element in (*content.root.iter("div", "section", "main", "article", "redoc"), *customs):
        name = element.get("id") or element.tag
        is_named = name not in ("div", "section") or any(map(element.get, _SOURCES))
        if is_named and is_empty(element) and not _WIDGET.search(name):
            places.append((name, element))
    return places


def _is_awaited(name: str, element: Any, content: Content) -> bool:
    if _VIEWER.fullmatch(name) or _VIEWER.fullmatch(element.tag):
        return True
    is_in_main, is_slight = content.is_in_main(element), content.prose < MUCH_PROSE
    is_central = is_in_main or (is_slight and not content.mains)
    if is_central and (_MOUNT.fullmatch(name) or any(map(element.get, _SOURCES)) or _is_written_to(name, content)):
        return True
    if not content.prose:
        return is_central or bool(_MOUNT.fullmatch(name))
    has_heading = next(content.root.iter("h1", "h2"), None) is not None
    asks_for_scripts = "javascript" in content.noscript.lower()
    return is_slight and is_central and (asks_for_scripts or not (has_heading or content.mains))


def _is_written_to(name: str, content: Content) -> bool:
    named = re.compile(rf"""["'`]#?{re.escape(name)}["'`]\s*\)""")
    return any(named.search(script) and _WRITES.search(script) for script in content.scripts)
