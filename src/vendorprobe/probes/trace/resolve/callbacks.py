"""The functions given to a call that leaves the corpus, and what they will be given in turn."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from vendorprobe.probes.trace.facts import SPREAD
from vendorprobe.probes.trace.resolve.values import (
    PLAIN,
    SUPPLIED,
    Bag,
    Callee,
    Class,
    Frame,
    Instance,
    Site,
    Values,
    Written,
    has,
    only,
    union,
)

if TYPE_CHECKING:
    from vendorprobe.probes.trace.resolve.calls import Resolution
    from vendorprobe.probes.trace.resolve.resolver import Resolver

BUILDING = ("map", "starmap", "Depends")


class Callbacks:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._frames = resolver.frames

    def handed(self, call: Site) -> list[Frame]:
        """Whatever receives a function is taken to call it."""
        resolver, found, frames = self._resolver, self._resolver.calls.resolve(call), []
        arguments = call.arguments
        for position, argument in enumerate(arguments):
            values = resolver.value(argument)
            if argument.node.op != "text" and has(Written, values) and not found.ordinary:
                values = union([values, resolver.containers.elements(tuple(only(Written, values)))])
            following = arguments[position + 1 :]
            for callee in (*resolver.calls.functions(values), *self._constructors(found, values)):
                given = [*callee.given, *self._given_to_callback(found, following)]
                frames.append(self._frames.given(callee, given, self._keyed(found, callee, following)))
        return frames

    def _constructors(self, found: Resolution, values: Values) -> list[Callee]:
        """Most calls that take a class only look at it."""
        builds = found.name in BUILDING or found.name in self._resolver.idioms.spawns
        return [
            replace(constructor, receiver=(Instance(each, exact=True),))
            for each in (only(Class, values) if builds else ())
            for constructor in self._resolver.classes.constructors(each)
        ]

    def _keyed(self, found: Resolution, callee: Callee, following: list[Site]) -> dict[str, Values]:
        """`submit(f, store=store)` and `Thread(target=f, kwargs={"store": store})`"""
        resolver, keyed = self._resolver, {SPREAD: SUPPLIED}
        names = [parameter.name for parameter in callee.function.parameters]
        for argument in following if found.name in resolver.idioms.spawns else ():
            if argument.node.op == "keyed" and argument.node.text == "kwargs":
                for literal in only(Written, resolver.value(argument)):
                    keyed |= {name: values for name in names if (values := resolver.containers.entry(literal, name))}
            elif argument.node.op == "keyed" and argument.node.text in names:
                keyed[argument.node.text] = resolver.value(argument)
        return keyed

    def _given_to_callback(self, found: Resolution, following: list[Site]) -> list[Values]:
        resolver = self._resolver
        if found.name in resolver.idioms.spawns:
            for argument in following:
                if argument.node.op == "keyed" and argument.node.text == "args":
                    packed = resolver.value(argument)
                    count = max((len(each.site.node.parts) for each in only(Written, packed)), default=0)
                    return [resolver.containers.elements(packed, str(at)) for at in range(count)]
            return [resolver.value(argument) for argument in following if argument.node.op != "keyed"]
        if any(isinstance(each, Bag | Written) for each in found.ordinary) and found.name != "then":
            elements = resolver.containers.elements(found.receiver)
            return [elements, elements] if found.name in ("reduce", "sort", "Range", "sort_by") else [elements, PLAIN]
        if found.ordinary:
            return [found.receiver]
        # `db.transaction(tx => ...)`
        stores = [each.then("()") for each in found.outside if resolver.library.known.is_store(each.library)]
        return [tuple(stores)] if stores else []
