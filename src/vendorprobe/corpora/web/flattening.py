"""A page's tree as lines of text.

A stylesheet walks the tree, because libxslt does that many times faster than Python, and while other threads run.
It leaves marks in the text, for which it takes Unicode's noncharacters, and the marks are then turned into layout.
"""

import re
from typing import Any, NamedTuple

from lxml import etree

from vendorprobe.corpora.reading.markup import BREAKS

_LINE, _CELL, _NODE, _PREFORMATTED, _NOSCRIPT = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4"
_BLOCKS = [tag for tag, gap in BREAKS.items() if gap == "\n"]
_CELLS = [tag for tag, gap in BREAKS.items() if gap == "\t"]
_RUN_OF_SPACES = re.compile("  +")
_STYLESHEET = f"""
<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">
  <output method="text" encoding="utf-8"/>
  <template match="text()"><value-of select="."/>{_NODE}</template>
  <template match="{"|".join(_BLOCKS)}">{_LINE}<apply-templates/>{_LINE}</template>
  <template match="{"|".join(_CELLS)}">{_CELL}<apply-templates/>{_CELL}</template>
  <template match="script|style" priority="1"/>
  <template match="title[not(ancestor::svg)]" priority="1">{_CELL}{_CELL}</template>
  <template match="pre[not(ancestor::pre)]" priority="1"
    >{_LINE}{_PREFORMATTED}<apply-templates/>{_PREFORMATTED}{_LINE}</template>
  <template match="noscript[not(ancestor::noscript)]" priority="1"
    >{_LINE}{_NOSCRIPT}<apply-templates/>{_NOSCRIPT}{_LINE}</template>
</stylesheet>
"""
_MARKED = etree.XSLT(etree.XML(_STYLESHEET))


class Flat(NamedTuple):
    text: str
    # Without what only a browser that runs no scripts would show, and not laid out.
    with_scripts_on: str


def flattened(tree: Any) -> Flat:
    marked = str(_MARKED(tree))
    stretches = marked.split(_PREFORMATTED)
    stretches[::2] = map(_flowed, stretches[::2])
    text = "".join(stretches)
    for mark, layout in ((_NODE, ""), (_NOSCRIPT, ""), (_LINE, "\n"), (_CELL, "\t")):
        text = text.replace(mark, layout)
    lines = (line.strip(" \t") for line in text.split("\n"))
    return Flat("\n".join(filter(None, lines)), "".join(marked.split(_NOSCRIPT)[::2]))


def _flowed(text: str) -> str:
    for space in "\t\r\n\f":
        text = text.replace(space, " ")
    return _RUN_OF_SPACES.sub(" ", text)
