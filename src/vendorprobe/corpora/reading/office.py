"""The XML inside Word, PowerPoint, Excel and OpenDocument files, as a line for each paragraph or cell."""

import re
from collections.abc import Mapping
from typing import Any, cast

# The members that tell such a file from any other ZIP archive, and those that hold what its reader sees.
MAIN = re.compile(r"word/document\d*\.xml|ppt/presentation\.xml|xl/workbook\.xml|content\.xml")
TEXT = re.compile(r"(word|ppt|xl)/(?!theme/|slideLayouts/|slideMasters/|styles|settings).*\.xml|(content|styles)\.xml")
EMBEDDED = re.compile(r"/embeddings/|^word/[^/]+\.(html?|mht|txt|docx)$|^Object \d+/content\.xml")

_BREAKS = {"p": "\n", "h": "\n", "si": "\n", "c": "\n", "br": "\n", "cr": "\n", "line-break": "\n"}
_BREAKS |= {"tab": "\t", "s": " ", "noBreakHyphen": "-"}
# Deleted text, a field's code, a second copy for older programs, and measurements.
_UNSEEN = frozenset({"del", "instrText", "Fallback", "tracked-changes", "posOffset", "align", "rPh"})
_DEEPEST = 250


class _Collector:
    """A parser target, so that a large sheet needs no tree."""

    def __init__(self) -> None:
        self._text = bytearray()
        # For each open element, whether it is hidden.
        self._hidden = [False]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._hidden) > _DEEPEST:
            raise ValueError("nested too deep")
        name = tag.rpartition("}")[2]
        is_reference = name == "c" and attributes.get("t") == "s"  # the number of a shared string
        self._hidden.append(self._hidden[-1] or name in _UNSEEN or is_reference)

    def end(self, tag: str) -> None:
        if not self._hidden.pop():
            self._text += _BREAKS.get(tag.rpartition("}")[2], "").encode()

    def data(self, text: str) -> None:
        if not self._hidden[-1] and not (text.isspace() and "\n" in text):
            self._text += text.replace("\u00ad", "").encode()

    def close(self) -> bytes:
        return bytes(self._text)


def text_of(xml: bytes) -> bytes:
    """Raises ValueError for XML that is damaged."""
    from lxml import etree

    parser = etree.XMLParser(target=cast(Any, _Collector()), resolve_entities=False, no_network=True)
    try:
        return cast(bytes, etree.fromstring(xml, parser))
    except etree.XMLSyntaxError as error:
        raise ValueError("damaged") from error
