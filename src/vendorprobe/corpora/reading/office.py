"""The XML inside Word, PowerPoint, Excel and OpenDocument files, as a line for each paragraph or cell."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, cast

from vendorprobe.corpora.reading import pictures

# The members that tell such a file from any other ZIP archive, and those that hold what its reader sees.
MAIN = re.compile(r"word/document\d*\.xml|ppt/presentation\.xml|xl/workbook\.xml|content\.xml")
TEXT = re.compile(r"(word|ppt|xl)/(?!theme/|slideLayouts/|slideMasters/|styles|settings).*\.xml|(content|styles)\.xml")
EMBEDDED = re.compile(r"/embeddings/|^word/[^/]+\.(html?|mht|txt|docx)$|^Object \d+/content\.xml")

_BREAKS = {"p": "\n", "h": "\n", "si": "\n", "c": "\n", "br": "\n", "cr": "\n", "line-break": "\n"}
_BREAKS |= {"tab": "\t", "s": " ", "noBreakHyphen": "-"}
# Deleted text, a field's code, a second copy for older programs, and measurements.
_UNSEEN = frozenset({"del", "instrText", "Fallback", "tracked-changes", "posOffset", "align", "rPh"})
_DEEPEST = 250
# A sheet and the element around it. The name of any other table is not shown.
_TABS = {("sheets", "sheet"), ("spreadsheet", "table")}
_FILE_NAMED = re.compile(rb"""(?:Target|href)=["'](?:[^"'<>]*/)?([^"'<>/]+)["']""")
_DRAWINGS = (".emf", ".wmf")
# With fewer characters than this for each, a document says what it has to say in its pictures, as a PDF's page does.
_CHARACTERS_PER_PICTURE = 200


class _Collector:
    """A parser target, so that a large sheet needs no tree."""

    def __init__(self) -> None:
        self._text = bytearray()
        # For each open element, its name and whether it is hidden.
        self._names, self._hidden = [""], [False]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._hidden) > _DEEPEST:
            raise ValueError("nested too deep")
        name = _local(tag)
        is_reference = name == "c" and attributes.get("t") == "s"  # the number of a shared string
        self._hidden.append(self._hidden[-1] or name in _UNSEEN or is_reference)
        if (self._names[-1], name) in _TABS:
            self._text += "".join(f"{tab}\n" for key, tab in attributes.items() if _local(key) == "name").encode()
        self._names.append(name)

    def end(self, tag: str) -> None:
        name = self._names.pop()
        if not self._hidden.pop():
            self._text += _BREAKS.get(name, "").encode()

    def data(self, text: str) -> None:
        if not self._hidden[-1] and not (text.isspace() and "\n" in text):
            self._text += text.replace("\u00ad", "").encode()

    def close(self) -> bytes:
        return bytes(self._text)


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def text_of(xml: bytes) -> bytes:
    """Raises ValueError for XML that is damaged."""
    from lxml import etree

    parser = etree.XMLParser(target=cast(Any, _Collector()), resolve_entities=False, no_network=True)
    try:
        return cast(bytes, etree.fromstring(xml, parser))
    except etree.XMLSyntaxError as error:
        raise ValueError("damaged") from error


def is_pictured(members: Sequence[tuple[str, bytes]], text: bytes) -> bool:
    """Whether its pictures are its content, and do not just illustrate its text."""
    images = {name: content for name, content in members if name.lower().endswith((*pictures.IMAGES, *_DRAWINGS))}
    if not images or not text.strip():
        return bool(images)
    # Only those that a part with text names, which leaves out a thumbnail and a template's backgrounds.
    parts = (xml for name, xml in members if TEXT.fullmatch(name.replace("_rels/", "").removesuffix(".rels")))
    placed = {name.decode(errors="replace") for xml in parts for name in _FILE_NAMED.findall(xml)}
    shown = sum(
        name.lower().endswith(_DRAWINGS) or pictures.may_show_text(content)
        for name, content in images.items()
        if name.rpartition("/")[2] in placed
    )
    return len(text.decode().strip()) < shown * _CHARACTERS_PER_PICTURE
