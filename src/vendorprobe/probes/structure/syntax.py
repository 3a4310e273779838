"""The examiner that matches an ast-grep rule on a document's syntax tree."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ast_grep_py import SgNode, SgRoot

from vendorprobe import limits
from vendorprobe.probes.scan.document import Document, Spot, Unexaminable

# The parser recovers from an error by skipping text, or by inventing an empty token.
_SUSPECT: Any = {"rule": {"any": [{"kind": "ERROR"}, {"regex": "^$"}]}}
_DEFINITION = re.compile(
    r"(definition|declaration|_item|_spec|_specifier|variable_declarator|signature|module|^(class|method))$"
)
_NOT_A_SCOPE = re.compile(r"parameter|import|export|use_")
# What may stand between a name and its definition: `impl Store<T>`, `int *find()`, `func (s *Store) Find()`.
_WRAPPERS = ("generic_type", "function_declarator", "pointer_declarator", "qualified_identifier", "pointer_type")


class Matches(NamedTuple):
    found: int
    spots: tuple[Spot, ...]
    captured: tuple[str, ...]


@dataclass(frozen=True)
class _Parse:
    grammar: str

    def __call__(self, document: Document) -> SgNode | None:
        root = SgRoot(document.data.decode(errors="replace"), self.grammar).root()
        return None if any(map(_is_error, root.find_all(_SUSPECT))) else root


def _is_error(node: SgNode) -> bool:
    return node.kind() in ("ERROR", "block") or not node.is_named() or "identifier" in node.kind()


@dataclass(frozen=True)
class TreeMatcher:
    """Finds nothing, not even a zero, in a document that lacks `within`."""

    grammar: str
    # As JSON, which can be hashed.
    rule: str
    within: tuple[str, ...] = ()
    capture: str | None = None

    def examine(self, document: Document) -> Matches | None:
        if not all(name.encode() in document.data for name in self.within):
            return None
        if len(document.data) > limits.PARSED_BYTES:
            raise Unexaminable("too large to parse")
        if (root := document.derived(_Parse(self.grammar))) is None:
            raise Unexaminable("unparsable")
        scopes = [root]
        for name in self.within:
            scopes = [definition for scope in scopes for definition in _definitions(scope, name)]
        if not scopes:
            return None
        nodes = dict(sorted({_place(node): node for scope in scopes for node in self.find(scope)}.items()))
        captured = [text for node in nodes.values() for text in self._captured(node)]
        lines = document.data.decode(errors="replace").split("\n") if nodes else []
        spots = tuple(_spot(node, lines) for node in list(nodes.values())[: limits.HITS])
        return Matches(len(nodes), spots, tuple(captured))

    def find(self, scope: SgNode) -> list[SgNode]:
        config: Any = {"rule": json.loads(self.rule)}
        return scope.find_all(config)

    def finds(self, specimen: str) -> bool:
        """A specimen may be a fragment, so it need not parse cleanly."""
        nodes = self.find(SgRoot(specimen, self.grammar).root())
        return any(self.capture is None or self._captured(node) for node in nodes)

    def _captured(self, node: SgNode) -> list[str]:
        if self.capture is None:
            return []
        single = node.get_match(self.capture)
        several = (n for n in node.get_multiple_matches(self.capture) if n.is_named() and "comment" not in n.kind())
        return [" ".join(each.text().split()) for each in ([single] if single else several)]


def _place(node: SgNode) -> tuple[int, int, str]:
    return node.range().start.index, node.range().end.index, node.kind()


def _spot(node: SgNode, lines: list[str]) -> Spot:
    start, end, text = node.range().start, node.range().end, node.text()
    shown = "\n".join(text[:600].split("\n")[:8])
    before = "\n".join([*lines[max(0, start.line - 1) : start.line], lines[start.line][: start.column]])[-160:]
    return Spot(start.line + 1, before, shown, lines[end.line][end.column : end.column + 160] if shown == text else "")


def _definitions(scope: SgNode, name: str) -> Iterator[SgNode]:
    for node in scope.find_all(regex=f"^{re.escape(name)}$"):
        parent = node.parent()
        while parent and parent.kind() in _WRAPPERS:
            node, parent = parent, parent.parent()
        if parent and parent.kind() == "parameter_declaration":  # a Go method belongs to its receiver's type
            parameters = parent.parent()
            method = parameters and parameters.parent()
            if method and parameters and _is(method.field("receiver"), parameters):
                yield method
        elif parent and _DEFINITION.search(parent.kind()) and not _NOT_A_SCOPE.search(parent.kind()):
            named = parent.field("type") if parent.kind() == "impl_item" else parent.field("name")
            first = next((child for child in parent.children() if "identifier" in child.kind()), None)
            if _is(named or parent.field("declarator") or first, node):
                yield parent


def _is(one: SgNode | None, other: SgNode) -> bool:
    return one is not None and _place(one) == _place(other)


def rule_problem(matcher: TreeMatcher, specimen: str | None) -> str | None:
    """Why the rule can't be used. ast-grep itself accepts a pattern that is not code, and then finds nothing."""
    try:
        matcher.find(SgRoot("", matcher.grammar).root())
    except Exception as error:  # it raises nothing more specific
        causes = str(error).partition("Stack backtrace")[0]
        return "ast-grep rejects it: " + " ".join(re.split(r"\n\s+\d+: ", causes)[-1].split())
    if specimen is None or not matcher.finds(specimen):
        for pattern in _patterns(json.loads(matcher.rule)):
            if not _is_code(pattern, matcher.grammar):
                return f"the pattern `{pattern}` is not {matcher.grammar}. Complete it, or add a `specimen` it matches."
    return None


def _patterns(rule: object, key: str = "") -> Iterator[str]:
    if isinstance(rule, str) and key in ("pattern", "context"):
        yield rule
    elif isinstance(rule, dict | list):
        for name, part in rule.items() if isinstance(rule, dict) else enumerate(rule):
            yield from _patterns(part, str(name))


def _is_code(pattern: str, grammar: str) -> bool:
    for several in ("x", ""):
        code = re.sub(r"\$\$\$[A-Z0-9_]*" if several else r"\$\$\$[A-Z0-9_]*\s*,?", several, pattern)
        code = re.sub(r"\$\$?([A-Z_][A-Z0-9_]*)", r"$x" if grammar in ("php", "bash") else "x", code)
        for frame in ("{}", "{};", "fn f() {{ {} }}", "void f() {{ {}; }}", "func f() {{ {} }}"):
            if not SgRoot(frame.format(code), grammar).root().find(kind="ERROR"):
                return True
    return False
