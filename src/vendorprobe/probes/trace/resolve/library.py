"""What a call that leaves the corpus gives back."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from vendorprobe.probes.trace.effects.statements import read_statement
from vendorprobe.probes.trace.facts import MODULE
from vendorprobe.probes.trace.resolve.values import (
    PLAIN,
    UNKNOWN,
    Bag,
    Callee,
    Channel,
    Class,
    Held,
    Instance,
    Outside,
    Site,
    Text,
    Unknown,
    Values,
    Written,
    has,
    only,
    union,
    unmarked,
)

if TYPE_CHECKING:
    from vendorprobe.probes.trace.resolve.calls import Resolution
    from vendorprobe.probes.trace.resolve.resolver import Resolver

# Their argument is a function, and they stand for what it gives.
PROVIDERS = ("Depends", "Security", "to_thread", "run_in_executor", "spawn_blocking", "run_in_threadpool", "submit")
# A container gives an object of the class that one of these is given.
INJECTING = ("resolve", "inject", "get")
MAPS = ("dict", "OrderedDict", "Map", "WeakMap", "fromEntries")
FACTORIES = ("default_factory", "default")


class Libraries(Protocol):
    """What the catalogue of effects knows of libraries."""

    def is_store(self, library: str) -> bool: ...

    def has_rules(self, library: str) -> bool: ...

    def maps_objects(self, library: str) -> bool:
        """Whether it saves the changes made to the objects that it loads."""

    def gives_data(self, call: Outside) -> bool:
        """Whether the call's result is plain data, and no longer a way into the store."""

    def holds_rows(self, value: Outside) -> bool:
        """Whether it is the result of a query, whose elements are plain data."""

    def wraps_a_stream(self, name: str) -> bool:
        """Whether a call of that name makes an object that writes to the stream which it is given."""

    def prepares(self, name: str) -> bool:
        """Whether a call of that name holds a statement for later, without running it."""


class Library:
    def __init__(self, resolver: Resolver, known: Libraries) -> None:
        self._resolver = resolver
        self._idioms = resolver.idioms
        self.known = known

    def result(self, call: Site, callee: Outside, receiver: Values) -> Values:
        idioms, name = self._idioms, callee.name
        if name in PROVIDERS and (provided := self._provided(call)):
            return provided
        if callee.library in idioms.standard or callee.library in idioms.channel_libraries:
            if name in idioms.channels:
                return (Channel(call.frame.unit, call.at),)
            if (ordinary := self._ordinary(call, callee)) is not None:
                return ordinary
        if name in ("field", "Field", "PrivateAttr") and not self.known.is_store(callee.library):
            return self._defaulted(call)
        if name == "new" and callee.names[-2:-1] and callee.names[-2] in idioms.wrapper_types:
            return self._provided(call) if "Lazy" in callee.names[-2] else self._arguments(call)
        if name in INJECTING and not self.known.has_rules(callee.library) and (asked := self._asked_for(call)):
            return asked
        if name in idioms.reviving:
            return UNKNOWN
        if self.known.gives_data(callee):
            return (Bag(UNKNOWN),)
        if name in idioms.same and "()" in callee.path:
            return (replace(callee, path=callee.path[:-1]), *self._carried(call, name, receiver))
        made = callee.called(call, is_distinct=self._is_distinct(call, callee))
        if len(made.path) > 5 and not self.known.has_rules(callee.library):
            # Only the end of the path is ever asked of such a library, and short paths are fewer.
            made = replace(made, path=("()", *made.path[-2:]))
        if self.known.is_store(callee.library) and (subject := self._subject(call)):
            made = replace(made, subject=subject)
        return (made, *self._carried(call, name, receiver))

    def _is_distinct(self, call: Site, callee: Outside) -> bool:
        """Whether what the call makes may keep a function or a file, and so differs from others of its type."""
        if self.known.wraps_a_stream(callee.name) or any(each.node.op == "function" for each in call.arguments):
            return True
        return call.frame.index == MODULE or call.frame.function.role == "constructor"

    def _ordinary(self, call: Site, callee: Outside) -> Values | None:
        idioms, containers, name = self._idioms, self._resolver.containers, callee.name
        owner = callee.names[-2] if len(callee.names) > 1 else ""
        if name == "partial" and call.arguments:
            given = tuple(self._resolver.value(each) for each in call.arguments[1:] if each.node.op != "keyed")
            keyed = tuple(
                (each.node.text, self._resolver.value(each)) for each in call.arguments if each.node.op == "keyed"
            )
            return tuple(
                replace(each, given=each.given + given, keyed=each.keyed + keyed) if isinstance(each, Callee) else each
                for each in self._arguments(call)
            )
        if name in ("gather", "allSettled"):
            positions = tuple(map(self._resolver.value, call.arguments))
            spread = any(each.node.op == "keyed" and each.node.text == "*" for each in call.arguments)
            return (Bag(containers.elements(union(positions))),) if spread else (Bag(union(positions), positions),)
        if (name in idioms.collecting and "()" not in callee.path) or (
            owner in idioms.collection_types and name != "isArray"
        ):
            return (Bag(self._collected(call, name)),)
        if name in idioms.pairing:
            positions = tuple(containers.elements(self._resolver.value(each)) for each in call.arguments)
            positions = positions if name.startswith("zip") else (PLAIN, *positions[:1])
            return (Bag((Bag(union(positions), positions),)),)
        if name in ("next", "anext", "max", "min", "choice", "heappop") and call.arguments:
            return containers.elements(self._resolver.value(call.arguments[0]))
        if name in ("copy", "deepcopy", "structuredClone", "replace") and "()" not in callee.path and owner != "mem":
            return unmarked(self._arguments(call))
        if name in ("str", "String", "string") and "()" not in callee.path:
            return tuple(only(Text, self._arguments(call))) or PLAIN
        if name in idioms.passing and "()" not in callee.path and callee.library != "subprocess":
            return self._arguments(call, {"timeout": 2, "assign": len(call.arguments)}.get(name, 1)) or PLAIN
        if name in ("import_module", "__import__", "loads", "load", "parse") and "()" not in callee.path:
            return UNKNOWN
        if (
            callee.library == "builtins"
            and len(callee.path) == 1
            and name.islower()
            and name not in ("open", "fetch", "map")
        ):
            return PLAIN
        return None

    def _collected(self, call: Site, name: str) -> Values:
        containers = self._resolver.containers
        if name == "defaultdict":
            return self._provided(call) or (Bag(()),)
        sources = [each for each in self._arguments(call, 2) if isinstance(each, Bag | Written | Held | Outside)]
        elements = containers.elements(tuple(sources)) if call.arguments else ()
        if name not in MAPS:
            return elements
        named = [each for each in call.arguments if each.node.op == "keyed" and each.node.text != "*"]
        if named and len(named) == len(call.arguments):
            elements = ()
        return union([elements, containers.paired(elements), *map(self._resolver.value, named)])

    def _arguments(self, call: Site, count: int = 1) -> Values:
        return union(map(self._resolver.value, call.arguments[:count]))

    def _provided(self, call: Site) -> Values:
        resolver = self._resolver
        results = union([resolver.calls.returned(frame) for frame in resolver.callbacks.handed(call)])
        yielded = [each for each in only(Written, results) if each.site.node.text == "yield"]
        classes = only(Class, self._arguments(call, len(call.arguments)))
        # A class is a factory of its instances, unless it is only an argument for the function before it.
        built = () if results else tuple(Instance(each, exact=True) for each in classes)
        return resolver.containers.elements(tuple(yielded)) if yielded else results + built

    def _asked_for(self, call: Site) -> Values:
        return tuple(Instance(each) for each in only(Class, self._arguments(call)))

    def _defaulted(self, call: Site) -> Values:
        for argument in call.arguments:
            if argument.node.op == "keyed" and argument.node.text in FACTORIES:
                values = self._resolver.value(argument)
                if any(each.name in self._idioms.channels for each in only(Outside, values)):
                    return (Channel(call.frame.unit, call.at),)
                return self._provided(call) if argument.node.text != "default" else values
        return ()

    def _subject(self, call: Site) -> Class | None:
        for value in self._arguments(call):
            if isinstance(value, Class):
                return value
            if isinstance(value, Outside) and value.subject:
                return value.subject
        return None

    def _carried(self, call: Site, name: str, receiver: Values) -> list[Text]:
        """A prepared statement keeps its text, until it is run."""
        if name in self._idioms.same:
            return only(Text, receiver)
        if not self.known.prepares(name):
            return []
        return [text for text in only(Text, union([receiver, self._arguments(call, 3)])) if read_statement(text.text)]

    def result_of_unknown(self, call: Site, found: Resolution) -> Values:
        if found.unknown is not None and found.unknown.why in ("missing", "pending"):
            return (found.unknown,)
        marks: Values = tuple(only(Held, found.receiver))
        if marks and (found.name in self._idioms.element or found.name in self._idioms.elements):
            return self._resolver.containers.elements(marks)
        if found.name in ("query", "get") and (subject := self._subject(call)) and (mapper := self.mapper(subject)):
            return (Outside(mapper, ("Session", "()", found.name, "()"), subject),)
        if found.name in self._idioms.same or has(Text, found.receiver):
            return (*UNKNOWN, *marks, *self._carried(call, found.name, found.receiver))
        return (found.unknown or Unknown(), *self._carried(call, found.name, found.receiver))

    def mapper(self, of: Class) -> str:
        """The library that keeps a class's instances as rows, if one does."""
        classes = self._resolver.classes
        for base in only(Outside, classes.ancestry(of)):
            if self.known.maps_objects(base.library):
                return base.library
        return "sqlalchemy" if any(field.name == "__tablename__" for _, field in classes.fields(of)) else ""
