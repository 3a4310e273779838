"""Links that open a page at a hit, and the pages within an llms-full.txt."""

import re
from bisect import bisect_right
from urllib.parse import quote, urldefrag

from markdown_it import MarkdownIt

from vendorprobe.corpora.evidence import Excerpt

# A fragment's term must lie within one block, and tabs separate cells.
_SENTENCE_END = re.compile(r"(?<=[.!?]) +|\t| \| ")
_REACH = 300
_WHOLE_WORDS, _END_WORDS = 12, 5


class Lines:
    """A page's text, by line number from 1."""

    def __init__(self, text: str) -> None:
        self._lines = lines = text.split("\n")
        # In an llms-full.txt each page starts with "# Title", then "Source: URL".
        self._sections = [
            (number, source[1])
            for number, line in enumerate(lines, 1)
            if line.startswith("# ")
            and (source := re.match(r"\s*(?:Source|URL): *(https?://\S+)", "\n".join(lines[number : number + 2])))
        ]

    def source(self, line: int) -> str | None:
        index = bisect_right(self._sections, line, key=lambda section: section[0])
        return self._sections[index - 1][1] if index else None

    def pdf_page(self, line: int) -> int:
        return 1 + sum(each.count("\f") for each in self._lines[:line])

    def sentence(self, line: int, excerpt: Excerpt) -> str:
        text = self._lines[line - 1]
        before, match = excerpt.before.rpartition("\n")[2][-15:], excerpt.match.partition("\n")[0][:30]
        clues = ((before + match, len(before)), (match, 0), (match.partition(" ")[0], 0))
        position = next((text.index(clue) + shift for clue, shift in clues if clue in text), 0)
        head = _SENTENCE_END.split(text[max(0, position - _REACH) : position])[-1]
        tail = _SENTENCE_END.split(text[position : position + _REACH])[0]
        # Fragments match whole words, so one that the reach cut in two is dropped.
        head = head.partition(" ")[2] if len(head) == _REACH else head
        return head + (tail.rpartition(" ")[0] if len(tail) == _REACH else tail)


def rendered(markdown: str) -> str:
    tokens = (child for block in MarkdownIt().parse(markdown.strip(" |")) for child in block.children or ())
    return "".join(token.content for token in tokens if token.type in ("text", "code_inline"))


def link(url: str, sentence: str) -> str:
    words = sentence.split()
    terms = [words] if len(words) <= _WHOLE_WORDS else [words[:_END_WORDS], words[-_END_WORDS:]]
    # quote leaves the hyphen, which in a fragment marks a prefix or a suffix.
    encoded = ",".join(quote(" ".join(term), safe="", errors="replace").replace("-", "%2D") for term in terms)
    return urldefrag(url).url + (f"#:~:text={encoded}" if words else "")
