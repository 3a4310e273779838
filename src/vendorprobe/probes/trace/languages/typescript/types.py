"""Reads TypeScript's types and the patterns that bind names."""

from tree_sitter import Node as Syntax

from vendorprobe.probes.trace.facts import ABSENT, PLAIN_NODE, UNKNOWN_NODE, Field, Parameter, Shape
from vendorprobe.probes.trace.languages.builder import Scope
from vendorprobe.probes.trace.languages.walk import Walk, child, children, or_unknown, reads, spelling


def key_of(syntax: Syntax | None) -> str:
    """A property's name, or nothing if it is computed."""
    if syntax is None or syntax.type == "computed_property_name":
        return ""
    return spelling(syntax).strip("\"'")


class Types(Walk):
    inert = frozenset(
        {"string", "jsx_text", "interface_declaration", "type_alias_declaration", "type_annotation", "type_arguments"}
    )

    def annotation(self, syntax: Syntax | None) -> int:
        if syntax is None:
            return ABSENT
        inside = children(syntax)
        match syntax.type:
            case "type_annotation" | "parenthesized_type" | "readonly_type" | "constraint" if inside:
                return self.annotation(inside[0])
            case "type_identifier" | "identifier":
                return self.out.name(spelling(syntax))
            case "nested_type_identifier" | "nested_identifier" | "member_expression":
                return self.member(self.annotation(inside[0]), inside[-1])
            case "generic_type":
                return self.out.add("generic", *map(self.annotation, [inside[0], *children(inside[1])]))
            case "union_type" | "intersection_type":
                return self._union(syntax)
            case "array_type" | "tuple_type":
                return self.out.add("collection", *map(self.annotation, inside))
            case "object_type":
                return self.out.add("shape", ref=self._interface("", syntax, ()))
            case "literal_type" if spelling(syntax) in ("null", "undefined"):
                return self.out.add("nothing")
            case "literal_type" | "predefined_type" if spelling(syntax) not in ("any", "unknown", "object"):
                return PLAIN_NODE
        return UNKNOWN_NODE

    def _union(self, syntax: Syntax) -> int:
        members, pending = [], [syntax]
        while pending:
            each = pending.pop()
            if each.type == syntax.type:
                pending.extend(children(each))
            else:
                members.append(self.annotation(each))
        return self.out.add("either", *members)

    def type_parameters(self, syntax: Syntax) -> None:
        for parameter in children(child(syntax, "type_parameters")):
            bound = self.annotation(child(parameter, "constraint"))
            self.out.declare(spelling(child(parameter, "name")), self.out.add("alias", or_unknown(bound)))

    @reads("interface_declaration")
    def _interface_declaration(self, syntax: Syntax) -> None:
        name = spelling(child(syntax, "name"))
        extended = [base for each in children(syntax) if each.type == "extends_type_clause" for base in children(each)]
        shape = self._interface(name, child(syntax, "body"), tuple(map(self.annotation, extended)))
        self.out.declare(name, self.out.add("shape", ref=shape))

    @reads("type_alias_declaration")
    def _alias(self, syntax: Syntax) -> None:
        name, value = spelling(child(syntax, "name")), child(syntax, "value")
        if value is not None and value.type == "object_type":
            self.out.declare(name, self.out.add("shape", ref=self._interface(name, value, ())))
        else:
            self.out.declare(name, self.out.add("alias", or_unknown(self.annotation(value))))

    def _interface(self, name: str, body: Syntax | None, bases: tuple[int, ...]) -> int:
        shape = self.out.shape(Shape(name, self.out.line, bases, structural=True))
        with self.out.named(name):
            for member in children(body):
                key, annotation = key_of(child(member, "name")), child(member, "type")
                optional = any(token.type == "?" for token in member.children)
                if member.type == "method_signature" and not optional:
                    self.signature(member, shape)
                elif key:
                    self.out.add_field(shape, Field(key, self.annotation(annotation)))
        return shape

    def signature(self, syntax: Syntax, shape: int) -> None:
        with self.out.defining(key_of(child(syntax, "name")), self.last_line(syntax), shape, "method", abstract=True):
            self.parameters(syntax)

    def parameters(self, function: Syntax) -> list[tuple[Syntax, int]]:
        """Declares a function's parameters and its result. Gives each parameter with its node."""
        self.type_parameters(function)
        lone = child(function, "parameter")
        declared = []
        for parameter in [lone] if lone is not None else children(child(function, "parameters")):
            pattern = child(parameter, "pattern") or parameter
            if pattern.type == "this":
                continue
            name = spelling(pattern).removeprefix("...")
            annotation, default = self.annotation(child(parameter, "type")), self.optional(parameter, "value")
            rest = pattern.type == "rest_pattern"
            node = self.out.parameter(Parameter(name if name.isidentifier() else "", annotation, default, rest))
            self.bind(pattern, node, self.out.scope)
            declared.append((parameter, node))
        self.out.annotate_result(self.annotation(child(function, "return_type")))
        return declared

    def bind(self, pattern: Syntax | None, value: int, scope: Scope | None, annotation: int = ABSENT) -> None:
        """Declares the pattern's names in the scope or, with no scope, assigns to them."""
        if pattern is None:
            return
        if annotation != ABSENT and pattern.type != "identifier":
            value = self.out.add("cast", or_unknown(value), annotation)
        match pattern.type:
            case "identifier" | "shorthand_property_identifier_pattern" if scope is not None:
                self.out.declare(spelling(pattern), value, annotation, scope)
            case "object_pattern":
                for entry in children(pattern):
                    key = key_of(child(entry, "key") or child(entry, "left") or entry)
                    taken = value if entry.type == "rest_pattern" else self.out.add("attr", value, text=key)
                    self.bind(child(entry, "value") or entry, taken, scope)
            case "array_pattern":
                position = 0
                for token in pattern.children:
                    if token.type == ",":
                        position += 1
                    elif token.type == "rest_pattern":
                        self.bind(token, value, scope)
                    elif token.is_named and token.type != "comment":
                        self.bind(token, self.out.add("item", value, text=str(position)), scope)
            case "assignment_pattern" | "object_assignment_pattern":
                self.bind(child(pattern, "left"), self.out.add("either", value, self.field(pattern, "right")), scope)
            case "rest_pattern":
                self.bind(children(pattern)[0], value, scope)
            case _:
                self.out.add("store", self.read(pattern), or_unknown(value), text="=")
