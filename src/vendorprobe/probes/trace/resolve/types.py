"""What an annotation says of a value, and how that is weighed against what was seen to flow there."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from vendorprobe.probes.trace.resolve.values import (
    PLAIN,
    SUPPLIED,
    UNKNOWN,
    Alias,
    Bag,
    Callee,
    Channel,
    Class,
    Instance,
    Outside,
    Plain,
    Site,
    Unknown,
    Value,
    Values,
    Written,
    has,
    only,
    union,
    unmarked,
)

if TYPE_CHECKING:
    from vendorprobe.probes.trace.resolve.resolver import Resolver


class Types:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._idioms = resolver.idioms

    def declared(self, annotation: Site) -> Values:
        """The values that a type admits."""
        unit = annotation.frame.unit
        key = (unit, "type", annotation.at)
        return self._resolver.once(key, lambda: self._declared(self._resolver.frames.site(unit, annotation.at)))

    def _declared(self, site: Site) -> Values:
        node = site.node
        parts = [Site(site.frame, part) for part in node.parts]
        match node.op:
            case "either" | "keyed":
                return union(map(self.declared, parts))
            case "collection":
                return (Bag(union(map(self.declared, parts))),)
            case "literal":
                positions = tuple(map(self.declared, parts))
                return (Bag(union(positions), positions),)
            case "channel":
                return (Channel(),)
            case "generic":
                return self._generic(parts[0], parts[1:])
            case "nothing":
                return ()
        return union([self._instances(value) for value in self._resolver.value(site)]) or UNKNOWN

    def _generic(self, base: Site, arguments: list[Site]) -> Values:
        name, declared = base.node.text, self.declared(base)
        if not arguments or (has(Instance, declared) and name not in self._idioms.wrapper_types):
            return declared
        if name == "Union":
            return union(map(self.declared, arguments))
        if name in self._idioms.wrapper_types:
            # `Annotated[Session, Depends(connect)]` says where the value comes from, too.
            provided = [self._resolver.value(each) for each in arguments[1:] if each.node.op == "call"]
            return union([self.declared(arguments[0]), only(Instance, union(provided))])
        if name in self._idioms.collection_types:
            if name.lower() == "tuple":
                return (Bag(union(map(self.declared, arguments))),)
            return (Bag(self.declared(arguments[0 if "Generator" in name else -1])),)
        subject = next((each.of for each in only(Instance, self.declared(arguments[0]))), None)
        return tuple(replace(each, subject=subject) if isinstance(each, Outside) else each for each in declared)

    def _instances(self, value: Value) -> Values:
        match value:
            case Class():
                return (Instance(value),)
            case Alias(site):
                return self.declared(site)
            case Outside():
                return self._outside(value)
            case Plain() | Unknown():
                return (value,)
        return ()

    def _outside(self, value: Outside) -> Values:
        name, idioms = value.name, self._idioms
        if name in idioms.channels and value.library in idioms.standard | idioms.channel_libraries:
            return (Channel(),)
        if name in idioms.vague_types or name in idioms.wrapper_types:
            return UNKNOWN
        if name in idioms.plain_types:
            return PLAIN
        if name in idioms.collection_types and not self._resolver.library.known.is_store(value.library):
            return (Bag(UNKNOWN),)
        return (value.then("()"),)

    def says_enough(self, declared: Values) -> bool:
        """Whether nothing that can run depends on which value of the type it is."""
        for value in declared:
            if isinstance(value, Unknown | Channel):
                return False
            if isinstance(value, Bag) and not self.says_enough(value.elements):
                return False
            if isinstance(value, Instance) and self._resolver.classes.carries(value.of):
                return False
            if isinstance(value, Outside) and value.name.endswith(self._idioms.open_endings):
                return False
        return bool(declared)

    def typed(self, values: Values, annotation: Site | None) -> Values:
        """What was seen is kept, and the annotation stands in for what was not."""
        if annotation is None:
            return values
        declared = self.declared(annotation)
        if all(isinstance(value, Unknown) for value in declared):
            return values
        if self._is_supplied(values):
            declared = _supplied(declared)
        classes = [instance.of for instance in only(Instance, declared)]
        seen = tuple(self._seen_as(value, classes) for value in values if not isinstance(value, Unknown))
        if classes:
            seen = tuple(value for value in seen if self._fits(value, classes, declared))
        if not has(Unknown, values) and self._is_whole(seen, declared):
            return seen
        return union([seen, declared])

    def _is_whole(self, seen: Values, declared: Values) -> bool:
        if has(Instance, declared):
            return any(isinstance(value, Instance | Written | Callee) for value in seen)
        if has(Channel, seen) or (has(Plain, declared) and unmarked(seen)):
            return True
        return has(Bag, declared) and not self.says_enough(declared) and self._resolver.containers.known_elements(seen)

    def _is_supplied(self, values: Values) -> bool:
        """Whether all that is not known of them comes from outside the corpus."""
        inside = [element for bag in only(Bag, values) for element in bag.elements]
        return set(only(Unknown, (*values, *inside))) == set(SUPPLIED)

    def _fits(self, value: Value, classes: list[Class], declared: Values) -> bool:
        if isinstance(value, Instance):
            known = self._resolver.classes
            return any(each.shape.structural or each in known.lineage(value.of) for each in classes) or value.exact
        if isinstance(value, Outside):
            return has(Outside, declared) or any(each.shape.structural for each in classes)
        return not isinstance(value, Plain) or has(Plain, declared)

    def _seen_as(self, value: Value, classes: list[Class]) -> Value:
        if isinstance(value, Instance) and classes and value.of not in classes:
            return replace(value, disguised=True)
        return value


def _supplied(declared: Values) -> Values:
    bags = [
        Bag(_supplied(each.elements)) if isinstance(each, Bag) and not each.positions else each for each in declared
    ]
    return union([SUPPLIED if isinstance(each, Unknown) else (each,) for each in bags])
