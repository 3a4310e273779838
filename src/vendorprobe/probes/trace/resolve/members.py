"""What `owner.name` is, for each kind of owner."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from vendorprobe.probes.trace.facts import ABSENT
from vendorprobe.probes.trace.resolve.values import (
    LASTING,
    PLAIN,
    UNKNOWN,
    Alias,
    Bag,
    Callee,
    Class,
    Held,
    Instance,
    Link,
    Module,
    Outside,
    Place,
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

# An object with this many methods is a part of the program. One with fewer may be a record in a store.
METHODS_OF_A_SERVICE = 30
SERVICE = re.compile(r"(Service|Client|Manager|Store|Storage|Engine|Provider|Handler|Pool|Backend|Index|Config)$")


class Members:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._classes = resolver.classes

    def attribute(self, owners: Values, name: str) -> Values:
        marks = tuple(only(Held, owners))
        values = union([self._read(self.member(owner, name, marks)) for owner in unmarked(owners)])
        if not values and any(isinstance(owner, Plain | Text) for owner in owners):
            return PLAIN
        if not values and not all(isinstance(owner, Instance | Held) for owner in owners):
            values = UNKNOWN
        if values and all(isinstance(value, Callee | Class | Module | Plain | Text) for value in values):
            return values
        return union([values, self.places(owners, name)])

    def _read(self, members: Values) -> Values:
        """Reading a property gives what its getter returns."""
        if not has(Callee, members):
            return members
        return union([self._got(member) for member in members])

    def _got(self, member: Value) -> Values:
        if isinstance(member, Callee) and member.function.role == "getter":
            return self._resolver.calls.returned(self._resolver.frames.given(member, (), {}))
        return (member,)

    def places(self, owners: Values, name: str) -> list[Held]:
        """Where a field of a lasting object is kept. A record's fields are kept where the record is."""
        instances = only(Instance, owners)
        places = [Held(self._place(owner, name)) for owner in only(Class, owners)]
        for mark in only(Held, owners):
            if mark.inside and not any(self.is_service(instance.of) for instance in instances):
                places.append(mark)
            elif instances:
                places.extend(Held(self._place(instance.of, name)) for instance in instances)
            elif has(Written, owners) and mark != LASTING:
                places.append(Held(Place(mark.place.path, mark.place.name, name)))
            elif has(Bag, owners) or has(Unknown, owners):
                places.append(mark)
        return places

    def is_service(self, of: Class) -> bool:
        return bool(SERVICE.search(of.name)) or len(self._classes.method_names(of)) >= METHODS_OF_A_SERVICE

    def _place(self, of: Class, name: str) -> Place:
        """A base class and its subclasses name one field alike."""
        for each in reversed(self._classes.lineage(of)):
            if each.shape.has_field(name) or self._resolver.fields.own_fills(each, name):
                return Place(each.unit.path, each.name, name)
        return Place(of.unit.path, of.name, name)

    def member(self, owner: Value, name: str, marks: Values = ()) -> Values:
        """Empty if the owner is not known to have it."""
        resolver = self._resolver
        match owner:
            case Instance():
                return resolver.once((owner, name, marks), lambda: self._of_instance(owner, name, marks))
            case Class():
                return self._of_class(owner, name)
            case Module():
                return resolver.names.in_module(owner, name)
            case Outside(subject=Class() as subject) if own := self._classes.methods(subject, name):
                return (*(replace(each, receiver=(Instance(subject),)) for each in own), owner.then(name))
            case Outside():
                return (owner.then(name),)
            case Written() if owner.site.node.text == "object":
                entry = resolver.containers.entry(owner, name) or resolver.containers.computed(owner)
                if name in owner.site.frame.unit.fills:
                    entry = union([entry, resolver.fields.set_elsewhere(owner, name)])
                return tuple(self._bound(each, (owner, *marks)) for each in entry)
            case Alias(site):
                declared = only(Instance, resolver.types.declared(site))
                return union([self._of_class(each.of, name, dispatch=True) for each in declared])
            case Text() if name == "value":
                # A member of an enumeration of strings.
                return (owner,)
            case Unknown():
                return (owner,)
        return ()

    def _bound(self, value: Value, receiver: Values) -> Value:
        if isinstance(value, Callee) and value.function.role in ("member", "getter"):
            return replace(value, receiver=receiver)
        return value

    def _of_instance(self, owner: Instance, name: str, marks: Values) -> Values:
        if name == "__class__":
            return (owner.of,)
        link: Link = "dispatch" if owner.disguised else "call"
        own = self._classes.methods(owner.of, name)
        found = [self._method(each, replace(owner, disguised=False), marks, link) for each in own]
        field = (
            self._resolver.fields.value(owner, name) if not own or self._resolver.program.language.open_types else ()
        )
        if not owner.exact and (own or not field or has(Unknown, field)):
            for below in self._classes.implementations(owner.of, name):
                methods = self._classes.methods(below, name)
                for method in methods:
                    if method not in own:
                        own.append(method)
                        found.append(self._method(method, Instance(below), marks, "dispatch"))
                promoted = () if methods else self._promoted(Instance(below), name, marks)
                found.extend(replace(each, link="dispatch") for each in only(Callee, promoted))
            if owner.of.shape.structural and own:
                found.extend(replace(each, link="dispatch") for each in self._classes.literals(owner.of, name))
        if found or field:
            return (*found, *field)
        return self._promoted(owner, name, marks) or self._of_subclasses(owner, name) or self.inherited(owner.of, name)

    def _method(self, method: Callee, owner: Instance, marks: Values, link: Link) -> Callee:
        receiver: Values
        if owner.of.shape.subject != ABSENT and method.function.shape == owner.of.index:
            # The method's own block says what type it is for.
            receiver = ()
        elif method.function.role in ("classmethod", "static"):
            receiver = (owner.of,)
        else:
            receiver = (owner, *marks)
        return Callee(method.unit, method.index, receiver, link=link)

    def _promoted(self, owner: Instance, name: str, marks: Values) -> Values:
        for _, field in self._classes.fields(owner.of):
            if field.embedded:
                inner = self._resolver.fields.value(owner, field.name)
                if found := union([self.member(each, name, marks) for each in unmarked(inner)]):
                    return found
        return ()

    def _of_subclasses(self, owner: Instance, name: str) -> Values:
        """A base class or a mixin may use a field that only its subclasses set."""
        if owner.exact or self._resolver.program.language.open_types:
            return ()
        return union([self._resolver.fields.value(Instance(each), name) for each in self._classes.subclasses(owner.of)])

    def inherited(self, of: Class, name: str) -> Values:
        """What a library's base class may supply."""
        if self._resolver.program.language.bare_libraries:
            # Its bases are traits, whose methods are named in the `impl`.
            return ()
        bases = [base for base in only(Outside, self._classes.ancestry(of)) if base.library not in ("typing", "abc")]
        return tuple(replace(base.then(name), subject=of) for base in bases)

    def _of_class(self, owner: Class, name: str, dispatch: bool = False) -> Values:
        if name == "prototype":
            return (Instance(owner, exact=True),)
        found: list[Value] = []
        for method in self._classes.methods(owner, name):
            takes_class = method.function.role == "classmethod"
            found.append(replace(method, receiver=(owner,)) if takes_class else method)
            if dispatch or (method.function.abstract and self._resolver.program.language.open_types):
                others = [
                    each for below in self._classes.subclasses(owner) for each in self._classes.methods(below, name)
                ]
                found.extend(replace(each, link="dispatch") for each in others)
        if found:
            return tuple(found)
        if self._resolver.program.language.bare_libraries and not self._is_constant(owner, name):
            # A variant of an enum, or a derived `default()`.
            return (owner,)
        if any(field.name == name and field.value == ABSENT for field in owner.shape.fields):
            return self._resolver.fields.value(Instance(owner), name) or PLAIN
        return self._resolver.fields.value(Instance(owner), name) or self.inherited(owner, name)

    def _is_constant(self, owner: Class, name: str) -> bool:
        return any(field.name == name for _, field in self._classes.fields(owner))

    def above(self, site: Site, name: str) -> Values:
        """`super().name`"""
        unit = site.frame.unit
        shape = unit.functions[unit.method_around(site.frame.index)].shape
        if shape == ABSENT:
            return UNKNOWN
        own, receiver = Class(unit, shape), self._resolver.frames.receiver(site.frame)
        # With several bases, what comes next depends on the class of the object.
        lineages = [self._classes.lineage(each.of) for each in only(Instance, receiver)]
        lineage = next((each for each in lineages if own in each), self._classes.lineage(own))
        for base in lineage[lineage.index(own) + 1 :]:
            if methods := self._classes.own_methods(base, name):
                return tuple(replace(method, receiver=receiver) for method in methods)
        return self.inherited(own, name) or (Outside("builtins", (name,)),)
