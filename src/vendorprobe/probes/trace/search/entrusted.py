"""What the corpus has left with a library's object: functions that it calls when asked, and objects that it keeps."""

import re
from collections.abc import Iterator

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.facts import ABSENT, MODULE, SPREAD
from vendorprobe.probes.trace.languages.interface import words
from vendorprobe.probes.trace.resolve.calls import Resolution
from vendorprobe.probes.trace.resolve.fields import MOST_FILES, NOT_SELF
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.unit import Unit
from vendorprobe.probes.trace.resolve.values import (
    SUPPLIED,
    Bag,
    Callee,
    Instance,
    Outside,
    Site,
    Values,
    Written,
    only,
    union,
)
from vendorprobe.probes.trace.search.graph import Edge

# The first words of the calls that set such an object going, and of those that give it a function.
RUNNING = words(
    """run arun invoke ainvoke stream astream batch abatch call execute generate kickoff load push submit send asend
    next emit dispatch serve do immediate deferred exclusive"""
)
GIVING = ("add", "connect", "subscribe", "receiver", "register", "tool", "process")
_HOOK = re.compile(r"_[a-z]")
# How many lists and objects deep a function is looked for, as in `{ tools: { remember: { execute } } }`.
_DEEPEST = 3


class Entrusted:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def at(self, call: Site, found: Resolution) -> Iterator[Edge]:
        """A wrapper calls what it wraps. Which of its functions any other object calls is a guess."""
        frames = self._resolver.frames
        for wrapper in (each for each in found.outside if each.path[-1:] == ("()",) and each.made):
            given = union(map(self._resolver.value, wrapper.made[-1].arguments))
            for callee in self._resolver.calls.functions(given):
                yield Edge(call, frames.called(callee, call.arguments), "handoff")
        if found.outside and naming.suggests(RUNNING, *naming.parts(found.name)[:1]):
            given = self._inside(union(map(self._resolver.value, call.arguments)))
            for callee in (*self._functions_of([*found.outside, *only(Outside, given)]), *self._hooks(found)):
                yield Edge(call, frames.given(callee, (), {SPREAD: SUPPLIED}), "guess")

    def kept(self, call: Site, found: Resolution) -> list[Callee]:
        """What a library's method may be, after `app.memory = Memory()` or `schema.methods.seen = function ...`."""
        program, name = self._resolver.program, found.name
        methods = [each for each in found.outside if len(each.names) > 1]
        if not methods or program.language.open_types:
            return []
        members = [values for owners, values in self._put_under(name) if _share_a_library(owners, methods)]
        if program.paths_matching(name, program.language.defines.format(name=re.escape(name))):
            holders = {call.frame.unit.receiver_name(call.part(0).part(0).at), *(each.names[-2] for each in methods)}
            given = union(values for holder in sorted(holders - {""}) for _, values in self._put_under(holder))
            members += [self._resolver.members.member(each, name) for each in only(Instance, self._inside(given))]
        return only(Callee, union(members))

    def _hooks(self, found: Resolution) -> list[Callee]:
        """A library's base class runs the methods that a subclass fills in, as `invoke` runs `_call`."""
        resolver = self._resolver
        heirs = [each for each in only(Instance, found.receiver) if any(o.subject == each.of for o in found.outside)]
        named = ((each, name) for each in heirs for name in resolver.classes.method_names(each.of))
        return only(Callee, union(resolver.members.member(each, name) for each, name in named if _HOOK.match(name)))

    def _put_under(self, name: str) -> Iterator[tuple[Values, Values]]:
        """Each object that is not the corpus's own, with what is assigned to that name on it or under a key of that."""
        resolver, escaped = self._resolver, re.escape(name)
        paths = resolver.program.paths_matching(name, rf"({NOT_SELF}\.{escaped}|\b{escaped}\[[^\n=]*\])\s*=[^=]")
        for unit in map(resolver.program.unit, paths if len(paths) <= MOST_FILES else ()):
            for fill in unit.fills.get(name, ()):
                target = unit.nodes[fill.target]
                is_a_field = target.op == "attr" and not unit.is_self(target.parts[0])
                if is_a_field or fill.depth:
                    owners = resolver.anywhere(unit, target.parts[0] if is_a_field else fill.target)
                    if not any(isinstance(each, Instance | Written | Bag) for each in owners):
                        yield owners, resolver.anywhere(unit, fill.value)

    def _inside(self, values: Values) -> Values:
        """These, and what the lists and objects among them hold."""
        found = [values]
        while len(found) <= _DEEPEST and (literals := only(Written, found[-1])):
            found.append(self._resolver.containers.elements(tuple(literals)))
        return union(found)

    def _functions_of(self, objects: list[Outside]) -> list[Callee]:
        """Those that they were made with or given later, also within other objects of a library."""
        resolver, found = self._resolver, []
        calls = list(dict.fromkeys(site for each in objects for site in each.made))
        for call in calls:
            given = self._inside(union(map(resolver.value, call.arguments)))
            found.extend(resolver.calls.functions(given))
            further = [*(site for each in only(Outside, given) for site in each.made), *self._gifts(call)]
            calls.extend(site for site in dict.fromkeys(further) if site not in calls)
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


def _share_a_library(owners: Values, methods: list[Outside]) -> bool:
    return any(owner.library == method.library for owner in only(Outside, owners) for method in methods)


def _made_by(value: Outside, making: Site) -> bool:
    return any(site.at == making.at and site.frame.unit is making.frame.unit for site in value.made)
