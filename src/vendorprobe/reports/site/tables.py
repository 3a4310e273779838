"""The matrix and the claims as data, with all that the site shows of them and in its order."""

import json
from collections.abc import Iterator

from vendorprobe.reports import changes
from vendorprobe.reports.escaping import web_link
from vendorprobe.reports.site import names
from vendorprobe.reports.site.spreadsheet import as_csv
from vendorprobe.reports.site.view import SiteView
from vendorprobe.reports.view import Cell, PartView, RowView, RunView, VendorView

Row = dict[str, object]

_MATRIX_COLUMNS = (
    *("vendor", "name", "question", "asks", "verdict", "conditions", "status", "grade", "rests_on", "date"),
    *("of", "means", "strength", "content_date", "parts", "text", "not_read", "page", "disclosure"),
)
# A bare 0 in a spreadsheet would lose its "at least", so there is no `value`: `today` is a number only when exact.
_CLAIM_COLUMNS = (
    *("vendor", "claim", "corpus", "says", "outcome", "reason", "published", "expected", "today", "exact", "pin"),
    *("link", "date", "name", "known", "last_conclusive", "last_conclusive_date", "since", "page", "disclosure"),
)


def tables(run: RunView, site: SiteView) -> Iterator[tuple[str, str]]:
    """Each file's name and text."""
    answers = [
        (vendor, vendor.cells[question])
        for matrix in run.matrices
        for vendor in matrix.vendors
        for question in matrix.questions
        if question in vendor.cells
    ]
    rows = [row for vendor in run.vendors for row in vendor.rows]
    cells, claims = [_cell(run, site, *each) for each in answers], [_row(run, site, row) for row in rows]
    heading = {"title": run.audit.title, "disclosure": run.audit.disclosure, "run": run.record.id, "date": run.date}
    yield "matrix.json", json.dumps({**heading, "rows": cells}, indent=1) + "\n"
    yield "claims.json", json.dumps({**heading, "rows": claims}, indent=1) + "\n"
    flat = (heading | data | _flat_cell(cell) for data, (_, cell) in zip(cells, answers, strict=True))
    yield "matrix.csv", as_csv(_MATRIX_COLUMNS, flat)
    numeric = (heading | data | _numbers(row) for data, row in zip(claims, rows, strict=True))
    yield "claims.csv", as_csv(_CLAIM_COLUMNS, numeric)


def _cell(run: RunView, site: SiteView, vendor: VendorView, cell: Cell) -> Row:
    return {
        "vendor": cell.vendor,
        "name": vendor.name,
        "question": cell.question,
        "asks": cell.asks,
        **_part(cell.headline),
        "rests_on": cell.answer.claims,
        "date": run.date,
        "parts": [_part(part) for part in cell.parts if part.of],
        "text": " ".join(filter(None, (cell.caveat, cell.answer.text))) if cell.answer.text else "",
        "not_read": [surface.described for surface in cell.unread],
        "page": site.url + names.answer_link(cell.vendor, cell.question),
    }


def _part(part: PartView) -> Row:
    return {
        "of": part.of,
        "verdict": part.verdict,
        "means": part.means,
        "conditions": part.conditions,
        "status": part.standing.status,
        "grade": part.grade,
        "strength": part.strength,
        "content_date": part.dated or None,
        "rests_on": part.part.rests_on,
    }


def _flat_cell(cell: Cell) -> Row:
    return {
        "rests_on": " ".join(cell.answer.claims),
        "parts": "; ".join(part.in_words for part in cell.parts if part.of),
        "not_read": "; ".join(surface.described for surface in cell.unread),
    }


def _row(run: RunView, site: SiteView, row: RowView) -> Row:
    result, last = row.result, site.last_conclusive(row)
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
        "name": site.name(row.corpus.vendor) if row.corpus.vendor else None,
        "known": row.claim.known.why if row.claim.known and row.is_known else None,
        "last_conclusive": last and changes.state(last),
        "last_conclusive_date": last and last.date,
        "since": result.since,
        "page": site.url + names.claim_link(row.corpus.vendor, result.claim),
    }


def _numbers(row: RowView) -> Row:
    """The columns whose words are a plain number, as that number."""
    result, expect = row.result, row.claim.expect
    wanted = expect.equals if expect and expect.model_fields_set == {"equals"} else None
    plain = {
        "today": result.value if result.exact and not result.in_index else None,
        "expected": wanted,
        "published": wanted if row.claim.published is None and row.source else row.claim.published,
    }
    return {column: value for column, value in plain.items() if type(value) in (int, float)}
