"""An answer's status and grade are derived from the rows it rests on, never typed."""

from collections.abc import Iterable
from typing import get_args

from vendorprobe.audit.model import Audit
from vendorprobe.probes.measurement import Grade
from vendorprobe.runs.record.result import AnswerStatus, Result, Standing


def standings(audit: Audit, results: Iterable[Result]) -> tuple[Standing, ...]:
    by_key = {result.key: result for result in results}
    return tuple(
        _standing(vendor, question, [by_key.get(key) for key in audit.rows_behind(vendor, question)])
        for vendor in audit.vendors
        for question in audit.questions
        if question in audit.answers.get(vendor, {})
    )


def _standing(vendor: str, question: str, rows: list[Result | None]) -> Standing:
    """None is a row that was not run, and counts as inconclusive."""
    counted = [row for row in rows if row is None or row.outcome not in ("measured", "skipped")]
    holding = [row for row in counted if row and row.outcome == "holds"]
    status: AnswerStatus
    if any(row and row.outcome == "fails" for row in counted):
        status = "contested"
    elif not holding:
        status = "unverified"
    elif len(holding) == len(counted) and not all(row.in_index for row in holding):
        status = "supported"
    else:
        status = "partial"
    grade = next((grade for grade in get_args(Grade) if any(row.evidence == grade for row in holding)), None)
    return Standing(vendor=vendor, question=question, status=status, grade=grade)
