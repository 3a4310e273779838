"""Tells a write that counts from setting up, a cache, and the process's own bookkeeping."""

import posixpath
import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.facts import ABSENT
from vendorprobe.probes.trace.resolve.values import Frame, Place, Site
from vendorprobe.probes.trace.search.graph import Finding, Graph

CREATING = ("insert", "add", "create", "insert_one", "insertOne", "Create", "InsertOne", "NewInsert")
CHANGING = ("update", "upsert", "delete", "change")


UNSET = re.compile(
    r"(?:not \(?|!)([\w.#]+)\)?(?:$| or | \|\|)|([\w.#]+)(?: is None| ===? (?:nil|null|undefined)|\.is_none\(\))$"
)


def runs_once(site: Site) -> bool:
    """Whether it is under `if not self.ready`, in a function that sets `self.ready`."""
    unit, guard = site.frame.unit, site.node.guard
    while guard != ABSENT:
        if unset := UNSET.match(unit.facts.guards[guard].text):
            name = (unset[1] or unset[2]).rpartition(".")[2]
            for fill in unit.fills.get(name, ()):
                target = unit.nodes[fill.target]
                local = (
                    target.op == "name"
                    and target.ref != ABSENT
                    and unit.facts.variables[target.ref].function == target.function
                )
                if target.function == site.frame.index and not local and not fill.depth:
                    return True
        guard = unit.facts.guards[guard].outer
    return False


class Stores(NamedTuple):
    """What a control writes."""

    # Each store with its table or key.
    lasting: set[tuple[str, str]]
    # Each collection in memory that it adds to, with the functions that do.
    places: dict[Place, set[tuple[str, int]]]
    # The statements with which it changes an element of one.
    changes: set[tuple[str, int]]

    # The store and the file of each of its writes.
    files: set[tuple[str, str]]

    def distance(self, finding: Finding) -> int:
        """0 for the very table or collection; then the same store, written from ever further away; then another."""
        if finding.place in self.places or (finding.target and (finding.store, finding.target) in self.lasting):
            return 0
        path = finding.site.frame.unit.path
        others = [other for store, other in self.files if store == finding.store]
        nearness = (path in others, posixpath.dirname(path) in map(posixpath.dirname, others), bool(others), True)
        return 1 + nearness.index(True)


class Sorting:
    def __init__(self, graph: Graph, control: Stores | None) -> None:
        self._graph = graph
        self._control = control
        self._in: dict[Frame, list[Finding]] = defaultdict(list)
        for finding in graph.findings:
            self._in[finding.site.frame].append(finding)
        self._lasting = any(each.place is None and not (each.apart or each.doubt) for each in graph.findings)

    def sort(self, finding: Finding) -> Finding | None:
        """The finding with its standing, or None if it is nothing."""
        if finding.apart:
            return finding
        if finding.place is not None:
            return self._in_memory(finding, finding.place)
        if finding.needs_commit:
            return self._committed(finding)
        if self._is_cache(finding):
            return replace(finding, apart="cache")
        if self._gets_or_creates(finding) or naming.always_sets_up(finding.target):
            return replace(finding, apart="setup")
        return finding

    def _committed(self, finding: Finding) -> Finding | None:
        commits = self._graph.commits
        if finding.doubt:
            if finding.site.frame in commits:
                return replace(finding, doubt="")
            return finding if finding.site.node.text == "+=" and commits else None
        return finding if commits else replace(finding, doubt="No commit was seen, but a caller may make one.")

    def _in_memory(self, finding: Finding, place: Place) -> Finding:
        frame, control = finding.site.frame, self._control
        if naming.suggests(naming.CACHE, place.name, *naming.parts(place.owner)[-1:]):
            return replace(finding, apart="cache")
        if naming.suggests(naming.HOUSEKEEPING, place.name, place.owner):
            return replace(finding, apart="memory")
        unshown = "It changes what the process keeps, and the control does not show that to be the store."
        if control is None:
            if finding.action == "change" or not self._lasting:
                return finding if finding.action == "add" else replace(finding, doubt=unshown)
            return replace(finding, apart="memory")
        adders = control.places.get(place, set())
        if not control.lasting:
            # The control writes to nothing but memory, so that is the store.
            return finding if adders else replace(finding, doubt=unshown)
        if finding.action != "change":
            elsewhere = adders and (frame.unit.path, frame.index) not in adders
            suspect = elsewhere or naming.suggests(naming.RECORDS, place.name)
            return replace(finding, doubt=unshown) if suspect else replace(finding, apart="memory")
        # What a read and a write both do may be bookkeeping, or the write may call the read.
        shared = (frame.unit.path, finding.site.at) in control.changes
        return finding if adders and not shared else replace(finding, doubt=unshown)

    def _is_cache(self, finding: Finding) -> bool:
        site = finding.site
        if finding.store in ("SQL", "Cypher") and finding.target:
            return naming.suggests(naming.CACHE, finding.target)
        callee = site.part(0).node
        receiver = site.frame.unit.receiver_name(callee.parts[0]) if callee.op == "attr" else ""
        key = site.frame.unit.receiver_name(site.node.parts[1]) if len(site.node.parts) > 1 else ""
        # A `CachedStore` is a store, and a `QueryCache` is a cache.
        owner, _, function = site.frame.function.name.rpartition(".")
        if naming.suggests(naming.CACHE, finding.target, receiver, key, function, *naming.parts(owner)[-1:]):
            return True
        return finding.action == "set with expiry" and finding.store in self._graph.reads.get(site.frame, ())

    def _gets_or_creates(self, finding: Finding) -> bool:
        """It looks a row up, inserts it only if it is absent, changes nothing else, and gives the row back."""
        frame = finding.site.frame
        if finding.action not in CREATING or not finding.target or not frame.function.returns:
            return False
        nearby = [frame, *(edge.to for edge in self._graph.edges.get(frame, ()))]
        if any(each.action in CHANGING and not each.doubt for near in nearby for each in self._in[near]):
            return False
        looks_up = any(finding.target in self._graph.reads.get(near, ()) for near in nearby)
        conditional = finding.if_absent or finding.site.node.guard != ABSENT
        return looks_up and conditional and frame not in self._graph.entries and self._is_shared(finding)

    def _is_shared(self, finding: Finding) -> bool:
        """A link made between two results is inserted if absent too, so the row must not look like one."""
        return not naming.suggests(naming.RECORDS, finding.target)

    def is_setup(self, finding: Finding, under: Frame) -> bool:
        """A function named like `ensure_fresh` may do anything, so what it changes in place still counts."""
        same_table = self._control is not None and self._control.distance(finding) == 0
        changes = finding.action in CHANGING
        if naming.may_ensure_anything(under.function.name):
            changes = finding.action not in CREATING
        if not changes and not same_table and not naming.suggests(naming.RECORDS, finding.target):
            return True
        below = [under]
        for frame in below:
            if any(each.apart == "setup" for each in self._in[frame]):
                return True
            below.extend(
                edge.to for edge in self._graph.edges.get(frame, ()) if edge.to not in below and len(below) < 200
            )
        return finding.place is not None and finding.action != "change"
