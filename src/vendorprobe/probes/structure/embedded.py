"""The code inside components and notebooks."""

import json
import re
from collections.abc import Callable, Iterator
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


_COMMENT = r"<!--.*?(?:-->|\Z)"
_SCRIPT = r"""<script\b(?P<attributes>(?:[^<>"']|"[^"]*"|'[^']*')*+)>(?P<script>.*?)(?:</script\s*>|\Z)"""
_STYLE = r"<style\b.*?(?:</style\s*>|\Z)"
_IN_VUE = r"""\{\{(?P<a>(?:(?!\{\{).)*?)\}\}|\s(?:[@:#]|v-)[\w.:\[\]-]*+\s*=\s*(?:"(?P<b>[^"]*)"|'(?P<c>[^']*)')"""
_BRACED = r"[^{}]"
for _ in range(6):
    _BRACED = rf"(?:[^{{}}]|\{{{_BRACED}*+\}})"
_IN_SVELTE = rf"\{{(?:[#:@](?:else )?\w+|\.\.\.)?(?P<a>{_BRACED}*+)\}}"
_LANGUAGE = re.compile(r"""\blang\s*=\s*["']?(\w+)""")
_DATA = re.compile(r"""(?:^|\s)(?:type|lang)\s*=\s*["']?[\w/+.-]*json""", re.I)
_GRAMMARS = {"ts": "typescript", "typescript": "typescript", "tsx": "tsx", "jsx": "tsx"}

# Magics that run the Python after them. Any other line for the shell or for IPython holds none.
_RUNS_PYTHON = r"(?:time|timeit|prun|capture|memit|writefile \S+\.py)\b"
_PYTHON_MAGIC = re.compile(rf"^([ \t]*)%{_RUNS_PYTHON}(?: +-\w+(?: +\d+)?)* *", re.M)
_NOT_PYTHON = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?(?:!(?!=)|%%?[A-Za-z])(?:.*\\\n)*.*|\?.*|[\w.]+\?\??)$", re.M)


def _component(template: str) -> Callable[[str, str], Iterator[Code]]:
    parts = re.compile("|".join((_COMMENT, _SCRIPT, _STYLE, template)), re.S | re.I)

    def read(text: str, grammar: str) -> Iterator[Code]:
        line, reached = 1, 0
        for found in parts.finditer(text):
            if group := found.lastgroup:
                line, reached = line + text.count("\n", reached, found.start(group)), found.start(group)
                if group != "script":
                    yield Code(found[group], grammar, line, is_fragment=True)
                elif not _DATA.search(found["attributes"]):
                    language = _LANGUAGE.search(found["attributes"])
                    yield Code(found[group], _GRAMMARS.get(language[1] if language else "", grammar), line)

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


def _cells(text: str, cells: list[Any], grammar: str) -> Iterator[Code]:
    """The parser gives no places, so each cell's source is looked up in the text."""
    keys, decoder = re.finditer(r'"source"\s*:\s*(?=(\[\s*)?)', text), json.JSONDecoder()
    line, reached = 1, 0
    for cell in cells:
        key = next((key for key in keys if decoder.raw_decode(text, key.end())[0] == cell["source"]), None)
        opening = (key and key[1]) or ""
        if key:
            line, reached = line + text.count("\n", reached, key.end()), key.end()
        source = "".join(cell["source"]).replace("\r\n", "\n")
        is_python = not source.lstrip().startswith("%%") or re.match(rf"\s*%%{_RUNS_PYTHON}", source)
        if cell["cell_type"] == "code" and is_python:
            source = _NOT_PYTHON.sub(_passed, _PYTHON_MAGIC.sub(r"\1", source))
            yield Code(source, grammar, line + opening.count("\n"), has_lines="\n" in opening)


def _passed(line: re.Match[str]) -> str:
    return f"{line[1]}pass" + "\n" * line[0].count("\n")


_READERS = {".vue": _component(_IN_VUE), ".svelte": _component(_IN_SVELTE), ".ipynb": _notebook}


def code_in(text: str, ending: str, grammar: str) -> list[Code]:
    """Raises `Unexaminable`."""
    return list(_READERS[ending](text, grammar)) if ending in _READERS else [Code(text, grammar)]
