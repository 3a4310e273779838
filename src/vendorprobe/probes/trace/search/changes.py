"""Finds changes to objects: to a row that a mapper will save, and to what the process keeps between calls."""

from collections.abc import Iterator
from typing import NamedTuple

from vendorprobe.probes.trace.resolve.calls import Resolution
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.values import (
    LASTING,
    Bag,
    Callee,
    Channel,
    Held,
    Instance,
    Outside,
    Place,
    Site,
    Unknown,
    Values,
    Written,
    has,
    only,
    unmarked,
)
from vendorprobe.probes.trace.search.graph import Finding, Touch


class Change(NamedTuple):
    site: Site
    place: Place
    touch: Touch
    field: str = ""
    channels: tuple[Channel, ...] = ()


class Changes:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._idioms = resolver.idioms

    def stored(self, store: Site) -> Iterator[Change]:
        target = store.part(0)
        node, resolver = target.node, self._resolver
        grows = store.node.text == "+=" or self._extends_itself(store)
        if node.op == "name":
            variable = store.frame.unit.facts.variables[node.ref] if node.ref >= 0 else None
            if variable is None or variable.function != node.function:
                for mark in self._marks(resolver.value(target)):
                    if mark.place.name == node.text and (grows or self._is_data(store)):
                        yield Change(store, mark.place, "add" if grows else "set")
            return
        if not node.parts:
            return
        owners = resolver.value(target.part(0))
        marks = resolver.members.places(owners, node.text) if node.op == "attr" else self._marks(owners)
        for mark in dict.fromkeys(marks):
            if mark == LASTING:
                continue
            if mark.inside:
                yield Change(store, mark.place, "change", node.text)
            elif store.node.text == "del":
                yield Change(store, mark.place, "remove")
            elif node.op == "item":
                yield Change(store, mark.place, "change" if grows and not node.text else "add", node.text)
            elif grows or self._is_data(store):
                yield Change(store, mark.place, "add" if self._extends_itself(store) else "set")

    def _marks(self, values: Values) -> list[Held]:
        return [mark for mark in only(Held, values) if mark != LASTING]

    def _is_data(self, store: Site) -> bool:
        """Not a flag, nor a client that is made when it is first needed."""
        value = store.part(1)
        if value.node.op in ("plain", "nothing"):
            return False
        return not any(isinstance(each, Instance | Outside | Callee) for each in self._resolver.value(value))

    def _extends_itself(self, store: Site) -> bool:
        """`s.buffer = append(s.buffer, x)` and `counts[k] = counts.get(k, 0) + 1`."""
        unit = store.frame.unit
        if store.node.text != "=" or store.part(1).node.op not in ("literal", "concat", "plain", "call"):
            return False
        name = unit.nodes[unit.container(store.node.parts[0])[0]].text
        pending = list(store.part(1).node.parts)
        for index in pending:
            if unit.nodes[index].op in ("name", "attr") and unit.nodes[index].text == name:
                return True
            pending.extend(unit.nodes[index].parts)
        return False

    def called(self, call: Site, found: Resolution) -> Iterator[Change]:
        idioms, name = self._idioms, found.name
        channels = tuple(only(Channel, found.receiver))
        if channels and name not in idioms.sends:
            return
        touch: Touch
        if name in idioms.adds or name in idioms.extends or name in idioms.sends:
            touch = "add"
        elif name in idioms.removes:
            touch = "remove"
        else:
            return
        if not found.ordinary and not found.unknown:
            return
        for mark in self._marks(found.receiver):
            field = call.part(0).part(0).node
            if mark.inside and not channels and field.op in ("attr", "item") and field.text:
                yield Change(call, mark.place, "change", field.text)
            else:
                yield Change(call, mark.place, touch, channels=channels)

    def is_of_a_template(self, change: Change) -> bool:
        """A module's table that is written out in full, and that nothing adds to, holds no one's data."""
        place = change.place
        unit = self._resolver.program.unit(place.path)
        if change.touch != "change" or place.owner or place.name not in unit.exported or change.site.node.text != "=":
            return False
        values = [unit.nodes[each] for each in unit.facts.variables[unit.exported[place.name]].values]
        return all(each.op == "literal" and each.parts for each in values) and place.name not in unit.fills

    def of_row(self, site: Site, target: Site) -> Finding | None:
        """An attribute set on an object that a mapper loaded, or that may be one."""
        while target.node.op == "item":
            target = target.part(0)
        if target.node.op != "attr":
            return None
        library, fields = self._resolver.library, (target.node.text,) if target.node.text else ()
        owners = self._resolver.value(target.part(0))
        for owner in owners:
            if isinstance(owner, Instance) and not owner.exact and library.mapper(owner.of):
                return Finding(site, "SQL", "update", owner.of.name, fields, needs_commit=True)
            if isinstance(owner, Outside) and library.known.maps_objects(owner.library) and "()" in owner.path:
                table = owner.subject.name if owner.subject else ""
                return Finding(site, "SQL", "update", table, fields, needs_commit=True)
        if (
            site.node.op == "store"
            and (has(Unknown, owners) or not unmarked(owners))
            and not has(Written, owners)
            and not has(Bag, owners)
        ):
            doubt = "It changes an object whose origin is not known."
            return Finding(site, "SQL", "update", fields=fields, doubt=doubt, needs_commit=True)
        return None
