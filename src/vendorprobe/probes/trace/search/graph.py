"""What a search has reached: frames, the steps between them, and what was found on the way."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from vendorprobe.probes.trace.resolve.values import Frame, Link, Place, Site, Text

Apart = Literal["", "setup", "cache", "memory"]
# What is done to something kept in memory: a field of an element is changed, or an element is added or removed.
Touch = Literal["change", "add", "remove", "set"]


class Edge(NamedTuple):
    site: Site
    to: Frame
    link: Link


@dataclass(frozen=True)
class Finding:
    """A statement that has the effect, or may."""

    site: Site
    store: str
    action: str
    target: str = ""
    fields: tuple[str, ...] = ()
    # Why it may be no effect at all.
    doubt: str = ""
    apart: Apart = ""
    # The text that says what is written, which a caller may have passed in.
    statement: Text | None = None
    # The function that runs it, if that is another.
    executed: Frame | None = None
    if_absent: bool = False
    # It is a write only once something commits.
    needs_commit: bool = False
    place: Place | None = None


@dataclass
class Graph:
    entries: list[Frame]
    edges: dict[Frame, list[Edge]] = field(default_factory=lambda: defaultdict(list))
    findings: list[Finding] = field(default_factory=list)
    # Calls that could not be followed, and why.
    blind: dict[Site, str] = field(default_factory=dict)
    # Calls that leave the corpus: the library, and the call's name.
    leaving: dict[Frame, set[tuple[str, str]]] = field(default_factory=lambda: defaultdict(set))
    commits: set[Frame] = field(default_factory=set)
    # The tables that each frame selects from, and the stores that it reads.
    reads: dict[Frame, set[str]] = field(default_factory=lambda: defaultdict(set))
    damaged: dict[str, str] = field(default_factory=dict)
    exhausted: bool = False
