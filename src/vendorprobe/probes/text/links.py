"""The `links` probe: links between Markdown files."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline, link
from markdown_it.token import Token
from markdown_it.utils import EnvType

from vendorprobe.probes import commands
from vendorprobe.probes.documents import Search, SearchingClaim, first_hits
from vendorprobe.probes.interface import Steps
from vendorprobe.probes.measurement import Finding
from vendorprobe.probes.scan.coverage import is_media
from vendorprobe.probes.scan.document import Document, Spot, Unexaminable
from vendorprobe.probes.text import dialects

_MARKDOWN = (".md", ".mdx", ".markdown")
_WIKILINK = re.compile(r"\[\[(?!#)([^\[\]\n]*[^\[\]\s])[ \t]*\]\](?!\()")
# An anchor's or a component's.
_HREF = re.compile(r"""<(?:a|[A-Z][\w.]*)(?=\s)[^<>]*?\s(?i:href)\s*=\s*\{?(?:"([^"]*)"|'([^']*)'|([^\s<>]+))""")
# What opens a comment or HTML's own code, and what closes it.
_UNLINKED = {"<!--": "-->", "{/*": "*/}", "<pre": "</pre>", "<script": "</script>", "<style": "</style>"}
_OPENS_UNLINKED = re.compile(r"<!--|\{/\*|<(?:pre|script|style)(?=[\s>])")
_FOR_GREP = [r"\[\[.+?\]\]", r"\]\((?!\w+:)[^)]+\.mdx?\b", r"href=.(?!\w+:)[^ >]+\.mdx?\b"]


def _end_of_unlinked(text: str, start: int) -> int | None:
    if (opening := _OPENS_UNLINKED.match(text, start)) is None:
        return None
    end = text.find(closing := _UNLINKED[opening[0]], opening.end())
    return end + len(closing) if end >= 0 else None


def _keep_unlinked_whole(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A block rule, so that a blank line does not end a comment before the inline rule has seen all of it."""
    stop = _end_of_unlinked(state.src, state.bMarks[start] + state.tShift[start])
    if stop is None or (last := bisect_left(state.eMarks, stop)) >= end:
        return False
    if not silent:
        token = state.push("inline", "", 0)
        token.content, token.map = state.getLines(start, last + 1, state.blkIndent, False), [start, last + 1]
        state.line = last + 1
    return True


def _kind_of(target: str) -> str | None:
    path = unquote(re.split(r"[#?]", target)[0]).lower()
    return "relative" if path.endswith(_MARKDOWN) and not re.match(r"[a-z][a-z0-9+.-]*:|//", path) else None


def _note_links(state: StateInline, silent: bool) -> bool:
    """An inline rule, so that the parser itself keeps code spans and escapes out, and we learn positions."""
    start, tokens = state.pos, len(state.tokens)
    if wikilink := _WIKILINK.match(state.src, start, min(state.posMax, start + 1000)):
        name = re.split(r"\\?[|#]", wikilink[1])[0].strip().lower()
        state.pos, kind = wikilink.end(), None if is_media(name) or name.endswith(".pdf") else "wikilinks"
    elif tag := _HREF.match(state.src, start, state.posMax):
        state.pos, kind = tag.end(), _kind_of(tag[1] or tag[2] or tag[3] or "")
    elif (end := _end_of_unlinked(state.src, start)) and end <= state.posMax:
        state.pos, kind = end, None
    elif link(state, silent):
        kind = _kind_of(next((str(t.attrs["href"]) for t in state.tokens[tokens:] if t.type == "link_open"), ""))
    else:
        return False
    if kind and not silent:
        token = state.push("noted", "", 0)
        token.meta = {"kind": kind, "lines_above": state.src.count("\n", 0, start)}
        token.content = state.src[start : state.pos]
    return True


@cache
def _parser(*, indents_code: bool) -> MarkdownIt:
    # Without HTML blocks, so that links inside a component's tags are seen.
    parser = dialects.parser(indents_code=indents_code).disable(["html_block", "html_inline", "lheading"])
    parser.block.ruler.before("heading", "unlinked", _keep_unlinked_whole, {"alt": ["paragraph"]})
    parser.inline.ruler.at("link", _note_links)
    return parser


def _blocks(text: str, env: EnvType, *, indents_code: bool) -> Iterator[tuple[int, Token]]:
    """Each with the number of lines above it. `env` takes the definitions of links into the indented bodies."""
    previous = ""
    for block in _parser(indents_code=indents_code).parse(text, env):
        above = block.map[0] if block.map else 0
        if block.type == "code_block" and dialects.has_indented_body(previous):
            yield from ((above + more, each) for more, each in _blocks(block.content, env, indents_code=False))
        else:
            yield above, block
        previous = "" if block.type == "fence" else block.content or previous


@dataclass(frozen=True)
class LinkFinder:
    def examine(self, document: Document) -> tuple[tuple[str, Spot], ...] | None:
        text = document.data.decode(errors="replace").replace("\r\n", "\n")
        # In YAML a wikilink is one, but in TOML two brackets open a table.
        if (head := dialects.FRONT_MATTER.match(text)) and head[1] == "+++":
            text = dialects.without_front_matter(text, head)
        blocks = list(_blocks(dialects.with_footnotes_as_prose(text), {}, indents_code=document.text.ending != ".mdx"))
        links = tuple(
            (token.meta["kind"], Spot(above + token.meta["lines_above"] + 1, "", token.content[:300], ""))
            for above, block in blocks
            for token in block.children or ()
            if token.type == "noted"
        )
        if any(block.level >= dialects.DEEPEST - 1 for _, block in blocks):
            raise Unexaminable("nested too deep", links or None)
        return links or None


class LinksClaim(SearchingClaim):
    probe: Literal["links"]
    unit: Literal["all", "wikilinks", "relative"] = "all"

    def suffixes(self) -> tuple[str, ...]:
        return _MARKDOWN

    def measure(self, inquiry: Search) -> Steps:
        findings = inquiry.ask(LinkFinder())
        yield
        every = ((path, kind, spot) for path, found in findings.in_order() for kind, spot in found)
        links = [(path, kind, spot) for path, kind, spot in every if self.unit in ("all", kind)]
        return Finding(
            value=len(links),
            hits=first_hits(spot.hit(path, kind) for path, kind, spot in links),
            command=commands.grep(inquiry.corpus, self, ["-InoP"], _FOR_GREP),
        )
