"""Reads Rust's paths, types and patterns."""

from tree_sitter import Language as Grammar
from tree_sitter import Node as Syntax

from vendorprobe.probes.trace.facts import ABSENT, PLAIN_NODE, UNKNOWN_NODE
from vendorprobe.probes.trace.languages.builder import Scope
from vendorprobe.probes.trace.languages.rust.idioms import MARKERS, WRAPPERS
from vendorprobe.probes.trace.languages.walk import Walk, child, children, reads, spelling

# A pattern such as `Some(x)` or `State(x)` binds the value itself, since wrappers are not told from what they hold.
UNWRAPPING = frozenset({"Some", "Ok", "Path", "Query", "Parameters", "Occupied", *WRAPPERS.split()})


class Types(Walk):
    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        # How many `mod name { ... }` blocks enclose the walk.
        self.inline_modules = 0
        # For each struct, the scope of its type parameters, which an `impl` may bound further.
        self.generics: dict[str, Scope] = {}

    @reads("identifier", "type_identifier", "metavariable")
    def _identifier(self, syntax: Syntax) -> int:
        return self.out.name(spelling(syntax))

    @reads("crate", "super")
    def _relative(self, syntax: Syntax) -> int:
        return self.out.add("import", text="self" if syntax.type == "super" and self.inline_modules else syntax.type)

    @reads("scoped_identifier", "scoped_type_identifier")
    def _scoped(self, syntax: Syntax) -> int:
        if set(spelling(syntax).split("::")) == {"super"}:
            return self.out.add("import", text=spelling(syntax))
        if child(syntax, "path") is None:
            return self.out.add("name", text=spelling(child(syntax, "name")), ref=ABSENT)
        return self.member(self.path(child(syntax, "path")), child(syntax, "name"))

    def path(self, syntax: Syntax | None) -> int:
        """What stands before `::`, which is never a local variable even if one has its name."""
        if syntax is not None and syntax.type == "self":
            return self.out.add("import", text="self")
        if syntax is not None and syntax.type in ("generic_type", "generic_type_with_turbofish"):
            return self.path(child(syntax, "type"))
        if syntax is not None and syntax.type == "identifier":
            return self.out.name(spelling(syntax), qualifier=True)
        return self.read(syntax)

    @reads("reference_type", "pointer_type", "dynamic_type", "abstract_type", "bracketed_type", "type_binding")
    def _inner_type(self, syntax: Syntax) -> int:
        return self.read(children(syntax)[-1])

    @reads("qualified_type", "generic_type_with_turbofish")
    def _qualified(self, syntax: Syntax) -> int:
        return self.field(syntax, "type")

    @reads("bounded_type", "trait_bounds")
    def _bounds(self, syntax: Syntax) -> int:
        bounds = [
            each for each in children(syntax) if each.type != "lifetime" and spelling(each) not in MARKERS.split()
        ]
        return self.out.add("either", *self.read_all(bounds))

    @reads("generic_type")
    def _generic(self, syntax: Syntax) -> int:
        arguments = [each for each in children(child(syntax, "type_arguments")) if each.type != "lifetime"]
        return self.out.add("generic", self.field(syntax, "type"), *self.read_all(arguments))

    @reads("array_type")
    def _array_type(self, syntax: Syntax) -> int:
        return self.out.add("collection", self.field(syntax, "element"))

    @reads("tuple_type", "tuple_expression")
    def _tuple(self, syntax: Syntax) -> int:
        return self.out.positional(self.read_all(children(syntax)))

    @reads("primitive_type", "unit_type", "unit_expression", "never_type")
    def _primitive(self, syntax: Syntax) -> int:
        return PLAIN_NODE

    @reads("function_type")
    def _function_type(self, syntax: Syntax) -> int:
        return UNKNOWN_NODE

    def type_parameters(self, syntax: Syntax) -> None:
        """A type parameter stands for the traits that bound it."""
        clauses = [each for part in children(syntax) if part.type == "where_clause" for each in children(part)]
        for parameter in (*children(child(syntax, "type_parameters")), *clauses):
            if "lifetime" in parameter.type:
                continue
            name = spelling(child(parameter, "name") or child(parameter, "left"))
            bounds = self.optional(parameter, "bounds")
            self.out.declare(name, ABSENT if bounds == ABSENT else self.out.add("alias", bounds))

    def bind(self, pattern: Syntax | None, value: int, annotation: int = ABSENT) -> None:
        if pattern is None:
            return
        if pattern.type in ("identifier", "shorthand_field_identifier"):
            if not spelling(pattern)[:1].isupper():
                self.out.declare(spelling(pattern), value, annotation)
            return
        if value == ABSENT:
            value = UNKNOWN_NODE
        if annotation != ABSENT:
            value = self.out.add("cast", value, annotation)
        # A `_` binds nothing, and still takes a position.
        inside = [each for each in pattern.children if each.type == "_" or each in children(pattern)]
        match pattern.type:
            case "tuple_pattern":
                counted = True
                for position, inner in enumerate(inside):
                    counted = counted and inner.type != "remaining_field_pattern"
                    text, ref = (str(position), position) if counted else ("", ABSENT)
                    self.bind(inner, self.out.add("item", value, text=text, ref=ref))
            case "tuple_struct_pattern":
                self._bind_variant(spelling(inside[0]).rpartition("::")[2], inside[1:], value)
            case "struct_pattern":
                for field in inside[1:]:
                    name = child(field, "name")
                    self.bind(child(field, "pattern") or name, self.member(value, name))
            case "slice_pattern":
                for inner in inside:
                    self.bind(inner, self.out.add("each", value))
            case "mut_pattern" | "ref_pattern" | "reference_pattern" | "or_pattern" | "captured_pattern":
                for inner in inside:
                    self.bind(inner, value)

    def _bind_variant(self, variant: str, patterns: list[Syntax], value: int) -> None:
        for position, inner in enumerate(patterns):
            if variant in UNWRAPPING:
                self.bind(inner, value)
            elif variant == "Err":
                self.bind(inner, PLAIN_NODE)
            else:
                self.bind(inner, self.out.add("attr", value, text=f"{variant}.{position}"))
