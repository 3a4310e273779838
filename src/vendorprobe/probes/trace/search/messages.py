"""Follows what is sent by name: an event to its listeners, a job to its worker, a request to the corpus's own route."""

import re
from collections.abc import Iterator

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.effects.catalogue import Effects
from vendorprobe.probes.trace.facts import SPREAD
from vendorprobe.probes.trace.languages.interface import words
from vendorprobe.probes.trace.resolve.calls import Resolution
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.unit import Unit
from vendorprobe.probes.trace.resolve.values import SUPPLIED, Site, Text, only
from vendorprobe.probes.trace.search.graph import Edge
from vendorprobe.probes.trace.search.registrations import Registration, constant, handlers, registrations

EMITTING = words("emit trigger publish dispatch fire enqueue notify broadcast")
VERBS = words("get post put patch delete")
# An address on this machine, or one whose host is computed or left out.
OWN_ADDRESS = re.compile(r"(?:(?:https?://)?(?:\{\}|localhost|127\.0\.0\.1)[:\d{}]*)?(/[^\s?#]+)(?:\?.*)?")
PARAMETER = re.compile(r"[{<:].*")


class Messages:
    def __init__(self, resolver: Resolver, effects: Effects) -> None:
        self._resolver = resolver
        self._effects = effects
        self._registrations: dict[tuple[Unit, bool], list[Registration]] = {}

    def at(self, call: Site, found: Resolution) -> Iterator[Edge]:
        if not call.arguments:
            return
        if naming.suggests(EMITTING, found.name):
            yield from self._emitted(call)
        if any(map(self._effects.requests, found.outside)):
            yield from self._requested(call, found.name.lower())

    def _registered(self, text: str, by_constant: bool = False) -> Iterator[Registration]:
        for unit in self._resolver.searches(self._resolver.program.matching(text, re.escape(text))):
            if (unit, by_constant) not in self._registrations:
                self._registrations[unit, by_constant] = list(registrations(unit, by_constant))
            yield from self._registrations[unit, by_constant]

    def _emitted(self, call: Site) -> Iterator[Edge]:
        resolver = self._resolver
        given = [resolver.value(each) for each in call.arguments[1:]]
        labels = [(event.text, False) for event in only(Text, resolver.value(call.arguments[0]))]
        if name := constant(call.arguments[0].node):
            labels.append((name, True))
        for label, by_constant in labels:
            for each in self._registered(label, by_constant):
                for callee in handlers(resolver, each) if each.label == label else ():
                    yield Edge(call, resolver.frames.given(callee, given, {SPREAD: SUPPLIED}), "handoff")

    def _requested(self, call: Site, verb: str) -> Iterator[Edge]:
        """A guess, since nothing in the source says which server answers."""
        resolver = self._resolver
        texts = [each.text for argument in call.arguments[:2] for each in only(Text, resolver.value(argument))]
        for address in filter(None, map(OWN_ADDRESS.fullmatch, texts)):
            asked = _segments(address[1])
            for each in self._registered(next(filter(None, reversed(asked)), "")):
                route = _segments(each.label.rpartition(" ")[2])
                other_verb = verb in VERBS and each.verb.lower() in VERBS - {verb}
                if "/" in each.label and any(route) and asked[-len(route) :] == route and not other_verb:
                    for callee in handlers(resolver, each):
                        yield Edge(call, resolver.frames.apart(callee.unit, callee.index, callee.outer), "guess")


def _segments(path: str) -> list[str]:
    """A parameter is an empty segment, however it is spelled."""
    return [PARAMETER.sub("", segment) for segment in path.strip("/").split("/")]
