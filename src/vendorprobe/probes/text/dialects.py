"""What the Markdown of MkDocs, MDX and site generators adds to CommonMark: front matter, footnotes, indented bodies."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph

# Its delimiter, and the YAML or TOML. Dashes that no key follows are a rule.
FRONT_MATTER = re.compile(
    r"(---(?=[ \t]*\n(?:#[^\n]*\n)*[\w-]+ *[:=])|\+\+\+)[ \t]*\n(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.S
)
# The parser drops what lies deeper. Each list within a list takes two levels.
DEEPEST = 100
_FOOTNOTE = re.compile(r"^([ >]*)(?=\[\^[^\[\]\s]+\]:)", re.M)
_HAS_INDENTED_BODY = re.compile(r"^ *(?:!!!|\?\?\?|===|:|\\\[\^|<(?!!--))", re.M)


def without_front_matter(content: str, head: re.Match[str]) -> str:
    """With blank lines in its place."""
    return "\n" * head[0].count("\n") + content[head.end() :]


def with_footnotes_as_prose(content: str) -> str:
    """CommonMark takes some footnotes for definitions of links, and shows nothing of them."""
    return _FOOTNOTE.sub(r"\1\\", content)


def has_indented_body(block: str) -> bool:
    """After an admonition, a definition, a footnote or a tag, what is indented is its body and no code."""
    return bool(_HAS_INDENTED_BODY.search(block))


def parser(*, indents_code: bool) -> MarkdownIt:
    """Indentation makes no code in MDX, nor within an indented body."""
    made = MarkdownIt("commonmark", {"maxNesting": DEEPEST}).disable([] if indents_code else ["code"])

    def until_a_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        """CommonMark runs a paragraph on through any indented line, even one that opens a fence."""
        paragraph(state, start, end, silent)
        prose = state.tokens[-2]
        lines = prose.content.split("\n")
        fence = next((n for n, line in enumerate(lines) if n and re.match(r"\s*(```+[^`]*$|~~~)", line)), None)
        if fence and (not indents_code or has_indented_body(prose.content)):
            state.line, prose.content = start + fence, "\n".join(lines[:fence])
        return True

    made.block.ruler.at("paragraph", until_a_fence)
    return made
