"""Reads a Go file into facts."""

import re

import tree_sitter_go
from tree_sitter import Language as Grammar
from tree_sitter import Node as Syntax

from vendorprobe.probes.trace.facts import ABSENT, MODULE, PLAIN_NODE, UNDERLYING, Facts, Field, Shape
from vendorprobe.probes.trace.languages.go.expressions import Expressions
from vendorprobe.probes.trace.languages.walk import child, children, reads, spelling

GRAMMAR = Grammar(tree_sitter_go.language())


def go_facts(content: bytes) -> Facts:
    # The grammar wants the last declaration to end its line.
    return Statements(GRAMMAR).facts(content + b"\n")


def package_name(path: str) -> str:
    """By custom, `github.com/redis/go-redis/v9` is `redis`."""
    last = re.sub(r"[/.]v\d+$", "", path).rpartition("/")[2]
    return re.sub(r"^go-|[-.]go$", "", last).partition("-")[0]


class Statements(Expressions):
    exits = frozenset({"return_statement", "continue_statement", "break_statement"})

    @reads("block", "for_statement", "expression_switch_statement", "communication_case")
    def _block(self, syntax: Syntax) -> None:
        with self.out.block():
            self.read_all(children(syntax))

    @reads("if_statement")
    def _if(self, syntax: Syntax) -> None:
        scope = self.out.scope
        self.optional(syntax, "initializer")
        guard = self.out.guard
        self.branch(child(syntax, "condition"), child(syntax, "consequence"), child(syntax, "alternative"))
        self.out.scope = scope
        # That no error came before is true of nearly every line, and says nothing.
        if re.fullmatch(r"\w*[eE]rr != nil", spelling(child(syntax, "condition"))):
            self.out.guard = guard

    @reads("expression_case")
    def _case(self, syntax: Syntax) -> None:
        with self.out.block():
            self.out.require(f"case {spelling(child(syntax, 'value'))}")
            self.read_all(children(syntax))

    @reads("type_switch_statement")
    def _type_switch(self, syntax: Syntax) -> None:
        with self.out.block():
            self.optional(syntax, "initializer")
            value, alias = self.field(syntax, "value"), spelling(child(syntax, "alias"))
            for case in children(syntax):
                if case.type.endswith("_case"):
                    with self.out.block():
                        self.out.declare(alias, value, self.optional(case, "type"))
                        self.read_all(children(case))

    @reads("import_spec")
    def _import(self, syntax: Syntax) -> None:
        path = spelling(child(syntax, "path"))[1:-1]
        name, module = spelling(child(syntax, "name")) or package_name(path), self.out.add("import", text=path)
        if name == ".":
            self.out.wildcards.append(module)
            return
        # An import is the file's own, and no name of the package.
        if self.out.scope is self.out.top:
            self.out.shadow()
        self.out.declare(name, module)

    def _declare(self, name: str, value: int, annotation: int = ABSENT) -> None:
        self.out.declare(name, value, annotation, self.out.top if self.out.function == MODULE else None)

    @reads("type_spec", "type_alias")
    def _type(self, syntax: Syntax) -> None:
        name, written = spelling(child(syntax, "name")), child(syntax, "type")
        with self.out.block():
            self.type_parameters(syntax)
            if written is not None and written.type in ("struct_type", "interface_type"):
                value = self.shape(written, name)
            elif syntax.type == "type_alias":
                value = self.out.add("alias", self.read(written))
            else:
                # A named map, slice or function has methods of its own, and is still what it was made from.
                underlying = self.read(written)
                shape = self.out.shape(Shape(name, self.out.line, fields=(Field(UNDERLYING, underlying),)))
                value = self.out.add("either", self.out.add("shape", ref=shape), self.out.add("alias", underlying))
        self._declare(name, value)

    @reads("function_declaration")
    def _function(self, syntax: Syntax) -> None:
        name = spelling(child(syntax, "name"))
        self._declare(name, self.closure(syntax, name))

    @reads("method_declaration")
    def _method(self, syntax: Syntax) -> None:
        receiver = children(child(syntax, "receiver"))[0]
        owner = spelling(child(receiver, "type")).strip("*( )").partition("[")[0]
        shape = self.out.shape(Shape(owner, self.out.line, subject=self.out.name(owner)))
        name = spelling(child(syntax, "name"))
        with self.out.named(owner), self.out.defining(name, self.last_line(syntax), shape, "method"):
            self.signature(syntax)
            self.out.declare(spelling(child(receiver, "name")), self.out.add("self"))
            self.field(syntax, "body")

    def _values(self, written: Syntax | None, names: list[Syntax]) -> list[int]:
        """One node for each name on the left."""
        listed = children(written) if written is not None and written.type == "expression_list" else [written]
        if len(listed) == len(names) == 1 and listed[0] is not None and listed[0].type == "func_literal":
            return [self.closure(listed[0], spelling(names[0]).rpartition(".")[2])]
        values = [self.read(each) for each in listed]
        if len(values) == len(names):
            return values
        if listed and listed[0] is not None and listed[0].type == "call_expression":
            return [self.out.add("item", values[0], text=str(at), ref=at) for at in range(len(names))]
        # `value, ok := ...`
        return [values[0], *(PLAIN_NODE for _ in names[1:])]

    @reads("var_spec", "const_spec")
    def _variable(self, syntax: Syntax) -> None:
        names = [name for name in syntax.children_by_field_name("name") if name.is_named]
        annotation, written = self.optional(syntax, "type"), child(syntax, "value")
        values = [ABSENT for _ in names] if written is None else self._values(written, names)
        if self.out.function != MODULE:
            self.out.shadow()
        for name, value in zip(names, values, strict=True):
            self._declare(spelling(name), value, annotation)

    @reads("short_var_declaration", "receive_statement")
    def _short(self, syntax: Syntax) -> None:
        names = children(child(syntax, "left"))
        if not names:
            self.field(syntax, "right")
            return
        values = self._values(child(syntax, "right"), names)
        self.out.shadow()
        for name, value in zip(names, values, strict=True):
            self.out.declare(spelling(name), value)

    @reads("range_clause")
    def _range(self, syntax: Syntax) -> None:
        element = self.out.add("each", self.field(syntax, "right"))
        self.out.shadow()
        names = children(child(syntax, "left"))
        for name in names:
            self.out.declare(spelling(name), element if name == names[-1] else PLAIN_NODE)

    @reads("assignment_statement")
    def _assignment(self, syntax: Syntax) -> None:
        targets = children(child(syntax, "left"))
        values = self._values(child(syntax, "right"), targets)
        for target, value in zip(self.read_all(targets), values, strict=True):
            if spelling(child(syntax, "operator")) == "=":
                self.out.add("store", target, value, text="=")
            else:
                self.out.add("store", target, self.out.add("concat", target, value), text="+=")

    @reads("inc_statement", "dec_statement")
    def _increment(self, syntax: Syntax) -> None:
        self.out.add("store", self.read(children(syntax)[0]), PLAIN_NODE, text="+=")

    @reads("send_statement")
    def _send(self, syntax: Syntax) -> None:
        self.out.method_call(self.field(syntax, "channel"), "<-", self.field(syntax, "value"))

    @reads("go_statement")
    def _go(self, syntax: Syntax) -> None:
        call = self.read(children(syntax)[0])
        if self.out.nodes[call].op == "call":
            self.out.nodes[call] = self.out.nodes[call]._replace(text="handoff")

    @reads("return_statement")
    def _return(self, syntax: Syntax) -> None:
        for listed in children(syntax):
            values = self.read_all(children(listed))
            self.out.give_back(values[0] if len(values) == 1 else self.out.positional(values))
