"""What a function gives back. Its body is read only where its annotation leaves something open."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vendorprobe.probes.trace.effects.statements import read_statement
from vendorprobe.probes.trace.facts import ABSENT
from vendorprobe.probes.trace.resolve.unit import Unit
from vendorprobe.probes.trace.resolve.values import (
    Bag,
    Channel,
    Frame,
    Plain,
    Site,
    Text,
    Unknown,
    Values,
    has,
    only,
    union,
)

if TYPE_CHECKING:
    from vendorprobe.probes.trace.resolve.resolver import Resolver

# How many calls down a body is still read for a key or a route, and by a hasty search for anything.
NEARBY = 2


class Returns:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._depth = 0
        self._has_statements: dict[Unit, bool] = {}

    def of(self, frame: Frame) -> Values:
        if self._depth >= NEARBY and frame.function.result != ABSENT:
            declared = self._resolver.types.declared(Site(frame, frame.function.result))
            if self._suffices(declared, frame):
                return declared
        self._depth += 1
        try:
            return self._resolver.once((frame, "returned"), lambda: self._read(frame))
        finally:
            self._depth -= 1

    def _read(self, frame: Frame) -> Values:
        function = frame.function
        values = union([self._resolver.value(Site(frame, node)) for node in function.returns])
        if function.result == ABSENT:
            return values
        return self._resolver.types.typed(values, Site(frame, function.result))

    def _suffices(self, declared: Values, frame: Frame) -> bool:
        if _is_plain(declared):
            return not self._may_make_a_statement(frame)
        return self._resolver.hasty and not has(Unknown, declared) and not has(Channel, declared)

    def _may_make_a_statement(self, frame: Frame) -> bool:
        unit = frame.unit
        if unit not in self._has_statements:
            self._has_statements[unit] = any(node.op == "text" and read_statement(node.text) for node in unit.nodes)
        given = only(Text, union(frame.arguments or ()))
        return self._has_statements[unit] or any(read_statement(each.text) for each in given)


def _is_plain(values: Values) -> bool:
    return all(isinstance(each, Plain) or (isinstance(each, Bag) and _is_plain(each.elements)) for each in values)
