"""The functions that the corpus has left with a library's object, which calls them when it is asked to."""

import re
from collections.abc import Iterator

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.facts import ABSENT, MODULE, SPREAD
from vendorprobe.probes.trace.languages.interface import words
from vendorprobe.probes.trace.resolve.calls import Resolution
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.unit import Unit
from vendorprobe.probes.trace.resolve.values import (
    SUPPLIED,
    Callee,
    Frame,
    Instance,
    Outside,
    Site,
    only,
    union,
)
from vendorprobe.probes.trace.search.graph import Edge

# The calls that set such an object going, in words.
RUNNING = re.compile(
    r"a?(run|invoke|stream|batch|call|execute|generate|kickoff|load|push|submit|send|next|dispatch|serve|do)"
    r"( (a?sync|streamed|events|text|object|robust|many|http))?|immediate|deferred|exclusive"
)
# What these give back is a way to stop, and no wrapper.
LISTENING = words("on subscribe listen watch after add register")
# How the calls start that give such an object a function.
GIVING = ("add", "connect", "subscribe", "receiver", "register", "tool", "process")
_PRIVATE = re.compile(r"_[a-z]")


class Entrusted:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._functions: dict[tuple[Site, ...], list[Frame]] = {}

    def at(self, call: Site, found: Resolution) -> Iterator[Edge]:
        """A wrapper calls what it wraps. Which of its functions any other object calls is a guess."""
        resolver = self._resolver
        for making in (each.made[-1] for each in found.outside if each.path[-1:] == ("()",) and each.made):
            if not naming.suggests(LISTENING, making.part(0).node.text):
                for callee in resolver.calls.functions(union(map(resolver.value, making.arguments))):
                    yield Edge(call, resolver.frames.called(callee, call.arguments), "handoff")
        is_run = bool(found.outside) and RUNNING.fullmatch(" ".join(naming.parts(found.name))) is not None
        if is_run:
            given = only(Outside, resolver.containers.nested(union(map(resolver.value, call.arguments))))
            made = tuple(dict.fromkeys(site for each in (*found.outside, *given) for site in each.made))
            if made not in self._functions:
                self._functions[made] = list(map(self._run, self._functions_of(made)))
            yield from (Edge(call, frame, "guess") for frame in self._functions[made])
        yield from (Edge(call, self._run(hook), "guess") for hook in self._hooks(call, found, is_run))

    def _run(self, callee: Callee) -> Frame:
        return self._resolver.frames.given(callee, (), {SPREAD: SUPPLIED})

    def _hooks(self, call: Site, found: Resolution, is_run: bool) -> list[Callee]:
        """A library's base class runs what a subclass fills in: `_call` in `invoke`, `perform_create` in `create`."""
        resolver, callee = self._resolver, call.part(0)
        is_above = callee.node.op == "attr" and callee.part(0).node.op == "super"
        if not (is_run or is_above) or found.name.startswith("__"):
            return []
        owners = only(Instance, resolver.frames.receiver(call.frame) if is_above else found.receiver)
        hooks = [
            resolver.members.member(owner, name)
            for owner in owners
            if any(each.subject == owner.of for each in found.outside)
            for name in resolver.classes.method_names(owner.of)
            if name != found.name and (found.name in naming.parts(name) or (is_run and _PRIVATE.match(name)))
        ]
        return only(Callee, union(hooks))

    def _functions_of(self, made: tuple[Site, ...]) -> list[Callee]:
        """Those that these calls' objects were made with or given later, also within other objects of a library."""
        resolver, found = self._resolver, []
        calls, seen = list(made), set(made)
        for call in calls:
            given = resolver.containers.nested(union(map(resolver.value, call.arguments)))
            found.extend(resolver.calls.functions(given))
            for further in (*(site for each in only(Outside, given) for site in each.made), *self._gifts(call)):
                if further not in seen:
                    seen.add(further)
                    calls.append(further)
        return list(dict.fromkeys(found))

    def _gifts(self, making: Site) -> Iterator[Site]:
        """`graph.add_node(step)`, `@viewed.connect` and `@receiver(viewed)`, for the call that made the object."""
        resolver = self._resolver
        name, units = self._holder(making)
        for unit in units:
            for mention in unit.mentions.get(name, ()):
                calls = _giving_calls(unit, mention)
                if calls and any(_made_by(each, making) for each in only(Outside, resolver.anywhere(unit, mention))):
                    yield from (resolver.frames.site(unit, each, making.frame) for each in calls)

    def _holder(self, making: Site) -> tuple[str, list[Unit]]:
        """The variable or field that keeps a call's result, and the files that may give it something."""
        unit = making.frame.unit
        variable = unit.holders.get(making.at, ABSENT)
        if variable != ABSENT and unit.facts.variables[variable].function == MODULE:
            name, verbs = unit.facts.variables[variable].name, "|".join(GIVING)
            pattern = rf"(?i)\b{re.escape(name)}\.({verbs})|({verbs})\w*\({re.escape(name)}\b"
            return name, list(dict.fromkeys((unit, *self._resolver.program.matching(name, pattern))))
        names = [unit.facts.variables[variable].name] if variable != ABSENT else []
        names += [name for name, fills in unit.fills.items() if any(fill.value == making.at for fill in fills)]
        names += [field.name for shape in unit.facts.shapes for field in shape.fields if field.value == making.at]
        return (names[0], [unit]) if names else ("", [])


def _giving_calls(unit: Unit, mention: int) -> list[int]:
    """Those on an object or with it as an argument, and the decorations that they make."""
    methods = [user for user in unit.users.get(mention, ()) if unit.nodes[user].op == "attr"]
    calls = [*(call for method in methods for call in unit.calls_of(method)), *unit.passed_to(mention)]
    giving = [call for call in calls if unit.callee(unit.nodes[call]).text.lower().startswith(GIVING)]
    return [*giving, *(decoration for call in giving for decoration in unit.calls_of(call))]


def _made_by(value: Outside, making: Site) -> bool:
    return any(site.at == making.at and site.frame.unit is making.frame.unit for site in value.made)
