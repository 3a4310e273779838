"""An answer's status and grade are derived from the rows it rests on, never typed."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, get_args

from vendorprobe.audit.answers import Part
from vendorprobe.audit.model import Audit, Claim, RowKey
from vendorprobe.audit.verdicts import VerdictKind
from vendorprobe.probes.measurement import Grade
from vendorprobe.probes.registry import PROBES
from vendorprobe.runs.record.result import AnswerStatus, PartStanding, Result, Standing

if TYPE_CHECKING:
    from vendorprobe.runs.record.stored import State

_STRONGEST_FIRST: tuple[Grade, ...] = get_args(Grade)


def standings(audit: Audit, results: Iterable[Result], *, lenient: bool = False) -> tuple[Standing, ...]:
    """Earlier builds were `lenient`: they took a bound for a miss, and summed up only the parts that had a grade."""
    by_key = {result.key: result.model_copy(update={"exact": True}) if lenient else result for result in results}
    return tuple(
        _standing(audit, vendor, question, by_key, lenient)
        for vendor in audit.vendors
        for question in audit.questions
        if question in audit.answers.get(vendor, {})
    )


def _standing(audit: Audit, vendor: str, name: str, results: Mapping[RowKey, Result], lenient: bool) -> Standing:
    question, answer = audit.questions[name], audit.answers[vendor][name]

    def judged(part: Part) -> PartStanding:
        rows = [results.get(key) for key in audit.rows_of(vendor, part.rests_on)]
        if question.verdicts or answer.parts:
            grade = _grade(question.kind_of(part.verdict), rows, audit.claims)
        else:
            # Free text doesn't say whether it is a finding or an absence, so any row may be the one that shows it.
            grade = _strongest(row.evidence for row in _showing(rows))
        return PartStanding(of=part.of, verdict=part.verdict, status=status_of(rows), grade=grade)

    headline, parts = judged(answer.headline), tuple(map(judged, answer.parts))
    grade = headline.grade
    if grade and parts and not answer.rests_on and not headline.of:
        # A verdict that sums up the parts has no rows of its own, and is as strong as the weakest of them.
        grades = [part.grade for part in parts if question.kind_of(part.verdict) != "unknown"]
        grade = _weakest(grades) if lenient or all(grades) else None
    return Standing(vendor=vendor, question=name, status=headline.status, grade=grade, parts=parts)


def status_of(rows: "Sequence[Result | State | None]") -> AnswerStatus:
    """None is a row that was not run, and counts as inconclusive."""
    counted = [row for row in rows if row is None or row.outcome not in ("measured", "skipped")]
    holding = [row for row in counted if row and row.outcome == "holds"]
    if any(row and row.outcome == "fails" for row in counted):
        return "contested"
    if not holding:
        return "unverified"
    if len(holding) == len(counted) and not all(row.in_index for row in holding):
        return "supported"
    return "partial"


def _grade(kind: VerdictKind, rows: list[Result | None], claims: Mapping[str, Claim]) -> Grade | None:
    """From the rows that show a verdict of this kind, and no others."""
    holding = _showing(rows)
    if kind == "unknown" or not holding:
        return None
    if kind == "absence":
        return _strongest(_grade_of_miss(row, claims[row.claim]) for row in holding if _found_nothing(row))
    if all(row and (row.outcome == "measured" or _found_nothing(row)) for row in rows):
        return "silent"
    return _strongest(row.evidence for row in holding if not _found_nothing(row))


def _showing(rows: list[Result | None]) -> list[Result]:
    """Those that hold and show something. A miss that is only a bound shows neither a finding nor an absence."""
    return [row for row in rows if row and row.outcome == "holds" and (row.exact or not _found_nothing(row))]


def _found_nothing(row: Result) -> bool:
    return row.absence or (row.value in (0, []) and row.value is not False and row.outcome == "holds")


def _grade_of_miss(row: Result, claim: Claim) -> Grade | None:
    """An author's `evidence` can lower it, but can't make more of a missing word than silence."""
    if row.absence and claim.evidence is None:
        return row.evidence
    return _weakest((row.evidence, PROBES.built_in(claim.probe).grade or "silent"))


def _strongest(grades: Iterable[Grade | None]) -> Grade | None:
    return min(filter(None, grades), key=_STRONGEST_FIRST.index, default=None)


def _weakest(grades: Iterable[Grade | None]) -> Grade | None:
    return max(filter(None, grades), key=_STRONGEST_FIRST.index, default=None)
