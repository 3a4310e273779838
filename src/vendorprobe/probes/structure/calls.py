"""Respells as `f(…)` the calls that a grammar gives another shape, so that a pattern for a call finds them."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from ast_grep_py import SgNode, SgRoot

from vendorprobe.probes.structure.nodes import span


class Edits(NamedTuple):
    """Places are in characters."""

    blanked: tuple[tuple[int, int], ...] = ()
    inserted: tuple[tuple[int, str], ...] = ()


# A rule, and what to do with each node that it matches.
_Respelling = tuple[dict[str, Any], Callable[[SgNode], Edits]]


def _kinds(*kinds: str) -> dict[str, Any]:
    return {"any": [{"kind": kind} for kind in kinds]}


def _argument(kind: str, call: str, field: str = "arguments") -> dict[str, Any]:
    return {"kind": kind, "inside": {"kind": call, "field": field}}


def _enclose(node: SgNode) -> Edits:
    before = node.prev() or ((parent := node.parent()) and parent.prev())
    return Edits(inserted=((span(before)[1] if before else span(node)[0], "("), (span(node)[1], ")")))


def _no_arguments(node: SgNode) -> Edits:
    return Edits(inserted=((span(node)[1], "()"),))


def _enclose_within(node: SgNode) -> Edits:
    """Its own parentheses become the call's."""
    start, end = span(node)
    return Edits(inserted=((start + 1, "("), (end - 1, ")")))


def _called_operand(operator: SgNode) -> SgNode | None:
    """The outermost call that starts with this operation, which the grammar has ended at the callee's first name."""
    operation, *around = operator.ancestors()
    calls = (node for node in reversed(around) if node.kind() in ("call", "call_expression"))
    return next((call for call in calls if span(call)[0] == span(operation)[0]), None)


def _enclose_operand(operator: SgNode) -> Edits:
    call = _called_operand(operator)
    return Edits(inserted=((span(operator)[1], "("), (span(call)[1], ")"))) if call else Edits()


def _give_an_operand(operator: SgNode) -> Edits:
    """`!a.f()` becomes `!0 ^^ a.f()`, since Swift's grammar takes `!(…)` for a call."""
    return Edits(inserted=((span(operator)[1], "0 ^^ "),)) if _called_operand(operator) else Edits()


def _open_macro(bang: SgNode) -> Edits:
    """`m!(a)` becomes `(m[(a)])`, which is no call, nor anything else that a pattern spells. `m! {a}` is a block."""
    name, tokens = bang.prev(), bang.next()
    assert name
    assert tokens
    first = name
    while (colons := first.prev()) and colons.text() == "::":
        first = module if (module := colons.prev()) and module.is_named() else colons
    start, (opening, end) = span(first)[0], span(tokens)
    no_code = _no_code(name.text().rpartition("::")[2], tokens.children())
    if tokens.text().startswith("{"):
        return Edits(blanked=((start, opening), *no_code))
    return Edits(blanked=(span(bang), *no_code), inserted=((start, "("), (opening, "["), (end, "])")))


def _values_only(table: SgNode) -> Edits:
    """`{"a": b, "c": d}` becomes `{[b, d]}`."""
    pairs = pairwise(table.children())
    keys = tuple((span(key)[0], span(colon)[1]) for key, colon in pairs if colon.text() == ":")
    start, end = span(table)
    return Edits(keys, ((start + 1, "["), (end - 1, "]"))) if keys else Edits()


def _no_code(macro: str, tokens: list[SgNode]) -> list[tuple[int, int]]:
    """What only looks like a call in a macro of the standard library: a condition, or a pattern up to its guard."""
    if macro in ("cfg", "stringify"):
        return [span(token) for token in tokens[1:-1]]
    if macro not in ("matches", "assert_matches", "debug_assert_matches"):
        return []
    pattern, commas, before = [], 0, ""
    for token in tokens[1:-1]:
        if token.text() == "," and before.count("::<") <= before.count(">"):
            commas += 1
        elif commas == 1:
            pattern.append(span(token))
            commas += token.text() == "if"
        before += token.text()
    return pattern


_WRAPPERS = re.compile(r"(parenthesized|as|satisfies|sequence)_expression|type_assertion")
_NAMES = re.compile(r"identifier|this|attribute|member_expression|non_null_expression")


def _unwrap(node: SgNode) -> Edits:
    """Only a name can do without its parentheses."""
    core = node
    while _WRAPPERS.fullmatch(core.kind()) and (parts := [child for child in core.children() if child.is_named()]):
        if core.kind() == "sequence_expression" and parts[0].kind() != "number":
            break
        core = parts[-1 if core.kind() in ("sequence_expression", "type_assertion") else 0]
    (start, end), (core_start, core_end) = span(node), span(core)
    return Edits(blanked=((start, core_start), (core_end, end))) if _NAMES.fullmatch(core.kind()) else Edits()


_SCRIPT_CALLEE = {"kind": "parenthesized_expression", "inside": _kinds("call_expression", "member_expression")}
_SCRIPT: list[_Respelling] = [(_SCRIPT_CALLEE, _unwrap), (_argument("template_string", "call_expression"), _enclose)]
_ONLY_A_LAMBDA = {"precedes": {"kind": "call_suffix", "not": {"has": {"kind": "value_arguments"}}}}
_SWIFT_OPERATIONS = _kinds("prefix_expression", "additive_expression", "multiplicative_expression")
_BANG = {"regex": "^!$", "follows": _kinds("identifier", "scoped_identifier"), "precedes": {"kind": "token_tree"}}
_RUBY_CALL = {
    "kind": "call",
    "not": {
        "any": [
            {"has": {"kind": "argument_list"}},
            {"inside": {**_kinds("assignment", "operator_assignment"), "field": "left"}},
        ]
    },
}
_RESPELLINGS: dict[str, list[_Respelling]] = {
    "python": [
        (_argument("generator_expression", "call"), _enclose_within),
        ({"kind": "parenthesized_expression", "inside": _kinds("call", "attribute")}, _unwrap),
        # The grammar takes `[*a.f()]` for a call of `(*a).f`.
        ({"regex": r"^\*$", "inside": {"kind": "list_splat"}}, _enclose_operand),
    ],
    "javascript": _SCRIPT,
    "typescript": _SCRIPT,
    "tsx": _SCRIPT,
    "ruby": [
        ({**_argument("argument_list", "call"), "not": {"has": {"regex": r"^\($"}}}, _enclose),
        ({"kind": "identifier", "inside": {**_RUBY_CALL, "field": "method"}}, _no_arguments),
    ],
    "elixir": [({"kind": "arguments", "regex": r"^[^(]", "follows": {"kind": "dot"}}, _enclose)],
    "lua": [({"kind": "arguments", "regex": r"^[^(]"}, _enclose)],
    "scala": [(_argument(kind, "call_expression"), _enclose) for kind in ("block", "case_block")],
    "kotlin": [({**_kinds("simple_identifier", "navigation_expression"), **_ONLY_A_LAMBDA}, _no_arguments)],
    "swift": [
        ({**_kinds("simple_identifier", "navigation_expression"), **_ONLY_A_LAMBDA}, _no_arguments),
        # The grammar takes `!a.f()` for a call of `(!a).f`, and `b + a.f()` for one of `(b + a).f`.
        ({"regex": "^[-!+*/%]$", "inside": _SWIFT_OPERATIONS}, _give_an_operand),
    ],
    # A macro's arguments are mere tokens.
    "rust": [(_BANG, _open_macro), ({"kind": "token_tree", "regex": r'^\{\s*"'}, _values_only)],
}


def respellings(root: SgNode, grammar: str) -> Iterator[Edits]:
    for rule, edit in _RESPELLINGS.get(grammar, ()):
        config: Any = {"rule": rule}
        yield from map(edit, root.find_all(config))


# Outside a function, these grammars take a call for a conversion or a declaration.
_FUNCTIONS = {"go": "func f() {{ {} }}", "dart": "void f() {{ {}; }}"}


def with_calls_in_context(rule: Any, grammar: str) -> Any:
    """The rule, in which a pattern that is a call also matches as it would be parsed inside a function."""
    if grammar not in _FUNCTIONS or not isinstance(rule, dict | list):
        return rule
    if isinstance(rule, list):
        return [with_calls_in_context(each, grammar) for each in rule]
    rule = {key: with_calls_in_context(each, grammar) for key, each in rule.items()}
    if not (isinstance(pattern := rule.get("pattern"), str) and _is_a_call(pattern, grammar)):
        return rule
    call = {"context": _FUNCTIONS[grammar].format(pattern), "selector": "call_expression"}
    del rule["pattern"]
    return rule | {"all": [{"any": [{"pattern": pattern}, {"pattern": call}]}, *rule.get("all", ())]}


def _is_a_call(pattern: str, grammar: str) -> bool:
    code = pattern.strip().replace("$", "x")
    call = SgRoot(_FUNCTIONS[grammar].format(code), grammar).root().find(kind="call_expression")
    return call is not None and call.text() == code
