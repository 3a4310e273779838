"""The elements of collections, and what the methods that every collection has give back."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from vendorprobe.probes.trace.facts import SPREAD
from vendorprobe.probes.trace.resolve.unit import Fill
from vendorprobe.probes.trace.resolve.values import (
    LASTING,
    PLAIN,
    UNKNOWN,
    Bag,
    Callee,
    Channel,
    Held,
    Instance,
    Module,
    Outside,
    Plain,
    Site,
    Text,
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

# How many lists and objects deep something is looked for, as in `{ tools: { remember: { execute } } }`.
_DEEPEST = 3


class Containers:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._idioms = resolver.idioms

    def elements(self, values: Values, key: str = "") -> Values:
        """The element with that key, or any."""
        found = union([self._elements(value, key) for value in values])
        return found if unmarked(found) else (*found, *UNKNOWN)

    def nested(self, values: Values) -> Values:
        """These, and what the lists and objects among them hold."""
        found = [values]
        while len(found) <= _DEEPEST and (literals := only(Written, found[-1])):
            found.append(self.elements(tuple(literals)))
        return union(found)

    def known_elements(self, values: Values) -> bool:
        collections = tuple(value for value in values if isinstance(value, Bag | Written))
        return bool(collections) and not has(Unknown, self.elements(collections))

    def position(self, values: Values, index: int) -> Values:
        """One of several results. A library's function that gives several is taken to give its own first."""
        found: list[Values] = []
        for value in values:
            if isinstance(value, Bag | Written):
                found.append(self._elements(value, str(index)))
            elif isinstance(value, Instance) and (
                field := self._resolver.fields.value(value, f"{value.of.name}.{index}")
            ):
                found.append(field)
            else:
                found.append((value,))
        return union(found)

    def _elements(self, value: Value, key: str) -> Values:
        match value:
            case Bag(elements, positions):
                return positions[int(key)] if key.isdecimal() and int(key) < len(positions) else elements
            case Instance() | Written() if key.isdecimal() and self._is_object(value):
                # It was a map's value, which a loop gives in a pair with its key.
                return (value,)
            case Written(site):
                if key and (found := self.entry(value, key)):
                    return found
                return self._resolver.once((site, "elements", bool(key)), lambda: self._entries(site, bool(key)))
            case Held(place):
                return (Held(place, inside=True),) if value != LASTING else ()
            case Outside() if self._resolver.library.known.holds_rows(value):
                return UNKNOWN
            case Outside():
                return (value.then("()"),) if value.path[-1:] != ("()",) else (value,)
            case Unknown():
                return (value,)
            case Text() | Plain():
                return PLAIN
            case Instance() if getting := self._resolver.calls.implied((value,), "__getitem__"):
                return union([self._resolver.calls.returned(frame) for frame, _ in getting]) or UNKNOWN
            case Instance() | Module():
                if (key and isinstance(value, Module)) or key.isidentifier():
                    return self._resolver.members.attribute((value,), key) or UNKNOWN
                return self._indexed(value)
        return UNKNOWN

    def _is_object(self, value: Instance | Written) -> bool:
        if isinstance(value, Written):
            return value.site.node.text == "object"
        return not self._resolver.classes.methods(value.of, "__getitem__") and not has(
            Outside, self._resolver.classes.ancestry(value.of)
        )

    def _indexed(self, value: Instance | Module) -> Values:
        if isinstance(value, Module):
            return UNKNOWN
        if self._resolver.program.language.bare_libraries:
            # An `Option` is not told from what it holds, and can be iterated.
            return (value,)
        return UNKNOWN if not self._resolver.program.language.open_types else ()

    def entry(self, literal: Written, key: str) -> Values:
        """The last entry with that key, and what is spread over it."""
        site, found = literal.site, []
        for part in reversed(site.node.parts):
            entry = Site(site.frame, part)
            if entry.node.op == "keyed" and entry.node.text == key:
                found.append(self._resolver.value(entry))
                break
            if entry.node.op == "keyed" and entry.node.text == SPREAD:
                found.append(self._resolver.once((entry, "spread", key), lambda: self._spread(entry, key)))  # noqa: B023
        return union(reversed(found))

    def computed(self, literal: Written) -> Values:
        """The entries whose keys are computed, and so may be any."""
        entries = [Site(literal.site.frame, part) for part in literal.site.node.parts]
        return union([self._resolver.value(each) for each in entries if each.node.op == "keyed" and not each.node.text])

    def paired(self, elements: Values) -> Values:
        """The second of each pair, as a map that is made from pairs holds them."""
        pairs = [each for each in only(Bag, elements) if len(each.positions) == 2]
        written = [each for each in only(Written, elements) if len(each.site.node.parts) == 2]
        return union([*(each.positions[1] for each in pairs), *(self.entry(each, "1") for each in written)])

    def _spread(self, entry: Site, key: str) -> Values:
        values = unmarked(self._resolver.value(entry))
        if key.isdecimal():
            return self.elements(self._resolver.value(entry))
        return union([self._resolver.members.member(value, key) or self._elements(value, key) for value in values])

    def _entries(self, site: Site, unkeyed: bool) -> Values:
        found = []
        for part in site.node.parts:
            entry = Site(site.frame, part)
            key = entry.node.text if entry.node.op == "keyed" else ""
            if key == SPREAD:
                found.append(union([self._elements(value, "") for value in self._resolver.value(entry)]))
            elif not (key and unkeyed):
                found.append(self._resolver.value(entry))
        return union(found)

    def filled(self, fill: Fill, site: Site) -> Values:
        values = self._resolver.value(site)
        if fill.many:
            values = union([self._elements(value, "") for value in values])
        for _ in range(fill.depth):
            values = (Bag(values),)
        return values

    def method(self, receiver: Values, name: str, call: Site) -> Values:
        """What a method of a string, a collection or a wrapper gives back."""
        idioms, resolver = self._idioms, self._resolver
        collection = any(isinstance(value, Bag | Written | Channel) for value in receiver)
        if name in idioms.mapping:
            results = union([resolver.calls.returned(frame) for frame in resolver.callbacks.handed(call)])
            return (Bag(results),) if collection and name != "then" else results or UNKNOWN
        if name == "join" and (joined := self._joined(receiver, call)):
            return joined
        if collection and (name in idioms.element or (name in idioms.receives and has(Channel, receiver))):
            first = call.arguments[0].node if call.arguments else None
            default = [resolver.value(argument) for argument in call.arguments[1:2]]
            return union([self.elements(receiver, first.text if first and first.op == "text" else ""), *default])
        if collection and name in idioms.elements:
            return (Bag(self.elements(receiver)),)
        if collection and name in idioms.pairs:
            elements = self.elements(receiver)
            positions = (elements, UNKNOWN) if name == "zip" else (PLAIN, elements)
            return (Bag((Bag(elements, positions),)),)
        if name in idioms.copies:
            return tuple(self._copy(value) for value in receiver if not (isinstance(value, Held) and value.inside))
        if name == "bind" and call.arguments[1:] and (bound := only(Callee, receiver)):
            given = tuple(map(resolver.value, call.arguments[1:]))
            return tuple(replace(each, given=each.given + given) for each in bound)
        if name in idioms.same:
            return receiver
        return PLAIN if all(isinstance(value, Plain | Text | Held) for value in receiver) else UNKNOWN

    def _copy(self, value: Value) -> Value:
        return Bag(unmarked(value.elements)) if isinstance(value, Bag) else value

    def _joined(self, receiver: Values, call: Site) -> Values:
        """Lines joined into one text, whichever side of the call holds them."""
        sides = union([receiver, *map(self._resolver.value, call.arguments)])
        pieces = only(Text, self.elements(tuple(each for each in sides if isinstance(each, Bag | Written))))
        return (Text(" ".join(piece.text for piece in pieces)),) if pieces else PLAIN
