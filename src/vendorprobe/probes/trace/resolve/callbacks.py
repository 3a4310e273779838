"""The functions given to a call that leaves the corpus, and what they will be given in turn."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vendorprobe.probes.trace.facts import SPREAD
from vendorprobe.probes.trace.resolve.values import (
    PLAIN,
    SUPPLIED,
    Bag,
    Callee,
    Frame,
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
            for callee in only(Callee, values):
                given = self._given_to_callback(found, arguments[position + 1 :])
                frames.append(self._frames.given(callee, [*callee.given, *given], {SPREAD: SUPPLIED}))
        return frames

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
