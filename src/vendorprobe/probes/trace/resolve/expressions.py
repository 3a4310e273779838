"""The value of each kind of node."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vendorprobe.probes.trace.effects.statements import read_statement
from vendorprobe.probes.trace.facts import ABSENT, HOLE, UNDERLYING
from vendorprobe.probes.trace.resolve.values import (
    PENDING,
    PLAIN,
    UNKNOWN,
    Alias,
    Bag,
    Callee,
    Channel,
    Class,
    Instance,
    Outside,
    Site,
    Text,
    Values,
    Written,
    has,
    only,
    union,
    unmarked,
)

if TYPE_CHECKING:
    from vendorprobe.probes.trace.resolve.resolver import Resolver

MOST_TEXTS = 12
LONGEST_TEXT = 20_000


class Expressions:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def value(self, site: Site) -> Values:
        resolver, node, frame = self._resolver, site.node, site.frame
        match node.op:
            case "name":
                return resolver.names.name(site)
            case "attr":
                return self._attribute(site)
            case "call":
                return resolver.calls.result(site)
            case "text":
                return (Text(node.text),)
            case "plain" | "store" | "within":
                return PLAIN
            case "nothing":
                return ()
            case "keyed":
                return resolver.value(site.part(0))
            case "parameter":
                return resolver.names.parameter(site)
            case "self":
                return self._receiver(site)
            case "import":
                return resolver.names.imported(site)
            case "either":
                return union([resolver.value(Site(frame, part)) for part in node.parts])
            case "concat":
                return self._concatenated(site)
            case "item" if node.ref != ABSENT:
                return resolver.containers.position(resolver.value(site.part(0)), node.ref)
            case "item" | "each":
                return self._item(site)
            case "enter":
                return self._entered(site)
            case "literal":
                return (Written(site),)
            case "record":
                declared = resolver.types.declared(site.part(0))
                built = [Instance(each.of, exact=True, built=site) for each in only(Instance, declared)]
                return (*built, *(each for each in declared if not isinstance(each, Instance)))
            case "channel":
                return (Channel(frame.unit, site.at),)
            case "function":
                return (Callee(frame.unit, node.ref, outer=frame),)
            case "shape":
                return (Class(frame.unit, node.ref),)
            case "cast":
                return resolver.types.typed(resolver.value(site.part(0)), site.part(1))
            case "alias":
                return (Alias(site.part(0)),)
            case "generic":
                return resolver.value(site.part(0))
        return UNKNOWN

    def _receiver(self, site: Site) -> Values:
        receiver = self._resolver.frames.receiver(site.frame)
        named = [each for each in only(Instance, receiver) if each.of.shape.has_field(UNDERLYING)]
        return union([receiver, *(self._resolver.fields.value(each, UNDERLYING) for each in named)])

    def _attribute(self, site: Site) -> Values:
        resolver = self._resolver
        if site.part(0).node.op == "super":
            return resolver.members.above(site, site.node.text)
        owners = resolver.value(site.part(0))
        if site.node.text:
            return resolver.members.attribute(owners, site.node.text)
        # `getattr(owner, name)`
        names = resolver.value(site.part(1)) if len(site.node.parts) > 1 else UNKNOWN
        if names and all(isinstance(name, Text) and name.text.isidentifier() for name in names):
            return union([resolver.members.attribute(owners, name.text) for name in only(Text, names)])
        return UNKNOWN

    def _item(self, site: Site) -> Values:
        owners = self._resolver.value(site.part(0))
        # `Repository[Memory]` and `Map[int]` are still the class and the function.
        if owners and all(isinstance(owner, Class | Callee) for owner in owners):
            return owners
        keys = self._resolver.value(site.part(1)) if len(site.node.parts) > 1 else ()
        if keys and all(isinstance(key, Text) and HOLE not in key.text for key in keys):
            return union([self._resolver.containers.elements(owners, key.text) for key in only(Text, keys)])
        return self._resolver.containers.elements(owners, site.node.text)

    def _entered(self, site: Site) -> Values:
        resolver, found = self._resolver, []
        values = resolver.value(site.part(0))
        for value in values:
            if isinstance(value, Written | Bag):
                # A generator made into a context manager.
                found.append(resolver.containers.elements((value,)))
            elif isinstance(value, Instance) and (
                entering := resolver.calls.implied(values, "__enter__", "__aenter__")
            ):
                found.extend(resolver.calls.returned(frame) for frame, _ in entering)
            else:
                found.append((value,))
        return union(found)

    def _concatenated(self, site: Site) -> Values:
        parts = [self._resolver.value(Site(site.frame, part)) for part in site.node.parts]
        if any(has(Written, part) or has(Bag, part) for part in parts) and not any(has(Text, part) for part in parts):
            return (Bag(self._resolver.containers.elements(union(parts))),)
        if not any(has(Text, part) for part in parts):
            if not parts:
                return (Text(""),)
            return tuple(each for each in parts[0] if isinstance(each, Outside) or each is PENDING) or PLAIN
        choices = [self._texts(part) for part in parts]
        first = [texts[0] for texts in choices]
        # Each part varies in turn, since trying every combination would not end.
        varied = [[*first[:at], text, *first[at + 1 :]] for at, texts in enumerate(choices) for text in texts[1:]]
        texts = list(dict.fromkeys("".join(pieces)[:LONGEST_TEXT] for pieces in (first, *varied)))
        if len(texts) > MOST_TEXTS:
            texts.sort(key=lambda text: (found := read_statement(text)) is None or found.action == "read")
        return tuple(map(Text, texts[:MOST_TEXTS]))

    def _texts(self, values: Values) -> list[str]:
        texts = [value.text if isinstance(value, Text) else HOLE for value in unmarked(values)]
        return list(dict.fromkeys(texts)) or [HOLE]
