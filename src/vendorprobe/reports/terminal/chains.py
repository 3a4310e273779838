"""Chains of calls, for the terminal."""

from collections.abc import Iterator

from rich.text import Text

from vendorprobe.corpora.evidence import Hit
from vendorprobe.reports import chains, wording
from vendorprobe.reports.terminal.style import text
from vendorprobe.runs.record.result import Result

LINK_STYLES = {"call": "dim", "dispatch": "cyan", "handoff": "magenta", "guess": "yellow"}
VERB_WIDTH = 14


def chain(hit: Hit) -> Iterator[Text]:
    """A line for each step and each condition, and one for the effect. Nothing for a hit with no chain."""
    for stop in chains.stops(hit):
        verb = (f"    {stop.verb or 'from':>{VERB_WIDTH}} ", LINK_STYLES[stop.step.link])
        yield Text.assemble(verb, text(stop.step.function, "bold"), "  ", text(stop.place, "dim"))
        if stop.condition:
            yield Text.assemble((f"    {'':>{VERB_WIDTH}}   if ", "dim"), text(stop.condition, "italic"))
    if hit.sink:
        yield Text.assemble((f"    {'effect':>{VERB_WIDTH}} ", "dim"), text(chains.effect(hit), "bold red"))


def traced(result: Result, most: int) -> Iterator[Text]:
    """All that `vendorprobe trace` says of one row."""
    for number, hit in enumerate(result.hits[:most], start=1):
        yield Text.assemble(f"{number}. ", text(f"{hit.path}:{hit.term}", "bold"), "  ", text(hit.note or "", "yellow"))
        yield from chain(hit)
        if hit.excerpt:
            yield Text.assemble((f"    {'|':>{VERB_WIDTH}} ", "dim"), text(hit.excerpt.match))
        yield Text()
    if len(result.hits) > most:
        yield Text(f"{wording.plural(len(result.hits) - most, 'more chain')}. Raise --hits to see them.", "dim")
    for hit in result.set_aside[:most]:
        yield text(f"Set apart: {hit.path}:{hit.line} {hit.term}, {chains.effect(hit)}. {hit.note}", "dim")
    if len(result.set_aside) > most:
        yield Text(f"{len(result.set_aside) - most} more set apart.", "dim")
    yield from (text(note, "dim") for note in result.notes)
    for control in result.controls:
        yield text(f"Control {'passed' if control.passed else 'FAILED'}: {control.detail}", "dim")
    if isinstance(result.value, list):
        yield _headline(len(result.value), result.exact)
    if result.advice:
        yield text(f"{result.reason or 'lower bound'}: {result.advice}", "yellow")


def _headline(count: int, exact: bool) -> Text:
    if not count:
        return Text("No effect is reached." if exact else "No effect is certain, and none is ruled out.", "bold")
    reached = f"{wording.plural(count, 'function')} with the effect {'is' if count == 1 else 'are'} reached."
    return Text(reached if exact else f"At least {reached}", "bold")
