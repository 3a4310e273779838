"""Who calls a function or builds a class. Candidates are found by name, and each is then resolved."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from vendorprobe.probes.trace.facts import MODULE
from vendorprobe.probes.trace.resolve.unit import Unit
from vendorprobe.probes.trace.resolve.values import (
    UNKNOWN,
    Callee,
    Class,
    Frame,
    Instance,
    Site,
    Unknown,
    Values,
    only,
    union,
)

if TYPE_CHECKING:
    from vendorprobe.probes.trace.resolve.resolver import Resolver

# Past these, a parameter is unknown, and a method called on it is followed as a guess.
MOST_FILES = 25
MOST_CALLS = 40
MOST_DECORATIONS = 200
MOST_ALIASES = 8
MOST_CLIMBS = 8


class Callers:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._climbs = 0
        self._candidates: dict[tuple[Unit, int], list[Site] | None] = {}

    def passed(self, frame: Frame, position: int) -> Values:
        """What the corpus's own calls give for a parameter."""
        if self._climbs >= MOST_CLIMBS:
            return UNKNOWN
        self._climbs += 1
        try:
            calls = self.of(frame.unit, frame.index)
            if calls is None:
                return UNKNOWN
            given = [callee.arguments[position] if callee.arguments else UNKNOWN for _, callee in calls]
        finally:
            self._climbs -= 1
        return union(given) or (Unknown("supplied"),)

    def of(self, unit: Unit, index: int) -> list[tuple[Site, Frame]] | None:
        """Each call of the function, with the frame that it makes. None if there are too many to look at."""
        if (unit, index) not in self._candidates:
            self._candidates[unit, index] = self._calls_by_name(unit, index)
        if (candidates := self._candidates[unit, index]) is None:
            return None
        found: list[tuple[Site, Frame]] = []
        for call in candidates:
            resolution = self._resolver.calls.resolve(call)
            frames = [frame for frame, _ in resolution.entered]
            if resolution.leaves and self._hands_over(call, unit, index):
                frames.extend(self._resolver.callbacks.handed(call))
            found.extend((call, frame) for frame in frames if frame.unit is unit and frame.index == index)
        return found

    def _hands_over(self, call: Site, unit: Unit, index: int) -> bool:
        name = unit.functions[index].name.rpartition(".")[2]
        for argument in call.arguments:
            node = argument.part(0).node if argument.node.op == "keyed" else argument.node
            if (node.op == "function" and node.ref == index) or (name and node.text == name):
                return True
        return False

    def _calls_by_name(self, unit: Unit, index: int) -> list[Site] | None:
        function = unit.functions[index]
        name = function.name.rpartition(".")[2]
        uses = [(unit, unit.definitions[index])] if index in unit.definitions else []
        if function.role == "constructor":
            owner = Class(unit, function.shape)
            family = [owner, *self._resolver.classes.subclasses(owner)]
            names = [each.name for each in family]
            for each in family:
                uses.extend((each.unit, use) for word in (name, "cls") for use in each.unit.mentions.get(word, ()))
            return self._following(unit, names, uses, name="")
        # No other file knows a nested function by its name.
        nested = function.role == "function" and function.outer != MODULE
        if nested:
            inside = [
                use for use in unit.mentions.get(name, ()) if function.outer in unit.enclosing(unit.nodes[use].function)
            ]
            uses.extend((unit, use) for use in inside)
        return self._following(unit, [name] if name and not nested else [], uses, name)

    def _following(self, home: Unit, names: list[str], uses: list[tuple[Unit, int]], name: str) -> list[Site] | None:
        """A function handed on goes by the name of each variable, field and parameter that it is put in."""
        calls: dict[Site, None] = {}
        seen = {name, *names}
        most = len(seen) + MOST_ALIASES
        while names or uses:
            if not uses:
                word = names.pop(0)
                if (units := self._files_using(word, home)) is None:
                    return None
                uses = [(unit, use) for unit in units for use in unit.mentions.get(word, ())]
                continue
            unit, use = uses.pop()
            for call in self._calls_with(unit, use):
                calls[self._resolver.frames.site(unit, call)] = None
            for alias in self._aliases(unit, use):
                if alias and alias not in seen and len(seen) < most:
                    seen.add(alias)
                    names.append(alias)
        # A decorator is applied once to each thing that it registers, and is given little else.
        plain = [call for call in calls if not self._decorates(call)]
        return list(calls) if len(plain) <= MOST_CALLS and len(calls) <= MOST_DECORATIONS else None

    def _decorates(self, call: Site) -> bool:
        unit = call.frame.unit
        return any(unit.nodes[each].text == "decorator" for each in (call.at, *unit.calls_of(call.at)))

    def _files_using(self, name: str, home: Unit) -> list[Unit] | None:
        program = self._resolver.program
        if len(program.paths_mentioning(name)) <= MOST_FILES:
            return program.mentioning(name, near=home)
        if not name[0].isupper():
            return None
        # A class is named in many annotations, and called or passed on in few places.
        word = re.escape(name)
        units = program.matching(name, rf"\b{word}\s*(\(|as\s)|[=(,]\s*{word}\s*[,)\n]")
        return units if len(units) <= MOST_FILES else None

    def _calls_with(self, unit: Unit, use: int) -> Iterator[int]:
        for user in unit.users.get(use, ()):
            if unit.nodes[user].op == "call":
                yield user
                # `@register("name")` calls what `register` gives back.
                yield from (each for each in unit.users.get(user, ()) if unit.nodes[each].text == "decorator")
            elif unit.nodes[user].op == "keyed":
                yield from (each for each in unit.users.get(user, ()) if unit.nodes[each].op == "call")

    def _aliases(self, unit: Unit, use: int) -> Iterator[str]:
        around = unit.functions[unit.nodes[use].function]
        if use in around.returns:
            yield around.name.rpartition(".")[2]
        if use in unit.holders:
            yield unit.facts.variables[unit.holders[use]].name
        for user in unit.users.get(use, ()):
            node = unit.nodes[user]
            if node.op == "keyed" and node.text.isidentifier():
                yield node.text
            elif node.op == "store" and node.parts[1] == use:
                yield unit.nodes[node.parts[0]].text
            elif node.op == "either" or (node.op == "cast" and node.parts[0] == use):
                yield from self._aliases(unit, user)
            elif node.op == "call" and node.parts[0] != use and unit.callee(node).op == "name":
                position = node.parts.index(use) - 1
                for callee in only(Callee, self._resolver.anywhere(unit, node.parts[0])):
                    yield from (parameter.name for parameter in callee.function.parameters[position : position + 1])

    def builders(self, of: Class) -> list[Site]:
        """The struct literals and calls that build a class."""
        found = self._resolver.once((of, "builders"), lambda: self._built(of))
        return [instance.built for instance in only(Instance, found) if instance.built]

    def _built(self, of: Class) -> Values:
        if not of.name or of.shape.structural:
            return ()
        resolver = self._resolver
        found: list[Values] = []
        pattern = rf"\b{re.escape(of.name)}(\[[^\n]*\]|::\w+)?\s*[({{]"
        units = [*(part.unit for part in resolver.classes.parts(of)), *resolver.program.matching(of.name, pattern)]
        for unit in dict.fromkeys(units):
            for name in (of.name, "Self", "cls"):
                for use in unit.mentions.get(name, ()):
                    found.extend(resolver.anywhere(unit, each) for each in self._building(unit, use))
        built = [each for values in found for each in only(Instance, values) if each.of == of and each.built]
        return tuple(dict.fromkeys(built))[:MOST_CALLS]

    def _building(self, unit: Unit, use: int) -> Iterator[int]:
        for user in unit.users.get(use, ()):
            node = unit.nodes[user]
            if node.parts[0] != use:
                continue
            if node.op in ("record", "call"):
                yield user
            elif node.op == "generic" or (node.op == "attr" and node.text[:1].isupper()):
                yield from self._building(unit, user)
