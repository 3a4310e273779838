"""Turns a graph into leads: which findings count, which are set apart, and the chain that shows each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.effects.catalogue import WRITES
from vendorprobe.probes.trace.facts import ABSENT
from vendorprobe.probes.trace.resolve.values import Bag, Frame, Link, Place, Site, Text, Values
from vendorprobe.probes.trace.result import Blind, Lead, Step, Trace
from vendorprobe.probes.trace.search import entries
from vendorprobe.probes.trace.search.graph import Edge, Finding, Graph
from vendorprobe.probes.trace.search.paths import Paths
from vendorprobe.probes.trace.search.sorting import Sorting, Stores, runs_once

IN_A_GET_OR_CREATE = "It changes a row under a get-or-create, which may run only for a new one."


class Reached(NamedTuple):
    finding: Finding
    edges: list[Edge]
    apart: str

    @property
    def sure(self) -> bool:
        return not self.finding.doubt and all(edge.link != "guess" for edge in self.edges)


class Leads:
    def __init__(self, graph: Graph, effect: str, excepted: Sequence[str], control: Stores | None) -> None:
        self._graph = graph
        self._excepted = excepted
        self._control = control
        self._sorting = Sorting(graph, control)
        self._writes = effect == WRITES
        # Each is tried in turn, so that a chain through setting up never hides a plain one.
        self._plain = Paths(graph, lambda edge: not self._aside(edge) and not self._may_set_up(edge))
        self._counted = Paths(graph, lambda edge: not self._aside(edge))
        self._unexcepted = Paths(graph, lambda edge: not self._exception(edge.to))
        self._all = Paths(graph, lambda edge: True)
        self._into: dict[Frame, list[Edge]] = defaultdict(list)
        for edges in graph.edges.values():
            for edge in edges:
                self._into[edge.to].append(edge)
        written = dict.fromkeys(each for finding in graph.findings for each in self._written(finding))
        self.reached = [reached for finding in written if (reached := self._reach(finding))]

    def _exception(self, frame: Frame) -> str:
        for through in self._excepted:
            path, name = entries.split(through)
            if path != frame.unit.path:
                continue
            if name == entries.function_name(frame.unit, frame.index) or frame.index in entries.named(frame.unit, name):
                return through
        return ""

    def _aside(self, edge: Edge) -> str:
        """Why nothing beyond this step counts, if nothing does."""
        name = edge.to.function.name
        if through := self._exception(edge.to):
            return through
        if self._writes and naming.always_sets_up(name):
            return "setup"
        return "logging" if self._writes and naming.is_log_level(name, edge.to.unit.path) else ""

    def _may_set_up(self, edge: Edge) -> bool:
        function = edge.to.function
        return self._writes and (
            function.role == "constructor"
            or naming.constructs(function.name)
            or naming.may_set_up(function.name)
            or runs_once(edge.site)
        )

    def _written(self, finding: Finding) -> Iterator[Finding]:
        """A statement passed down to a general `execute` belongs to each function that passed it."""
        if finding.statement is None:
            yield finding
            return
        sites = [finding.site]
        for site in sites:
            holder: Frame | None = site.frame
            while holder is not None and not any(_holds(each, finding.statement) for each in holder.arguments or ()):
                holder = holder.outer
            if holder is None or not self._into[holder]:
                yield replace(finding, site=site, executed=finding.site.frame)
            else:
                sites.extend(edge.site for edge in self._into[holder] if edge.site not in sites)

    def _reach(self, found: Finding) -> Reached | None:
        frame = found.site.frame
        if frame not in self._all.cost or (finding := self._sorting.sort(found)) is None:
            return None
        if finding.executed is not None and (through := self._exception(finding.executed)):
            return Reached(finding, self._all.to(frame), through)
        if frame in self._counted.cost:
            edges = self._counted.to(frame)
            setting_up = [edge.to for edge in edges if self._may_set_up(edge)]
            if not setting_up or not self._sorting.is_setup(finding, setting_up[0]):
                return Reached(finding, edges, finding.apart)
            if frame in self._plain.cost:
                return Reached(finding, self._plain.to(frame), finding.apart)
            return Reached(finding, edges, "setup")
        if frame in self._unexcepted.cost:
            edges = self._unexcepted.to(frame)
            asides = [edge for edge in edges if self._aside(edge)]
            is_a_change = finding.action in ("update", "delete") and not finding.apart
            if is_a_change and all(naming.gets_or_creates(edge.to.function.name) for edge in asides):
                return Reached(replace(finding, doubt=finding.doubt or IN_A_GET_OR_CREATE), edges, "")
            return Reached(finding, edges, self._aside(asides[0]))
        edges = self._all.to(frame)
        return Reached(finding, edges, next(filter(None, (self._exception(edge.to) for edge in edges))))

    def stores(self) -> Stores:
        """What these entries write, for weighing the findings of others."""
        sure = [each.finding for each in self.reached if each.sure and each.apart in ("", "memory")]
        places: dict[Place, set[tuple[str, int]]] = defaultdict(set)
        for finding in sure:
            if finding.place is not None and finding.action == "add":
                places[finding.place].add((finding.site.frame.unit.path, finding.site.frame.index))
        changes = {(each.finding.site.frame.unit.path, each.finding.site.at) for each in self.reached}
        lasting = [each for each in sure if each.place is None]
        files = {(each.store, each.site.frame.unit.path) for each in lasting}
        return Stores({(each.store, each.target) for each in lasting}, dict(places), changes, files)

    def trace(self) -> Trace:
        best: dict[tuple[str, ...], Lead] = {}
        for reached in sorted(self.reached, key=self._rank):
            lead = _lead(reached)
            if lead.apart == "memory" and not lead.sure:
                continue
            key = (lead.sink, lead.store, "" if lead.apart or lead.store == "file" else lead.target, lead.apart)
            earlier = best.setdefault(key, lead)
            if earlier.sure == lead.sure:
                best[key] = earlier._replace(fields=tuple(dict.fromkeys(earlier.fields + lead.fields)))
        libraries: dict[str, set[str]] = defaultdict(set)
        sure = [frame for frame, (guesses, _) in self._unexcepted.cost.items() if not guesses]
        for frame in sure:
            for library, name in self._graph.leaving.get(frame, ()):
                libraries[library].add(name)
        return Trace(
            leads=_varied([lead for lead in best.values() if not lead.apart]),
            apart=tuple(lead for lead in best.values() if lead.apart),
            blind=self._blind(),
            libraries=tuple((library, tuple(sorted(names))) for library, names in sorted(libraries.items())),
            functions=len({(frame.unit, frame.index) for frame in sure}),
            files=tuple(sorted({frame.unit.path for frame in sure})),
            excepted=tuple(sorted(set(filter(None, map(self._exception, self._all.cost))))),
            exhausted=self._graph.exhausted,
        )

    def _rank(self, reached: Reached) -> tuple[int, int, int, str, int]:
        finding = reached.finding
        guesses = sum(edge.link == "guess" for edge in reached.edges) + bool(finding.doubt)
        distance = self._control.distance(finding) if self._control else 0
        return guesses, distance, len(reached.edges), finding.site.frame.unit.path, finding.site.node.line

    def _blind(self) -> tuple[Blind, ...]:
        graph = self._graph
        damaged = graph.damaged | {each.unit.path: each.unit.facts.damage for each in self._unexcepted.cost}
        blind = [Blind(path, None, why) for path, why in sorted(damaged.items()) if why]
        seen = [(site, why) for site, why in graph.blind.items() if site.frame in self._plain.cost]
        seen.sort(key=lambda each: self._plain.cost[each[0].frame])
        blind.extend(Blind(site.frame.unit.path, site.node.line or site.frame.function.line, why) for site, why in seen)
        return tuple(dict.fromkeys(blind))


def _varied(leads: list[Lead]) -> tuple[Lead, ...]:
    """A function's further statements come after every other function's first, so that one does not hide the rest."""
    firsts = {lead.sink: lead for lead in reversed(leads)}
    return tuple(sorted(leads, key=lambda lead: (not lead.sure, lead is not firsts[lead.sink])))


def _holds(values: Values, text: Text) -> bool:
    return any(value == text or (isinstance(value, Bag) and text in value.elements) for value in values)


def _lead(reached: Reached) -> Lead:
    finding = reached.finding
    sites = [*(edge.site for edge in reached.edges), finding.site]
    links: list[Link] = ["call", *(edge.link for edge in reached.edges)]
    chain = tuple(_step(site, link) for site, link in zip(sites, links, strict=True))
    return Lead(chain, finding.store, finding.action, finding.target, finding.fields, finding.doubt, reached.apart)


def _step(site: Site, link: Link) -> Step:
    unit, guards = site.frame.unit, []
    guard = site.node.guard
    while guard != ABSENT:
        guards.append(unit.facts.guards[guard].text)
        guard = unit.facts.guards[guard].outer
    line = site.node.line or site.frame.function.line
    return Step(unit.path, line, entries.function_name(unit, site.frame.index), link, tuple(reversed(guards)))
