"""Makes frames: one for each different thing that a function is given, up to a limit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from vendorprobe.probes.trace.effects.statements import read_statement
from vendorprobe.probes.trace.facts import ABSENT, HOLE, MODULE, SPREAD
from vendorprobe.probes.trace.resolve.unit import Unit
from vendorprobe.probes.trace.resolve.values import (
    LASTING,
    PLAIN,
    SUPPLIED,
    UNKNOWN,
    WRAPPED,
    Bag,
    Callee,
    Class,
    Frame,
    Held,
    Instance,
    Outside,
    Plain,
    Site,
    Text,
    Unknown,
    Value,
    Values,
    Written,
    only,
    union,
)

if TYPE_CHECKING:
    from vendorprobe.probes.trace.resolve.resolver import Resolver

# With each of these counts of frames, a function's arguments lose detail, until they keep only what can run or be
# written. Past the last, the function is considered apart from its callers.
LEVELS = (3, 6, 24, 400)
LONGEST_KEY = 60
A_READ = Text("SELECT {} FROM {}")


class Frames:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._frames: dict[Hashable, Frame] = {}
        self._counts: Counter[tuple[Unit, int]] = Counter()
        # Frames that stand for more calls than could be told apart.
        self.crowded: set[Frame] = set()

    def apart(self, unit: Unit, index: int, near: Frame | None = None, receiver: Values = ()) -> Frame:
        """The function's frame around `near`, or else one that stands for every call of it."""
        around = near
        while around is not None:
            if around.index == index and around.unit is unit:
                return around
            around = around.outer
        function = unit.functions[index]
        outer = None if function.outer == ABSENT else self.apart(unit, function.outer, near, receiver)
        if function.shape == ABSENT:
            receiver = ()
        return self._frame(unit, index, receiver, None, outer)

    def site(self, unit: Unit, node: int, near: Frame | None = None, receiver: Values = ()) -> Site:
        return Site(self.apart(unit, unit.nodes[node].function, near, receiver), node)

    def receiver(self, frame: Frame) -> Values:
        """What `self` or `this` is."""
        around: Frame | None = frame
        while around is not None:
            if around.receiver:
                return around.receiver
            if around.function.shape != ABSENT:
                owners = self._resolver.classes.owners(around.unit, around.function.shape)
                if around.function.role == "classmethod":
                    return owners
                instances = [Instance(owner) for owner in only(Class, owners)]
                return (*instances, *(each.then("()") for each in only(Outside, owners)), LASTING)
            if around.function.role in ("member", "getter") and (literal := self._literal_around(around)):
                return literal
            around = around.outer
        return UNKNOWN

    def _literal_around(self, frame: Frame) -> Values:
        unit = frame.unit
        users = unit.users.get(unit.definitions.get(frame.index, ABSENT), ())
        literal = next((unit.users[each][0] for each in users if unit.nodes[each].op == "keyed"), None)
        if literal is None:
            return ()
        if literal in unit.holders:
            return self._resolver.names.variable(unit, unit.holders[literal], frame)
        return (Written(self.site(unit, literal, frame)),)

    def called(self, callee: Callee, arguments: Sequence[Site]) -> Frame:
        positional, keyed = list(callee.given), dict[str, Values]()
        function = callee.function
        if function.role == "method" and not callee.receiver and arguments:
            # `Base.save(self, x)`
            callee = Callee(callee.unit, callee.index, self._resolver.value(arguments[0]), callee.outer)
            arguments = arguments[1:]
        if not function.parameters:
            return self.given(callee, (), {})
        for argument in arguments:
            values = self._resolver.value(argument)
            if argument.node.op != "keyed":
                positional.append(values)
            elif argument.node.text == SPREAD:
                keyed[SPREAD] = union([keyed.get(SPREAD, ()), values])
            else:
                keyed[argument.node.text] = values
        return self.given(callee, positional, keyed)

    def given(self, callee: Callee, positional: Sequence[Values], keyed: Mapping[str, Values]) -> Frame:
        arguments: list[Values] = []
        parameters, keyed = callee.function.parameters, {**dict(callee.keyed), **keyed}
        for position, parameter in enumerate(parameters):
            if parameter.rest:
                others = [values for key, values in keyed.items() if all(key != each.name for each in parameters)]
                spread = self._resolver.containers.elements(keyed[SPREAD]) if SPREAD in keyed else ()
                arguments.append((Bag(union([*positional[position:], *others, spread]) or SUPPLIED),))
                positional = positional[:position]
            elif position < len(positional):
                arguments.append(positional[position])
            elif parameter.name in keyed:
                arguments.append(keyed[parameter.name])
            elif SPREAD in keyed:
                arguments.append(self._spread(keyed[SPREAD], parameter.name))
            else:
                arguments.append(())
        return self._bound(callee, arguments)

    def _spread(self, values: Values, name: str) -> Values:
        """A tuple's elements are keyed by their positions, and any of them may be the parameter's."""
        tuples = tuple(each for each in only(Written, values) if self._is_tuple(each.site))
        elements = self._resolver.containers.elements
        if len(tuples) == len(values):
            return elements(tuples)
        return union([elements(values, name), elements(tuples) if tuples else ()])

    def _is_tuple(self, literal: Site) -> bool:
        return bool(literal.node.parts) and literal.part(0).node.op == "keyed" and literal.part(0).node.text == "0"

    def _bound(self, callee: Callee, arguments: list[Values]) -> Frame:
        unit, index, function = callee.unit, callee.index, callee.function
        outer = self.apart(unit, function.outer, callee.outer)
        count = self._counts[unit, index]
        for level, limit in enumerate(LEVELS):
            receiver = self._reduced(callee.receiver, min(level, 1))
            reduced = tuple([self._reduced(values, level) for values in arguments])
            if count < limit or (unit, index, receiver, reduced, outer) in self._frames:
                return self._frame(unit, index, receiver, reduced, outer)
        frame = self.apart(unit, index)
        self.crowded.add(frame)
        return frame

    def _frame(
        self, unit: Unit, index: int, receiver: Values, arguments: tuple[Values, ...] | None, outer: Frame | None
    ) -> Frame:
        key = (unit, index, receiver, arguments, outer)
        if (frame := self._frames.get(key)) is None:
            frame = self._frames[key] = Frame(unit, index, receiver, arguments, outer)
            self._counts[unit, index] += arguments is not None
        return frame

    def _reduced(self, values: Values, level: int, depth: int = 0) -> Values:
        reduced = union([self._reduce(value, min(level, 2), depth) for value in values])
        if level > 2 and not all(map(self._matters, reduced)):
            reduced = (*filter(self._matters, reduced), *UNKNOWN)
        return tuple(sorted(reduced, key=lambda value: type(value).__name__)) if len(reduced) > 1 else reduced

    def _reduce(self, value: Value, level: int, depth: int) -> Values:
        match value:
            case Unknown("pending"):
                return UNKNOWN
            case Text(text):
                if statement := read_statement(text):
                    return (value,) if statement.action != "read" else (A_READ,)
                is_route = text.removeprefix(HOLE).startswith("/") and level < 2
                return (value,) if (level == depth == 0 or is_route) and len(text) <= LONGEST_KEY else PLAIN
            case Instance(of, exact, built, disguised):
                if built and (level or depth) and not self._resolver.classes.carries(of):
                    return (Instance(of, exact, None, disguised),)
            case Outside(library) if level or depth:
                known = self._resolver.library.known
                return (value,) if known.has_rules(library) else (replace(value, path=value.path[-2:], subject=None),)
            case Bag(elements, positions):
                if depth > 1:
                    return (Bag(UNKNOWN),)
                if level or depth or not positions:
                    return (Bag(self._reduced(elements, level, depth + 1)),)
            case Written(site) if level or depth:
                # One of a module's own is the same for every caller, and so makes no new frames.
                if site.frame.index == MODULE or self._holds_functions(site):
                    return (value,)
                if level == 2 or depth > 1:
                    return UNKNOWN if site.node.text == "object" else (Bag(UNKNOWN),)
                if site.node.text != "object":
                    return (Bag(self._reduced(self._resolver.containers.elements((value,)), level, depth + 1)),)
            case Held(place, False) if level == 2 and place != LASTING.place:
                return (LASTING,)
        return (value,)

    def _matters(self, value: Value) -> bool:
        match value:
            case Bag(elements):
                return any(isinstance(each, Callee | Text) for each in elements)
            case Outside(library):
                return value in WRAPPED or self._resolver.library.known.is_store(library)
            case Written(site):
                return self._holds_functions(site)
            case Instance(of):
                return bool(self._resolver.classes.method_names(of))
        return not isinstance(value, Plain | Unknown)

    def _holds_functions(self, literal: Site) -> bool:
        nodes = literal.frame.unit.nodes
        entries = [nodes[part] for part in literal.node.parts]
        return any((nodes[entry.parts[0]] if entry.op == "keyed" else entry).op == "function" for entry in entries)
