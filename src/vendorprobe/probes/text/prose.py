"""Text as quotations are compared: normalised, with a way back to line numbers."""

import re
import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Iterator

from vendorprobe.probes.scan.document import CONTEXT_BYTES, Document, Spot, spot
from vendorprobe.probes.text.edges import whole_starts

_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff]")
_CURLY = ((re.compile("[‘’‚‛]"), "'"), (re.compile("[“”„‟]"), '"'))

# None of these removes a line break, so line numbers survive. Every repeat is bounded, so time stays linear.
_MARKER = re.compile(r"^[ \t]*(?:(?://[/!]?|#+|/\*+|(?:\*|--|;+|>)(?=\s))[ \t]*){1,4}", re.M)
_LINK = re.compile(r"(?<![\w\])])!?\[([^\[\]]{1,500})\]\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)")
_STARS = re.compile(r"(?<![\w*])(\*{1,3})(?=[^\s*])([^*]{1,2000}+)(?<=\S)\1(?![\w*])")
_UNDERSCORES = re.compile(r"(?<!\w)(_{1,3})(?=[^\s_])([^_]{1,2000}+)(?<=\S)\1(?!\w)")
_BLOCK_BYTES = 1 << 20
_DEEPEST_INDENT = 32


def normalise(text: str) -> str:
    return " ".join(_plain_characters(text).split())


def _plain_characters(text: str) -> str:
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    for curly, straight in _CURLY:
        text = curly.sub(straight, text)
    return text


def without_markup(text: str) -> str:
    """Without line-leading comment markers, links' targets, emphasis and backticks."""
    text = _LINK.sub(r"\1", _MARKER.sub("", text))
    for emphasis in (_STARS, _UNDERSCORES, _STARS):  # twice, for emphasis within emphasis
        text = emphasis.sub(r"\2", text)
    return text.replace("`", "")


class Prose:
    """A whole document, normalised, as UTF-8. Built block by block, to keep a large file's cost near its size."""

    def __init__(self, data: bytes, *, markup: bool) -> None:
        self.data = bytearray()
        self._line_starts, self._indents = array("Q", [0]), bytearray(1)
        for block in _blocks(data):
            text = _plain_characters(block.decode(errors="replace"))
            for index, line in enumerate((text if markup else without_markup(text)).split("\n")):
                if index:
                    self._line_starts.append(len(self.data))
                    self._indents.append(min(_DEEPEST_INDENT, len(line) - len(line.lstrip())))
                if words := line.split():
                    self.data += " ".join(words).encode() + b" "

    def starts(self, needle: bytes, *, partial: bool) -> Iterator[int]:
        """Unless `partial`, only where it neither starts nor ends inside a word or a number."""
        if partial:
            return (found.start() for found in re.finditer(re.escape(needle), self.data))
        return whole_starts(self.data, needle)

    def spot(self, start: int, end: int) -> Spot:
        before = self._in_lines(max(0, start - CONTEXT_BYTES - 1), start)
        match = self._in_lines(start, end)
        after = self._in_lines(end, min(len(self.data) - 1, end + CONTEXT_BYTES + 1))
        line = bisect_right(self._line_starts, start)
        return spot(before + match + after, len(before), len(before + match), line)

    def _in_lines(self, start: int, end: int) -> bytearray:
        """With its line breaks and indentation put back, since code can't be read without them."""
        text, starts = bytearray(), self._line_starts
        while (line := bisect_right(starts, start)) < len(starts) and starts[line] <= end:
            indent = self._indents[bisect_right(starts, starts[line]) - 1]
            text += self.data[start : starts[line] - 1] + b"\n" + b" " * indent
            start = starts[line]
        return text + self.data[start:end]


def as_written(document: Document) -> Prose:
    return Prose(document.data, markup=True)


def unmarked(document: Document) -> Prose:
    return Prose(document.data, markup=False)


def _blocks(data: bytes) -> Iterator[bytes]:
    """Cut only at white space, and between paragraphs where there is one near."""
    start = 0
    while start < len(data):
        least = start + _BLOCK_BYTES
        cuts = [data.find(gap, least, least + _BLOCK_BYTES) for gap in (b"\n\n", b"\n")] + [data.find(b" ", least)]
        end = next((cut for cut in cuts if cut >= 0), len(data))
        yield data[start:end]
        start = end
