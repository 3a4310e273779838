"""Finds the tabs and collapsed sections whose content a page has not put into its HTML."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from vendorprobe.corpora.web.content import Content, is_empty, text_in

_TAB = re.compile(r"""role=["']?tab""")
_BOXES = ("div", "section", "pre")


class Folded(NamedTuple):
    """`labels` are of those that are known to be empty. With `may_be_more`, the markup does not show it."""

    labels: tuple[str, ...] = ()
    may_be_more: bool = False


def folded(content: Content) -> Folded:
    if not content.has_scripts:
        return Folded()
    labels = [text_in(each) for each in content.root.iter("details") if _holds_only_its_summary(each)]
    marked = content.root.xpath("//@aria-expanded[. = 'false']/..") if "aria-expanded" in content.markup else []
    if _TAB.search(content.markup):
        marked = content.root.xpath("//*[@role = 'tab' or @role = 'tabpanel' or @aria-expanded = 'false']")
    if not marked:
        return Folded(tuple(filter(None, labels)))
    by_id = {element.get("id"): element for element in content.root.xpath("//@id/..")}
    tabs = [each for each in marked if each.get("role") == "tab" and not _is_link(each)]
    panels = [each for each in marked if each.get("role") == "tabpanel"]
    filled = sum(not is_empty(each) for each in (*panels, *content.root.iter("template")))
    if filled < len(tabs):
        by_default = bool(panels) or not all(map(_has_a_box_for_each_tab, set(map(_bar_of, tabs))))
        labels += [text_in(tab) or "tab" for tab in tabs if _lacks_panel(tab, by_id, by_default=by_default)]
    toggles = [each for each in marked if each.get("role") in (None, "button") and _opens_a_section(each, content)]
    labels += [text_in(each) for each in toggles if _lacks_panel(each, by_id, by_default=_has_no_answer(each))]
    return Folded(tuple(filter(None, labels)), may_be_more=filled < len(tabs) or bool(toggles))


def _holds_only_its_summary(details: Any) -> bool:
    summary = details.find("summary")
    is_bare = summary is not None and text_in(summary) == text_in(details)
    return is_bare and all(is_empty(child) for child in details if child is not summary)


def _is_link(tab: Any) -> bool:
    """A tab that leads to another page is a menu."""
    return any(not link.get("href", "#").startswith(("#", "javascript:")) for link in tab.iter("a"))


def _bar_of(tab: Any) -> Any:
    """The element that holds it and the tabs beside it. A tab that is alone is its own."""
    return next((each for each in tab.iterancestors() if _tabs_in(each) > 1), tab)


def _has_a_box_for_each_tab(bar: Any) -> bool:
    """For panels that are not marked as such: whether as many boxes stand side by side after it as it has tabs."""
    boxes = (each for each in (*bar.iterdescendants(*_BOXES), *_following_boxes(bar)) if not is_empty(each))
    rows = Counter((box.getparent(), box.tag) for box in boxes if not _tabs_in(box))
    return max(rows.values(), default=1) >= _tabs_in(bar)


def _tabs_in(element: Any) -> int:
    return int(element.xpath("count(descendant-or-self::*[@role = 'tab'])"))


def _following_boxes(bar: Any) -> Iterator[Any]:
    """Those in the nearest element that has more than the bar. A wrapper around a bar may scroll it."""
    for holder in (bar, *bar.iterancestors()):
        if after := [each for each in holder.itersiblings() if not is_empty(each)]:
            return (box for each in after for box in each.iter(*_BOXES))
    return iter(())


def _opens_a_section(toggle: Any, content: Content) -> bool:
    is_central = content.is_in_main(toggle) or not content.mains
    return is_central and toggle.get("aria-haspopup", "false") == "false" and not _is_link(toggle)


def _has_no_answer(toggle: Any) -> bool:
    """Whether it asks a question, and nothing follows it but the next one. Other closed buttons may open anything."""
    if not (question := text_in(toggle)).endswith(("?", "？")):
        return False
    item = toggle
    while item.getparent() is not None and text_in(item.getparent()) == question:
        item = item.getparent()
    following = next((each for each in item.itersiblings() if not is_empty(each)), None)
    return following is None or bool(following.xpath("descendant-or-self::*[@aria-expanded]"))


def _lacks_panel(control: Any, by_id: dict[str, Any], *, by_default: bool) -> bool:
    if not (names := control.get("aria-controls", "").split()):
        return by_default
    return all(name not in by_id or is_empty(by_id[name]) for name in names)
