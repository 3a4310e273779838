"""What a run ends on: each row that needs attention, and then the table, so that it stays on the screen."""

from collections import Counter
from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from vendorprobe.reports import changes, wording
from vendorprobe.reports.escaping import for_terminal, one_line
from vendorprobe.reports.view import Cell, RowView, RunView, VendorView

STYLES = {
    **dict.fromkeys(("holds", "supported"), "green"),
    **dict.fromkeys(("fails", "contested"), "red"),
    **dict.fromkeys(("inconclusive", "partial"), "yellow"),
    **dict.fromkeys(("measured", "skipped", "unverified"), "dim"),
}
# A corpus of which not one row could be checked is named without its claims, if it has more than this.
_CLAIMS_NAMED = 12
_GAP = 2


def text(content: str, style: str = "") -> Text:
    """Never read as Rich markup, an escape sequence or a CI command."""
    return Text(for_terminal(one_line(content)), style)


def summary(run: RunView, width: int) -> Iterator[RenderableType]:
    yield from _attention(run)
    scope = f", partial run ({run.scope})" if run.scope else ""
    yield Text.assemble(text(run.audit.title, "bold"), "  ", text(f"{run.date}{scope}"))
    if run.audit.disclosure:
        yield text(f"Disclosure: {run.audit.disclosure}", "dim")
    if any(vendor.id for vendor in run.vendors):
        yield from _matrix(run, width)
    counts = (Text(f"{count} {outcome}", STYLES[outcome]) for outcome, count in run.tally.items())
    yield Text.assemble(wording.plural(len(run.rows), "row"), ": " if run.rows else "", Text(", ").join(counts))
    if "skipped" in run.tally:
        yield Text("The skipped rows run the vendors' engines. Pass --experiments to check them.", "dim")


def _matrix(run: RunView, width: int) -> Iterator[RenderableType]:
    """The first question in full, and as many more as fit without wrapping."""
    vendors = [vendor for vendor in run.vendors if vendor.id]
    columns = [("Vendor", [text(vendor.name) for vendor in vendors])]
    last = ("Rows hold", [_held(vendor) for vendor in vendors])
    for index, (name, question) in enumerate(run.matrices[0].questions.items() if run.matrices else ()):
        cells = [vendor.cells.get(name) for vendor in vendors]
        title = question.label or question.asks
        if index == 0:
            verdicts = [_verdicts(vendor, name) for vendor in vendors]
            columns += [(title, verdicts), ("Evidence", [_strengths(cell) for cell in cells])]
            continue
        column = (title, [_marked(vendor, name) for vendor in vendors])
        if sum(max(len(title), *map(_width, cells)) + _GAP for title, cells in (*columns, column, last)) > width:
            break
        columns.append(column)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, padding=(0, 1, 0, 0), collapse_padding=True)
    for title, _ in (*columns, last):
        table.add_column(text(title))
    for row in zip(*(cells for _, cells in (*columns, last)), strict=True):
        table.add_row(*row)
    yield table
    if (hidden := len(run.questions) - (len(columns) - 2)) > 0 and run.questions:
        yield Text(f"The report has {wording.plural(hidden, 'more question')}.", "dim")


def _held(vendor: VendorView) -> Text:
    counts = vendor.tally
    judged = sum(counts.get(outcome, 0) for outcome in ("holds", "fails", "inconclusive"))
    return Text(f"{counts.get('holds', 0)} of {judged}")


def _width(cell: Text) -> int:
    return max(map(len, cell.plain.split("\n")))


def _verdicts(vendor: VendorView, question: str) -> Text:
    """A line for each part. Conditions would wrap, and put a part beside another's evidence."""
    if (cell := vendor.cells.get(question)) is None:
        return Text(vendor.without_answer(question), "dim")
    lines = []
    for part in cell.parts:
        aside = ", ".join(filter(None, (part.of, part.conditions if len(cell.parts) == 1 else part.since)))
        lines.append(Text.assemble(text(part.verdict, "bold"), " ", text(f"({aside})" if aside else "")))
    return Text("\n").join(lines)


def _strengths(cell: Cell | None) -> Text:
    return Text("\n").join(Text(part.strength, STYLES[part.tone]) for part in cell.parts) if cell else Text()


def _marked(vendor: VendorView, question: str) -> Text:
    if (cell := vendor.cells.get(question)) is None:
        return Text(vendor.without_answer(question), "dim")
    lines = []
    for part in cell.parts:
        doubt = f" ({part.tone})" if part.tone in ("partial", "contested") else ""
        verdict = wording.with_aside(part.verdict, ", ".join(filter(None, (part.of, part.since))))
        lines.append(Text.assemble(text(verdict), (doubt, STYLES[part.tone])))
    return Text("\n").join(lines)


def correction(row: RowView) -> Iterator[Text]:
    """Not to be wrapped, so that it can be pasted."""
    return (Text(f"    {for_terminal(line)}", no_wrap=True) for line in changes.correction(row.result))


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
    totals = Counter(row.result.corpus for row in run.rows if row.result.outcome != "skipped")
    for cause in run.causes:
        yield Padding.indent(text(f"{cause.reason}, {wording.plural(len(cause.rows), 'row')}: {cause.advice}"), 2)
        places = [
            f"all {len(claims)} claims on {corpus}"
            if len(claims) == totals[corpus] > _CLAIMS_NAMED
            else f"{', '.join(claims)} on {corpus}"
            for corpus, claims in cause.claims.items()
        ]
        yield Padding.indent(text("; ".join(places), "dim"), 4)
        for row in cause.rows:
            yield from correction(row)
    if run.failures or run.causes:
        yield Text()
