"""Where a call leads, and what it gives back."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from vendorprobe.probes.trace.facts import ABSENT, SPREAD
from vendorprobe.probes.trace.resolve.returns import Returns
from vendorprobe.probes.trace.resolve.values import (
    UNKNOWN,
    Alias,
    Bag,
    Callee,
    Channel,
    Class,
    Frame,
    Held,
    Instance,
    Link,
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

# Methods of a function that call it now, and that have a task queue call it later.
CALLS_NOW = ("call", "apply", "fn", "func", "__wrapped__", "invoke", "ainvoke")
CALLS_LATER = (
    *("delay", "delay_on_commit", "apply_async", "s", "si", "signature"),
    *("send", "remote", "kiq", "defer", "defer_async", "spawn", "submit", "enqueue"),
)
GRAVITY = ("pending", "supplied", "", "missing")


@dataclass
class Resolution:
    """Every way that one call may go."""

    name: str
    # What it is a method of.
    receiver: Values = ()
    entered: list[tuple[Frame, Link]] = field(default_factory=list)
    built: list[Value] = field(default_factory=list)
    outside: list[Outside] = field(default_factory=list)
    # Receivers for which it is a method of the language's own.
    ordinary: list[Value] = field(default_factory=list)
    unknown: Unknown | None = None

    @property
    def leaves(self) -> bool:
        return bool(self.outside or self.ordinary or self.unknown)


class Calls:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._frames = resolver.frames
        self._returns = Returns(resolver)
        self._resolved: dict[Site, Resolution] = {}

    def resolve(self, call: Site) -> Resolution:
        if (known := self._resolved.get(call)) is not None:
            return known
        cuts, callee = self._resolver.cuts, call.part(0)
        found = Resolution(callee.node.text if callee.node.op in ("name", "attr") else "")
        if callee.node.op == "attr" and found.name and callee.part(0).node.op != "super":
            found.receiver = self._resolver.value(callee.part(0))
            self._method(call, found)
        else:
            values = unmarked(self._resolver.value(callee))
            for value in values:
                self._enter(call, value, found)
            if values and all(isinstance(value, Written | Bag) for value in values):
                # No collection can be called, so the function that it holds was lost on the way.
                found.unknown = Unknown()
        if cuts == self._resolver.cuts:
            self._resolved[call] = found
        return found

    def _method(self, call: Site, found: Resolution) -> None:
        marks, lacking = tuple(only(Held, found.receiver)), False
        for owner in unmarked(found.receiver):
            members = self._members(call, owner, found.name, marks) or self._put_under_keys(owner, found)
            for member in members:
                self._enter(call, member, found)
            if members:
                continue
            if isinstance(owner, Bag | Text | Plain | Channel) or self._is_ordinary(owner, found.name):
                found.ordinary.append(owner)
            else:
                lacking = True
        bodies = [frame for frame, _ in found.entered if not frame.function.abstract]
        exact = any(isinstance(owner, Instance) and owner.exact for owner in found.receiver)
        only_declared = bool(found.entered) and not bodies and not exact
        if not found.leaves and not found.built and (only_declared or not found.entered):
            found.unknown = Unknown("supplied" if only_declared and not lacking else "")

    def _put_under_keys(self, owner: Value, found: Resolution) -> Values:
        """After `table[key] = handler`, any `table.name()` may call the handler."""
        is_object = any(each.site.node.text == "object" for each in only(Written, found.receiver))
        if isinstance(owner, Bag) and is_object and found.name not in self._resolver.idioms.everyday:
            return tuple(only(Callee, owner.elements))
        return ()

    def _is_ordinary(self, owner: Value, name: str) -> bool:
        idioms = self._resolver.idioms
        if isinstance(owner, Written):
            return owner.site.node.text != "object" or name in idioms.everyday
        if isinstance(owner, Instance) and not self._resolver.program.language.bare_libraries:
            return name in idioms.same or name in idioms.mapping or name in idioms.copies
        return name in idioms.same or name in idioms.mapping or name in idioms.copies or name in idioms.everyday

    def _members(self, call: Site, owner: Value, name: str, marks: Values) -> Values:
        if isinstance(owner, Callee):
            if name in CALLS_LATER:
                return (replace(owner, link="handoff"),)
            return (owner,) if name in CALLS_NOW else ()
        members = unmarked(self._resolver.members.member(owner, name, marks))
        if self._resolver.program.language.bare_libraries and call.part(0).part(0).node.op != "super":
            # `lock.write()` is not the `write(record)` of what it guards, and a field is not a method.
            count = len(call.node.parts) - 1
            if isinstance(owner, Instance):
                return tuple(
                    each
                    for each in members
                    if isinstance(each, Callee)
                    and len(each.function.parameters) == count
                    and each.function.shape != ABSENT
                )
        if isinstance(owner, Instance) and (runs := self._resolver.idioms.runs.get(name)) and has(Outside, members):
            running = only(Callee, self._resolver.members.member(owner, runs, marks))
            return (*members, *(replace(each, link="handoff") for each in running))
        return members

    def _enter(self, call: Site, value: Value, found: Resolution) -> None:
        match value:
            case Callee() if value.function.role == "getter":
                for got in unmarked(self.returned(self._frames.given(value, (), {}))):
                    self._enter(call, got, found)
            case Callee() if value in found.receiver and found.name in ("call", "apply"):
                found.entered.append((self._with_this(call, value, found.name), value.link))
            case Callee():
                found.entered.append((self._frames.called(value, call.arguments), value.link))
            case Class():
                self._construct(call, value, found)
            case Instance():
                calling = only(Callee, self._resolver.members.member(value, "__call__"))
                found.entered.extend((self._frames.called(each, call.arguments), each.link) for each in calling)
                if not calling and not self._resolver.program.language.open_types:
                    found.unknown = Unknown()
            case Module():
                for default in self._resolver.names.in_module(value, "default"):
                    if not isinstance(default, Module):
                        self._enter(call, default, found)
            case Outside():
                found.outside.append(value)
            case Alias() | Plain():
                # A conversion to that type.
                found.built.extend(union(map(self._resolver.value, call.arguments[:1])))
            case Unknown():
                if found.unknown is None or GRAVITY.index(value.why) > GRAVITY.index(found.unknown.why):
                    found.unknown = value

    def _with_this(self, call: Site, callee: Callee, name: str) -> Frame:
        """`f.call(this, a, b)` and `f.apply(this, [a, b])`"""
        this = union(map(self._resolver.value, call.arguments[:1]))
        if callee.function.role == "method":
            callee = replace(callee, receiver=this or callee.receiver)
        if name == "call":
            return self._frames.called(callee, call.arguments[1:])
        return self._frames.given(callee, (), {SPREAD: union(map(self._resolver.value, call.arguments[1:]))})

    def _construct(self, call: Site, of: Class, found: Resolution) -> None:
        instance = Instance(of, exact=True, built=call)
        found.built.append(instance)
        found.entered.extend((frame, "call") for frame in self.constructing(instance))
        for each in self._resolver.classes.lineage(of):
            for index in each.unit.initialisers.get(each.index, ()):
                found.entered.append((self._frames.apart(each.unit, index, receiver=(Instance(of, True),)), "call"))

    def functions(self, values: Values) -> list[Callee]:
        """What runs when these are called: functions, and the methods of objects that can be called."""
        objects = [each for each in only(Instance, values) if self._resolver.classes.methods(each.of, "__call__")]
        return only(Callee, union([values, *(self._resolver.members.member(each, "__call__") for each in objects)]))

    def constructing(self, instance: Instance) -> list[Frame]:
        arguments = instance.built.arguments if instance.built else []
        # The object is passed without its origin, which is this very call.
        receiver = (replace(instance, built=None),)
        constructors = self._resolver.classes.constructors(instance.of)
        return [self._frames.called(replace(each, receiver=receiver), arguments) for each in constructors]

    def implied(self, owners: Values, *names: str) -> list[tuple[Frame, Link]]:
        """The methods that the language calls unasked, as `with` calls `__enter__`."""
        marks = tuple(only(Held, owners))
        return [
            (self._frames.given(method, (), {SPREAD: UNKNOWN}), method.link)
            for owner in only(Instance, owners)
            for name in names
            if self._resolver.classes.methods(owner.of, name)
            for method in only(Callee, self._resolver.members.member(owner, name, marks))
        ]

    def result(self, call: Site) -> Values:
        resolver, found = self._resolver, self.resolve(call)
        results = [self.returned(frame) for frame, _ in found.entered if frame.function.role != "constructor"]
        results.append(tuple(found.built))
        results.extend(resolver.library.result(call, outside, found.receiver) for outside in found.outside)
        if found.ordinary:
            results.append(resolver.containers.method((*found.ordinary, *only(Held, found.receiver)), found.name, call))
        if found.unknown:
            results.append(resolver.library.result_of_unknown(call, found))
        return union(results)

    def returned(self, frame: Frame) -> Values:
        return self._returns.of(frame)
