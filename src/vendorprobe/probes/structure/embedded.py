"""The code inside components and notebooks."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from vendorprobe.probes.scan.document import Unexaminable


class Code(NamedTuple):
    """A whole file, a script, a cell or an expression."""

    text: str
    grammar: str
    # The line of the file that it starts on, from 1.
    line: int = 1
    # False where all of it stands on that line of the file, as in a notebook that is not indented.
    has_lines: bool = True
    # An expression of a template has some syntax of its own, so errors in it are no sign of code that went unseen.
    is_fragment: bool = False
    # In a language that has no parser here, such as a Pug template.
    is_unread: bool = False
    # Where it is written in the file, in characters.
    span: tuple[int, int] = (0, 0)


# The grammar of a comment in a template.
COMMENT = "html"

_COMMENT = r"(?P<comment><!--.*?(?:-->|\Z))"
_ATTRIBUTES = r"""(?:[^<>"']|"[^"]*"|'[^']*')*+"""
# A longer name, or one with a capital, is a component's.
_SCRIPT = rf"<script(?=[\s>])(?P<attributes>{_ATTRIBUTES})(?<!/)>(?P<script>.*?)(?:</script\s*>|\Z)"
_STYLE = rf"<style(?=[\s>]){_ATTRIBUTES}(?<!/)>.*?(?:</style\s*>|\Z)"
_OTHER_TEMPLATE = r"""<template\s(?:[^<>]*\s)?lang\s*=\s*["']?+(?!html\b)(?P<unread>\w+)"""
_IN_VUE = (
    r"\{\{(?P<a>(?:(?!\{\{).)*?)\}\}"
    r"""|\sv-for\s*=\s*(?P<mark>["'])(?:(?!(?P=mark)).)*?[\s)\]}](?:in|of)\s(?P<b>.*?)(?P=mark)"""
    r"""|\s(?:[@:#.]|v-)[\w.:\[\]-]*+\s*=\s*(?:"(?P<c>[^"]*)"|'(?P<d>[^']*)'|(?P<e>[^\s"'<>]+))"""
)
_BRACED = r"[^{}]"
for _ in range(6):
    _BRACED = rf"(?:[^{{}}]|\{{{_BRACED}*+\}})"
_IN_SVELTE = rf"\{{(?:[#:@](?:else )?\w+|\.\.\.)?(?P<a>{_BRACED}*+)\}}"
_LANGUAGE = re.compile(r"""\blang\s*=\s*["']?(\w+)""")
_DATA = re.compile(r"""(?:^|\s)(?:type|lang)\s*=\s*["']?[\w/+.-]*json""", re.I)
_GRAMMARS = {"ts": "typescript", "typescript": "typescript", "tsx": "tsx", "jsx": "tsx"}


def _component(template: str) -> Callable[[str, str], Iterator[Code]]:
    parts = re.compile("|".join((_COMMENT, _SCRIPT, _STYLE, _OTHER_TEMPLATE, template)), re.S)

    def read(text: str, grammar: str) -> Iterator[Code]:
        line, reached = 1, 0
        for found in parts.finditer(text):
            if group := found.lastgroup:
                line, reached = line + text.count("\n", reached, found.start(group)), found.start(group)
                code = Code(found[group], grammar, line, span=found.span(group))
                if group == "comment":
                    yield code._replace(grammar=COMMENT)
                elif group != "script":
                    yield code._replace(is_fragment=True, is_unread=group == "unread")
                elif not _DATA.search(found["attributes"]):
                    language = _LANGUAGE.search(found["attributes"])
                    yield code._replace(grammar=_GRAMMARS.get(language[1] if language else "", grammar))

    return read


def _notebook(text: str, grammar: str) -> Iterator[Code]:
    try:
        notebook = json.loads(text)
        metadata = notebook.get("metadata", {})
        language = metadata.get("language_info", {}).get("name") or metadata.get("kernelspec", {}).get("language")
        if (language or "python").lower().startswith("python"):
            yield from _cells(text, notebook["cells"], grammar)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Unexaminable("unparsable") from None


def cell_text(lines: Iterable[str]) -> str:
    """JSON can spell half of a surrogate pair, which the parser refuses."""
    return "".join(lines).encode(errors="replace").decode()


def _cells(text: str, cells: list[Any], grammar: str) -> Iterator[Code]:
    """The parser gives no places, so each cell's source is looked up in the text."""
    from vendorprobe.probes.structure.notebooks import python_in  # its expressions are slow to compile

    keys, decoder = re.finditer(r'"source"\s*:\s*(?=(\[\s*)?)', text), json.JSONDecoder()
    line, reached = 1, 0
    for cell in cells:
        values = ((key, *decoder.raw_decode(text, key.end())) for key in keys)
        key, end = next(((key, end) for key, value, end in values if value == cell["source"]), (None, 0))
        opening = (key and key[1]) or ""
        if key:
            line, reached = line + text.count("\n", reached, key.end()), key.end()
        source = python_in(cell_text(cell["source"]).replace("\r\n", "\n")) if cell["cell_type"] == "code" else None
        if source is not None:
            span = key.end() if key else 0, end
            yield Code(source, grammar, line + opening.count("\n"), has_lines="\n" in opening, span=span)


_READERS = {".vue": _component(_IN_VUE), ".svelte": _component(_IN_SVELTE), ".ipynb": _notebook}


def pieces_of(text: str, ending: str, grammar: str) -> list[Code]:
    """Its code, and a template's comments. Raises `Unexaminable`."""
    return list(_READERS[ending](text, grammar)) if ending in _READERS else [Code(text, grammar, span=(0, len(text)))]


def code_in(text: str, ending: str, grammar: str) -> list[Code]:
    """Raises `Unexaminable`."""
    return [code for code in pieces_of(text, ending, grammar) if code.grammar == grammar or code.grammar != COMMENT]
