"""Reads Python's expressions and annotations."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node as Syntax

from vendorprobe.probes.trace.facts import ABSENT, PLAIN_NODE, SPREAD, UNKNOWN_NODE
from vendorprobe.probes.trace.languages.walk import Walk, child, children, reads, spelling, unescaped

PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list")


class Expressions(Walk):
    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        # Names that a function declares `global` or `nonlocal`.
        self.outer_names: set[tuple[int, str]] = set()

    def bind(self, target: Syntax | None, value: int, annotation: int = ABSENT) -> None:
        if target is None:
            return
        if target.type in PATTERNS:
            counted = True
            for position, inner in enumerate(children(target)):
                if inner.type == "list_splat_pattern":
                    counted = False
                    self.bind(children(inner)[0], self.out.add("literal", self.out.add("keyed", value, text=SPREAD)))
                else:
                    self.bind(inner, self.out.add("item", value, text=str(position) if counted else ""))
        elif target.type == "identifier" and (self.out.function, spelling(target)) not in self.outer_names:
            self.out.declare(spelling(target), value, annotation)
        else:
            value = self.out.add("nothing") if value == ABSENT else value
            if annotation != ABSENT:
                value = self.out.add("cast", value, annotation)
            self.out.add("store", self.read(target), value, text="=")

    def annotation(self, syntax: Syntax | None) -> int:
        if syntax is None:
            return ABSENT
        inside = children(syntax)
        match syntax.type:
            case "type" | "parenthesized_expression":
                return self.annotation(inside[0])
            case "string":
                return self.written_type(spelling(syntax).strip("\"'"))
            case "union_type" | "binary_operator":
                return self.out.add("either", *map(self.annotation, inside))
            case "generic_type":
                return self.out.add("generic", *map(self.annotation, [inside[0], *children(inside[1])]))
            case "subscript":
                return self.out.add("generic", *map(self.annotation, inside))
            case "member_type":
                return self.member(self.annotation(inside[0]), inside[1])
        return self.read(syntax)

    def written_type(self, text: str) -> int:
        """A type in quotation marks."""
        if not re.fullmatch(r"[\w.\[\], |]+", text):
            return UNKNOWN_NODE
        root = self.parser.parse(text.strip().encode()).root_node
        statements = children(root)
        if root.has_error or not statements or statements[0].type != "expression_statement":
            return UNKNOWN_NODE
        return self.annotation(children(statements[0])[0])

    @reads("identifier")
    def _identifier(self, syntax: Syntax) -> int:
        return self.out.name(spelling(syntax))

    @reads("integer", "float", "true", "false")
    def _plain(self, syntax: Syntax) -> int:
        return self.out.add("plain", text=spelling(syntax))

    @reads("none")
    def _none(self, syntax: Syntax) -> int:
        return self.out.add("nothing")

    @reads("comparison_operator", "not_operator", "unary_operator")
    def _test(self, syntax: Syntax) -> int:
        operands = self.read_all(children(syntax))
        if any(token.type in ("in", "not in") for token in syntax.children):
            operands[-1] = self.out.add("within", operands[-1])
        return self.out.add("plain", *operands)

    @reads("expression_statement")
    def _statement(self, syntax: Syntax) -> None:
        # A string that stands alone is a docstring, or code that has been switched off.
        self.read_all(inner for inner in children(syntax) if inner.type != "string")

    @reads("await", "parenthesized_expression")
    def _inner(self, syntax: Syntax) -> int:
        return self.read(children(syntax)[0])

    @reads("string")
    def _string(self, syntax: Syntax) -> int:
        parts = []
        for part in syntax.named_children:
            if part.type == "string_content":
                parts.append(self.out.add("text", text=unescaped(spelling(part))))
            elif part.type == "interpolation":
                parts.append(self.field(part, "expression"))
        if len(parts) == 1 and self.out.nodes[parts[0]].op == "text":
            return parts[0]
        return self.out.add("concat", *parts)

    @reads("concatenated_string")
    def _strings(self, syntax: Syntax) -> int:
        return self.out.add("concat", *self.read_all(children(syntax)))

    @reads("binary_operator")
    def _binary(self, syntax: Syntax) -> int:
        operator = spelling(child(syntax, "operator"))
        operands = self.read_all(self.operands(syntax, operator))
        if operator == "+":
            return self.out.add("concat", *operands)
        if operator == "|":
            return self.out.add("either", *operands)
        # A text is still itself after `%`, and a path is still a path after `/`.
        return operands[0] if operator in ("%", "/") else PLAIN_NODE

    @reads("boolean_operator")
    def _boolean(self, syntax: Syntax) -> int:
        return self.short_circuit(syntax, needs_left=spelling(child(syntax, "operator")) == "and")

    @reads("conditional_expression")
    def _conditional(self, syntax: Syntax) -> int:
        then, condition, otherwise = children(syntax)
        return self.branch(condition, then, otherwise)

    @reads("named_expression")
    def _walrus(self, syntax: Syntax) -> int:
        value = self.field(syntax, "value")
        self.bind(child(syntax, "name"), value)
        return value

    @reads("as_pattern")
    def _caught(self, syntax: Syntax) -> None:
        self.out.declare(spelling(child(syntax, "alias")), PLAIN_NODE)

    @reads("attribute")
    def _attribute(self, syntax: Syntax) -> int:
        return self.member(self.field(syntax, "object"), child(syntax, "attribute"))

    @reads("subscript")
    def _subscript(self, syntax: Syntax) -> int:
        collection, key = self.field(syntax, "value"), child(syntax, "subscript")
        if spelling(syntax) == "sys.modules[__name__]":
            return self.out.add("import")
        if key is not None and key.type == "slice":
            self.read(key)
            return self.out.add("literal", self.out.add("keyed", collection, text=SPREAD))
        return self.item(collection, self.read(key))

    @reads("call")
    def _call(self, syntax: Syntax) -> int:
        function, written = child(syntax, "function"), child(syntax, "arguments")
        name = spelling(function) if function is not None and function.type == "identifier" else ""
        if name == "super":
            return self.out.add("super")
        listed = [written] if written is not None and written.type != "argument_list" else children(written)
        if name == "cast" and len(listed) == 2:
            return self.out.add("cast", self.read(listed[1]), self.annotation(listed[0]))
        callee, arguments = self.read(function), self.read_all(listed)
        if name == "globals":
            return self.out.add("import")
        if name == "type" and len(arguments) == 1:
            return self.out.add("attr", arguments[0], text="__class__")
        if name == "getattr" and len(arguments) > 1:
            return self.out.add("either", self._reflected(*arguments[:2]), *arguments[2:])
        if name == "setattr" and len(arguments) == 3:
            return self.out.add("store", self._reflected(*arguments[:2]), arguments[2], text="=")
        return self.call(callee, arguments)

    def _reflected(self, owner: int, name: int) -> int:
        if self.out.nodes[name].op == "text":
            return self.out.add("attr", owner, text=self.out.nodes[name].text)
        return self.out.add("attr", owner, name)

    @reads("keyword_argument")
    def _keyword(self, syntax: Syntax) -> int:
        return self.out.add("keyed", self.field(syntax, "value"), text=spelling(child(syntax, "name")))

    @reads("list_splat", "dictionary_splat")
    def _splat(self, syntax: Syntax) -> int:
        return self.out.add("keyed", self.read(children(syntax)[0]), text=SPREAD)

    @reads("pair")
    def _pair(self, syntax: Syntax) -> int:
        key = self.out.nodes[self.field(syntax, "key")]
        return self.out.add("keyed", self.field(syntax, "value"), text=key.text if key.op == "text" else "")

    @reads("list", "set", "dictionary")
    def _literal(self, syntax: Syntax) -> int:
        return self.out.add("literal", *self.read_all(children(syntax)))

    @reads("tuple", "expression_list")
    def _tuple(self, syntax: Syntax) -> int:
        if any(inner.type == "list_splat" for inner in children(syntax)):
            return self._literal(syntax)
        return self.out.positional(self.read_all(children(syntax)))

    @reads("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
    def _comprehension(self, syntax: Syntax) -> int:
        body, *clauses = children(syntax)
        with self.out.block():
            for clause in clauses:
                if clause.type == "for_in_clause":
                    element = self.out.add("each", self.field(clause, "right"))
                    self.out.shadow()
                    self.bind(child(clause, "left"), element)
                else:
                    self.out.require(spelling(clause).removeprefix("if"), self.read(children(clause)[0]))
            return self.out.add("literal", self.read(body))

    @reads("yield")
    def _yield(self, syntax: Syntax) -> int:
        delegates = any(token.type == "from" for token in syntax.children)
        for value in self.read_all(children(syntax)):
            self.out.give_back(value if delegates else self.out.add("literal", value, text="yield"))
        return UNKNOWN_NODE
