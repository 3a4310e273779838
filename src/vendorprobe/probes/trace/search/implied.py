"""Calls that the source does not spell out: decorators, properties, context managers, subscripts and destructors."""

from collections.abc import Iterator

from vendorprobe.probes.trace.facts import ABSENT, SPREAD
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.values import (
    UNKNOWN,
    WRAPPED,
    Alias,
    Callee,
    Class,
    Frame,
    Held,
    Instance,
    Site,
    Values,
    Written,
    only,
    union,
)
from vendorprobe.probes.trace.search.graph import Edge

DEPENDING = ("Depends", "Security")


class Implied:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._methods = resolver.idioms.implied

    def around(self, frame: Frame) -> Iterator[Edge]:
        """A wrapper of the corpus's own runs with every call of what it decorates."""
        resolver, frames = self._resolver, self._resolver.frames
        given = [frames.receiver(frame)] if frame.function.decorators and frame.function.shape != ABSENT else []
        for decorator in frame.function.decorators:
            for wrapper in self._wrappers(resolver.value(frames.site(frame.unit, decorator, frame))):
                first = [] if wrapper.receiver else given
                yield Edge(Site(frame, decorator), frames.given(wrapper, first, {SPREAD: UNKNOWN}), "call")

    def _wrappers(self, decorators: Values) -> list[Callee]:
        """What a decorator gives back, builds, or puts in a method's descriptor."""
        resolver = self._resolver
        made: list[Values] = [(Instance(each, exact=True),) for each in only(Class, decorators)]
        for each in resolver.calls.functions(decorators):
            frame = resolver.frames.given(each, [WRAPPED], {})
            made.append(resolver.calls.returned(frame))
            # A method decorator, `(target, key, descriptor)`, sets `descriptor.value`.
            for fill in each.unit.fills.get("value", ()) if len(each.function.parameters) == 3 else ():
                if each.unit.nodes[fill.target].function == each.index:
                    made.append(resolver.value(Site(frame, fill.value)))
        return resolver.calls.functions(union(made))

    def dependencies_of(self, entry: Frame) -> Iterator[Edge]:
        """What a framework calls first, where a decorator or the alias of a parameter's type asks for it."""
        resolver, function = self._resolver, entry.function
        for root in (*function.decorators, *(each.type for each in function.parameters if each.type != ABSENT)):
            sites = [resolver.frames.site(entry.unit, root, entry)]
            for site in sites:
                node, further = site.node, [Site(site.frame, part) for part in site.node.parts]
                if node.op == "call" and site.part(0).node.text in DEPENDING:
                    for frame in resolver.callbacks.handed(site):
                        yield Edge(Site(entry, root), frame, "handoff")
                elif node.op in ("name", "attr") and root not in function.decorators:
                    further = [alias.site for alias in only(Alias, resolver.value(site))]
                sites.extend(each for each in further if each not in sites)

    def handlers_made_by(self, entry: Frame) -> Iterator[Edge]:
        """An entry that makes a handler stands for that handler."""
        for site in (Site(entry, node) for node in entry.function.returns):
            for callee in only(Callee, self._resolver.value(site)):
                yield Edge(site, self._resolver.frames.apart(callee.unit, callee.index, callee.outer), "handoff")

    def at(self, site: Site) -> Iterator[Edge]:
        node, value = site.node, self._resolver.value
        if node.op == "attr":
            if "attr" in self._methods and node.text and site.part(0).node.op != "super":
                yield from self._accessors(site, value(site.part(0)), node.text, setting=False)
        elif node.op == "store":
            target = site.part(0)
            if "attr" in self._methods and target.node.op == "attr" and target.node.text:
                yield from self._accessors(site, value(target.part(0)), target.node.text, setting=True)
            elif node.text in self._methods and target.node.op == "item":
                yield from self._calling(site, value(target.part(0)), self._methods[node.text])
        elif node.op == "each" and self._resolver.idioms.ranges_over_functions:
            for iterator in only(Callee, value(site.part(0))):
                yield Edge(site, self._resolver.frames.given(iterator, [WRAPPED], {}), "call")
        elif node.op in self._methods:
            yield from self._calling(site, value(site if node.op == "record" else site.part(0)), self._methods[node.op])

    def by_the_library(self, call: Site, built: Values, given_to_builtin: bool) -> Iterator[Edge]:
        """What is built will be dropped, and what is given to `list` or `sorted` is iterated."""
        yield from self._calling(call, built, self._methods.get("record", ()))
        if given_to_builtin and "each" in self._methods:
            for argument in call.arguments[:2]:
                yield from self._calling(call, self._resolver.value(argument), self._methods["each"])

    def _calling(self, site: Site, owners: Values, names: tuple[str, ...]) -> Iterator[Edge]:
        return (Edge(site, frame, link) for frame, link in self._resolver.calls.implied(owners, *names))

    def _getters(self, literal: Written, name: str) -> list[Callee]:
        """Most files have none by that name, and then the entry need not be worked out."""
        unit = literal.site.frame.unit
        if not any(unit.functions[each].role == "getter" for each in unit.named.get(name, ())):
            return []
        members = only(Callee, self._resolver.members.member(literal, name))
        return [each for each in members if each.function.role == "getter"]

    def _accessors(self, site: Site, owners: Values, name: str, setting: bool) -> Iterator[Edge]:
        for literal in () if setting else only(Written, owners):
            for getter in self._getters(literal, name):
                yield Edge(site, self._resolver.frames.given(getter, (), {}), "call")
        for owner in only(Instance, owners):
            if any(each.function.role == "getter" for each in self._resolver.classes.methods(owner.of, name)):
                for edge in self._calling(site, (owner, *only(Held, owners)), (name,)):
                    if setting != (edge.to.function.role == "getter"):
                        yield edge
