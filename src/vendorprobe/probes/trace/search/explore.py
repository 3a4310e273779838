"""Walks from the entries through every call, surest first, and notes what it finds."""

import heapq
from itertools import count

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.effects.catalogue import WRITES, Effects, matches
from vendorprobe.probes.trace.facts import ABSENT, SPREAD
from vendorprobe.probes.trace.languages.interface import words
from vendorprobe.probes.trace.resolve.calls import Resolution
from vendorprobe.probes.trace.resolve.resolver import Exhausted, Resolver
from vendorprobe.probes.trace.resolve.values import (
    UNKNOWN,
    Callee,
    Frame,
    Held,
    Instance,
    Link,
    Outside,
    Site,
    Text,
    Values,
    only,
    union,
)
from vendorprobe.probes.trace.search.changes import Change, Changes
from vendorprobe.probes.trace.search.graph import Edge, Finding, Graph
from vendorprobe.probes.trace.search.guesses import Guesses
from vendorprobe.probes.trace.search.handoffs import Handoffs
from vendorprobe.probes.trace.search.registrations import listeners
from vendorprobe.probes.trace.search.sinks import Sinks

EMITTING = words("emit trigger publish dispatch fire enqueue notify broadcast")
# Stands for the decorated function, so that its wrapper's call of it leads nowhere new.
WRAPPED: Values = (Outside("builtins", ("wrapped",)),)
CONTEXT = ("__enter__", "__exit__", "__aenter__", "__aexit__")


class Explorer:
    def __init__(self, resolver: Resolver, effects: Effects, entries: list[Frame]) -> None:
        self.graph = Graph(entries)
        self._resolver = resolver
        self._effects = effects
        self._sinks = Sinks(resolver, effects, self.graph)
        self._changes = Changes(resolver)
        self._handoffs = Handoffs(resolver)
        self._guesses = Guesses(resolver, effects)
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

    def _step(self, site: Site, to: Frame, link: Link) -> None:
        self.graph.edges[site.frame].append(Edge(site, to, link))
        if to not in self._visited:
            heapq.heappush(self._pending, (self._guessed + (link == "guess"), next(self._order), to))

    def _visit(self, frame: Frame) -> None:
        resolver, unit = self._resolver, frame.unit
        self._decorators(frame)
        if frame in self.graph.entries:
            self._returned_handlers(frame)
        for index in unit.bodies.get(frame.index, ()):
            site = Site(frame, index)
            match site.node.op:
                case "call" if site.node.text != "decorator":
                    self._call(site)
                case "store":
                    self._store(site)
                case "enter":
                    self._steps(site, resolver.calls.implied(resolver.value(site.part(0)), *CONTEXT))
                case "attr":
                    self._property(site)
                case "item" if not resolver.program.language.open_types:
                    self._steps(site, resolver.calls.implied(resolver.value(site.part(0)), "__getitem__"))
        if frame in resolver.frames.crowded:
            self.graph.blind[Site(frame, unit.definitions.get(frame.index, 0))] = "is called in too many different ways"

    def _steps(self, site: Site, steps: list[tuple[Frame, Link]]) -> None:
        for frame, link in steps:
            self._step(site, frame, link)

    def _decorators(self, frame: Frame) -> None:
        """A wrapper of the corpus's own runs with every call of what it decorates."""
        resolver = self._resolver
        for decorator in frame.function.decorators:
            site = resolver.frames.site(frame.unit, decorator, frame)
            for each in only(Callee, resolver.value(site)):
                for wrapper in only(Callee, resolver.calls.returned(resolver.frames.given(each, [WRAPPED], {}))):
                    given = (
                        [frame.receiver or resolver.frames.receiver(frame)] if frame.function.shape != ABSENT else []
                    )
                    self._step(Site(frame, decorator), resolver.frames.given(wrapper, given, {SPREAD: UNKNOWN}), "call")

    def _returned_handlers(self, frame: Frame) -> None:
        """An entry that makes a handler stands for that handler."""
        for node in frame.function.returns:
            for callee in only(Callee, self._resolver.value(Site(frame, node))):
                self._step(
                    Site(frame, node), self._resolver.frames.apart(callee.unit, callee.index, callee.outer), "handoff"
                )

    def _property(self, site: Site) -> None:
        resolver = self._resolver
        if resolver.program.language.open_types or not site.node.text or site.part(0).node.op == "super":
            return
        owners = resolver.value(site.part(0))
        for owner in only(Instance, owners):
            if any(each.function.role == "getter" for each in resolver.classes.methods(owner.of, site.node.text)):
                for getter in only(Callee, resolver.members.member(owner, site.node.text, tuple(only(Held, owners)))):
                    if getter.function.role == "getter":
                        self._step(site, resolver.frames.given(getter, (), {}), getter.link)

    def _call(self, call: Site) -> None:
        resolver, found = self._resolver, self._resolver.calls.resolve(call)
        spawned = call.node.text == "handoff" or self._is_spawned(call)
        for frame, link in found.entered:
            self._step(call, frame, "handoff" if spawned else link)
            self._named_by_the_audit(call, frame)
        if not found.leaves:
            return
        namesakes = self._guesses.at(call, found)
        for callee in namesakes:
            self._step(call, resolver.frames.called(callee, call.arguments), "guess")
        self.graph.findings.extend(self._sinks.at(call, found, bool(namesakes)))
        self._note_leaving(call, found, bool(namesakes))
        if self._sinks.is_quiet(found) or found.name in ("wraps", "isinstance", "callable", "iscoroutinefunction"):
            return
        for frame in resolver.calls.handed(call):
            self._step(call, frame, "handoff")
        if naming.suggests(EMITTING, found.name) and call.arguments:
            self._emitted(call)
        for change in self._changes.called(call, found):
            self._changed(change)
        if found.name in resolver.idioms.adds and found.receiver and self._effects.effect == WRITES:
            self._note(self._changes.of_row(call, call.part(0).part(0)))

    def _named_by_the_audit(self, call: Site, frame: Frame) -> None:
        """An audit's own effect can be a function of the corpus."""
        for rule in self._effects.added:
            if not rule.libraries and matches(rule.calls, frame.function.name.split(".")):
                self._note(Finding(call, rule.store, frame.function.name))

    def _note(self, finding: Finding | None) -> None:
        if finding is not None:
            self.graph.findings.append(finding)

    def _is_spawned(self, call: Site) -> bool:
        """In `create_task(touch(x))`, `touch` runs as a task."""
        unit = call.frame.unit
        takers = [unit.callee(unit.nodes[each]).text for each in unit.passed_to(call.at)]
        return any(name in self._resolver.idioms.tasks for name in takers)

    def _emitted(self, call: Site) -> None:
        resolver = self._resolver
        given = [resolver.value(each) for each in call.arguments[1:]]
        for event in only(Text, resolver.value(call.arguments[0])):
            for callee in listeners(resolver, event):
                self._step(call, resolver.frames.given(callee, given, {SPREAD: UNKNOWN}), "handoff")

    def _note_leaving(self, call: Site, found: Resolution, has_namesakes: bool) -> None:
        idioms, leaving = self._resolver.idioms, self.graph.leaving[call.frame]
        for outside in found.outside:
            if outside.name in idioms.opaque and outside.library in idioms.standard and len(outside.names) < 3:
                self.graph.blind[call] = f"runs code through `{outside.name}`"
            elif outside.library != "builtins" or outside.name in ("open", "fetch"):
                leaving.add((outside.library, outside.name))
        if found.unknown is None:
            return
        callee = call.part(0).node
        if found.unknown.why == "missing":
            self.graph.blind[call] = f"calls `{found.name}`, whose source is not in the corpus"
        elif has_namesakes or found.name in idioms.everyday:
            return
        elif found.unknown.why == "supplied":
            leaving.add(("(supplied by the caller)", found.name))
        elif (callee.op == "attr" and found.name and not self._is_field(found)) or (
            callee.op == "name" and callee.ref == ABSENT
        ):
            leaving.add(("(of unknown origin)", found.name))
        else:
            self.graph.blind[call] = (
                f"calls {f'`{found.name}`' if found.name else 'a value'}, which could be any function"
            )

    def _is_field(self, found: Resolution) -> bool:
        """`self.on_read(...)`, where `on_read` is a field that holds some function."""
        return any(self._resolver.fields.value(each, found.name) for each in only(Instance, found.receiver))

    def _store(self, store: Site) -> None:
        resolver, target = self._resolver, store.part(0)
        if target.node.op == "item" and not resolver.program.language.open_types:
            owners = resolver.value(target.part(0))
            self._steps(
                store, resolver.calls.implied(owners, "__delitem__" if store.node.text == "del" else "__setitem__")
            )
            for outside in only(Outside, owners):
                for rule in self._effects.rules_for(outside.library):
                    if "__setitem__" in rule.calls:
                        self._note(Finding(store, rule.store, "set"))
        if target.node.op == "attr" and target.node.text:
            owners = resolver.value(target.part(0))
            for owner in only(Instance, owners) if not resolver.program.language.open_types else ():
                methods = resolver.classes.methods(owner.of, target.node.text)
                if any(each.function.role == "getter" for each in methods):
                    self._steps(store, resolver.calls.implied(union([[owner], only(Held, owners)]), target.node.text))
        if self._effects.effect == WRITES:
            self._note(self._changes.of_row(store, target))
        for change in self._changes.stored(store):
            self._changed(change)

    def _changed(self, change: Change) -> None:
        if change.site.frame.function.role == "constructor":
            return
        readers = self._handoffs.after(change) if change.touch != "remove" else []
        self._steps(change.site, readers)
        if change.channels and not readers:
            self.graph.blind[change.site] = f"sends to `{change.place.name}`, whose reader was not found"
        if self._effects.effect == WRITES and not change.channels and change.touch != "set":
            place, fields = change.place, (change.field,) if change.field else ()
            target = f"{place.owner}.{place.name}".lstrip(".")
            self._note(Finding(change.site, "memory", change.touch, target, fields, place=place))
