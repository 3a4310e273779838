"""Reads a Rust file into facts."""

import re

import tree_sitter_rust
from tree_sitter import Language as Grammar
from tree_sitter import Node as Syntax

from vendorprobe.probes.trace.facts import ABSENT, PLAIN_NODE, Facts, Field, Role, Shape
from vendorprobe.probes.trace.languages.rust.expressions import Expressions
from vendorprobe.probes.trace.languages.rust.idioms import WRAPPERS
from vendorprobe.probes.trace.languages.walk import child, children, negated, reads, spelling

GRAMMAR = Grammar(tree_sitter_rust.language())
TEST = re.compile(r"#\[(cfg\((all\()?test\b|(\w+::)?test\b)")
ROUTE = re.compile(r'#\[(?:\w+::)?(get|post|put|patch|delete|route|tool)\b(?:\((?:name\s*=\s*)?"([^"]+)")?')


def rust_facts(content: bytes) -> Facts:
    return Items(GRAMMAR).facts(content)


def _attributes(item: Syntax) -> list[str]:
    found = []
    before = item.prev_named_sibling
    while before is not None and (before.type == "attribute_item" or "comment" in before.type):
        if before.type == "attribute_item":
            found.append(spelling(before))
        before = before.prev_named_sibling
    return found


def _is_test(item: Syntax) -> bool:
    return any(TEST.match(attribute) for attribute in _attributes(item))


def _type_name(written: Syntax | None) -> str:
    return re.split(r"::|\s|&", spelling(written).partition("<")[0])[-1]


def _unwrapped(impl: Syntax) -> Syntax | None:
    """The methods of `impl Marks for Arc<Store>` are a `Store`'s, since a wrapper is not told from what it holds."""
    inner = written = child(impl, "type")
    while inner is not None and inner.type == "generic_type" and _type_name(inner) in WRAPPERS.split():
        inner = children(child(inner, "type_arguments"))[0]
    parameters = [spelling(child(each, "name")) for each in children(child(impl, "type_parameters"))]
    return inner if inner and inner.type == "type_identifier" and spelling(inner) not in parameters else written


class Items(Expressions):
    exits = frozenset({"return_expression", "continue_expression", "break_expression"})

    @reads("attribute_item", "inner_attribute_item", "foreign_mod_item")
    def _no_code(self, syntax: Syntax) -> None:
        return None

    @reads("block")
    def _block(self, syntax: Syntax) -> int:
        inside = children(syntax)
        with self.out.block():
            # An item is in scope throughout its block, even above itself.
            self.read_all(each for each in inside if each.type.endswith("_item"))
            values = self.read_all(each for each in inside if not each.type.endswith("_item"))
        if not values or (inside[-1].children[-1:] and inside[-1].children[-1].type == ";"):
            return self.out.add("nothing")
        return values[-1]

    @reads("let_declaration", "let_condition")
    def _let(self, syntax: Syntax) -> None:
        pattern, written = child(syntax, "pattern"), child(syntax, "value")
        if written is not None and written.type == "closure_expression" and spelling(pattern).isidentifier():
            value = self.closure(written, spelling(pattern))
        else:
            value = self.optional(syntax, "value")
        self.optional(syntax, "alternative")
        self.out.shadow()
        self.bind(pattern, value, self.optional(syntax, "type"))

    @reads("if_expression")
    def _if(self, syntax: Syntax) -> int:
        condition, otherwise, scope = child(syntax, "condition"), child(syntax, "alternative"), self.out.scope
        value = self.branch(condition, child(syntax, "consequence"), None)
        # What `if let` binds is not in scope in the `else`.
        self.out.scope = scope
        if otherwise is None:
            return value
        if self.leaves(child(syntax, "consequence")):
            return self.read(otherwise)
        with self.out.guarded(negated(spelling(condition))):
            return self.out.add("either", value, self.read(otherwise))

    @reads("while_expression")
    def _while(self, syntax: Syntax) -> None:
        with self.out.block():
            self.read_all(children(syntax))

    @reads("for_expression")
    def _for(self, syntax: Syntax) -> None:
        element = self.out.add("each", self.field(syntax, "value"))
        with self.out.block():
            self.bind(child(syntax, "pattern"), element)
            self.field(syntax, "body")

    @reads("match_expression")
    def _match(self, syntax: Syntax) -> int:
        subject, values = self.field(syntax, "value"), []
        for arm in children(child(syntax, "body")):
            if (pattern := child(arm, "pattern")) is not None:
                with self.out.block():
                    self.bind(next(iter(children(pattern)), None), subject)
                    self.optional(pattern, "condition")
                    self.out.require(f"{spelling(child(syntax, 'value'))[:60]} matches {spelling(pattern)}", subject)
                    values.append(self.field(arm, "value"))
        return self.out.add("either", *values)

    @reads("return_expression", "continue_expression", "break_expression")
    def _return(self, syntax: Syntax) -> int:
        for value in self.read_all(children(syntax)):
            if syntax.type == "return_expression":
                self.out.give_back(value)
        return self.out.add("nothing")

    @reads("function_item", "function_signature_item")
    def _function(self, syntax: Syntax, shape: int = ABSENT) -> None:
        if _is_test(syntax):
            return
        name, body = spelling(child(syntax, "name")), child(syntax, "body")
        role: Role = "function"
        if shape != ABSENT:
            takes_self = re.match(r"\(\s*&?\s*('\w+\s+)?(mut\s+)?self\b", spelling(child(syntax, "parameters")))
            role = "method" if takes_self else "static"
        self.out.line = syntax.start_point[0] + self.first_line
        with self.out.defining(name, self.last_line(syntax), shape, role, abstract=body is None) as index:
            self.type_parameters(syntax)
            self.parameters(syntax)
            if body is not None:
                self.out.give_back(self.read(body))
        value = self.out.add("function", ref=index)
        if shape == ABSENT:
            self.out.declare(name, value)
        for route in filter(None, map(ROUTE.match, _attributes(syntax))):
            label = self.out.add("text", text=route[2] or name)
            self.out.add("call", self.out.add("attr", PLAIN_NODE, text=route[1]), label, value, text="decorator")

    @reads("macro_definition")
    def _macro_definition(self, syntax: Syntax) -> None:
        """A macro is read as a function that holds whatever its rules expand to."""
        name = f"{spelling(child(syntax, 'name'))}!"
        with self.out.defining(name, self.last_line(syntax)) as index:
            for rule in children(syntax)[1:]:
                self.optional(rule, "right")
        self.out.declare(name, self.out.add("function", ref=index))

    @reads("struct_item", "enum_item", "union_item")
    def _struct(self, syntax: Syntax) -> None:
        name, body = spelling(child(syntax, "name")), child(syntax, "body")
        shape = self.out.shape(Shape(name, self.out.line))
        self.out.declare(name, self.out.add("shape", ref=shape))
        with self.out.block():
            self.type_parameters(syntax)
            self.generics[name] = self.out.scope
            for variant in children(body) if syntax.type == "enum_item" else [syntax]:
                self._fields(shape, spelling(child(variant, "name")), child(variant, "body"))

    def _fields(self, shape: int, variant: str, body: Syntax | None) -> None:
        if body is not None and body.type == "ordered_field_declaration_list":
            for position, written in enumerate(body.children_by_field_name("type")):
                self.out.add_field(shape, Field(f"{variant}.{position}", self.read(written)))
        for field in children(body):
            if field.type == "field_declaration":
                self.out.add_field(shape, Field(spelling(child(field, "name")), self.field(field, "type")))

    @reads("trait_item", "impl_item")
    def _methods(self, syntax: Syntax) -> None:
        if _is_test(syntax):
            return
        written = _unwrapped(syntax) or child(syntax, "name")
        name = _type_name(written)
        outside = self.out.scope
        with self.out.block(), self.out.named(name):
            self.type_parameters(syntax)
            if syntax.type == "trait_item":
                shape = self.out.shape(
                    Shape(name, self.out.line, tuple(self.read_all(children(child(syntax, "bounds")))))
                )
                subject = self.out.add("shape", ref=shape)
                self.out.declare(name, subject, scope=outside)
            else:
                self._bound_fields(name, written)
                subject, trait = self.path(written), self.optional(syntax, "trait")
                shape = self.out.shape(Shape(name, self.out.line, () if trait == ABSENT else (trait,), subject=subject))
            self.out.declare("Self", subject)
            for item in children(child(syntax, "body")):
                if item.type.startswith("function_"):
                    self._function(item, shape)
                elif item.type == "const_item":
                    self.out.add_field(shape, Field(spelling(child(item, "name")), value=self.optional(item, "value")))
                elif item.type == "type_item" and spelling(child(item, "name")) == "Target":
                    self.out.add_field(shape, Field("Target", self.field(item, "type"), embedded=True))

    def _bound_fields(self, struct: str, written: Syntax | None) -> None:
        """In `impl<S: Store> Shelf<S>`, a field of the type `S` is a `Store`."""
        if written is not None and (scope := self.generics.get(struct)):
            for parameter, argument in zip(list(scope.names), children(child(written, "type_arguments")), strict=False):
                self.out.declare(parameter, self.out.add("alias", self.read(argument)), scope=scope)

    @reads("const_item", "static_item")
    def _constant(self, syntax: Syntax) -> None:
        self.out.declare(spelling(child(syntax, "name")), self.optional(syntax, "value"), self.optional(syntax, "type"))

    @reads("type_item")
    def _alias(self, syntax: Syntax) -> None:
        self.out.declare(spelling(child(syntax, "name")), self.out.add("alias", self.field(syntax, "type")))

    @reads("mod_item")
    def _module(self, syntax: Syntax) -> None:
        name, body = spelling(child(syntax, "name")), child(syntax, "body")
        if _is_test(syntax):
            return
        if body is None:
            self.out.declare(name, self.out.add("import", text=f"self::{name}"))
            return
        self.inline_modules += 1
        with self.out.block():
            self.read_all(children(body))
            members = [self.out.add("keyed", self.out.name(each), text=each) for each in self.out.scope.names]
        self.inline_modules -= 1
        self.out.declare(name, self.out.add("literal", *members, text="object"))

    @reads("use_declaration")
    def _use_declaration(self, syntax: Syntax) -> None:
        if not _is_test(syntax):
            self._use(children(syntax)[-1], [])

    def _use(self, syntax: Syntax, prefix: list[str]) -> None:
        if syntax.type in ("scoped_use_list", "use_list"):
            path = [name for name in spelling(child(syntax, "path")).split("::") if name]
            for inner in children(child(syntax, "list") or syntax):
                self._use(inner, prefix + path)
            return
        written = child(syntax, "path") if syntax.type == "use_as_clause" else syntax
        names = prefix + [name.strip() for name in spelling(written).split("::") if name]
        if len(names) > 1 and names[-1] == "self":
            names.pop()
        if names[-1] == "*":
            self.out.wildcards.append(self._used(names[:-1]))
        elif alias := spelling(child(syntax, "alias")):
            self.out.declare(alias, self._used(names))
        elif len(names) > 1:
            self.out.declare(names[-1], self._used(names))

    def _used(self, names: list[str]) -> int:
        relative = [name for name in names if name in ("crate", "super", "self")]
        if relative:
            inside = ["self", *relative[1:]] if relative[0] == "super" and self.inline_modules else relative
            node = self.out.add("import", text="::".join(inside))
        elif names[0] == names[-1] and len(names) > 1:
            # In `use anyhow::anyhow`, the first name is not the one being declared.
            node = self.out.add("name", text=names[0], ref=ABSENT)
        else:
            node = self.out.name(names[0], qualifier=True)
        for name in names[len(relative) or 1 :]:
            node = self.out.add("attr", node, text=name)
        return node
