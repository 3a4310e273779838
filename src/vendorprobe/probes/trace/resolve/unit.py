"""One file's facts, with the indexes that the search asks of them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from vendorprobe.probes.trace.facts import ABSENT, MODULE, Facts, Node
from vendorprobe.probes.trace.languages.interface import Idioms


class Fill(NamedTuple):
    """A value put into a variable or field: assigned at depth 0, added to it at 1, added to an element at 2."""

    target: int
    value: int
    depth: int
    # The value is itself a collection, whose elements are what is added.
    many: bool = False


class Unit:
    def __init__(self, path: str, facts: Facts, idioms: Idioms) -> None:
        self.path = path
        self.facts = facts
        self.nodes = list(facts.nodes)
        self.functions = facts.functions
        self._idioms = idioms
        self._forwardings: dict[tuple[int, int], int] = {}

    @cached_property
    def exported(self) -> dict[str, int]:
        return {self.facts.variables[variable].name: variable for variable in self.facts.exported}

    @cached_property
    def bodies(self) -> dict[int, list[int]]:
        """By function, the nodes at which something can run or change."""
        bodies = defaultdict(list)
        for index, node in enumerate(self.nodes):
            if node.op in ("call", "store", "attr", "enter", "item", "each", "within", "record"):
                bodies[node.function].append(index)
        return dict(bodies)

    @cached_property
    def mentions(self) -> dict[str, list[int]]:
        mentions = defaultdict(list)
        for index, node in enumerate(self.nodes):
            if node.op in ("name", "attr"):
                mentions[node.text].append(index)
        return dict(mentions)

    @cached_property
    def users(self) -> dict[int, list[int]]:
        """For each node, the nodes that it is a part of."""
        users = defaultdict(list)
        for index, node in enumerate(self.nodes):
            for part in node.parts:
                users[part].append(index)
        return dict(users)

    @cached_property
    def holders(self) -> dict[int, int]:
        """For each node that is given to a variable, that variable."""
        return {value: index for index, variable in enumerate(self.facts.variables) for value in variable.values}

    @cached_property
    def definitions(self) -> dict[int, int]:
        """For each function that is used as a value where it is written, that node."""
        return {node.ref: index for index, node in enumerate(self.nodes) if node.op == "function"}

    @cached_property
    def named(self) -> dict[str, list[int]]:
        """Functions, by the last part of their names."""
        named = defaultdict(list)
        for index, function in enumerate(self.functions):
            named[function.name.rpartition(".")[2]].append(index)
        return dict(named)

    @cached_property
    def methods(self) -> dict[int, dict[str, list[int]]]:
        methods: dict[int, dict[str, list[int]]] = {}
        for index, function in enumerate(self.functions):
            if function.shape != ABSENT and function.name:
                methods.setdefault(function.shape, {}).setdefault(function.name.rpartition(".")[2], []).append(index)
        return methods

    @cached_property
    def initialisers(self) -> dict[int, list[int]]:
        """By shape, the functions that give its fields their first values, if they run anything."""
        initialisers = defaultdict(list)
        for index, function in enumerate(self.functions):
            if function.role == "constructor" and not function.name and index in self.bodies:
                initialisers[function.shape].append(index)
        return dict(initialisers)

    @cached_property
    def fills(self) -> dict[str, list[Fill]]:
        """By the name of the variable or field that is filled."""
        fills = defaultdict(list)
        for node in self.nodes:
            if node.op == "store" and node.text != "del":
                target, depth = self.container(node.parts[0])
                fills[self.nodes[target].text].append(Fill(target, node.parts[1], depth))
            elif node.op == "call" and len(node.parts) > 1 and (callee := self.nodes[node.parts[0]]).op == "attr":
                many = callee.text in self._idioms.extends
                if many or callee.text in self._idioms.adds:
                    target, depth = self.container(callee.parts[0])
                    fills[self.nodes[target].text].append(Fill(target, node.parts[-1], depth + 1, many))
        return dict(fills)

    def container(self, index: int) -> tuple[int, int]:
        """From `a.b[k]` or `a.b.get(k)` to `a.b`, and how many elements deep that was."""
        depth = 0
        while True:
            node = self.nodes[index]
            if node.op == "item":
                index = node.parts[0]
            elif (
                node.op == "call" and self.callee(node).op == "attr" and self.callee(node).text in self._idioms.element
            ):
                index = self.callee(node).parts[0]
            else:
                return index, depth
            depth += 1

    def forwarding(self, call: int, function: int, arguments: tuple[int, ...]) -> int:
        """A new node, for the call that a library makes of a function that it was given in this call."""
        if (call, function) not in self._forwardings:
            self._forwardings[call, function] = len(self.nodes)
            self.nodes.append(self.nodes[call]._replace(op="forwarded", text="handoff", parts=(function, *arguments)))
        return self._forwardings[call, function]

    def callee(self, call: Node) -> Node:
        return self.nodes[call.parts[0]]

    def enclosing(self, function: int) -> Iterator[int]:
        """The function, then each that it is written in, up to the module."""
        while function != ABSENT:
            yield function
            function = self.functions[function].outer

    def method_around(self, function: int) -> int:
        around = (each for each in self.enclosing(function) if self.functions[each].shape != ABSENT)
        return next(around, MODULE)

    def is_self(self, index: int) -> bool:
        node = self.nodes[index]
        if node.op == "name" and node.ref != ABSENT:
            return any(self.nodes[value].op == "self" for value in self.facts.variables[node.ref].values)
        return node.op == "self"

    def is_imported(self, variable: int) -> bool:
        values = [self.nodes[each] for each in self.facts.variables[variable].values]
        return any((self.nodes[each.parts[0]] if each.op == "attr" else each).op == "import" for each in values)

    def calls_of(self, index: int) -> list[int]:
        users = self.users.get(index, ())
        return [each for each in users if self.nodes[each].op == "call" and self.nodes[each].parts[0] == index]

    def passed_to(self, index: int) -> Iterator[int]:
        """The calls that have this node as an argument, as it is or inside a literal."""
        for user in self.users.get(index, ()):
            node = self.nodes[user]
            if node.op == "call" and node.parts[0] != index:
                yield user
            elif node.op in ("keyed", "literal", "cast", "either"):
                yield from self.passed_to(user)

    def receiver_name(self, index: int) -> str:
        """The last name in an expression: `db` in `self.db[table]` and in `self.db()`."""
        node = self.nodes[index]
        while node.op in ("item", "call", "cast", "enter", "either", "each") and node.parts:
            node = self.nodes[node.parts[0]]
        return node.text if node.op in ("name", "attr") else ""
