"""Walks from the entries through every call, surest first, and notes what it finds."""

import heapq
from collections.abc import Iterable
from itertools import count

from vendorprobe.probes.trace.effects.catalogue import WRITES, Effects
from vendorprobe.probes.trace.facts import PLAIN_NODE
from vendorprobe.probes.trace.resolve.calls import Resolution
from vendorprobe.probes.trace.resolve.resolver import Exhausted, Resolver
from vendorprobe.probes.trace.resolve.values import (
    Frame,
    Site,
)
from vendorprobe.probes.trace.search.changes import Change, Changes
from vendorprobe.probes.trace.search.entrusted import Entrusted
from vendorprobe.probes.trace.search.forwarding import forwarded
from vendorprobe.probes.trace.search.graph import Edge, Finding, Graph
from vendorprobe.probes.trace.search.guesses import Guesses
from vendorprobe.probes.trace.search.handoffs import Handoffs
from vendorprobe.probes.trace.search.implied import Implied
from vendorprobe.probes.trace.search.leaving import account_for
from vendorprobe.probes.trace.search.messages import Messages
from vendorprobe.probes.trace.search.sinks import Sinks

# They take a function and do not call it.
INSPECTING = ("wraps", "isinstance", "callable", "iscoroutinefunction", "signature")


class Explorer:
    def __init__(self, resolver: Resolver, effects: Effects, entries: list[Frame]) -> None:
        self.graph = Graph(entries)
        self._resolver = resolver
        self._effects = effects
        self._sinks = Sinks(resolver, effects, self.graph)
        self._changes = Changes(resolver)
        self._handoffs = Handoffs(resolver)
        self._entrusted = Entrusted(resolver)
        self._guesses = Guesses(resolver, effects)
        self._implied = Implied(resolver)
        self._messages = Messages(resolver, effects)
        self._order = count()
        self._pending = [(0, next(self._order), entry) for entry in entries]
        self._guessed = 0
        self._visited: set[Frame] = set()

    def explore(self, most_guesses: int, most_steps: int) -> bool:
        """Visits what is at most so many guesses away, until so many steps are taken. Says whether more is left."""
        try:
            while self._pending and self._pending[0][0] <= most_guesses and self._resolver.steps <= most_steps:
                self._guessed, _, frame = heapq.heappop(self._pending)
                if frame not in self._visited:
                    self._visited.add(frame)
                    self._visit(frame)
        except (Exhausted, RecursionError):
            self.graph.exhausted = True
            self._pending.clear()
        self.graph.damaged = dict(self._resolver.damaged)
        return bool(self._pending)

    @property
    def steps(self) -> int:
        return self._resolver.steps

    def _follow(self, edges: Iterable[Edge]) -> None:
        for edge in edges:
            self.graph.edges[edge.site.frame].append(edge)
            if edge.to not in self._visited:
                heapq.heappush(self._pending, (self._guessed + (edge.link == "guess"), next(self._order), edge.to))

    def _visit(self, frame: Frame) -> None:
        self._follow(self._implied.around(frame))
        if frame in self.graph.entries:
            self._follow(self._implied.dependencies_of(frame))
            self._follow(self._implied.handlers_made_by(frame))
        for index in frame.unit.bodies.get(frame.index, ()):
            site = Site(frame, index)
            if site.node.op == "call":
                self._call(site)
                continue
            self._follow(self._implied.at(site))
            if site.node.op == "store":
                self._store(site)
        if frame in self._resolver.frames.crowded:
            self.graph.blind[Site(frame, PLAIN_NODE)] = "is called in too many different ways"

    def _call(self, call: Site) -> None:
        resolver, found = self._resolver, self._resolver.calls.resolve(call)
        spawned = call.node.text == "handoff" or self._is_spawned(call)
        for frame, link in found.entered:
            self._follow([Edge(call, frame, "handoff" if spawned else link)])
            self.graph.findings.extend(self._sinks.entered(call, frame.function.name))
        iterates = any(each.library in resolver.idioms.standard for each in found.outside)
        self._follow(self._implied.by_the_library(call, tuple(found.built), iterates))
        if found.leaves and call.node.text != "decorator":
            self._leaving(call, found)

    def _leaving(self, call: Site, found: Resolution) -> None:
        resolver = self._resolver
        namesakes = self._guesses.at(call, found)
        self._follow(Edge(call, resolver.frames.called(callee, call.arguments), "guess") for callee in namesakes)
        self.graph.findings.extend(self._sinks.at(call, found, bool(namesakes)))
        account_for(call, found, bool(namesakes), resolver, self.graph)
        if self._sinks.is_quiet(found) or found.name in INSPECTING:
            return
        later = [Edge(call, frame, "handoff") for frame in resolver.callbacks.handed(call)]
        later.extend(self._messages.at(call, found))
        self._follow([*later, *self._entrusted.at(call, found)])
        if onward := forwarded(call, found, resolver):
            self._call(onward)
        if not later and any(map(self._effects.enqueues, found.outside)):
            self.graph.blind[call] = "gives a job to a broker, and its worker was not found"
        for change in self._changes.called(call, found):
            self._changed(change)
        if found.name in resolver.idioms.adds and found.receiver:
            self._row_changed(call, call.part(0).part(0))

    def _is_spawned(self, call: Site) -> bool:
        """In `create_task(touch(x))`, `touch` runs as a task."""
        unit = call.frame.unit
        return any(
            unit.callee(unit.nodes[each]).text in self._resolver.idioms.tasks for each in unit.passed_to(call.at)
        )

    def _store(self, store: Site) -> None:
        self.graph.findings.extend(self._sinks.stored(store))
        self._row_changed(store, store.part(0))
        for change in self._changes.stored(store):
            self._changed(change)

    def _row_changed(self, site: Site, target: Site) -> None:
        if self._effects.effect == WRITES and (finding := self._changes.of_row(site, target)):
            self.graph.findings.append(finding)

    def _changed(self, change: Change) -> None:
        if change.site.frame.function.role == "constructor" or self._changes.is_of_a_template(change):
            return
        readers = self._handoffs.after(change) if change.touch != "remove" else []
        self._follow(Edge(change.site, frame, link) for frame, link in readers)
        if change.channels and not readers:
            self.graph.blind[change.site] = f"sends to `{change.place.name}`, whose reader was not found"
        if self._effects.effect == WRITES and not change.channels and change.touch != "set":
            place, fields = change.place, (change.field,) if change.field else ()
            target = f"{place.owner}.{place.name}".lstrip(".")
            self.graph.findings.append(Finding(change.site, "memory", change.touch, target, fields, place=place))
