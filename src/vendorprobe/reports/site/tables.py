"""The matrix and the claims as data: JSON, and CSV that no spreadsheet takes for a formula."""

import csv
import io
import json
from collections.abc import Iterator, Mapping, Sequence

from vendorprobe.reports import wording
from vendorprobe.reports.escaping import one_line, web_link
from vendorprobe.reports.view import Cell, RowView, RunView


def tables(run: RunView) -> Iterator[tuple[str, str]]:
    """Each file's name and text."""
    cells = [_cell(run, vendor.name, cell) for vendor in run.vendors for cell in vendor.cells.values()]
    heading = {"title": run.audit.title, "disclosure": run.audit.disclosure, "run": run.record.id, "date": run.date}
    for name, rows in (("matrix", cells), ("claims", [_row(run, row) for row in run.rows])):
        yield f"{name}.json", json.dumps({**heading, "rows": rows}, indent=1) + "\n"
        # A bare 0 in a spreadsheet would lose its "at least", so the value is there in words alone.
        yield f"{name}.csv", _csv([{key: value for key, value in row.items() if key != "value"} for row in rows])


def _cell(run: RunView, name: str, cell: Cell) -> dict[str, object]:
    return {
        "vendor": cell.vendor,
        "name": name,
        "question": cell.question,
        "asks": cell.asks,
        "verdict": cell.verdict,
        "conditions": cell.conditions,
        "status": cell.standing.status,
        "grade": cell.standing.grade,
        "rests_on": cell.answer.claims,
        "date": run.date,
    }


def _row(run: RunView, row: RowView) -> dict[str, object]:
    result = row.result
    return {
        "vendor": row.corpus.vendor,
        "claim": result.claim,
        "corpus": result.corpus,
        "says": row.claim.says,
        "outcome": result.outcome,
        "reason": result.reason,
        "published": row.published,
        "expected": row.expected,
        "today": row.today,
        "value": result.value,
        "exact": result.exact,
        "pin": row.read.pin,
        "link": web_link(result.hits[0].url) if result.hits else None,
        "date": run.date,
    }


def _csv(rows: Sequence[Mapping[str, object]]) -> str:
    text = io.StringIO()
    lines = [rows[0].keys(), *(map(_inert, row.values()) for row in rows)] if rows else []
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(lines)
    return text.getvalue()


def _inert(value: object) -> str:
    if isinstance(value, tuple):
        value = " ".join(value)
    elif isinstance(value, bool):
        value = wording.value(value)
    text = one_line("" if value is None else str(value))
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text
