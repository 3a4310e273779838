"""The hierarchy of classes, interfaces and traits, found as it is needed."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.facts import ABSENT, Field
from vendorprobe.probes.trace.resolve.unit import Unit
from vendorprobe.probes.trace.resolve.values import Callee, Class, Instance, Outside, Site, Values, only, union

if TYPE_CHECKING:
    from vendorprobe.probes.trace.resolve.resolver import Resolver

RUNNING = ("execute", "exec", "run")


class Classes:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._program = resolver.program
        self._language = resolver.program.language

    def owners(self, unit: Unit, shape: int) -> Values:
        """The type that a shape's methods belong to."""
        subject = unit.facts.shapes[shape].subject
        if subject == ABSENT:
            return (Class(unit, shape),)
        declared = self._resolver.types.declared(self._resolver.frames.site(unit, subject))
        return (*(instance.of for instance in only(Instance, declared)), *only(Outside, declared))

    def parts(self, of: Class) -> list[Class]:
        """The class's own shape, and each that adds methods to it."""
        if not self._language.open_types or not of.name:
            return [of]
        return only(Class, self._resolver.once((of, "parts"), lambda: self._parts(of))) or [of]

    def _parts(self, of: Class) -> Values:
        pattern = self._language.extends.format(name=re.escape(of.name))
        units = dict.fromkeys([of.unit, *self._resolver.searches(self._program.matching(of.name, pattern))])
        added = [
            Class(unit, index)
            for unit in units
            for index, shape in enumerate(unit.facts.shapes)
            if shape.name == of.name and shape.subject != ABSENT and of in self.owners(unit, index)
        ]
        return (of, *added)

    def bases(self, of: Class) -> Values:
        def work() -> Values:
            sites = [
                self._resolver.frames.site(part.unit, base) for part in self.parts(of) for base in part.shape.bases
            ]
            declared = union(map(self._resolver.types.declared, sites))
            return tuple(value.of if isinstance(value, Instance) else value for value in declared)

        return self._resolver.once((of, "bases"), work)

    def ancestry(self, of: Class) -> Values:
        """The class and all above it, nearest first, the libraries' among them."""

        def work() -> Values:
            above = [
                each for base in self.bases(of) for each in (self.ancestry(base) if type(base) is Class else [base])
            ]
            # A base that two others share comes after both.
            return (of, *reversed(dict.fromkeys(reversed(above))))

        ancestry = self._resolver.once((of, "ancestry"), work)
        return ancestry if of in ancestry else (of,)

    def lineage(self, of: Class) -> list[Class]:
        return only(Class, self.ancestry(of))

    def own_methods(self, of: Class, name: str) -> list[Callee]:
        return [
            Callee(part.unit, index)
            for part in self.parts(of)
            for index in part.unit.methods.get(part.index, {}).get(name, ())
        ]

    def methods(self, of: Class, name: str) -> list[Callee]:
        """The nearest definition. Where types are embedded and not inherited, only an interface has its bases'."""
        for each in self.lineage(of) if self._language.overrides or of.shape.structural else [of]:
            if found := self.own_methods(each, name):
                return found
            if any(field.name == name and field.value != ABSENT for field in each.shape.fields):
                break
        return []

    def constructors(self, of: Class) -> list[Callee]:
        found: dict[str, Callee] = {}
        for each in self.lineage(of):
            for name, indexes in each.unit.methods.get(each.index, {}).items():
                if each.unit.functions[indexes[-1]].role == "constructor":
                    found.setdefault(name, Callee(each.unit, indexes[-1]))
        return list(found.values())

    def method_names(self, of: Class) -> dict[str, int]:
        """Each method, with the number of its parameters."""
        return {
            name: len(part.unit.functions[indexes[0]].parameters)
            for each in reversed(self.lineage(of))
            for part in self.parts(each)
            for name, indexes in part.unit.methods.get(part.index, {}).items()
        }

    def fields(self, of: Class) -> list[tuple[Class, Field]]:
        lineage = self.lineage(of) if self._language.overrides else [of]
        return [(part, field) for each in lineage for part in self.parts(each) for field in part.shape.fields]

    def carries(self, of: Class) -> bool:
        """Whether what its instances do depends on the functions or values that each was built with."""
        if of.shape.structural:
            return self._language.overrides and not self._language.open_types and bool(of.shape.fields)

        def work() -> Values:
            for field in of.shape.fields:
                if field.type != ABSENT and self.is_function(Site(self._resolver.frames.apart(of.unit, 0), field.type)):
                    return (of,)
            return ()

        return of in self._resolver.once((of, "carries"), work)

    def is_function(self, annotation: Site) -> bool:
        node = annotation.node
        if node.op in ("generic", "either"):
            return any(self.is_function(Site(annotation.frame, part)) for part in node.parts)
        return node.op == "unknown" or node.text == "Callable" or node.text.endswith(("Func", "Fn"))

    def subclasses(self, of: Class) -> list[Class]:
        """All that name it as a base, at any remove."""
        return only(Class, self._resolver.once((of, "subclasses"), lambda: self._subclasses(of)))

    def _subclasses(self, of: Class) -> Values:
        direct: list[Class] = []
        if not of.name:
            return ()
        pattern = self._language.derives.format(name=re.escape(of.name))
        for unit in dict.fromkeys([of.unit, *self._resolver.searches(self._program.matching(of.name, pattern))]):
            for index, shape in enumerate(unit.facts.shapes):
                sites = [self._resolver.frames.site(unit, base) for base in shape.bases]
                if Instance(of) in union(map(self._resolver.types.declared, sites)):
                    direct.extend(self._implementers(Class(unit, index)))
        return tuple(dict.fromkeys([*direct, *(each for below in direct for each in self.subclasses(below))]))

    def _implementers(self, block: Class) -> list[Class]:
        """A block that is for a library's type, or for any type of a kind, itself stands for that type."""
        owners = only(Class, self.owners(block.unit, block.index))
        return owners if any(each.name == block.name for each in owners) else [*owners, block]

    def implementations(self, of: Class, name: str) -> list[Class]:
        """The other classes that a value declared as this one may be of."""
        declared = self.subclasses(of) if self._language.overrides else []
        if not of.shape.structural:
            return declared
        wanted = self.method_names(of)
        # One method in common is a coincidence, in a language where implementers usually say that they are.
        if name not in wanted or (declared and len(wanted) < 2):
            return declared
        fitting = self._resolver.once((of, "fitting", name), lambda: self._fitting(name, wanted))
        others = [each for each in only(Class, fitting) if not self._is_namesake(of, name, self.methods(each, name))]
        return list(dict.fromkeys([*declared, *others]))

    def _is_namesake(self, interface: Class, name: str, methods: list[Callee]) -> bool:
        """A database client that is known only by its `execute(sql)` is not every job or tool with an `execute`."""
        if name not in RUNNING:
            return False
        runs = any(naming.takes_a_statement(each.function) for each in self.methods(interface, name))
        alone = len(self.method_names(interface)) < 2
        return runs and alone and not any(naming.may_take_a_statement(each.function) for each in methods)

    def _fitting(self, name: str, wanted: dict[str, int]) -> Values:
        definers = [
            owner
            for unit in self.defining(name)
            for index in unit.named.get(name, ())
            if (shape := unit.functions[index].shape) != ABSENT and not unit.facts.shapes[shape].structural
            for owner in only(Class, self.owners(unit, shape))
        ]
        found: list[Class] = []
        for definer in dict.fromkeys(definers):
            if self._has_all(definer, wanted):
                found.append(definer)
            else:
                found.extend(below for below in self.subclasses(definer) if self._has_all(below, wanted))
        return tuple(found)

    def literals(self, of: Class, name: str) -> list[Callee]:
        """The method of that name in each object literal that has all the methods of an interface."""
        wanted, found = self.method_names(of).keys(), []
        for unit in self.defining(name):
            for index in unit.named.get(name, ()):
                if unit.functions[index].role != "member":
                    continue
                entries = [
                    each for each in unit.users.get(unit.definitions[index], ()) if unit.nodes[each].op == "keyed"
                ]
                for literal in (unit.nodes[unit.users[entry][0]] for entry in entries):
                    if wanted <= {unit.nodes[part].text for part in literal.parts}:
                        found.append(Callee(unit, index))
        return [each for each in found if not self._is_namesake(of, name, [each])]

    def _has_all(self, of: Class, wanted: dict[str, int]) -> bool:
        own = self.method_names(of)
        if self._language.overrides:
            return own.keys() >= wanted.keys()
        return own.items() >= wanted.items()

    def defining(self, name: str) -> list[Unit]:
        """The files that may define a function of that name."""
        return self._resolver.searches([self._program.unit(path) for path in self._program.paths_defining(name)])
