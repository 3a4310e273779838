"""Parses code, and again with its calls in their plain form, so that one pattern finds a call however it is spelled.

Each other form is the same text with a few characters blanked or put in, so a node's place in the text can be told.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import Any, NamedTuple

from ast_grep_py import SgNode, SgRoot

from vendorprobe.probes.structure.calls import Edits, respellings
from vendorprobe.probes.structure.nodes import span

# The parser recovers from an error by skipping text, or by inventing an empty token.
_SUSPECT: Any = {"rule": {"any": [{"kind": "ERROR"}, {"regex": "^$"}]}}


def _within(kind: str, *parents: str) -> dict[str, Any]:
    return {"kind": kind, "inside": {"any": [{"kind": parent} for parent in parents]}}


def _token(regex: str, *parents: str) -> dict[str, Any]:
    return {"regex": f"^(?:{regex})$", "inside": {"any": [{"kind": parent} for parent in parents]}}


_OPTIONAL = _token(r"\?\.", "member_expression", "call_expression", "subscript_expression")
_TYPED = [_OPTIONAL, _token("!", "non_null_expression")]
_TYPE_ARGUMENTS = _within("type_arguments", "call_expression", "new_expression")
# The grammar takes `await f<T>()` for a call of `await f`.
_MISREAD_AWAIT = {"regex": "^await$", "inside": _within("await_expression", "call_expression")}
_TYPESCRIPT = ([*_TYPED, _TYPE_ARGUMENTS], [*_TYPED, _MISREAD_AWAIT], [_TYPE_ARGUMENTS])
_GO_CONVERSION = {"kind": "type_arguments", "inside": _within("generic_type", "type_conversion_expression")}
# For each grammar, what each further form leaves out.
_LEFT_OUT: dict[str, tuple[list[dict[str, Any]], ...]] = {
    "typescript": _TYPESCRIPT,
    "tsx": _TYPESCRIPT,
    "javascript": ([_OPTIONAL],),
    "rust": ([_within("type_arguments", "generic_function"), _token("::", "generic_function")],),
    "go": ([_within("type_arguments", "call_expression"), _GO_CONVERSION],),
    "java": ([_within("type_arguments", "method_invocation")],),
    "csharp": (
        [
            _token(r"\?", "conditional_access_expression"),
            _token("!", "postfix_unary_expression"),
            _within("type_argument_list", "generic_name"),
        ],
    ),
    "dart": (
        [
            _token(r"\?\.", "null_aware_member_expression"),
            _token("!", "null_assertion_expression"),
            _within("type_arguments", "instantiation_expression"),
        ],
    ),
    "php": ([_token(r"\?->", "nullsafe_member_call_expression", "nullsafe_member_access_expression")],),
    "scala": ([_within("type_arguments", "generic_function")],),
    "kotlin": (
        [
            _token(r"\?\.", "navigation_suffix"),
            _token("!!", "postfix_expression"),
            _within("type_arguments", "call_suffix"),
        ],
    ),
    "swift": ([_token(r"\?", "navigation_expression"), _token("!", "postfix_expression")],),
    "ruby": ([_token(r"&\.", "call")],),
    "cpp": ([_within("template_argument_list", "template_method", "template_function")],),
}
_JSX_TEXT: Any = {"rule": {"any": [{"kind": "jsx_text"}, _within("string", "jsx_attribute")]}}


class Form(NamedTuple):
    root: SgNode
    # The places in this form of the characters that were put in, in order.
    inserted: tuple[int, ...] = ()

    def span(self, node: SgNode) -> tuple[int, int]:
        """In the text as it is written."""
        start, end = span(node)
        return start - bisect_left(self.inserted, start), end - bisect_left(self.inserted, end)


def parse(text: str, grammar: str) -> SgNode | None:
    """None if the parser skipped or invented anything."""
    root = SgRoot(text, grammar).root()
    if _has_errors(root) and grammar in ("tsx", "javascript") and "&" in text:
        # The grammar rejects a bare & in JSX text. A bar is good both there and in code, and shows where that text is.
        prose = SgRoot(text.replace("&", "|"), grammar).root().find_all(_JSX_TEXT)
        characters = list(text)
        for start, end in map(span, prose):
            characters[start:end] = text[start:end].replace("&", "|")
        root = SgRoot("".join(characters), grammar).root()
    return None if _has_errors(root) else root


def _has_errors(root: SgNode) -> bool:
    suspects = root.find_all(_SUSPECT)
    return any(n.kind() in ("ERROR", "block") or not n.is_named() or "identifier" in n.kind() for n in suspects)


def plain_forms(root: SgNode, text: str, grammar: str) -> list[Form]:
    """Those that differ from the text."""
    forms = []
    for rules in _LEFT_OUT.get(grammar, ()):
        config: Any = {"rule": {"any": rules}}
        if nodes := root.find_all(config):
            forms.append(_blanked(text, nodes))
    return [Form(SgRoot(form, grammar).root()) for form in dict.fromkeys(forms)]


def respelled_forms(forms: Iterable[Form], grammar: str) -> list[Form]:
    """Of those that have a call of another shape than `f(…)`. Nothing may have been put into them yet."""
    edited = ((form.root, list(filter(any, respellings(form.root, grammar)))) for form in forms)
    return [_edited(root, edits, grammar) for root, edits in edited if edits]


def _edited(root: SgNode, edits: list[Edits], grammar: str) -> Form:
    # A root starts at its first token.
    start = root.range().start
    characters = [*(" " * (start.index - start.line) + "\n" * start.line + root.text()), "\n"]
    for first, last in (each for edit in edits for each in edit.blanked):
        characters[first:last] = re.sub(r"[^\n]", " ", "".join(characters[first:last]))
    inserted: list[int] = []
    for place, text in sorted((each for edit in edits for each in edit.inserted), key=lambda each: each[0]):
        characters[place] = characters[place][:-1] + text + characters[place][-1:]
        inserted += range(place + len(inserted), place + len(inserted) + len(text))
    return Form(SgRoot("".join(characters), grammar).root(), tuple(inserted))


def _blanked(text: str, nodes: Iterable[SgNode]) -> str:
    characters = list(text)
    for start, end in map(span, nodes):
        # `a?.b` keeps its dot, and `a?.()` does not.
        if text[end - 1] == "." and not text[end : end + 20].lstrip().startswith(("(", "[", "<")):
            end -= 1
        elif text[start:end] == "?->":
            end = start + 1
        characters[start:end] = re.sub(r"[^\n]", " ", text[start:end])
    return "".join(characters)
