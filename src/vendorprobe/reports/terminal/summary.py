"""What a run ends on: each row that needs attention, and then the table, so that it stays on the screen."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from vendorprobe.reports import wording
from vendorprobe.reports.escaping import for_terminal
from vendorprobe.reports.terminal.matrix import matrix
from vendorprobe.reports.terminal.style import STYLES, text
from vendorprobe.reports.view import RowView, RunView
from vendorprobe.reports.view.run import Cause

# Past this many rows with one cause, a corpus that could not be opened is named without its claims.
_ROWS_NAMED = 12


def summary(run: RunView, width: int) -> Iterator[RenderableType]:
    yield from _attention(run)
    scope = f", partial run ({run.scope})" if run.scope else ""
    yield Text.assemble(text(run.audit.title, "bold"), "  ", text(f"{run.date}{scope}"))
    if run.audit.disclosure:
        yield text(f"Disclosure: {run.audit.disclosure}", "dim")
    if any(vendor.id for vendor in run.vendors):
        yield from matrix(run, width)
    counts = (Text(f"{count} {outcome}", STYLES[outcome]) for outcome, count in run.tally.items())
    yield Text.assemble(wording.plural(len(run.rows), "row"), ": " if run.rows else "", Text(", ").join(counts))
    if "skipped" in run.tally:
        yield Text("The skipped rows run the vendors' engines. Pass --experiments to check them.", "dim")


def correction(row: RowView) -> Iterator[Text]:
    """Not to be wrapped, so that it can be pasted."""
    return (Text(f"    {for_terminal(line)}", no_wrap=True) for line in wording.correction(row.result))


def _attention(run: RunView) -> Iterator[RenderableType]:
    if run.failures:
        yield Text("Fails:", "bold red")
    for row in sorted(run.failures, key=lambda row: row.is_known):
        name = wording.with_aside(f"{row.result.claim} on {row.result.corpus}", "known" if row.is_known else None)
        yield Padding.indent(text(f"{name}: {row.found}, expected {row.expected}"), 2)
        if near := row.result.nearest:
            yield Padding.indent(text(f"{near.note or 'Nearest:'} {wording.location(near)}", "dim"), 4)
        yield from correction(row)
    if run.causes:
        yield Text("Not checked:", "bold yellow")
    for cause in run.causes:
        yield Padding.indent(text(f"{cause.reason}, {wording.plural(len(cause.rows), 'row')}: {cause.advice}"), 2)
        yield Padding.indent(text(_places(cause, run), "dim"), 4)
        for row in cause.rows:
            yield from correction(row)
    if run.failures or run.causes:
        yield Text()


def _places(cause: Cause, run: RunView) -> str:
    unopened, named = [], []
    for corpus, claims in cause.claims.items():
        if len(cause.rows) > _ROWS_NAMED and run.record.corpora[corpus].reason == cause.reason:
            unopened.append(corpus)
        else:
            named.append(f"{', '.join(claims)} on {corpus}")
    if unopened:
        named.append(f"every claim on {', '.join(unopened)}")
    return "; ".join(named)
