"""Calls that no rule lists and that may write all the same. Most of them only make the answer a lower bound."""

import re

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.effects.catalogue import Effects, matches
from vendorprobe.probes.trace.effects.statements import redis_reads
from vendorprobe.probes.trace.resolve.calls import Resolution
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.values import (
    Bag,
    Instance,
    Outside,
    Plain,
    Site,
    Text,
    Unknown,
    Values,
    Written,
    only,
)
from vendorprobe.probes.trace.search.graph import Finding

UNREAD = "The statement that it runs could not be read."
ASKS_A_SERVER = "What the server does with the request is not in the source."
SAVING = ("save", "asave", "Save")
# As in `bus.trigger("state::set", ...)`.
COMMAND = re.compile(r"(\w+)(?:::|[.:/])(\w+)")


class Suspects:
    def __init__(self, resolver: Resolver, effects: Effects) -> None:
        self._resolver = resolver
        self._effects = effects

    def at(self, call: Site, found: Resolution, has_namesakes: bool) -> Finding | None:
        first = self._first_argument(call)
        for outside in found.outside:
            if self._effects.requests(outside):
                return self._request(call)
            for rule in self._effects.stores(outside.library):
                if matches(rule.runs, (outside.library, *outside.names)) and call.arguments:
                    return self._unread(call, rule.store, first)
                of_a_result = naming.suggests(naming.QUERIES, *outside.names[:-1])
                if naming.suggests(naming.STRONG_VERBS, *naming.parts(found.name)[:1]) and not of_a_result:
                    return Finding(call, rule.store, found.name, doubt=f"`{found.name}` may write, by its name alone.")
        saved = [each.of for each in only(Instance, first) if self._resolver.library.mapper(each.of)]
        if found.unknown and saved and found.name in ("add", "merge", "delete"):
            return Finding(call, "SQL", found.name, saved[0].name)
        strangers = [each.library for each in found.outside if self._is_stranger(each)]
        if (found.unknown and has_namesakes) or not (found.unknown or strangers):
            return None
        return self._by_its_names(call, found, strangers, first) or self._command(call, first)

    def _is_stranger(self, outside: Outside) -> bool:
        return outside.library not in self._resolver.idioms.standard and not self._effects.is_library(outside.library)

    def _by_its_names(self, call: Site, found: Resolution, libraries: list[str], first: Values) -> Finding | None:
        callee, unit = call.part(0).node, call.frame.unit
        if callee.op != "attr":
            return None
        names, owner = [], unit.nodes[callee.parts[0]]
        # A field that is given from outside is a collaborator, whatever it is called.
        given = found.unknown == Unknown("supplied") and owner.op == "attr" and unit.is_self(owner.parts[0])
        while owner.op in ("attr", "name", "call", "item"):
            names.append(owner.text)
            if not owner.parts:
                break
            owner = unit.nodes[owner.parts[0]]
        is_store = naming.suggests(naming.STORES, *names[:2], *libraries)
        if is_store and found.name.lower().startswith("exec") and call.arguments and not libraries:
            return self._unread(call, "SQL", first)
        is_a_row = found.name in SAVING and all(each.node.op == "keyed" for each in call.arguments)
        if is_a_row or (naming.is_write_verb(found.name) and (is_store or (given and found.name != "append"))):
            receiver = unit.receiver_name(callee.parts[0])
            return Finding(
                call, "a store", found.name, receiver, doubt=f"`{receiver}` may be a store, by its use alone."
            )
        return None

    def _command(self, call: Site, first: Values) -> Finding | None:
        for text in only(Text, first):
            command = COMMAND.fullmatch(text.text)
            if command and naming.suggests(naming.STORES | {"state"}, command[1]) and naming.is_write_verb(command[2]):
                return Finding(call, "a store", text.text, statement=text)
        return None

    def _request(self, call: Site) -> Finding | None:
        """`fetch(url, { method: "PATCH" })` and `request("PUT", url)`."""
        for argument in call.arguments[:2]:
            values = self._resolver.value(argument)
            options = [each for one in only(Written, values) for each in self._resolver.containers.entry(one, "method")]
            for text in only(Text, (*values, *options)):
                if text.text.upper() in ("PUT", "PATCH", "DELETE"):
                    return Finding(call, "HTTP", text.text.lower(), doubt=ASKS_A_SERVER)
        return None

    def _first_argument(self, call: Site) -> Values:
        for argument in call.arguments:
            values = self._resolver.value(argument)
            # Go passes a context first.
            if argument.node.text != "ctx" and not any(each.library == "context" for each in only(Outside, values)):
                return values
        return ()

    def _unread(self, call: Site, store: str, given: Values) -> Finding | None:
        """A call that runs a statement, where no statement was recognised."""
        texts = only(Text, given)
        if store == "Redis" and texts and all(re.fullmatch(r"[\w.]+", text.text) for text in texts):
            writes = [text for text in texts if not redis_reads(text.text)]
            return Finding(call, store, writes[0].text, statement=writes[0]) if writes else None
        is_built = any(not self._effects.is_store(each.library) for each in only(Outside, given))
        if texts or is_built or any(isinstance(each, Plain | Unknown | Bag) for each in given):
            return Finding(call, store, "run", doubt=UNREAD)
        return None
