"""What a field holds: its declared type, and what the constructor, the methods and other code put there."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.facts import ABSENT, SPREAD
from vendorprobe.probes.trace.resolve.unit import Fill, Unit
from vendorprobe.probes.trace.resolve.values import (
    LASTING,
    SUPPLIED,
    UNKNOWN,
    Bag,
    Class,
    Frame,
    Instance,
    Outside,
    Plain,
    Site,
    Unknown,
    Value,
    Values,
    Written,
    has,
    union,
    unmarked,
)

if TYPE_CHECKING:
    from vendorprobe.probes.trace.resolve.resolver import Resolver

# A field set in more files than this has a name too common to tell whose it is.
MOST_FILES = 40
# Any end of a name but "lf" and "is", which rules out `self` and `this`; and those ends of other names.
NOT_SELF = r"([^fs]|[^l]f|[^i]s|[^e]lf|[^h]is|[^s]elf)"


def _names_code(annotation: Site) -> bool:
    """`dict[str, type]` is a registry, whatever it is called."""
    parts = [Site(annotation.frame, part) for part in annotation.node.parts]
    return annotation.node.text in ("type", "Type", "Callable") or any(map(_names_code, parts))


class Fields:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._classes = resolver.classes

    def value(self, owner: Instance, name: str) -> Values:
        owner = replace(owner, disguised=False) if owner.disguised else owner
        return self._resolver.once((owner, "field", name), lambda: unmarked(self._value(owner, name)))

    def _value(self, owner: Instance, name: str) -> Values:
        resolver = self._resolver
        fields = [(part, field) for part, field in self._classes.fields(owner.of) if field.name == name]
        annotations = [resolver.frames.site(part.unit, field.type) for part, field in fields if field.type != ABSENT]
        declared = resolver.types.declared(annotations[0]) if annotations else ()
        enough = resolver.types.says_enough(declared)
        # A string may be a statement, so what is put there still matters.
        if enough and not has(Plain, declared):
            return declared
        initial = [(part.unit, field.value) for part, field in fields if field.value != ABSENT][:1]
        found = [resolver.value(resolver.frames.site(unit, at, receiver=(owner,))) for unit, at in initial]
        found.append(self._assigned(owner, name))
        if fields and owner.built is not None:
            found.append(self._given(owner.built, owner.of, name))
        if enough:
            return union(found) if owner.built and any(found) else union([*found, declared])
        if self._is_data(declared, name) and not _names_code(annotations[0]):
            return resolver.types.typed(union([*found, () if owner.built else UNKNOWN]), annotations[0])
        if fields and owner.built is None:
            found.extend(self._given(site, owner.of, name) for site in resolver.callers.builders(owner.of))
        values = union(found)
        settled = has(Instance, values) or has(Outside, values) or resolver.containers.known_elements(values)
        if fields or not (settled or resolver.program.language.open_types):
            values = union([values, self.set_elsewhere(owner, name)])
        if annotations:
            # A function that nothing in the corpus puts there is the user's.
            unset = SUPPLIED if self._classes.is_function(annotations[0]) else ()
            return resolver.types.typed(values or unset, annotations[0]) or UNKNOWN
        return values

    def _is_data(self, declared: Values, name: str) -> bool:
        """Everyone fills a `dict[str, Any]`, and mostly with data. Were a function there, its call is a blind spot."""
        if not has(Bag, declared):
            return False
        vague = all(isinstance(each, Unknown | Plain | Bag) for each in self._resolver.containers.elements(declared))
        return vague and not naming.suggests(naming.REGISTRIES, name)

    def own_fills(self, of: Class, name: str) -> list[tuple[Unit, Fill]]:
        """`self.name = ...` and `self.name.append(...)`, in the class's own methods."""
        found = []
        for part in self._classes.parts(of):
            unit = part.unit
            for fill in unit.fills.get(name, ()):
                target = unit.nodes[fill.target]
                own = unit.functions[unit.method_around(target.function)].shape == part.index
                if own and target.op == "attr" and unit.is_self(target.parts[0]):
                    found.append((unit, fill))
        return found

    def _assigned(self, owner: Instance, name: str) -> Values:
        resolver = self._resolver
        assigned, added = [], []
        for each in self._classes.lineage(owner.of):
            for unit, fill in self.own_fills(each, name):
                near = self._constructor(owner, unit, unit.method_around(unit.nodes[fill.target].function))
                site = resolver.frames.site(unit, fill.value, near, (replace(owner, built=None), LASTING))
                if fill.depth:
                    added.append((fill, site))
                else:
                    assigned.append(resolver.value(site))
        values = union(assigned)
        if values and not has(Written, values) and not has(Bag, values):
            # `self.store.add(x)` is a call of the store's own method.
            return values
        return union([values, *(resolver.containers.filled(fill, site) for fill, site in added)])

    def _constructor(self, owner: Instance, unit: Unit, method: int) -> Frame | None:
        """The frame in which this very object ran that constructor, through any calls of `super`."""
        if owner.built is None or owner.built.node.op != "call" or unit.functions[method].role != "constructor":
            return None
        frames = self._resolver.calls.constructing(owner)
        for frame in frames:
            if frame.unit is unit and frame.index == method:
                return frame
            if len(frames) > len(self._classes.lineage(owner.of)) + 2:
                break
            for index in frame.unit.bodies.get(frame.index, ()):
                node = frame.unit.nodes[index]
                if node.op == "call" and frame.unit.callee(node).text == frame.function.name.rpartition(".")[2]:
                    frames.extend(entered for entered, _ in self._resolver.calls.resolve(Site(frame, index)).entered)
        return None

    def _given(self, built: Site, of: Class, name: str) -> Values:
        """What a struct literal, or a call of a class with no constructor of its own, gives for a field."""
        if built.node.op == "call" and any(each.function.parameters for each in self._classes.constructors(of)):
            return ()
        order = [field.name for _, field in self._classes.fields(of)]
        for position, argument in enumerate(built.arguments):
            if argument.node.op != "keyed":
                if order[position : position + 1] == [name] or name.endswith(f".{position}"):
                    return self._resolver.value(argument)
            elif argument.node.text == name:
                return self._resolver.value(argument)
            elif argument.node.text == SPREAD:
                # What is spread and not known is the user's own configuration.
                spread = self._resolver.containers.elements(self._resolver.value(argument), name)
                return union([SUPPLIED if isinstance(each, Unknown) else (each,) for each in spread])
        return ()

    def set_elsewhere(self, owner: Instance | Written, name: str) -> Values:
        """`thing.name = ...`, in code that is not the thing's own."""
        key = owner.of if isinstance(owner, Instance) else (owner.site.frame.unit, owner.site.at)
        return self._resolver.once((key, "elsewhere", name), lambda: self._set_elsewhere(owner, name))

    def _set_elsewhere(self, owner: Instance | Written, name: str) -> Values:
        resolver = self._resolver
        if isinstance(owner, Written):
            units = [owner.site.frame.unit]
        else:
            pattern = rf"{NOT_SELF}\.{re.escape(name)}\s*(\[[^\n=]*\]\s*|,[\w., ]*)?=[^=]"
            units = resolver.program.matching(name, pattern)
        if len(units) > MOST_FILES:
            return UNKNOWN
        found = []
        for unit in units:
            for fill in unit.fills.get(name, ()):
                target = unit.nodes[fill.target]
                if target.op != "attr" or unit.is_self(target.parts[0]):
                    continue
                if any(self._is(each, owner) for each in resolver.anywhere(unit, target.parts[0])):
                    found.append(resolver.containers.filled(fill, resolver.frames.site(unit, fill.value)))
        return tuple(value for value in union(found) if value != Unknown("supplied"))

    def _is(self, value: Value, owner: Instance | Written) -> bool:
        if isinstance(owner, Written):
            return isinstance(value, Written) and value.site.at == owner.site.at
        if not isinstance(value, Instance):
            return False
        return value.of in self._classes.lineage(owner.of) or owner.of in self._classes.lineage(value.of)
