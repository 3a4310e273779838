"""The examiner that matches an ast-grep rule on a document's syntax tree."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ast_grep_py import SgNode, SgRoot

from vendorprobe import limits
from vendorprobe.probes.scan.document import Document, Spot, Unexaminable
from vendorprobe.probes.structure.calls import with_calls_in_context
from vendorprobe.probes.structure.embedded import Code, code_in
from vendorprobe.probes.structure.forms import Form, parse, plain_forms, respelled_forms
from vendorprobe.probes.structure.nodes import span

_DEFINITION = re.compile(
    r"(definition|declaration|_item|_spec|_specifier|variable_declarator|signature|module|^(class|method))$"
)
_ABOUT_CALLS = re.compile(r'[\w>]\(|"kind": "call')
_NOT_A_SCOPE = re.compile(r"parameter|import|export|use_")
# What may stand between a name and its definition: `impl Store<T>`, `int *find()`, `func (s *Store) Find()`.
_WRAPPERS = ("generic_type", "function_declarator", "pointer_declarator", "qualified_identifier", "pointer_type")


class Matches(NamedTuple):
    found: int
    spots: tuple[Spot, ...]
    captured: tuple[str, ...]


class _Tree:
    """One piece of code, parsed. Its `root` is None if that failed."""

    def __init__(self, code: Code) -> None:
        self.code = code
        root = SgRoot(code.text, code.grammar).root() if code.is_fragment else parse(code.text, code.grammar)
        self.root = None if code.is_unread else root

    @cached_property
    def plain(self) -> list[Form]:
        return plain_forms(self.root, self.code.text, self.code.grammar) if self.root else []

    @cached_property
    def respelled(self) -> list[Form]:
        return respelled_forms([Form(self.root), *self.plain], self.code.grammar) if self.root else []


class _Match(NamedTuple):
    node: SgNode
    form: Form
    code: Code


@dataclass(frozen=True)
class _Parse:
    grammar: str

    def __call__(self, document: Document) -> list[_Tree]:
        pieces = code_in(document.data.decode(errors="replace"), document.text.ending, self.grammar)
        if sum(len(code.text) for code in pieces) > limits.PARSED_BYTES:
            raise Unexaminable("too large to parse")
        return [_Tree(code) for code in pieces]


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
        trees = document.derived(_Parse(self.grammar))
        scoped = [tree for tree in trees if tree.root and self._scopes(tree.root)]
        found = [match for tree in scoped for match in self._matches(tree)]
        captured = tuple(text for match in found for text in self._captured(match))
        spots = tuple(map(_spot, found[: limits.HITS]))
        if any(tree.root is None for tree in trees):
            raise Unexaminable("unparsable", Matches(len(found), spots, captured) if found else None)
        return Matches(len(found), spots, captured) if scoped or not self.within else None

    def _scopes(self, root: SgNode) -> list[SgNode]:
        scopes = [root]
        for name in self.within:
            scopes = [definition for scope in scopes for definition in _definitions(scope, name)]
        return scopes

    def _matches(self, tree: _Tree) -> list[_Match]:
        """In order. One that ends where a match in an earlier form does is that match."""
        matches: dict[tuple[int, int, str], _Match] = {}
        for form in self._forms(tree):
            known = {place[1:] for place in matches}
            nodes = {
                (*form.span(node), node.kind()): node for scope in self._scopes(form.root) for node in self.find(scope)
            }
            matches |= {place: _Match(node, form, tree.code) for place, node in nodes.items() if place[1:] not in known}
        return [matches[place] for place in sorted(matches)]

    def _forms(self, tree: _Tree) -> list[Form]:
        """Respelling makes tuples and brackets that the code does not have, so it serves only a rule about calls."""
        assert tree.root
        if not self._may_have_other_forms(tree.code.text):
            return [Form(tree.root)]
        return [Form(tree.root), *tree.plain, *(tree.respelled if _ABOUT_CALLS.search(self.rule) else ())]

    def _may_have_other_forms(self, text: str) -> bool:
        """A rule that says what a node must not have is about the code as it is written."""
        rule = json.loads(self.rule)
        names = re.findall(r"(?<![$\w])[A-Za-z_]\w+", rule["pattern"]) if isinstance(rule.get("pattern"), str) else ()
        return '"not":' not in self.rule and all(name in text for name in names)

    def find(self, scope: SgNode) -> list[SgNode]:
        return scope.find_all(self._config)

    @cached_property
    def _config(self) -> Any:
        return {"rule": with_calls_in_context(json.loads(self.rule), self.grammar)}

    def finds(self, specimen: str) -> bool:
        """A specimen may be a fragment, so it need not parse cleanly."""
        tree = _Tree(Code(specimen, self.grammar, is_fragment=True))
        matches = (_Match(node, form, tree.code) for form in self._forms(tree) for node in self.find(form.root))
        return any(self.capture is None or self._captured(match) for match in matches)

    def _captured(self, match: _Match) -> list[str]:
        node, form, code = match
        if self.capture is None:
            return []
        single = node.get_match(self.capture)
        several = (n for n in node.get_multiple_matches(self.capture) if n.is_named() and "comment" not in n.kind())
        return [" ".join(code.text[slice(*form.span(each))].split()) for each in ([single] if single else several)]


def _place(node: SgNode) -> tuple[int, int, str]:
    return *span(node), node.kind()


def _spot(match: _Match) -> Spot:
    node, form, code = match
    start, end = form.span(node)
    text = code.text[start:end]
    shown = "\n".join(text[:600].split("\n")[:8])
    before = "\n".join(code.text[max(0, start - 160) : start].split("\n")[-2:])
    after = code.text[end : end + 160].partition("\n")[0] if shown == text else ""
    return Spot(code.line + (node.range().start.line if code.has_lines else 0), before, shown, after)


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
