"""Where a hit stands: in code, a comment, a string or a docstring, and whether in a test."""

import re
from bisect import bisect_right
from typing import TYPE_CHECKING

from vendorprobe import limits
from vendorprobe.corpora.reading.formats import ending_of
from vendorprobe.corpora.stands import Stands
from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.structure.languages import SUFFIXES

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_NOT_CODE = ("markdown", "html", "json")
_GRAMMARS = {suffix: name for name, suffixes in SUFFIXES.items() if name not in _NOT_CODE for suffix in suffixes}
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


def stands(document: Document, offset: int) -> Stands | None:
    """None in prose, and in a language that has no parser here."""
    if (node := document.derived(_tree)) is None:
        return None
    before = document.data[document.data.rfind(b"\n", 0, offset) + 1 : offset]
    place = document.line_at(offset) - 1, len(before.decode(errors="ignore"))
    found: Stands = "code"
    while node := _child_at(node, place):
        if "comment" in node.kind():
            return "comment"
        if _STRING.search(node.kind()) and found == "code":
            found = "docstring" if _is_a_statement(node, document.text.ending) else "string"
        elif _INTERPOLATION.search(node.kind()):
            found = "code"
    return found


def _tree(document: Document) -> "SgNode | None":
    if (grammar := _GRAMMARS.get(document.text.ending)) is None or len(document.data) > _LARGEST:
        return None
    from ast_grep_py import SgRoot

    return SgRoot(document.data.decode(errors="replace"), grammar).root()


def _child_at(node: "SgNode", place: tuple[int, int]) -> "SgNode | None":
    children = node.children()
    index = bisect_right(children, place, key=lambda child: (child.range().start.line, child.range().start.column))
    if index and place < ((end := children[index - 1].range().end).line, end.column):
        return children[index - 1]
    return None


def _is_a_statement(string: "SgNode", ending: str) -> bool:
    """In Python, a string by itself does nothing, wherever it stands."""
    parent = string.parent()
    is_alone = parent is not None and parent.kind() in ("expression_statement", "block", "module")
    return is_alone and _GRAMMARS[ending] == "python"
