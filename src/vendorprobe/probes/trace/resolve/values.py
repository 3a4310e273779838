"""What an expression can be. Sets of values are tuples, so that every run visits them in the same order."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from vendorprobe.probes.trace.facts import Function, Node, Shape
from vendorprobe.probes.trace.resolve.unit import Unit

Link = Literal["call", "dispatch", "handoff", "guess"]


@dataclass(eq=False, slots=True)
class Frame:
    """A function together with what it was given. Equal frames are one object."""

    unit: Unit
    index: int
    receiver: "Values"
    # For each parameter, or None if the function is considered apart from any one call.
    arguments: "tuple[Values, ...] | None"
    outer: "Frame | None"

    @property
    def function(self) -> Function:
        return self.unit.functions[self.index]


class Site(NamedTuple):
    """A node, as one frame sees it."""

    frame: Frame
    at: int

    @property
    def node(self) -> Node:
        return self.frame.unit.nodes[self.at]

    def part(self, position: int) -> "Site":
        return Site(self.frame, self.node.parts[position])

    @property
    def arguments(self) -> "list[Site]":
        return [Site(self.frame, part) for part in self.node.parts[1:]]


@dataclass(frozen=True, slots=True)
class Unknown:
    # "supplied" by a caller outside the corpus, or "missing" because the code that defines it could not be read.
    # A "pending" one is being worked out further up, and adds nothing to what that will find.
    why: Literal["", "supplied", "missing", "pending"] = ""


@dataclass(frozen=True, slots=True)
class Plain:
    """A number, a flag, or a string that is not known."""


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class Module:
    name: str


@dataclass(frozen=True, slots=True)
class Class:
    unit: Unit
    index: int

    @property
    def shape(self) -> Shape:
        return self.unit.facts.shapes[self.index]

    @property
    def name(self) -> str:
        return self.shape.name.rpartition(".")[2]


@dataclass(frozen=True, slots=True)
class Instance:
    of: Class
    # Seen being built, so it is of no subclass.
    exact: bool = False
    built: Site | None = None
    # Held under the name of an interface or base class.
    disguised: bool = False


@dataclass(frozen=True, slots=True)
class Callee:
    unit: Unit
    index: int
    receiver: "Values" = ()
    outer: Frame | None = None
    link: Link = "call"
    # Arguments already given, as by `partial`: by position, and by name.
    given: "tuple[Values, ...]" = ()
    keyed: "tuple[tuple[str, Values], ...]" = ()

    @property
    def function(self) -> Function:
        return self.unit.functions[self.index]


@dataclass(frozen=True, slots=True)
class Outside:
    """Something of a library's, by the names that led to it. "()" marks a call or an instance."""

    library: str
    path: tuple[str, ...] = ()
    # The corpus's class that it was asked about: `session.query(Memory)`.
    subject: Class | None = None
    # The calls that led to it, whose arguments it may keep. To tell values apart by all of them would multiply the
    # frames, so only the last one that matters does that, as its file and node.
    made: tuple[Site, ...] = field(default=(), compare=False)
    origin: tuple[Unit, int] | None = None

    def then(self, name: str) -> "Outside":
        return Outside(self.library, self._longer(name), self.subject, self.made, self.origin)

    def called(self, call: Site, *, is_distinct: bool) -> "Outside":
        made = (*self.made, call)
        ends = made if len(made) <= 4 else made[:2] + made[-2:]
        origin = (call.frame.unit, call.at) if is_distinct else self.origin
        return Outside(self.library, self._longer("()"), self.subject, ends, origin)

    def _longer(self, name: str) -> tuple[str, ...]:
        path = (*self.path, name)
        return path if len(path) <= 10 else path[:4] + path[-6:]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple([name for name in self.path if name != "()"])

    @property
    def name(self) -> str:
        for name in reversed(self.path):
            if name != "()":
                return name
        return self.library.rpartition("/")[2]


@dataclass(frozen=True, slots=True)
class Written:
    """A list, tuple, dictionary or object written out in the source. Its entries are read when they are wanted."""

    site: Site


@dataclass(frozen=True, slots=True)
class Bag:
    """A collection of which only the elements are known; or a tuple, if each position is."""

    elements: "Values"
    positions: "tuple[Values, ...]" = ()
    # Bags nest, and are hashed far more often than they are made.
    digest: int = field(init=False, compare=False)
    depth: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        depth = 1 + max([each.depth for each in self.elements if type(each) is Bag], default=0)
        if depth > DEEPEST_BAG:
            object.__setattr__(
                self, "elements", union([UNKNOWN if type(each) is Bag else (each,) for each in self.elements])
            )
            object.__setattr__(self, "positions", ())
            depth = 1
        object.__setattr__(self, "depth", depth)
        object.__setattr__(self, "digest", hash((self.elements, self.positions)))

    def __hash__(self) -> int:
        return self.digest


@dataclass(frozen=True, slots=True)
class Alias:
    """A name for a type."""

    site: Site


@dataclass(frozen=True, slots=True)
class Channel:
    """A queue or channel, known by where it is made, if that is known."""

    unit: Unit | None = None
    at: int = 0


class Place(NamedTuple):
    """A field or variable that outlives a call."""

    path: str
    owner: str
    name: str


@dataclass(frozen=True, slots=True)
class Held:
    """No value itself: it marks the values beside it as kept in a place, or `inside` a collection kept there."""

    place: Place
    inside: bool = False


Value = Unknown | Plain | Text | Module | Class | Instance | Callee | Outside | Written | Bag | Alias | Channel | Held
Values = tuple[Value, ...]
Kind = TypeVar("Kind")

UNKNOWN: Values = (Unknown(),)
SUPPLIED: Values = (Unknown("supplied"),)
PENDING = Unknown("pending")
PLAIN: Values = (Plain(),)
# Stands for a function that is followed anyway, such as a decorated one, so that a call of it leads nowhere new.
WRAPPED: Values = (Outside("builtins", ("wrapped",)),)
# Marks an object that was there before the entry was called.
LASTING = Held(Place("", "", ""))
MOST_VALUES = 200
DEEPEST_BAG = 4


def union(groups: Iterable[Iterable[Value]]) -> Values:
    values = [value for group in groups for value in group]
    if len(values) < 2:
        return tuple(values)
    merged = tuple(dict.fromkeys(values))
    if len(merged) > 4 and len(bags := [each for each in only(Bag, merged) if not each.positions]) > 1:
        others = [each for each in merged if type(each) is not Bag or each.positions]
        merged = (*others, Bag(union([bag.elements for bag in bags])))
    return merged if len(merged) <= MOST_VALUES else (*merged[:MOST_VALUES], *UNKNOWN)


def only(kind: type[Kind], values: Values) -> list[Kind]:
    return [value for value in values if type(value) is kind]


def has(kind: type, values: Values) -> bool:
    return kind in map(type, values)


def unmarked(values: Values) -> Values:
    return tuple([value for value in values if type(value) is not Held])
