"""What a language supplies to the search: its facts, where its imports lead, and the words of its own library."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from vendorprobe.probes.trace.facts import Facts


class Located(NamedTuple):
    """Where an import leads. With neither field, it leads to a part of the corpus that is not there."""

    module: str | None = None
    # A library's name, then the path inside it.
    outside: tuple[str, ...] = ()


class Modules:
    """How one language's files import each other. A module is named by the path of its file or folder."""

    def __init__(self, paths: Sequence[str], manifests: Mapping[str, str], libraries: Callable[[str], bool]) -> None:
        self.paths = frozenset(paths)
        self.manifests = manifests
        self.is_library = libraries
        self.folders: dict[str, list[str]] = {}
        for path in paths:
            self.folders.setdefault(posixpath.dirname(path), []).append(path)

    def locate(self, importer: str, written: str) -> Located:
        raise NotImplementedError

    def files(self, module: str) -> Sequence[str]:
        """The files whose top-level names are the module's."""
        return [module] if module in self.paths else []

    def module_of(self, path: str) -> str:
        return path

    def inner(self, module: str, name: str) -> str | None:
        """The module of that name inside this one."""
        return None

    def undeclared(self, importer: str, name: str) -> Located | None:
        """What a name means where nothing declares or imports it."""
        return None


def nearest(importer: str, candidates: Sequence[str]) -> str:
    """Of several copies of a module, a file means the one that it shares most folders with."""
    folders = importer.split("/")
    return min(candidates, key=lambda path: (-len(posixpath.commonprefix([folders, path.split("/")])), len(path), path))


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True, kw_only=True)
class Idioms:
    """What the language's own library, and a few that everyone uses, do with values."""

    # Names that need no import.
    builtins: frozenset[str]
    # Libraries that come with the language.
    standard: frozenset[str]
    # Types: those that say nothing, that hold plain data, that stand for their argument, and that hold many of it.
    vague_types: frozenset[str]
    plain_types: frozenset[str]
    wrapper_types: frozenset[str]
    collection_types: frozenset[str]
    # How the names end of those libraries' types that do not say what a value will do.
    open_endings: tuple[str, ...] = ("Stmt", "Statement")
    # Types and functions that make a queue or a channel, and the libraries besides the standard ones that have them.
    channels: frozenset[str]
    channel_libraries: frozenset[str] = frozenset()
    # Functions that give back their argument, and that give back a collection of its elements.
    passing: frozenset[str]
    collecting: frozenset[str]
    # Functions that may give back an object of any class of the corpus's.
    reviving: frozenset[str] = frozenset()
    # Functions that give back the elements of their arguments in pairs.
    pairing: frozenset[str] = frozenset()
    # Methods that give back their receiver, a copy of it, one element, some of the elements, and pairs.
    same: frozenset[str]
    copies: frozenset[str]
    element: frozenset[str]
    elements: frozenset[str]
    pairs: frozenset[str]
    # Methods that give back what their callback does.
    mapping: frozenset[str] = frozenset()
    # Methods that put one thing into a collection, put many in, and take things out.
    adds: frozenset[str]
    extends: frozenset[str] = frozenset()
    removes: frozenset[str]
    # Methods of a queue or channel.
    sends: frozenset[str]
    receives: frozenset[str]
    # Calls whose arguments run later or elsewhere.
    spawns: frozenset[str]
    # Those of them that take a call, not a function: `create_task(touch())`.
    tasks: frozenset[str] = frozenset()
    # Calls that call the function which they are given first, with the arguments that follow it.
    forwards: frozenset[str] = frozenset()
    # Whether a library's functions start with a capital, as its types do.
    exports_capitals: bool = False
    # Whether a loop over a function calls it.
    ranges_over_functions: bool = False
    # Methods that any string or collection has, so that the name alone points at nothing.
    everyday: frozenset[str]
    # The method that runs when a library's method is called on a subclass: `start` runs `run`.
    runs: Mapping[str, str] = field(default_factory=dict)
    # The methods that the language calls unasked, by the kind of node or of assignment. "attr" is there if reading an
    # attribute can run a property.
    implied: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Calls that run code which the source does not show.
    opaque: frozenset[str] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Language:
    name: str
    # By suffix, the pure function from a file's content to its facts.
    readers: Mapping[str, Callable[[bytes], Facts]]
    # A pattern for the names of files that say where imports lead.
    manifests: str
    modules: type[Modules]
    idioms: Idioms
    # The distributions that supply its grammars.
    grammars: tuple[str, ...]
    # Patterns that any file matches which defines the function `{name}`, derives a type from the type `{name}`, or
    # adds methods to it. They only spare the parsing of other files, so they may match too much and never too little.
    defines: str
    derives: str
    extends: str = ""
    # Whether a type's methods may be declared in other files, and its fields are set by whoever builds it.
    open_types: bool = False
    # Whether a subtype can replace the method of a type that is not an interface.
    overrides: bool = True
    # Whether a library can be used by its name, with no import.
    bare_libraries: bool = False
