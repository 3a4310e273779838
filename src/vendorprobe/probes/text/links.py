"""The `links` probe: links between Markdown files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, link

from vendorprobe.probes import commands
from vendorprobe.probes.documents import Search, SearchingClaim, first_hits
from vendorprobe.probes.interface import Steps
from vendorprobe.probes.measurement import Finding
from vendorprobe.probes.scan.document import Document, Spot

_MARKDOWN = (".md", ".mdx", ".markdown")
_WIKILINK = re.compile(r"\[\[(?!#)[^\[\]\n]*[^\[\]\s][ \t]*\]\](?!\()")


def _note_links(state: StateInline, silent: bool) -> bool:
    """An inline rule, so that the parser itself keeps code spans and escapes out, and we learn positions."""
    start, tokens = state.pos, len(state.tokens)
    if wikilink := _WIKILINK.match(state.src, start, min(state.posMax, start + 1000)):
        state.pos, kind = wikilink.end(), "wikilinks"
    elif link(state, silent):
        target = next((str(t.attrs["href"]) for t in state.tokens[tokens:] if t.type == "link_open"), "")
        path = unquote(re.split(r"[#?]", target)[0]).lower()
        kind = "relative" if path.endswith(_MARKDOWN) and not re.match(r"[a-z][a-z0-9+.-]*:|//", path) else ""
    else:
        return False
    if kind and not silent:
        token = state.push("noted", "", 0)
        token.meta = {"kind": kind, "lines_above": state.src.count("\n", 0, start)}
        token.content = state.src[start : state.pos]
    return True


@cache
def _parser() -> MarkdownIt:
    # Without HTML blocks, so that links inside a component's tags are seen.
    parser = MarkdownIt("commonmark", {"html": False})
    parser.inline.ruler.at("link", _note_links)
    return parser


@dataclass(frozen=True)
class LinkFinder:
    def examine(self, document: Document) -> tuple[tuple[str, Spot], ...] | None:
        return tuple(self._links(document.data.decode(errors="replace"))) or None

    def _links(self, text: str) -> Iterator[tuple[str, Spot]]:
        for block in _parser().parse(text):
            for token in block.children or ():
                if token.type == "noted" and block.map:
                    line = block.map[0] + token.meta["lines_above"] + 1
                    yield token.meta["kind"], Spot(line, "", token.content[:300], "")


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
            command=commands.grep(inquiry.corpus, self, ["-InoP"], [r"\[\[.+?\]\]", r"\]\((?!\w+:)[^)]+\.mdx?\b"]),
        )
