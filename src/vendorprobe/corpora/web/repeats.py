"""Takes out of one form of a text what another form has already said, so that a hit in either counts once."""

import html
import re
from collections import defaultdict

_NEW_PASSAGE = re.compile(r"\s*([-*+>|<]|#+ |\d+[.)] |```|~~~)")
_MARKER = re.compile(r"^[\s>]*(\d+[.)] |(```|~~~).*)", re.M)
_TARGET = re.compile(r"\]\([^()\s]*(?: \"[^\"]*\")?\)")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>|\|")
_SHOWN_ATTRIBUTE = re.compile(r"\b(?:title|label|description|caption|name|type|default)=\"([^\"]*)\"")
_WITHIN_WORDS = re.compile(r"[*_`\\\[\]]")
_WORD = re.compile(r"\w+\+*")
_CLUE_WORDS = 3


class Repeats:
    """One text, cut into passages. A passage repeats if its words stand in the same order in another text."""

    def __init__(self, text: str, *, is_markdown: bool) -> None:
        self._lines = text.split("\n")
        self._passages = [
            (span, _pieces("\n".join(self._lines[span.start : span.stop]), is_markdown))
            for span in _spans(self._lines, is_markdown)
        ]
        # The pieces that no other text has had, by their first words.
        self._unseen: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for _, pieces in self._passages:
            for piece in pieces:
                self._unseen[_clue(piece)].add(piece)

    def strike(self, other: str, *, is_markdown: bool) -> None:
        said = f" {' '.join(_pieces(other, is_markdown))} "
        words = said.split()
        for length in range(1, _CLUE_WORDS + 1):
            for clue in self._unseen.keys() & zip(*(words[start:] for start in range(length)), strict=False):
                self._unseen[clue] = {piece for piece in self._unseen[clue] if f" {piece} " not in said}

    def rest(self) -> str:
        """The text with the lines of each repeated passage left blank, so that the others keep their numbers."""
        lines = list(self._lines)
        for span, pieces in self._passages:
            if pieces and not any(piece in self._unseen[_clue(piece)] for piece in pieces):
                for number in span:
                    lines[number] = ""
        return "\n".join(lines)


def _clue(piece: str) -> tuple[str, ...]:
    return tuple(piece.split(" ", _CLUE_WORDS)[:_CLUE_WORDS])


def _spans(lines: list[str], is_markdown: bool) -> list[range]:
    """Extracted text has a block to a line. In Markdown a paragraph may be wrapped."""
    spans: list[range] = []
    for number, line in enumerate(lines):
        previous = lines[number - 1].strip() if number else ""
        if is_markdown and line.strip() and previous[:1] not in ("", "#", "<") and not _NEW_PASSAGE.match(line):
            spans[-1] = range(spans[-1].start, number + 1)
        elif line.strip():
            spans.append(range(number, number + 1))
    return spans


def _pieces(text: str, is_markdown: bool) -> list[str]:
    """Runs of words that a page would show together. A component's title, or a table's cell, is a run of its own."""
    runs = [text]
    if is_markdown:
        text = _TARGET.sub("]", _MARKER.sub(" ", text))
        runs = [html.unescape(run) for run in (*_TAG.split(text), *_SHOWN_ATTRIBUTE.findall(text))]
    return [piece for run in runs if (piece := " ".join(_WORD.findall(_WITHIN_WORDS.sub("", run))))]
