"""Where a hit stands: in code, a comment, a string or a docstring, and whether in a test."""

import json
import re
from bisect import bisect_right
from dataclasses import dataclass
from typing import TYPE_CHECKING

from vendorprobe import limits
from vendorprobe.corpora.reading.formats import ending_of
from vendorprobe.corpora.stands import Stands
from vendorprobe.probes.scan.document import Document, Unexaminable
from vendorprobe.probes.structure.embedded import COMMENT, Code, cell_text, pieces_of
from vendorprobe.probes.structure.languages import SUFFIXES
from vendorprobe.probes.structure.scripts import Shebang, has_no_ending

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_NOT_CODE = ("markdown", "html", "json")
_GRAMMARS = {suffix: name for name, suffixes in SUFFIXES.items() if name not in _NOT_CODE for suffix in suffixes}
_GRAMMARS |= {".vue": "javascript", ".svelte": "javascript", ".ipynb": "python"}
_HASHED = ".toml .ini .cfg .conf .env .properties .r .pl .jl .ps1 .graphql .dockerfile .mk dockerfile makefile"
_LINE_COMMENTS = dict.fromkeys(_HASHED.split(), b"#") | {".sql": b"--"}
_LINE_COMMENTS |= dict.fromkeys((".jsonc", ".json5", ".proto", ".prisma", ".gradle", ".groovy", ".scss"), b"//")
_JSON_STRING = re.compile(r'"((?:[^"\\]|\\u[0-9a-fA-F]{4}|\\[^u])*+)(?:"|.*)', re.S)
_TEST = re.compile(
    r"(^|/)(tests?|__tests__|e2e|testdata)/|(^|/)(test_[^/]*|conftest|tests?)\.(py|rs)$"
    r"|[._-](test|spec)\.(?!md|json|ya?ml)\w+$|[a-z]Tests?\.(java|kt|cs|swift|scala|php)$"
)
_STRING = re.compile(r"string(_literal)?$|^heredoc_body$|^text_block$|quote_scalar$")
_INTERPOLATION = re.compile(r"interpolation|substitution")
# A label is not worth the memory of a larger tree.
_LARGEST = limits.PARSED_BYTES // 4


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_code(path: str) -> bool:
    return ending_of(path) in _GRAMMARS


def grammar_of(document: Document) -> str | None:
    """Of a source file, of a script, or of the code in a component or a notebook."""
    ending = document.text.ending
    return _GRAMMARS.get(ending) or (Shebang().examine(document) if has_no_ending(ending) else None)


def stands(document: Document, offset: int) -> Stands | None:
    """None in prose. In a language that has no parser here, only a line that is all comment is known."""
    if (grammar := grammar_of(document)) is None:
        marker = _LINE_COMMENTS.get(document.text.ending)
        line = document.data[document.data.rfind(b"\n", 0, offset) + 1 : offset + 2]
        return "comment" if marker and line.lstrip().startswith(marker) else None
    text, pieces = document.derived(_pieces)
    at = offset if len(text) == len(document.data) else len(document.data[:offset].decode(errors="replace"))
    code = next((code for code in pieces if code.span[0] <= at < code.span[1]), None)
    if code is None or code.is_unread:
        return None
    if code.grammar == COMMENT:
        return "comment"
    before = text[code.span[0] : at]
    if document.text.ending == ".ipynb":
        before = _in_cell(before)
    node = document.derived(_Tree(code.span, code.grammar))
    return _standing(node, (before.count("\n"), len(before.rpartition("\n")[2])), grammar) if node else None


def _standing(node: "SgNode", place: tuple[int, int], grammar: str) -> Stands:
    found: Stands = "code"
    while child := _child_at(node, place):
        node = child
        if "comment" in node.kind():
            return "comment"
        if _STRING.search(node.kind()) and found == "code":
            found = "docstring" if grammar == "python" and _is_a_statement(node) else "string"
        elif _INTERPOLATION.search(node.kind()):
            found = "code"
    return found


def _pieces(document: Document) -> tuple[str, list[Code]]:
    """Most of a large notebook is its output, so there the limit is on each cell."""
    if len(document.data) > _LARGEST and document.text.ending != ".ipynb":
        return "", []
    text = document.data.decode(errors="replace")
    try:
        return text, pieces_of(text, document.text.ending, grammar_of(document) or "")
    except Unexaminable:
        return text, []


@dataclass(frozen=True)
class _Tree:
    """Of one piece, as it is written."""

    span: tuple[int, int]
    grammar: str

    def __call__(self, document: Document) -> "SgNode | None":
        from ast_grep_py import SgRoot

        code = document.derived(_pieces)[0][slice(*self.span)]
        if len(code) > _LARGEST:
            return None
        return SgRoot(_in_cell(code) if document.text.ending == ".ipynb" else code, self.grammar).root()


def _in_cell(written: str) -> str:
    """The text of a cell's JSON, which may be cut off anywhere."""
    return cell_text(json.loads(f'"{string}"') for string in _JSON_STRING.findall(written))


def _child_at(node: "SgNode", place: tuple[int, int]) -> "SgNode | None":
    children = node.children()
    index = bisect_right(children, place, key=lambda child: (child.range().start.line, child.range().start.column))
    if index and place < ((end := children[index - 1].range().end).line, end.column):
        return children[index - 1]
    return None


def _is_a_statement(string: "SgNode") -> bool:
    """In Python, a string by itself does nothing, wherever it stands."""
    parent = string.parent()
    return parent is not None and parent.kind() in ("expression_statement", "block", "module")
