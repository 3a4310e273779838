"""Markdown and MDX, without their markup."""

import re
from collections.abc import Iterator
from typing import Any

from vendorprobe.corpora.reading import markup
from vendorprobe.corpora.reading.rendition import Piece, replaced

_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})
# A reader sees that these start something new, so no term runs into one from what stands before it.
_APART = {"Item": "\n• ".encode(), "TableCell": b"| ", "Heading": b"\n# "}
_EMPHASIS = [{edge: kind} for edge in ("Start", "End") for kind in ("Emphasis", "Strong")]
_INDENT = re.compile(rb"^[ \t]+", re.M)
_FENCE = re.compile(rb"```+|~~~+")
_TARGET = re.compile(rb"\](?:\((?:[^()]|\([^()]{0,200}\)){0,2000}+\)|\[[^\[\]]{0,200}\])")
# The parser's events take about fifty times their source in memory.
_BLOCK_BYTES = 1 << 19


def rendered(data: bytes) -> Iterator[Piece]:
    import pyromark

    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
    for start, block in _blocks(data):
        events = pyromark.events_with_range(block.decode(), options=options)
        for event, place in events:
            # Nobody means 2*3*4 for 234.
            is_product = block[place["start"] - 1 : place["start"]].isdigit() and event in _EMPHASIS
            origin, seen = place["start"], b"*" if is_product else _seen(event)
            if "Code" in event:  # its text starts after its backticks
                origin = max(origin, block.find(seen, origin, place["end"]))
            yield start + origin, seen


def _seen(event: Any) -> bytes:
    if isinstance(event, str):  # a line break or a rule
        return b"\n"
    ((kind, content),) = event.items()
    if kind == "InlineHtml":
        return markup.seen_for_tag(content.encode())
    if kind in ("Text", "Code", "Html"):
        return str(content).encode()
    name = content if isinstance(content, str) else next(iter(content))
    if name in _INLINE:
        return b""
    return _APART.get(name, b"\n") if kind == "Start" else b"\n"


def _blocks(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Cut between paragraphs where there is one near, and never within a character."""
    start = 0
    while start < len(data):
        least = start + _BLOCK_BYTES
        cuts = (data.find(gap, least, least + _BLOCK_BYTES) for gap in (b"\n\n", b"\n", b" "))
        end = next((cut for cut in cuts if cut >= 0), min(len(data), least + _BLOCK_BYTES))
        while end < len(data) and data[end] & 0xC0 == 0x80:
            end += 1
        yield start, data[start:end]
        start = end


def unindented(data: bytes) -> Iterator[Piece]:
    """Inside a component or an admonition, indented text is prose and not code."""
    return replaced(data, _INDENT, lambda found: b"")


def unfenced(data: bytes) -> Iterator[Piece]:
    return replaced(data, _FENCE, lambda found: b"\n")


def sketch(data: bytes) -> bytes:
    return markup.sketch(_TARGET.sub(b"\1", data) if b"]" in data else data)
