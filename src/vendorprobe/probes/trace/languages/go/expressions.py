"""Reads Go's expressions and types."""

from tree_sitter import Node as Syntax

from vendorprobe.probes.trace.facts import ABSENT, PLAIN_NODE, SPREAD, UNKNOWN_NODE, Field, Parameter, Shape
from vendorprobe.probes.trace.languages.walk import Walk, child, children, reads, spelling, unescaped

COLLECTIONS = ("slice_type", "array_type", "implicit_length_array_type", "map_type")


class Expressions(Walk):
    @reads("identifier", "type_identifier")
    def _identifier(self, syntax: Syntax) -> int:
        return self.out.name(spelling(syntax))

    @reads("int_literal", "float_literal", "rune_literal", "true", "false", "iota")
    def _plain(self, syntax: Syntax) -> int:
        return self.out.add("plain", text=spelling(syntax))

    @reads("nil")
    def _nil(self, syntax: Syntax) -> int:
        return self.out.add("nothing")

    @reads("interpreted_string_literal", "raw_string_literal")
    def _string(self, syntax: Syntax) -> int:
        return self.out.add("text", text=unescaped(spelling(syntax)[1:-1]))

    @reads("parenthesized_expression", "parenthesized_type", "pointer_type", "literal_element", "type_elem")
    def _inner(self, syntax: Syntax) -> int:
        return self.read(children(syntax)[0])

    @reads("qualified_type")
    def _qualified(self, syntax: Syntax) -> int:
        return self.member(self.out.name(spelling(child(syntax, "package"))), child(syntax, "name"))

    @reads("generic_type")
    def _generic(self, syntax: Syntax) -> int:
        arguments = self.read_all(children(child(syntax, "type_arguments")))
        return self.out.add("generic", self.field(syntax, "type"), *arguments)

    @reads(*COLLECTIONS)
    def _collection(self, syntax: Syntax) -> int:
        return self.out.add("collection", self.read(children(syntax)[-1]))

    @reads("channel_type")
    def _channel(self, syntax: Syntax) -> int:
        return self.out.add("channel", self.field(syntax, "value"))

    @reads("function_type")
    def _function_type(self, syntax: Syntax) -> int:
        return UNKNOWN_NODE

    @reads("struct_type", "interface_type")
    def shape(self, syntax: Syntax, name: str = "") -> int:
        structural = syntax.type == "interface_type"
        members = children(syntax) if structural else children(children(syntax)[0])
        if structural and not members:
            return UNKNOWN_NODE
        shape = self.out.shape(Shape(name, self.out.line, structural=structural))
        bases = []
        for member in members:
            names = [spelling(each) for each in member.children_by_field_name("name")]
            if member.type == "method_elem":
                with self.out.named(name), self.out.defining(names[0], self.last_line(member), shape, "method", True):
                    self.signature(member)
                continue
            written = child(member, "type") or member
            annotation = self.read(written)
            for each in names:
                self.out.add_field(shape, Field(each, annotation))
            if not names:
                bases.append(annotation)
                if not structural:
                    short = spelling(written).partition("[")[0].rpartition(".")[2].lstrip("*")
                    self.out.add_field(shape, Field(short, annotation, embedded=True))
        self.out.shapes[shape] = self.out.shapes[shape]._replace(bases=tuple(bases))
        return self.out.add("shape", ref=shape)

    def type_parameters(self, syntax: Syntax) -> None:
        for parameter in children(child(syntax, "type_parameters")):
            for name in parameter.children_by_field_name("name"):
                bound = self.read(next(iter(children(child(parameter, "type"))), None))
                self.out.declare(spelling(name), self.out.add("alias", bound))

    def signature(self, syntax: Syntax) -> None:
        self.type_parameters(syntax)
        declared = []
        for parameter in children(child(syntax, "parameters")):
            annotation, rest = self.field(parameter, "type"), parameter.type.startswith("variadic")
            if rest:
                annotation = self.out.add("collection", annotation)
            for name in [spelling(each) for each in parameter.children_by_field_name("name")] or [""]:
                declared.append((name, self.out.parameter(Parameter(name, annotation, rest=rest))))
        result = child(syntax, "result")
        named = []
        if result is not None and result.type == "parameter_list":
            for each in children(result):
                for name in [spelling(written) for written in each.children_by_field_name("name")] or [""]:
                    named.append((name, self.field(each, "type")))
            types = [annotation for _, annotation in named]
            self.out.annotate_result(types[0] if len(types) == 1 else self.out.positional(types))
        else:
            self.out.annotate_result(self.optional(syntax, "result"))
        # A parameter may have the name of the package that its type comes from: `store *store.Store`.
        self.out.shadow()
        for name, node in declared:
            self.out.declare(name, node)
        for name, annotation in named:
            self.out.declare(name, ABSENT, annotation)

    @reads("func_literal")
    def closure(self, syntax: Syntax, name: str = "") -> int:
        with self.out.defining(name, self.last_line(syntax)) as index:
            self.signature(syntax)
            self.field(syntax, "body")
        return self.out.add("function", ref=index)

    @reads("selector_expression")
    def _selector(self, syntax: Syntax) -> int:
        return self.member(self.field(syntax, "operand"), child(syntax, "field"))

    @reads("index_expression")
    def _index(self, syntax: Syntax) -> int:
        return self.item(self.field(syntax, "operand"), self.field(syntax, "index"))

    @reads("slice_expression")
    def _slice(self, syntax: Syntax) -> int:
        return self.read_all(children(syntax))[0]

    @reads("type_assertion_expression", "type_conversion_expression")
    def _assertion(self, syntax: Syntax) -> int:
        operand, written = self.field(syntax, "operand"), child(syntax, "type")
        if syntax.type == "type_conversion_expression" and written is not None and written.type == "generic_type":
            # The grammar can't tell `f[T](x)` or `handlers[name](x)` from a conversion.
            return self.call(self.out.add("item", self.field(written, "type")), [operand])
        return self.out.add("cast", operand, self.read(written))

    @reads("unary_expression")
    def _unary(self, syntax: Syntax) -> int:
        operand, operator = self.field(syntax, "operand"), spelling(child(syntax, "operator"))
        if operator == "<-":
            return self.out.method_call(operand, "->")
        return operand if operator in ("&", "*") else self.out.add("plain", operand)

    @reads("binary_expression")
    def _binary(self, syntax: Syntax) -> int:
        operator = spelling(child(syntax, "operator"))
        return self.out.add("concat" if operator == "+" else "plain", *self.read_all(self.operands(syntax, operator)))

    @reads("variadic_argument")
    def _variadic(self, syntax: Syntax) -> int:
        return self.out.add("keyed", self.read(children(syntax)[0]), text=SPREAD)

    @reads("call_expression")
    def _call(self, syntax: Syntax) -> int:
        function = child(syntax, "function")
        name = spelling(function) if function is not None and function.type == "identifier" else ""
        callee, arguments = self.read(function), self.read_all(children(child(syntax, "arguments")))
        if name == "make" and arguments:
            if self.out.nodes[arguments[0]].op == "channel":
                return arguments[0]
            return self.out.add("cast", self.out.add("literal"), arguments[0])
        if name == "new" and arguments:
            return self.out.add("record", arguments[0])
        if name == "append" and arguments:
            return self.out.add("literal", self.out.add("keyed", arguments[0], text=SPREAD), *arguments[1:])
        if name == "delete" and len(arguments) == 2:
            return self.out.add("store", self.item(*arguments), UNKNOWN_NODE, text="del")
        return self.call(callee, arguments)

    @reads("composite_literal")
    def _composite(self, syntax: Syntax) -> int:
        return self._elements(child(syntax, "type"), child(syntax, "body"))

    def _elements(self, written: Syntax | None, body: Syntax | None) -> int:
        """An inner literal leaves out its type, which is the element type of the outer one."""
        inner = children(written)[-1] if written is not None and written.type in COLLECTIONS else None
        entries = []
        for element in children(body):
            value = children(child(element, "value") or element)[0]
            node = self._elements(inner, value) if value.type == "literal_value" else self.read(value)
            key = spelling(child(element, "key"))
            if inner is not None and not key.startswith('"'):
                key = ""
            entries.append(self.out.add("keyed", node, text=key.strip('"')) if key else node)
        if written is None:
            return PLAIN_NODE
        if inner is not None:
            return self.out.add("cast", self.out.add("literal", *entries), self.read(written))
        return self.out.add("record", self.read(written), *entries)
