"""What a trace found, as plain values that can be cached and shown."""

from typing import Literal, NamedTuple


class Step(NamedTuple):
    """A function of a chain, the line at which the chain leaves it, and how it was entered."""

    path: str
    line: int
    function: str
    link: Literal["call", "dispatch", "handoff", "guess"]
    # The conditions that the line is under, outermost first.
    guards: tuple[str, ...] = ()


class Lead(NamedTuple):
    """A statement that has the effect, with the best chain to it. The last step is the statement."""

    chain: tuple[Step, ...]
    store: str
    action: str
    target: str = ""
    fields: tuple[str, ...] = ()
    # Why the statement may be no effect, however sure the chain is.
    doubt: str = ""
    # Why it is not counted: "setup", "cache", "logging", "memory", or the `PATH:NAME` that the claim excepts.
    apart: str = ""

    @property
    def sink(self) -> str:
        return f"{self.chain[-1].path}:{self.chain[-1].function}"

    @property
    def sure(self) -> bool:
        return not self.doubt and all(step.link != "guess" for step in self.chain)


class Blind(NamedTuple):
    """A place past which the search could not see."""

    path: str
    line: int | None
    why: str


class Trace(NamedTuple):
    # Best first.
    leads: tuple[Lead, ...] = ()
    apart: tuple[Lead, ...] = ()
    blind: tuple[Blind, ...] = ()
    # For each library, the calls that leave the corpus for it.
    libraries: tuple[tuple[str, tuple[str, ...]], ...] = ()
    functions: int = 0
    files: tuple[str, ...] = ()
    # The exceptions that were met.
    excepted: tuple[str, ...] = ()
    # Whether the search stopped at its limit.
    exhausted: bool = False

    @property
    def sinks(self) -> list[str]:
        """The functions that hold the effect and are reached with no guess."""
        return sorted({lead.sink for lead in self.leads if lead.sure})

    @property
    def unsure(self) -> list[Lead]:
        """The leads that might add to `sinks`."""
        sinks = set(self.sinks)
        return [lead for lead in self.leads if lead.sink not in sinks]
