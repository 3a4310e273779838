"""Decides whether one call has the effect, by the catalogue and by the statements that it is given."""

import re
from collections.abc import Iterator
from dataclasses import replace

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.effects.catalogue import WRITES, Effects, Rule, matches
from vendorprobe.probes.trace.effects.statements import read_statement
from vendorprobe.probes.trace.facts import HOLE
from vendorprobe.probes.trace.resolve.calls import Resolution
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.values import (
    Bag,
    Class,
    Instance,
    Outside,
    Site,
    Text,
    Written,
    has,
    only,
    union,
)
from vendorprobe.probes.trace.search.graph import Finding, Graph
from vendorprobe.probes.trace.search.streams import writes_to_a_file
from vendorprobe.probes.trace.search.suspects import Suspects

LOGGING = re.compile(r"(debug|info|warn|warning|error|exception|critical|trace|log|print|fatal|panic)(f|ln|!)?", re.I)
WRITING_MODE = re.compile(r"[rbt]*[wax+][rbt+]*")
WRITING_FLAG = re.compile(r"O_(WRONLY|RDWR|APPEND|CREATE|TRUNC)")
# What a query of these gives back is data, whose `replace` or `update` is a string's or a dictionary's.
ANSWER_WITH_DATA = ("vector store", "search index")
COMMITTING = ("commit", "flush", "begin")


class Sinks:
    def __init__(self, resolver: Resolver, effects: Effects, graph: Graph) -> None:
        self._resolver = resolver
        self._effects = effects
        self._graph = graph
        self._suspects = Suspects(resolver, effects)
        self._anywhere = [rule for rule in effects.rules if not rule.libraries]

    def is_quiet(self, found: Resolution) -> bool:
        if found.outside and not found.unknown:
            quiet = self._effects.catalogue.quiet
            if all(each.library in quiet and not self._effects.rules_for(each.library) for each in found.outside):
                return True
        return LOGGING.fullmatch(found.name) is not None

    def at(self, call: Site, found: Resolution, has_namesakes: bool) -> Iterator[Finding]:
        listed = [each for outside in found.outside if (each := self._listed(call, outside))]
        if found.unknown and not listed and (unlisted := self._by_name(call, found.name, has_namesakes)):
            listed.append(unlisted)
        if not listed and writes_to_a_file(call, found, self._resolver, self._effects):
            listed.append(Finding(call, "file", found.name))
        yield from listed[:1]
        if self._effects.effect != WRITES or listed or self.is_quiet(found) or not (found.outside or found.unknown):
            return
        if found.name.lower() in COMMITTING:
            self._graph.commits.add(call.frame)
        for outside in found.outside:
            self._graph.reads[call.frame].update(rule.store for rule in self._effects.stores(outside.library))
            if outside.subject or self._effects.maps_objects(outside.library):
                self._graph.reads[call.frame].add(self._target(call, outside))
        statements = list(self._statements(call, found))
        if found.name not in self._effects.catalogue.prepares:
            yield from (each for each in statements if each.action != "read")
        if not statements and (suspect := self._suspects.at(call, found, has_namesakes)):
            yield suspect

    def stored(self, store: Site) -> Iterator[Finding]:
        """`shelf[key] = value`, where the subscript is a library's."""
        if store.part(0).node.op == "item":
            for outside in only(Outside, self._resolver.value(store.part(0).part(0))):
                names = (*outside.names, "__setitem__")
                rules = [rule for rule in self._effects.rules_for(outside.library) if matches(rule.calls, names)]
                yield from (Finding(store, rule.store, "set") for rule in rules)

    def entered(self, call: Site, function: str) -> Iterator[Finding]:
        """An audit's own effect can be a function of the corpus."""
        for rule in self._effects.added:
            if not rule.libraries and matches(rule.calls, tuple(function.split("."))):
                yield Finding(call, rule.store, function)

    def _listed(self, call: Site, outside: Outside) -> Finding | None:
        names = (outside.library.rpartition("/")[2], *outside.names)
        if outside.name in self._resolver.idioms.same and self._is_a_lock(call):
            return None
        for rule in self._effects.rules_for(outside.library):
            if rule.after and set(rule.after).isdisjoint(names[:-1]):
                continue
            if not set(rule.not_after).isdisjoint(names[:-1]):
                continue
            if rule.store in ANSWER_WITH_DATA and naming.suggests(naming.QUERIES, *names[1:-1]):
                continue
            if matches(rule.setup, names):
                return Finding(call, rule.store, outside.name, apart="setup")
            if matches(rule.calls, names) or (matches(rule.opens, names) and self._opens_to_write(call, outside)):
                return self._finding(call, rule, outside)
            if matches(rule.saves, names) and self._is_given_a_path(call):
                return self._finding(call, rule, outside)
        return self._by_name(call, outside.name, has_namesakes=False, names=names)

    def _is_a_lock(self, call: Site) -> bool:
        """A lock is not told from what it guards, but its `write()` takes nothing."""
        return self._resolver.program.language.bare_libraries and not call.arguments

    def _by_name(self, call: Site, name: str, has_namesakes: bool, names: tuple[str, ...] = ()) -> Finding | None:
        receiver = self._receiver_name(call)
        for rule in (each for each in self._anywhere if not (each.doubt and names)):
            if any(matches(rule.calls, each) for each in (names, (*names[:1], name), (receiver, name))):
                doubt = "Its receiver's type is not known." if has_namesakes else rule.doubt
                store = "file" if naming.suggests(frozenset({"file", "text", "bytes"}), name) else "a store"
                return Finding(call, rule.store or store, name, self._target(call, None), doubt=doubt)
        return None

    def _finding(self, call: Site, rule: Rule, outside: Outside) -> Finding:
        keyed = [each.node.text for each in call.arguments if each.node.op == "keyed"]
        finding = Finding(call, rule.store, outside.name, self._target(call, outside), doubt=rule.doubt)
        expires = "ex" in naming.parts(outside.name) or outside.name in ("setex", "psetex") or {"ex", "px"} & set(keyed)
        if rule.store == "Redis" and expires:
            return replace(finding, action="set with expiry")
        return replace(finding, fields=self._fields(call) if rule.store not in ("file", "HTTP") else ())

    def _is_given_a_path(self, call: Site) -> bool:
        """And not a buffer in memory."""
        paths = [each for each in call.arguments[:1] if each.node.op != "keyed" or "path" in each.node.text]
        values = union(map(self._resolver.value, paths))
        return bool(paths) and not any(each.name in ("BytesIO", "StringIO") for each in only(Outside, values))

    def _opens_to_write(self, call: Site, outside: Outside) -> bool:
        # A path's own `open` takes the mode first.
        for argument in call.arguments[0 if "()" in outside.path else 1 :]:
            if argument.node.op == "keyed" and argument.node.text != "mode":
                continue
            if any(WRITING_MODE.fullmatch(mode.text) for mode in only(Text, self._resolver.value(argument))):
                return True
            flags = [argument.at]
            for flag in flags:
                flags.extend(call.frame.unit.nodes[flag].parts)
            if any(WRITING_FLAG.fullmatch(call.frame.unit.nodes[flag].text) for flag in flags):
                return True
        return False

    def _receiver_name(self, call: Site) -> str:
        callee = call.part(0).node
        return call.frame.unit.receiver_name(callee.parts[0]) if callee.op == "attr" else ""

    def _target(self, call: Site, outside: Outside | None) -> str:
        """The class of what is saved, or else the key or path that it is saved under."""
        first = union(map(self._resolver.value, call.arguments[:1]))
        if has(Written, first) or has(Bag, first):
            first = tuple(only(Instance, self._resolver.containers.elements(first)))
        classes = [*(each.of for each in only(Instance, first)), *only(Class, first)]
        if outside is not None and outside.subject:
            classes.append(outside.subject)
        if classes:
            return classes[0].name
        texts = [
            each.text
            for each in only(Text, first)
            if each.text.strip(HOLE + ":/.") and not WRITING_MODE.fullmatch(each.text)
        ]
        return texts[0][:80] if texts and "\n" not in texts[0] else ""

    def _fields(self, call: Site) -> tuple[str, ...]:
        """The keys of what is written, where it is written out in the call."""
        unit, keys = call.frame.unit, []
        pending = [each.at for each in call.arguments]
        for index in pending:
            node = unit.nodes[index]
            if node.op in ("literal", "keyed"):
                pending.extend(node.parts)
            if node.op == "keyed" and index not in call.node.parts and unit.nodes[node.parts[0]].op != "literal":
                keys.append(node.text)
        return tuple(dict.fromkeys(key for key in keys if key.isidentifier()))[:12]

    def _texts(self, call: Site, found: Resolution) -> list[Text]:
        given = union(map(self._resolver.value, call.arguments[:4]))
        if found.name in self._effects.catalogue.runs and (has(Written, given) or has(Bag, given)):
            # `query({ text, values })` and `batch([first, second])`
            given = union([given, self._resolver.containers.elements(self._resolver.value(call.arguments[0]))])
        called = self._resolver.value(call.part(0)) if call.part(0).node.op != "attr" or found.outside else ()
        return only(Text, union([given, found.receiver, called]))

    def _statements(self, call: Site, found: Resolution) -> Iterator[Finding]:
        idioms, catalogue, name = self._resolver.idioms, self._effects.catalogue, found.name
        stores = [rule for each in found.outside for rule in self._effects.stores(each.library)]
        if name in idioms.same:
            return
        if not stores and not found.unknown and all(each.library in idioms.standard for each in found.outside):
            return
        for text in self._texts(call, found):
            if (statement := read_statement(text.text)) is None:
                continue
            if statement.action == "read":
                self._graph.reads[call.frame].add(statement.target)
            runs = bool(stores) or name in catalogue.runs
            yield Finding(
                call,
                statement.language,
                statement.action,
                statement.target,
                statement.fields,
                doubt="" if runs else f"The statement is passed to `{name}`, which may not run it.",
                apart="setup" if statement.action == "setup" else "",
                statement=text,
                if_absent=statement.if_absent,
            )
