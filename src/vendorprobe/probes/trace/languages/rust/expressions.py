"""Reads Rust's expressions, and the code inside its macros."""

import re

from tree_sitter import Node as Syntax

from vendorprobe.probes.trace.facts import SPREAD, UNKNOWN_NODE, Parameter
from vendorprobe.probes.trace.languages.rust.types import Types
from vendorprobe.probes.trace.languages.walk import child, children, reads, spelling, unescaped

SEPARATORS = (",", ";", "=>", "=", ":")


class Expressions(Types):
    @reads("self")
    def _self(self, syntax: Syntax) -> int:
        return self.out.add("self")

    @reads("integer_literal", "float_literal", "boolean_literal", "char_literal")
    def _plain(self, syntax: Syntax) -> int:
        return self.out.add("plain", text=spelling(syntax))

    @reads("string_literal", "raw_string_literal")
    def _string(self, syntax: Syntax) -> int:
        return self.out.add("text", text=unescaped(spelling(syntax).lstrip("br").strip("#")[1:-1]))

    @reads("try_expression", "await_expression", "parenthesized_expression", "reference_expression", "unsafe_block")
    def _inner(self, syntax: Syntax) -> int:
        return self.read(children(syntax)[-1])

    @reads("else_clause", "async_block", "generic_function", "expression_statement", "type_cast_expression")
    def _first(self, syntax: Syntax) -> int:
        return self.read(children(syntax)[0])

    @reads("unary_expression")
    def _unary(self, syntax: Syntax) -> int:
        operand = self.read(children(syntax)[0])
        return operand if syntax.children[0].type == "*" else self.out.add("plain", operand)

    @reads("binary_expression")
    def _binary(self, syntax: Syntax) -> int:
        operator = spelling(child(syntax, "operator"))
        return self.out.add("concat" if operator == "+" else "plain", *self.read_all(self.operands(syntax, operator)))

    @reads("field_expression")
    def _field(self, syntax: Syntax) -> int:
        owner, name = self.field(syntax, "value"), child(syntax, "field")
        if spelling(name).isdigit():
            return self.out.add("item", owner, text=spelling(name), ref=int(spelling(name)))
        return self.member(owner, name)

    @reads("index_expression")
    def _index(self, syntax: Syntax) -> int:
        collection, key = children(syntax)
        if key.type == "range_expression":
            return self.read_all([collection, key])[0]
        return self.item(self.read(collection), self.read(key))

    @reads("array_expression")
    def _array(self, syntax: Syntax) -> int:
        return self.out.add("literal", *self.read_all(children(syntax)))

    @reads("struct_expression")
    def _record(self, syntax: Syntax) -> int:
        entries = []
        for entry in children(child(syntax, "body")):
            if entry.type != "attribute_item":
                key = SPREAD if entry.type == "base_field_initializer" else spelling(children(entry)[0])
                entries.append(self.out.add("keyed", self.read(children(entry)[-1]), text=key))
        return self.out.add("record", self.field(syntax, "name"), *entries)

    @reads("call_expression")
    def _call(self, syntax: Syntax) -> int:
        callee = self.field(syntax, "function")
        if syntax.children[0].type == "parenthesized_expression":
            # `(self.hook)(x)` calls a field, where `self.hook(x)` would call a method.
            callee = self.out.add("either", callee)
        arguments = []
        for argument in children(child(syntax, "arguments")):
            # A block handed to `spawn` runs as a task of its own, as a closure would.
            spawned = argument.type == "async_block" and self.out.nodes[callee].text.startswith("spawn")
            arguments.append(self.closure(argument) if spawned else self.read(argument))
        return self.call(callee, arguments)

    @reads("closure_expression")
    def closure(self, syntax: Syntax, name: str = "") -> int:
        self.out.line = syntax.start_point[0] + self.first_line
        with self.out.defining(name, self.last_line(syntax)) as index:
            self.parameters(syntax)
            self.out.give_back(self.read(child(syntax, "body") or children(syntax)[-1]))
        return self.out.add("function", ref=index)

    def parameters(self, function: Syntax) -> None:
        written = child(function, "parameters")
        listed = [] if written is None else [each for each in written.children if each.is_named or each.type == "_"]
        for parameter in listed:
            pattern = child(parameter, "pattern") or parameter
            if pattern.type in ("self_parameter", "self", "attribute_item") or "comment" in pattern.type:
                continue
            name = spelling(pattern) if pattern.type == "identifier" else ""
            self.bind(pattern, self.out.parameter(Parameter(name, self.optional(parameter, "type"))))
        self.out.annotate_result(self.optional(function, "return_type"))

    @reads("assignment_expression", "compound_assignment_expr")
    def _assignment(self, syntax: Syntax) -> None:
        left = child(syntax, "left")
        target, value = self.read(left), self.field(syntax, "right")
        operator = "=" if syntax.type == "assignment_expression" else "+="
        if left is not None and left.type == "unary_expression":
            # `*count += 1` changes what the reference points at, and not the variable.
            target = self.out.add("either", target)
        self.out.add("store", target, value, text=operator)

    @reads("macro_invocation")
    def _macro(self, syntax: Syntax) -> int:
        written = child(syntax, "macro")
        if written is not None and written.type == "scoped_identifier":
            callee = self.out.add(
                "attr", self.path(child(written, "path")), text=f"{spelling(child(written, 'name'))}!"
            )
        else:
            callee = self.out.name(f"{spelling(written)}!")
        name, arguments = self.out.nodes[callee].text, self.tokens(children(syntax)[-1])
        if name == "vec!":
            return self.out.add("literal", *arguments)
        if name in ("join!", "try_join!"):
            return self.out.positional(arguments)
        if name == "concat!":
            return self.out.add("concat", *arguments)
        if name == "format!" and arguments and self.out.nodes[arguments[0]].op == "text":
            return self._formatted(self.out.nodes[arguments[0]].text, arguments[1:])
        return self.call(callee, arguments)

    def _formatted(self, template: str, arguments: list[int]) -> int:
        parts, remaining = [], iter(arguments)
        for position, piece in enumerate(re.split(r"(?<!\{)\{(\w*)(?::[^{}]*)?\}", template)):
            if position % 2 == 0:
                parts.append(self.out.add("text", text=piece))
            else:
                parts.append(self.out.name(piece) if piece.isidentifier() else next(remaining, UNKNOWN_NODE))
        return self.out.add("concat", *parts)

    def tokens(self, tree: Syntax) -> list[int]:
        """The grammar leaves a macro's arguments as tokens, so each run between separators is parsed on its own."""
        runs: list[list[Syntax]] = [[]]
        for token in tree.children[1:-1]:
            if token.type in SEPARATORS:
                runs.append([])
            elif "comment" not in token.type:
                # The arms of `select!` need no comma after a block.
                ends_arm = not runs[-1] and token.type == "token_tree" and token.children[0].type == "{"
                runs[-1].append(token)
                if ends_arm:
                    runs.append([])
        return [self._run(tree, run) for run in runs if run]

    def _run(self, tree: Syntax, run: list[Syntax]) -> int:
        if len(run) == 1 and not run[0].type.startswith("token_"):
            return self.read(run[0])
        source = (tree.text or b"")[run[0].start_byte - tree.start_byte : run[-1].end_byte - tree.start_byte]
        root = self.parser.parse(source.replace(b"$", b"").lstrip(b"%?") + b";").root_node
        if root.has_error or not children(root):
            for token in run:
                if token.type.startswith("token_") and token.child_count:
                    self.read(token)
            return UNKNOWN_NODE
        first_line = self.first_line
        self.first_line += run[0].start_point[0]
        value = self.read(children(root)[0])
        self.first_line = first_line
        return value

    @reads("token_tree", "token_repetition")
    def _tree(self, syntax: Syntax) -> None:
        self.tokens(syntax)
