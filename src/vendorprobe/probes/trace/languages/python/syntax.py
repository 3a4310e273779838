"""Reads a Python file into facts, whichever version of Python it is written for."""

import re

import tree_sitter_python
from tree_sitter import Language as Grammar
from tree_sitter import Node as Syntax

from vendorprobe.probes.trace.facts import ABSENT, MODULE, UNKNOWN_NODE, Facts, Field, Parameter, Role, Shape
from vendorprobe.probes.trace.languages.python.expressions import Expressions
from vendorprobe.probes.trace.languages.walk import child, children, negated, reads, spelling

GRAMMAR = Grammar(tree_sitter_python.language())
ROLES: dict[str, Role] = {
    "staticmethod": "static",
    "classmethod": "classmethod",
    "property": "getter",
    "cached_property": "getter",
}
CONSTRUCTORS = ("__init__", "__post_init__", "model_post_init")
# `Db = Annotated[Session, ...]` and `Either = A | B` look like any other assignment.
TYPE_ALIAS = re.compile(r"(\w+\.)?([A-Z][a-z]\w*|list|dict|set)\[|[A-Z][a-z]\w* \| [A-Z]")


def python_facts(content: bytes) -> Facts:
    return Statements(GRAMMAR).facts(content)


class Statements(Expressions):
    exits = frozenset({"return_statement", "raise_statement", "continue_statement", "break_statement"})

    @reads("block")
    def _block(self, syntax: Syntax) -> None:
        guard = self.out.guard
        for statement in children(syntax):
            self.read(statement)
            if statement.type in self.exits:
                break
        self.out.guard = guard

    @reads("if_statement")
    def _if(self, syntax: Syntax) -> None:
        others = syntax.children_by_field_name("alternative")
        if not others:
            self.branch(child(syntax, "condition"), child(syntax, "consequence"), None)
            return
        guard = self.out.guard
        for clause in (syntax, *others):
            if (condition := child(clause, "condition")) is None:
                self.field(clause, "body")
                continue
            test = self.read(condition)
            with self.out.guarded(spelling(condition), test):
                self.field(clause, "consequence")
            self.out.require(negated(spelling(condition)), test)
        self.out.guard = guard

    @reads("case_clause")
    def _case(self, syntax: Syntax) -> None:
        with self.out.guarded(f"case {spelling(children(syntax)[0])}"):
            self.optional(syntax, "guard")
            self.field(syntax, "consequence")

    @reads("except_clause")
    def _except(self, syntax: Syntax) -> None:
        with self.out.guarded("after an exception"):
            self.read_all(children(syntax))

    @reads("for_statement")
    def _for(self, syntax: Syntax) -> None:
        self.bind(child(syntax, "left"), self.out.add("each", self.field(syntax, "right")))
        self.optional(syntax, "body")
        self.optional(syntax, "alternative")

    @reads("with_item")
    def _with(self, syntax: Syntax) -> None:
        value = children(syntax)[0]
        if value.type == "as_pattern":
            entered = self.out.add("enter", self.read(children(value)[0]))
            self.bind(children(child(value, "alias"))[0], entered)
        else:
            self.out.add("enter", self.read(value))

    @reads("return_statement")
    def _return(self, syntax: Syntax) -> None:
        for value in children(syntax):
            self.out.give_back(self.read(value))

    @reads("assignment")
    def _assignment(self, syntax: Syntax) -> int:
        left, right = child(syntax, "left"), child(syntax, "right")
        if right is not None and self._is_alias(right):
            value = self.out.add("alias", self.annotation(right))
        else:
            value = self.optional(syntax, "right")
        self.bind(left, value, self.annotation(child(syntax, "type")))
        return UNKNOWN_NODE if value == ABSENT else value

    def _is_alias(self, value: Syntax) -> bool:
        if self.out.function != MODULE or value.type not in ("subscript", "binary_operator"):
            return False
        return TYPE_ALIAS.match(spelling(value)) is not None

    @reads("type_alias_statement")
    def _type_alias(self, syntax: Syntax) -> None:
        name = spelling(child(syntax, "left")).partition("[")[0]
        self.out.declare(name, self.out.add("alias", self.annotation(child(syntax, "right"))))

    @reads("augmented_assignment")
    def _augmented(self, syntax: Syntax) -> None:
        target = self.field(syntax, "left")
        self.out.add("store", target, self.out.add("concat", target, self.field(syntax, "right")), text="+=")

    @reads("delete_statement")
    def _delete(self, syntax: Syntax) -> None:
        for target in children(syntax):
            if target.type != "identifier":
                self.out.add("store", self.read(target), UNKNOWN_NODE, text="del")

    @reads("global_statement", "nonlocal_statement")
    def _global(self, syntax: Syntax) -> None:
        for name in map(spelling, children(syntax)):
            self.outer_names.add((self.out.function, name))
            if syntax.type == "global_statement":
                self.out.declare(name, scope=self.out.top)

    @reads("import_statement")
    def _import(self, syntax: Syntax) -> None:
        for imported in children(syntax):
            module = spelling(child(imported, "name") or imported)
            if alias := spelling(child(imported, "alias")):
                self.out.declare(alias, self.out.add("import", text=module))
            else:
                package = module.partition(".")[0]
                self.out.declare(package, self.out.add("import", text=package))

    @reads("import_from_statement")
    def _import_from(self, syntax: Syntax) -> None:
        module = self.out.add("import", text=spelling(child(syntax, "module_name")))
        if children(syntax)[-1].type == "wildcard_import":
            self.out.wildcards.append(module)
        for imported in syntax.children_by_field_name("name"):
            name = spelling(child(imported, "name") or imported)
            self.out.declare(spelling(child(imported, "alias")) or name, self.out.add("attr", module, text=name))

    @reads("decorated_definition", "function_definition", "class_definition")
    def _definition(self, syntax: Syntax, shape: int = ABSENT) -> None:
        definition = child(syntax, "definition") or syntax
        written = [children(each)[0] for each in children(syntax) if each.type == "decorator"]
        decorators = self.read_all(written)
        name = spelling(child(definition, "name"))
        self.out.line = definition.start_point[0] + 1
        if definition.type == "class_definition":
            value = self.out.add("shape", ref=self._class(definition, name))
        else:
            marks = [spelling(each).rpartition(".")[2] for each in written]
            if "overload" in marks:
                return
            index = self._function(definition, name, shape, self._role(name, shape, marks), "abstractmethod" in marks)
            self.out.functions[index] = self.out.functions[index]._replace(decorators=tuple(decorators))
            value = self.out.add("function", ref=index)
        for decorator in decorators:
            self.out.add("call", decorator, value, text="decorator")
        if shape == ABSENT:
            self.out.declare(name, value)
        elif definition.type == "class_definition":
            self.out.add_field(shape, Field(name, value=value))

    def _role(self, name: str, shape: int, marks: list[str]) -> Role:
        if shape == ABSENT:
            return "function"
        if name in CONSTRUCTORS:
            return "constructor"
        return next((ROLES[mark] for mark in marks if mark in ROLES), "method")

    def _function(self, syntax: Syntax, name: str, shape: int, role: Role, abstract: bool) -> int:
        body = [spelling(each) for each in children(child(syntax, "body"))[:3]]
        refuses = len(body) < 3 and any(each.startswith("raise NotImplemented") for each in body)
        declared = abstract or refuses or (shape != ABSENT and self.out.shapes[shape].structural)
        empty = all(re.match(r"pass$|\.\.\.$|r?[\"']|raise NotImplemented", each) for each in body)
        with self.out.defining(name, self.last_line(syntax), shape, role, declared and empty) as index:
            self._type_parameters(syntax)
            parameters = children(child(syntax, "parameters"))
            if role not in ("function", "static") and parameters and "splat" not in parameters[0].type:
                self.out.declare(spelling(parameters.pop(0)).partition(":")[0], self.out.add("self"))
            self._parameters(parameters)
            self.out.annotate_result(self.annotation(child(syntax, "return_type")))
            self.field(syntax, "body")
        return index

    def _type_parameters(self, syntax: Syntax) -> None:
        for parameter in children(child(syntax, "type_parameters")):
            name, _, bound = spelling(parameter).partition(":")
            self.out.declare(name, self.out.add("alias", self.written_type(bound)))

    @reads("lambda")
    def _lambda(self, syntax: Syntax) -> int:
        with self.out.defining("", self.last_line(syntax)) as index:
            self._parameters(children(child(syntax, "parameters")))
            self.out.give_back(self.field(syntax, "body"))
        return self.out.add("function", ref=index)

    def _parameters(self, parameters: list[Syntax]) -> None:
        declared = []
        for parameter in parameters:
            written = re.split("[:=]", spelling(parameter))[0].strip()
            if name := written.strip("*/"):
                annotation = self.annotation(child(parameter, "type"))
                rest = written.startswith("*")
                whole = Parameter(name, ABSENT if rest else annotation, self.optional(parameter, "value"), rest)
                declared.append((name, self.out.parameter(whole)))
        # A default means the outer variable, even where the parameter has its name: `lambda task=task: ...`.
        self.out.shadow()
        for name, node in declared:
            self.out.declare(name, node)

    def _class(self, syntax: Syntax, name: str) -> int:
        written = [base for base in children(child(syntax, "superclasses")) if base.type != "keyword_argument"]
        structural = any(re.match(r"(\w+\.)?Protocol\b", spelling(base)) for base in written)
        bases = tuple(self.annotation(base) for base in written)
        shape = self.out.shape(Shape(self.out.dotted(name), self.out.line, bases, structural=structural))
        with self.out.block(), self.out.named(name):
            self._type_parameters(syntax)
            self._class_body(child(syntax, "body"), shape)
        return shape

    def _class_body(self, body: Syntax | None, shape: int) -> None:
        for statement in children(body):
            self.out.line = statement.start_point[0] + 1
            if statement.type.endswith("_definition"):
                self._definition(statement, shape)
            elif statement.type == "assignment":
                name, value = spelling(child(statement, "left")), self.optional(statement, "right")
                if spelling(child(statement, "right")).isidentifier():
                    # `find = search` names a method of the same class.
                    method = self.out.dotted(spelling(child(statement, "right")))
                    for index, function in enumerate(self.out.functions):
                        if function.name == method:
                            value = self.out.add("function", ref=index)
                self.out.add_field(shape, Field(name, self.annotation(child(statement, "type")), value))
            elif statement.type.endswith(("_statement", "_clause", "block")):
                self._class_body(statement, shape)
