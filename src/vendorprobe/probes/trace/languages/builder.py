"""Collects one file's facts while a language walks its syntax tree, and binds each name to its variable."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from vendorprobe.probes.trace.facts import (
    ABSENT,
    FIRST_NODES,
    MODULE,
    Facts,
    Field,
    Function,
    Guard,
    Node,
    Op,
    Parameter,
    Role,
    Shape,
    Variable,
)

LONGEST_CONDITION = 160


@dataclass
class Scope:
    outer: "Scope | None"
    names: dict[str, int] = field(default_factory=dict)

    def find(self, name: str) -> int:
        scope: Scope | None = self
        while scope is not None:
            if name in scope.names:
                return scope.names[name]
            scope = scope.outer
        return ABSENT


class Builder:
    """The tables of `Facts`, and the place in the file that the walk has come to."""

    def __init__(self) -> None:
        self.nodes = list(FIRST_NODES)
        self.functions = [Function("", 1, 1, ABSENT)]
        self.shapes: list[Shape] = []
        self.wildcards: list[int] = []
        self.top = self.scope = Scope(None)
        self.function = MODULE
        # The dotted name of what encloses the walk.
        self.prefix = ""
        self.line = 1
        self.guard = ABSENT
        self._guards: list[Guard] = []
        self._variables: list[Variable] = []
        self._values: list[list[int]] = []
        self._uses: list[tuple[int, Scope]] = []
        self._returns: list[int] = []
        self._parameters: list[Parameter] = []

    def add(self, op: Op, *parts: int, text: str = "", ref: int = ABSENT) -> int:
        self.nodes.append(Node(op, text, parts, ref, self.line, self.function, self.guard))
        return len(self.nodes) - 1

    def name(self, text: str, qualifier: bool = False) -> int:
        """A use of a name. It is bound at the end, since a function may use what is declared after it.

        A qualifier names a module or a type, so a local variable of the same name does not hide it.
        """
        node = self.add("name", text=text)
        scope = self.scope
        if qualifier and (found := scope.find(text)) != ABSENT and self._is_local_value(found):
            scope = self.top
        self._uses.append((node, scope))
        return node

    def _is_local_value(self, variable: int) -> bool:
        declared = self._variables[variable]
        imported = any(self.nodes[value].op in ("attr", "import") for value in self._values[variable])
        return declared.function != MODULE and declared.name.islower() and not imported

    def method_call(self, receiver: int, name: str, *arguments: int) -> int:
        return self.add("call", self.add("attr", receiver, text=name), *arguments)

    def positional(self, parts: Iterable[int]) -> int:
        """A tuple, whose elements keep their positions."""
        return self.add("literal", *[self.add("keyed", part, text=str(at)) for at, part in enumerate(parts)])

    def declare(self, name: str, value: int = ABSENT, annotation: int = ABSENT, scope: Scope | None = None) -> None:
        names = (scope or self.scope).names
        if name not in names:
            names[name] = len(self._variables)
            self._variables.append(Variable(name, MODULE if scope is self.top else self.function, ABSENT, ()))
            self._values.append([])
        variable = names[name]
        if annotation != ABSENT:
            self._variables[variable] = self._variables[variable]._replace(type=annotation)
        if value != ABSENT:
            self._values[variable].append(value)

    def shadow(self) -> None:
        """Names declared from here on hide earlier ones without changing them."""
        self.scope = Scope(self.scope)

    def parameter(self, parameter: Parameter) -> int:
        self._parameters.append(parameter)
        return self.add("parameter", text=parameter.name, ref=len(self._parameters) - 1)

    def give_back(self, value: int) -> None:
        self._returns.append(value)

    def require(self, condition: str, node: int = ABSENT) -> None:
        """The rest of the block runs only if the condition holds."""
        text = " ".join(condition.split())
        if len(text) > LONGEST_CONDITION:
            text = text[:LONGEST_CONDITION] + "…"
        self._guards.append(Guard(text, self.guard, node))
        self.guard = len(self._guards) - 1

    def dotted(self, name: str) -> str:
        return f"{self.prefix}.{name}" if self.prefix else name

    def shape(self, shape: Shape) -> int:
        self.shapes.append(shape)
        return len(self.shapes) - 1

    def add_field(self, shape: int, added: Field) -> None:
        self.shapes[shape] = self.shapes[shape]._replace(fields=(*self.shapes[shape].fields, added))

    def annotate_result(self, annotation: int) -> None:
        self.functions[self.function] = self.functions[self.function]._replace(result=annotation)

    @contextmanager
    def block(self) -> Iterator[None]:
        """Declarations and conditions made inside do not outlast it."""
        scope, guard = self.scope, self.guard
        self.shadow()
        yield
        self.scope, self.guard = scope, guard

    @contextmanager
    def guarded(self, condition: str, node: int = ABSENT) -> Iterator[None]:
        guard = self.guard
        self.require(condition, node)
        yield
        self.guard = guard

    @contextmanager
    def named(self, name: str) -> Iterator[None]:
        prefix = self.prefix
        if name:
            self.prefix = self.dotted(name)
        yield
        self.prefix = prefix

    @contextmanager
    def defining(
        self, name: str, last_line: int, shape: int = ABSENT, role: Role = "function", abstract: bool = False
    ) -> Iterator[int]:
        """Nodes added inside belong to a new function."""
        index = len(self.functions)
        dotted = self.dotted(name) if name else ""
        self.functions.append(Function(dotted, self.line, last_line, self.function, shape, role, abstract=abstract))
        outside = (self.function, self._returns, self._parameters)
        self.function, self._returns, self._parameters = index, [], []
        with self.block(), self.named(name):
            self.guard = ABSENT
            yield index
        whole = self.functions[index]._replace(parameters=tuple(self._parameters), returns=tuple(self._returns))
        self.functions[index] = whole
        self.function, self._returns, self._parameters = outside

    def finish(self, damage: str) -> Facts:
        for index, scope in self._uses:
            node = self.nodes[index]
            self.nodes[index] = Node("name", node.text, (), scope.find(node.text), node.line, node.function, node.guard)
        for node in self.nodes:
            if node.op == "store" and (target := self.nodes[node.parts[0]]).op == "name" and target.ref != ABSENT:
                self._values[target.ref].append(node.parts[1])
        variables = zip(self._variables, self._values, strict=True)
        return Facts(
            nodes=tuple(self.nodes),
            functions=tuple(self.functions),
            shapes=tuple(self.shapes),
            variables=tuple(variable._replace(values=tuple(values)) for variable, values in variables),
            guards=tuple(self._guards),
            exported=tuple(self.top.names.values()),
            wildcards=tuple(self.wildcards),
            damage=damage,
        )
