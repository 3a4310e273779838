"""Follows a channel or a buffer from where it is made to its other holders, who know it by other names."""

from collections.abc import Iterator

from vendorprobe.probes.trace.facts import ABSENT, MODULE
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.unit import Unit
from vendorprobe.probes.trace.resolve.values import LASTING, Channel, Class, Frame, Instance, Place, Site, Written, only
from vendorprobe.probes.trace.search.background import Background

MOST_HOLDERS = 60


class Sharing:
    def __init__(self, resolver: Resolver, background: Background) -> None:
        self._resolver = resolver
        self._idioms = resolver.idioms
        self._background = background

    def receivers(self, channel: Channel) -> list[Frame]:
        """Follows a channel from where it is made, through arguments, closures and fields, to where it is read."""
        if channel.unit is None:
            return []
        resolver = self._resolver
        pending = [resolver.frames.site(channel.unit, channel.at).frame]
        found = []
        for frame in pending:
            if len(pending) > MOST_HOLDERS:
                break
            unit = frame.unit
            inner = [index for index, function in enumerate(unit.functions) if function.outer == frame.index]
            reached = [resolver.frames.apart(unit, index, frame) for index in inner if frame.index != MODULE]
            for index in unit.bodies.get(frame.index, ()):
                site = Site(frame, index)
                if self._receives(site, channel):
                    found.append(frame)
                elif site.node.op in ("call", "record"):
                    reached.extend(self._given(site, channel))
            pending.extend(each for each in dict.fromkeys(reached) if each not in pending)
        return found

    def _receives(self, site: Site, channel: Channel) -> bool:
        node = site.node
        reads = node.op == "each" or (node.op == "attr" and node.text in self._idioms.receives)
        return reads and channel in self._resolver.value(site.part(0))

    def _given(self, site: Site, channel: Channel) -> Iterator[Frame]:
        resolver = self._resolver
        values = [each for argument in site.arguments for each in resolver.value(argument)]
        if channel not in values and channel not in resolver.containers.elements(tuple(only(Written, tuple(values)))):
            return
        yield from self._takers(site)

    def _takers(self, site: Site) -> Iterator[Frame]:
        """What runs with the arguments of a call: the function, or the methods of the object that it builds."""
        resolver = self._resolver
        if site.node.op == "call":
            resolution = resolver.calls.resolve(site)
            yield from (frame for frame, _ in resolution.entered)
            yield from resolver.callbacks.handed(site) if resolution.leaves else ()
        for instance in only(Instance, resolver.value(site)):
            for name in resolver.classes.method_names(instance.of):
                for method in resolver.classes.methods(instance.of, name):
                    yield resolver.frames.apart(method.unit, method.index, receiver=(instance, LASTING))

    def sharers(self, place: Place) -> list[Frame]:
        """The background work that was given the same collection as a field was, where the two were made."""
        found: list[Frame] = []
        for unit, variable in dict.fromkeys(self._origins(place)):
            for use in self._uses(unit, variable):
                site = self._resolver.frames.site(unit, use)
                if site.frame.index != unit.facts.variables[variable].function:
                    found.append(site.frame)
                for call in unit.passed_to(use):
                    found.extend(self._takers(Site(site.frame, call)))
        own = f"{place.owner}."
        others = [
            frame
            for frame in dict.fromkeys(found)
            if frame.function.shape == ABSENT or not frame.function.name.startswith(own)
        ]
        return [frame for frame in others if self._background.runs(frame.unit, frame.index)]

    def _origins(self, place: Place) -> Iterator[tuple[Unit, int]]:
        """The variables that held the collection before the field did."""
        resolver, home = self._resolver, self._resolver.program.unit(place.path)
        for index, shape in enumerate(home.facts.shapes):
            if shape.name != place.owner or shape.subject != ABSENT:
                continue
            if not resolver.program.language.open_types:
                for literal in only(Written, resolver.fields.value(Instance(Class(home, index)), place.name)):
                    if (variable := literal.site.frame.unit.holders.get(literal.site.at, ABSENT)) != ABSENT:
                        yield literal.site.frame.unit, variable
                continue
            for built in resolver.callers.builders(Class(home, index)):
                for entry in built.arguments:
                    if entry.node.text == place.name and (variable := self._root(built.frame.unit, entry.at)) != ABSENT:
                        yield built.frame.unit, variable

    def _root(self, unit: Unit, index: int) -> int:
        """The variable in `shared`, `shared.clone()` or `Arc::clone(&shared)`."""
        node = unit.nodes[index]
        if node.op == "call" and unit.callee(node).op == "attr" and unit.callee(node).text in self._idioms.copies:
            return self._root(unit, node.parts[1] if node.parts[1:] else unit.callee(node).parts[0])
        if node.op == "keyed":
            return self._root(unit, node.parts[0])
        return node.ref if node.op == "name" else ABSENT

    def _uses(self, unit: Unit, variable: int) -> list[int]:
        """Of the variable, and of those that are other names for it."""
        variables, names = unit.facts.variables, {variable}
        for index, other in enumerate(variables):
            if other.function == variables[variable].function:
                roots = {self._root(unit, value) for value in other.values} - {ABSENT}
                if index in names or roots & names:
                    names |= {index, *roots}
        mentions = [use for each in sorted(names) for use in unit.mentions.get(variables[each].name, ())]
        return [use for use in mentions if unit.nodes[use].op == "name" and unit.nodes[use].ref in names]
