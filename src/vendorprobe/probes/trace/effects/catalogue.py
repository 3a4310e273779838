"""The rules that say which calls are which effect: a data file for each language, and an audit's own."""

import tomllib
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from importlib.resources import files
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.resolve.values import Outside

WRITES = "writes"

Words = Annotated[tuple[str, ...], BeforeValidator(lambda text: text.split() if isinstance(text, str) else text)]


class Rule(BaseModel):
    """Calls into some libraries that have an effect."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    # What is written to or talked to, in a reader's words.
    store: str = ""
    # With none, the rule holds for any library, and for a receiver whose type is not known.
    libraries: Words = ()
    # The last names of the call, such as `set` or `fs.write`. `*` stands for any characters.
    calls: Words = ()
    # One of these names must come earlier in the call: `write` counts only on what `open` gave.
    after: Words = ()
    # And none of these may.
    not_after: Words = ()
    # Calls that only make room for data.
    setup: Words = ()
    # Calls that write if their mode, the second argument, says so.
    opens: Words = ()
    # Calls that write if they are given a path first.
    saves: Words = ()
    # Calls that run the statement that they are given.
    runs: Words = ()
    # Calls that give back plain data.
    data: Words = ()
    # The library saves the changes made to the objects that it loads.
    maps_objects: bool = False
    # Why the call may as well be something else. With no libraries, such a rule is for unknown receivers only.
    doubt: str = ""

    def covers(self, library: str) -> bool:
        return any(fnmatchcase(library, each) or library.startswith(each + "/") for each in self.libraries)


class Streams(BaseModel):
    """How a file that is open is written to, other than by its own methods."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    # Calls that write to the stream which they are given.
    given: Words
    # Calls that make an object around a stream, and the methods with which such an object writes.
    wrappers: Words = ()
    methods: Words = ()


class Catalogue(BaseModel):
    """One language's data file."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    # Calls that hold a statement for later, and calls that run one, whatever their library.
    prepares: Words
    runs: Words
    streams: Streams
    # Libraries that neither run a statement nor call back: loggers and the like.
    quiet: Words
    # Libraries whose `enqueues` give work to another process.
    brokers: Words
    enqueues: Words
    effects: dict[str, tuple[Rule, ...]]


@cache
def catalogue(language: str) -> Catalogue:
    return Catalogue.model_validate(tomllib.loads((files(__package__) / f"{language}.toml").read_text("utf-8")))


@lru_cache(maxsize=65536)
def matches(patterns: tuple[str, ...], names: tuple[str, ...]) -> bool:
    """Whether the names end as one of the dotted patterns does."""
    for pattern in patterns:
        called = ".".join(names[-pattern.count(".") - 1 :])
        if called == pattern or ("*" in pattern and fnmatchcase(called, pattern)):
            return True
    return False


class Effects:
    """A language's catalogue with an audit's rules added, and the one effect that is looked for."""

    def __init__(self, language: str, effect: str, added: Mapping[str, Sequence[Rule]]) -> None:
        self.catalogue = catalogue(language)
        self.effect = effect
        self.added = added.get(effect, ())
        self.rules = (*self.added, *self.catalogue.effects.get(effect, ()))
        self._stores = (*added.get(WRITES, ()), *self.catalogue.effects[WRITES])
        self._all = [rule for each in (added, self.catalogue.effects) for rules in each.values() for rule in rules]
        self._clients = [rule for rule in self.catalogue.effects["network"] if rule.store == "HTTP"]
        self.stores = cache(self._stores_of)
        self.rules_for = cache(self._rules_for)
        self._is_known = cache(self._has_rules)

    def _stores_of(self, library: str) -> list[Rule]:
        return [rule for rule in self._stores if rule.covers(library) and rule.store not in ("file", "HTTP")]

    def _rules_for(self, library: str) -> list[Rule]:
        return [rule for rule in self.rules if rule.covers(library)]

    def _has_rules(self, library: str) -> bool:
        return any(rule.covers(library) for rule in self._all)

    def has_rules(self, library: str) -> bool:
        return self._is_known(library)

    def is_library(self, library: str) -> bool:
        return library in self.catalogue.quiet or self.has_rules(library)

    def is_store(self, library: str) -> bool:
        return bool(self.stores(library))

    def maps_objects(self, library: str) -> bool:
        return any(rule.maps_objects for rule in self.stores(library))

    def gives_data(self, call: Outside) -> bool:
        rules = (*self.stores(call.library), *self._clients)
        return any(call.name in rule.data and rule.covers(call.library) for rule in rules)

    def holds_rows(self, value: Outside) -> bool:
        rules = [rule for rule in self.stores(value.library) if not rule.maps_objects]
        if rules and naming.suggests(naming.QUERIES, *value.names):
            return True
        return any(name in rule.data or name in rule.runs for rule in rules for name in value.names)

    def is_a_file(self, value: Outside) -> bool:
        """Whether it is one that is open."""
        return any(value.name in rule.after for rule in self.rules_for(value.library) if rule.store == "file")

    def wraps_a_stream(self, name: str) -> bool:
        return name in self.catalogue.streams.wrappers

    def requests(self, call: Outside) -> bool:
        if not self.has_rules(call.library):
            return False
        names = (call.library.rpartition("/")[2], *call.names)
        return any(matches(rule.calls, names) and rule.covers(call.library) for rule in self._clients)

    def enqueues(self, call: Outside) -> bool:
        is_so_named = matches(self.catalogue.enqueues, (call.library, *call.names))
        return is_so_named and Rule(libraries=self.catalogue.brokers).covers(call.library)

    def prepares(self, name: str) -> bool:
        return name in self.catalogue.prepares
