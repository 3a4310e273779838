"""What other files put in a module's variable: entries in its registry, or a function in place of its own."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from vendorprobe.probes.trace.facts import ABSENT, Node
from vendorprobe.probes.trace.resolve.fields import NOT_SELF
from vendorprobe.probes.trace.resolve.unit import Fill, Unit
from vendorprobe.probes.trace.resolve.values import Bag, Callee, Module, Values, Written, has, only

if TYPE_CHECKING:
    from vendorprobe.probes.trace.resolve.resolver import Resolver


class Patches:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._program = resolver.program
        self._adding = "|".join(sorted(resolver.idioms.adds | resolver.idioms.extends))

    def of(self, home: Unit, variable: int, values: Values) -> list[tuple[Unit, Fill]]:
        """`values` are those that its own file gives it. A number or a text that is replaced changes no call."""
        name, collection = home.facts.variables[variable].name, has(Written, values) or has(Bag, values)
        if home.is_imported(variable) or (values and not collection and not has(Callee, values)):
            return []
        if len(self._program.paths_mentioning(name)) < 2:
            return []
        word = re.escape(name)
        patterns = [rf"{NOT_SELF}\.{word}\s*=[^=]"]
        if collection:
            patterns.append(rf"\b{word}(\[[^\n]*\])?\s*\.({self._adding})\(|\b{word}\[[^\n]*\]\s*=[^=]")
        if self._program.modules.module_of(home.path) != home.path:
            patterns.append(rf"[\s{{]{word}\s*=[^=]")
        return [
            (unit, fill)
            for unit in self._program.matching(name, "|".join(patterns))
            for fill in unit.fills.get(name, ())
            if unit is not home and self._means(unit, unit.nodes[fill.target], home)
        ]

    def _means(self, unit: Unit, use: Node, home: Unit) -> bool:
        """Told without the variable's value, which is being worked out."""
        modules = self._program.modules
        if use.op == "name" and use.ref == ABSENT:
            return bool(unit.facts.wildcards) or modules.module_of(unit.path) == modules.module_of(home.path)
        uses = [unit.nodes[each] for each in unit.facts.variables[use.ref].values] if use.op == "name" else [use]
        owners = [each.parts[0] for each in uses if each.op == "attr" and not unit.is_self(each.parts[0])]
        return any(
            self._holds(module, use.text, home)
            for owner in owners
            for module in only(Module, self._resolver.anywhere(unit, owner))
        )

    def _holds(self, module: Module, name: str, home: Unit) -> bool:
        """Whether it is the variable's own module, or one that has the name only from another."""
        paths = self._program.modules.files(module.name)
        units = [] if home.path in paths else [self._program.unit(path) for path in paths]
        return all(unit.is_imported(unit.exported[name]) for unit in units if name in unit.exported)
