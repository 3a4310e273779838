"""The table of vendors and their answers, for a terminal."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from vendorprobe.reports import wording
from vendorprobe.reports.terminal.style import STYLES, text
from vendorprobe.reports.view import RunView, VendorView

_GAP = 2


class _Column(NamedTuple):
    title: str
    # For each vendor, a line for each part of its answer.
    cells: list[list[Text]]

    @property
    def width(self) -> int:
        return _GAP + max([len(self.title), *(len(line) for lines in self.cells for line in lines)])


def matrix(run: RunView, width: int) -> Iterator[RenderableType]:
    """The first question in full, and as many more as fit without wrapping."""
    vendors = [vendor for vendor in run.vendors if vendor.id]
    columns = [_Column("Vendor", [[text(vendor.name)] for vendor in vendors])]
    last = _Column("Rows hold", [[_held(vendor)] for vendor in vendors])
    for index, (name, question) in enumerate(run.matrices[0].questions.items() if run.matrices else ()):
        column = _Column(question.label or question.asks, [_verdicts(each, name, marked=index > 0) for each in vendors])
        if index == 0:
            columns += [column, _Column("Evidence", [_strengths(vendor, name) for vendor in vendors])]
        elif sum(each.width for each in (*columns, column, last)) <= width:
            columns.append(column)
        else:
            break
    yield _table([*columns, last])
    if (hidden := len(run.questions) - (len(columns) - 2)) > 0 and run.questions:
        yield Text(f"The report has {wording.plural(hidden, 'more question')}.", "dim")


def _table(columns: list[_Column]) -> Table:
    """Each part has a row of its own, so that it stays beside its evidence however it wraps."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, padding=(0, 1, 0, 0), collapse_padding=True)
    for column in columns:
        table.add_column(text(column.title))
    for cells in zip(*(column.cells for column in columns), strict=True):
        for row in zip_longest(*cells):
            table.add_row(*row)
    return table


def _held(vendor: VendorView) -> Text:
    counts = vendor.tally
    judged = sum(counts.get(outcome, 0) for outcome in ("holds", "fails", "inconclusive"))
    return Text(f"{counts.get('holds', 0)} of {judged}")


def _verdicts(vendor: VendorView, question: str, *, marked: bool) -> list[Text]:
    """A verdict never stands without its conditions. With no evidence beside it, a doubtful one is `marked`."""
    if (cell := vendor.cells.get(question)) is None:
        return [Text(vendor.without_answer(question), "dim")]
    lines = []
    for part in cell.parts:
        line = text(part.verdict, "" if marked else "bold")
        if aside := ", ".join(filter(None, (part.of, part.conditions))):
            line = Text.assemble(line, " ", text(f"({aside})"))
        if marked and part.tone in ("partial", "contested"):
            line = Text.assemble(line, (f" ({part.tone})", STYLES[part.tone]))
        elif marked and part.is_unshown:
            line = Text.assemble(line, (" (no check shows it)", STYLES[part.tone]))
        lines.append(line)
    return lines


def _strengths(vendor: VendorView, question: str) -> list[Text]:
    cell = vendor.cells.get(question)
    return [Text(part.strength, STYLES[part.tone]) for part in cell.parts] if cell else []
