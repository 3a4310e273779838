"""Finds what runs later because of a change: whoever drains the buffer or receives from the channel."""

import re
from collections.abc import Iterator
from typing import Literal

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.facts import ABSENT, MODULE
from vendorprobe.probes.trace.languages.interface import words
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.unit import Unit
from vendorprobe.probes.trace.resolve.values import (
    Channel,
    Frame,
    Held,
    Instance,
    Link,
    Module,
    Place,
    Plain,
    Text,
    Values,
    has,
    only,
)
from vendorprobe.probes.trace.search.background import Background
from vendorprobe.probes.trace.search.changes import Change
from vendorprobe.probes.trace.search.sharing import Sharing

Use = Literal["", "reads", "empties", "drains"]
SAVING = words("flush save persist sync dump drain checkpoint snapshot")
MEASURING = words("len length size Len is_empty has contains contains_key qsize empty full cap close Lock Unlock")
EVICTING = words("popitem move_to_end pop popleft shift pop_front pop_back pop_lru")
CALLS_OF_AN_ACCESSOR = 6


class Handoffs:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._idioms = resolver.idioms
        self._background = Background(resolver)
        self._sharing = Sharing(resolver, self._background)
        self._known: dict[tuple[Place, Values, bool, tuple[Channel, ...]], list[tuple[Frame, Link]]] = {}

    def after(self, change: Change) -> list[tuple[Frame, Link]]:
        receiver = self._resolver.frames.receiver(change.site.frame)
        lineages = [self._resolver.classes.lineage(each.of) for each in only(Instance, receiver)]
        # The object that was changed is the one whose worker runs, and no other of its class.
        if not any(each.name == change.place.owner for lineage in lineages for each in lineage):
            receiver = ()
        key = (change.place, receiver, change.touch == "set", change.channels)
        if key not in self._known:
            found = list(self._readers(change, receiver))
            for channel in change.channels if not found else ():
                found.extend((frame, "handoff") for frame in self._sharing.receivers(channel))
            if not found and not change.channels and change.touch != "set":
                found.extend((frame, "handoff") for frame in self._sharing.sharers(change.place))
            self._known[key] = list(dict.fromkeys(found))
        return self._known[key]

    def _readers(self, change: Change, receiver: Values) -> Iterator[tuple[Frame, Link]]:
        resolver, place = self._resolver, change.place
        uses: dict[Frame, set[Use]] = {}
        for unit in self._files(place):
            for mention in unit.mentions.get(place.name, ()):
                node = unit.nodes[mention]
                if node.function == MODULE or not (use := self._use(unit, mention, bool(change.channels))):
                    continue
                own = node.op == "attr" and unit.is_self(node.parts[0])
                if change.touch == "set" and not own and node.op == "attr":
                    # Any record's field is set, and read by someone. Only an object's own worker waits for it.
                    continue
                if self._is_place(unit, mention, place):
                    frame = resolver.frames.apart(unit, node.function, change.site.frame.outer, receiver if own else ())
                    uses.setdefault(frame, set()).add(use)
        for frame, kinds in uses.items():
            if kinds == {"empties"} or frame.function.role == "constructor":
                continue
            for taker in [frame] if change.channels else self._takers(frame, kinds):
                if change.channels or self._background.runs(taker.unit, taker.index):
                    # Background work that only looks at the collection may be about something else.
                    yield taker, "guess" if kinds == {"reads"} else "handoff"
                elif change.touch != "set" and (kinds != {"reads"} or self._may_flush(change, taker)):
                    yield taker, "guess"

    def _may_flush(self, change: Change, reader: Frame) -> bool:
        """Whoever walks through a list that was appended to may write it out. A map is mostly an index or a cache."""
        appended = change.site.node.op == "call" and len(change.site.arguments) == 1
        is_cache = naming.suggests(naming.CACHE | naming.HOUSEKEEPING, change.place.name)
        return (appended and not is_cache) or naming.suggests(SAVING, reader.function.name)

    def _is_place(self, unit: Unit, mention: int, place: Place) -> bool:
        node = unit.nodes[mention]
        if node.op == "attr":
            owners = self._resolver.anywhere(unit, node.parts[0])
            if not has(Module, owners):
                return Held(place) in self._resolver.members.places(owners, node.text)
        elif node.ref != ABSENT and (function := unit.facts.variables[node.ref].function) != MODULE:
            return unit.path == place.path and unit.functions[function].name == place.owner
        return Held(place) in self._resolver.anywhere(unit, mention)

    def _files(self, place: Place) -> list[Unit]:
        program = self._resolver.program
        home = program.unit(place.path)
        paths = program.paths_mentioning(place.name)
        if len(paths) > 12:
            # A common name: only files that also name its owner, or its module, can mean this one.
            owner = place.owner or re.sub(r"(/(__init__|index|mod))?\.\w+$", "", place.path).rpartition("/")[2]
            return self._resolver.searches(program.mentioning(place.name, owner, near=home))
        return self._resolver.searches(program.mentioning(place.name, near=home))

    def _use(self, unit: Unit, mention: int, is_channel: bool) -> Use:
        """What a mention does with the collection as a whole. Adding to it or looking up one key is nothing."""
        idioms = self._idioms
        users = unit.users.get(mention, ())
        if not users:
            return "reads" if not is_channel else ""
        index, user = users[0], unit.nodes[users[0]]
        if user.op == "attr":
            call = next((unit.nodes[each] for each in unit.users.get(index, ()) if unit.nodes[each].op == "call"), None)
            keys = [unit.nodes[part] for part in call.parts[1:]] if call else []
            keyed = any(key.op not in ("plain", "unknown", "keyed") for key in keys[:1])
            if call and user.text in idioms.same and not keys and not (is_channel and user.text in idioms.receives):
                return self._use(unit, unit.users[index][0], is_channel)
            if is_channel:
                return "drains" if user.text in idioms.receives else ""
            if call and _only_evicts(unit, mention, unit.users[index][0]):
                return ""
            if user.text in idioms.removes:
                return "empties" if keyed or user.text.lower() == "clear" else "drains"
            if user.text in idioms.adds | idioms.extends | idioms.sends | MEASURING:
                return ""
            return "" if keyed and user.text in idioms.element else "reads"
        if is_channel:
            return "drains" if user.op in ("each", "call", "keyed") and unit.callee(user).text not in MEASURING else ""
        if user.op == "store":
            return "empties" if user.parts[0] == mention and user.text == "=" else ""
        if user.op == "call" and unit.callee(user).text in MEASURING:
            return ""
        if user.op == "item" and len(user.parts) > 1:
            return ""
        return "" if user.op in ("plain", "within") else "reads"

    def _takers(self, frame: Frame, kinds: set[Use]) -> list[Frame]:
        """A function that only hands the contents to its caller is followed to the caller."""
        resolver, unit, function = self._resolver, frame.unit, frame.function
        calls = sum(unit.nodes[each].op == "call" for each in unit.bodies.get(frame.index, ()))
        if kinds == {"reads"} or calls > CALLS_OF_AN_ACCESSOR or not function.returns:
            return [frame]
        if all(isinstance(each, Plain | Text) for each in resolver.calls.returned(frame)):
            return [frame]
        callers = [call.frame for call, _ in resolver.callers.of(frame.unit, frame.index) or ()]
        return [frame, *(each for each in callers if each.index != MODULE)]


def _only_evicts(unit: Unit, mention: int, call: int) -> bool:
    """A cache drops its oldest entry, or moves one up, and nothing is done with that entry."""
    node = unit.nodes[call]
    is_kept = call in unit.users or call in unit.holders or call in unit.functions[node.function].returns
    return (
        unit.callee(node).text in EVICTING and not is_kept and naming.suggests(naming.CACHE, unit.nodes[mention].text)
    )
