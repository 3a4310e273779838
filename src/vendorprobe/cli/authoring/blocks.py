"""Block quotations: where they start and end, and which of their lines only say who is quoted."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from vendorprobe.cli.authoring.quotations import MARKS, SOURCE, Paragraph

# Private-use characters, which carry the edges of a block quotation through a conversion to plain text.
START, END = "\U000f0100", "\U000f0101"
# And those of a <cite>, which is a byline if it closes a paragraph and is no part of its last sentence.
CITE, CITE_END = "\U000f0102", "\U000f0103"
_CLOSING_CITE = re.compile(rf"(\A|[.!?…。{MARKS}])[\s—–―-]*+{CITE}([^{CITE}]*?)[.!?]?{CITE_END}\.?\s*\Z")
_BYLINE = rf"(?:[—–―]|--){SOURCE}"
_IS_BYLINE = re.compile(_BYLINE)
# Anywhere else a dash may go on with the sentence.
_BEFORE_BYLINE = re.compile(rf"(?s:.*[.!?…。] *\n|\s*[{MARKS}].*[{MARKS}])\s*(?={_BYLINE})")


def between_edges(paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """With what stands between `START` and `END` as quoted."""
    depth = 0
    for paragraph in paragraphs:
        line = paragraph.line
        for piece in re.split(f"([{START}{END}])", paragraph.text):
            depth = max(0, depth + (piece == START) - (piece == END))
            if piece.strip() not in ("", START, END):
                yield Paragraph(piece, line, quoted=paragraph.quoted or depth > 0)
            line = line and line + piece.count("\n")


def without_bylines(paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """A byline becomes prose, in which marks still open a quotation."""
    follows_a_quotation = False
    for paragraph in paragraphs:
        text = _CLOSING_CITE.sub(r"\1\n— \2", paragraph.text) if paragraph.quoted else paragraph.text
        text = re.sub(f"[{CITE}{CITE_END}]", "", text).rstrip()
        paragraph = replace(paragraph, text=text)
        if follows_a_quotation and _IS_BYLINE.match(text.lstrip()):
            paragraph = replace(paragraph, quoted=False)
        elif paragraph.quoted and (quotation := _BEFORE_BYLINE.match(text)):
            yield replace(paragraph, text=quotation[0])
            paragraph = Paragraph(text[quotation.end() :], paragraph.line_at(quotation.end()))
        follows_a_quotation = paragraph.quoted
        yield paragraph
