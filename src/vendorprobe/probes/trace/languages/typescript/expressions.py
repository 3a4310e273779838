"""Reads the expressions of TypeScript and JavaScript."""

from tree_sitter import Node as Syntax

from vendorprobe.probes.trace.facts import ABSENT, SPREAD, UNKNOWN_NODE, Role
from vendorprobe.probes.trace.languages.typescript.idioms import IDIOMS
from vendorprobe.probes.trace.languages.typescript.types import Types, key_of
from vendorprobe.probes.trace.languages.walk import child, children, reads, spelling, unescaped

FUNCTIONS = ("arrow_function", "function_expression", "generator_function")


class Expressions(Types):
    def function(self, syntax: Syntax, name: str, shape: int = ABSENT, role: Role = "function") -> int:
        self.out.line = syntax.start_point[0] + 1
        with self.out.defining(name, self.last_line(syntax), shape, role) as index:
            for parameter, node in self.parameters(syntax):
                if any(token.type in ("accessibility_modifier", "readonly") for token in parameter.children):
                    field = self.member(self.out.add("self"), child(parameter, "pattern"))
                    self.out.add("store", field, node, text="=")
            body = child(syntax, "body")
            value = self.read(body)
            if body is not None and body.type != "statement_block":
                self.out.give_back(value)
        return self.out.add("function", ref=index)

    def named_value(self, syntax: Syntax | None, name: str, role: Role = "function") -> int:
        """A function takes the name that it is given to, even through a wrapper: `search = traced(() => ...)`."""
        if syntax is None:
            return ABSENT
        if syntax.type in FUNCTIONS:
            return self.function(syntax, name, role=role)
        if syntax.type in ("object", "as_expression", "satisfies_expression"):
            with self.out.named(name):
                return self.read(syntax)
        arguments = children(child(syntax, "arguments")) if syntax.type == "call_expression" else []
        shared = role == "member" or self.out.scope is self.out.top
        if shared and arguments and arguments[0].type in FUNCTIONS:
            callee = self.field(syntax, "function")
            return self.call(callee, [self.function(arguments[0], name), *self.read_all(arguments[1:])])
        return self.read(syntax)

    @reads(*FUNCTIONS)
    def _anonymous(self, syntax: Syntax) -> int:
        return self.function(syntax, spelling(child(syntax, "name")))

    @reads("identifier", "shorthand_property_identifier_pattern")
    def _identifier(self, syntax: Syntax) -> int:
        return self.out.name(spelling(syntax))

    @reads("this")
    def _this(self, syntax: Syntax) -> int:
        return self.out.add("self")

    @reads("super")
    def _super(self, syntax: Syntax) -> int:
        return self.out.add("super")

    @reads("number", "true", "false", "regex")
    def _plain(self, syntax: Syntax) -> int:
        return self.out.add("plain", text=spelling(syntax)[:20])

    @reads("null", "undefined")
    def _nothing(self, syntax: Syntax) -> int:
        return self.out.add("nothing")

    @reads("string")
    def _string(self, syntax: Syntax) -> int:
        return self.out.add("text", text=unescaped(spelling(syntax)[1:-1]))

    @reads("template_string")
    def _template(self, syntax: Syntax) -> int:
        parts = []
        for part in syntax.named_children:
            if part.type == "template_substitution":
                parts.append(self.read(children(part)[0]))
            else:
                parts.append(self.out.add("text", text=unescaped(spelling(part))))
        return self.out.add("concat", *parts)

    @reads("await_expression", "parenthesized_expression", "non_null_expression", "sequence_expression", "else_clause")
    def _last(self, syntax: Syntax) -> int:
        return self.read_all(children(syntax))[-1]

    @reads("satisfies_expression", "instantiation_expression")
    def _first(self, syntax: Syntax) -> int:
        return self.read(children(syntax)[0])

    @reads("as_expression")
    def _as(self, syntax: Syntax) -> int:
        value, *annotation = children(syntax)
        if not annotation:
            return self.read(value)
        return self.out.add("cast", self.read(value), self.annotation(annotation[0]))

    @reads("type_assertion")
    def _assertion(self, syntax: Syntax) -> int:
        annotation, value = children(syntax)
        return self.out.add("cast", self.read(value), self.annotation(children(annotation)[0]))

    @reads("member_expression")
    def _member(self, syntax: Syntax) -> int:
        name = spelling(child(syntax, "property"))
        if name in IDIOMS.builtins and spelling(child(syntax, "object")) in ("globalThis", "window", "global"):
            return self.out.add("name", text=name)  # left unbound, so that no variable of the file hides it
        return self.member(self.field(syntax, "object"), child(syntax, "property"))

    @reads("subscript_expression")
    def _subscript(self, syntax: Syntax) -> int:
        return self.item(self.field(syntax, "object"), self.field(syntax, "index"))

    @reads("call_expression", "new_expression")
    def _call(self, syntax: Syntax) -> int:
        function, written = child(syntax, "function") or child(syntax, "constructor"), child(syntax, "arguments")
        listed = [written] if written is not None and written.type == "template_string" else children(written)
        if function is not None and function.type in ("import", "identifier"):
            imports = spelling(function) in ("require", "import")
            if imports and listed and listed[0].type == "string":
                return self.out.add("import", text=key_of(listed[0]))
        callee = self.read(function)
        if function is not None and function.type == "super":
            callee = self.out.add("attr", callee, text="constructor")
        return self.call(callee, self.read_all(listed))

    @reads("spread_element")
    def _spread(self, syntax: Syntax) -> int:
        return self.out.add("keyed", self.read(children(syntax)[0]), text=SPREAD)

    @reads("array")
    def _array(self, syntax: Syntax) -> int:
        inside = children(syntax)
        if any(each.type == "spread_element" for each in inside):
            return self.out.add("literal", *self.read_all(inside))
        return self.out.positional(self.read_all(inside))

    @reads("object")
    def _object(self, syntax: Syntax) -> int:
        entries = []
        for entry in children(syntax):
            key = key_of(child(entry, "key") or child(entry, "name") or entry)
            if entry.type == "pair":
                value = self.named_value(child(entry, "value"), key, "member")
            elif entry.type == "method_definition":
                getter = any(token.type == "get" for token in entry.children)
                value = self.function(entry, key, role="getter" if getter else "member")
            elif entry.type == "shorthand_property_identifier":
                value = self.out.name(key)
            else:
                entries.append(self.read(entry))
                continue
            entries.append(self.out.add("keyed", value, text=key))
        return self.out.add("literal", *entries, text="object")

    @reads("binary_expression")
    def _binary(self, syntax: Syntax) -> int:
        operator = spelling(child(syntax, "operator"))
        if operator in ("&&", "||", "??"):
            return self.short_circuit(syntax, needs_left=operator == "&&")
        return self.out.add("concat" if operator == "+" else "plain", *self.read_all(self.operands(syntax, operator)))

    @reads("ternary_expression", "if_statement")
    def _if(self, syntax: Syntax) -> int:
        return self.branch(child(syntax, "condition"), child(syntax, "consequence"), child(syntax, "alternative"))

    @reads("unary_expression")
    def _unary(self, syntax: Syntax) -> int:
        operand = self.field(syntax, "argument")
        if spelling(child(syntax, "operator")) == "delete":
            self.out.add("store", operand, UNKNOWN_NODE, text="del")
        return self.out.add("plain", operand)

    @reads("update_expression")
    def _update(self, syntax: Syntax) -> None:
        self.out.add("store", self.field(syntax, "argument"), self.out.add("plain"), text="+=")

    @reads("augmented_assignment_expression")
    def _augmented(self, syntax: Syntax) -> int:
        target, value = self.field(syntax, "left"), self.field(syntax, "right")
        if spelling(child(syntax, "operator")) in ("??=", "||=", "&&="):
            self.out.add("store", target, value, text="=")
        else:
            self.out.add("store", target, self.out.add("concat", target, value), text="+=")
        return target

    @reads("yield_expression")
    def _yield(self, syntax: Syntax) -> int:
        delegates = any(token.type == "*" for token in syntax.children)
        for value in self.read_all(children(syntax)):
            self.out.give_back(value if delegates else self.out.add("literal", value, text="yield"))
        return UNKNOWN_NODE
