"""A chain of calls in a reader's words, the same in the terminal, the report and the site."""

from collections.abc import Iterator
from typing import NamedTuple

from vendorprobe.corpora.evidence import Hit, Step

VERBS = {"call": "calls", "dispatch": "dispatches to", "handoff": "hands off to", "guess": "may call"}
# The conditions nearest the line say most, and those before them are mostly checks of the input.
CONDITIONS_SHOWN = 4


class Stop(NamedTuple):
    """A step of a chain, as it is shown."""

    step: Step
    # How the step before leads to it. Empty for the entry.
    verb: str
    # What must hold for its line to run. Third-party text.
    condition: str

    @property
    def place(self) -> str:
        return f"{self.step.path}:{self.step.line}"


def stops(hit: Hit) -> Iterator[Stop]:
    for position, step in enumerate(hit.chain):
        shown = [f"({guard})" if " or " in guard or "||" in guard else guard for guard in step.guards]
        if len(shown) > CONDITIONS_SHOWN:
            shown = ["…", *shown[-CONDITIONS_SHOWN:]]
        yield Stop(step, VERBS[step.link] if position else "", " and ".join(shown))


def effect(hit: Hit) -> str:
    """ "SQL: update memories (access_count, last_seen)". Its names are third-party text."""
    if (sink := hit.sink) is None:
        return ""
    fields = f"({', '.join(sink.fields)})" if sink.fields else ""
    return " ".join(filter(None, (f"{sink.store}:", sink.action, sink.target, fields)))
