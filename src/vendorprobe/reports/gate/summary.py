"""A decision as an outline of plain lines, and as JSON."""

from collections.abc import Iterator

from vendorprobe.errors import Reason
from vendorprobe.reports import changes, news, wording
from vendorprobe.reports.gate.decision import Decision
from vendorprobe.reports.view import RowView
from vendorprobe.runs.record.result import Result
from vendorprobe.runs.record.stored import Observation

_VERDICTS = {0: "Passes", 1: "Fails", 3: "Inconclusive"}


def verdict(decision: Decision) -> str:
    counts = ", ".join(f"{count} {outcome}" for outcome, count in decision.run.tally.items())
    known = f" ({len(decision.known)} known)" if decision.known else ""
    return f"{_VERDICTS[decision.exit_code]}: run {decision.run.record.id}, {counts or 'no rows'}{known}."


def failure(decision: Decision, seen: Observation) -> list[str]:
    """The finding, and what changed if it is new."""
    change = next((c for c in decision.changes if c.kind == "broke" and c.subject == seen), None)
    return [*_finding(decision, seen), *(changes.details(change) if change else ())]


def _finding(decision: Decision, seen: Observation) -> Iterator[str]:
    yield from changes.finding(seen)
    if seen.run != decision.run.record.id:
        yield f"as of {seen.date}; it could not be checked today"


def outline(decision: Decision) -> Iterator[tuple[int, str]]:
    yield from news.outline(decision.answers)
    yield from changes.outline(decision.changes)
    if decision.broken:
        yield 0, f"Failing ({len(decision.broken)})"
    for seen in decision.broken:
        yield 1, f"{decision.place(seen.result.claim)}: {seen.result.claim}: {seen.claim.says}"
        yield from ((2, line) for line in (*_finding(decision, seen), *wording.correction(seen.result)))
    if causes := inconclusive_causes(decision):
        yield 0, f"Inconclusive ({len(decision.inconclusive)})"
    for cause, rows in causes.items():
        yield 1, f"{wording.plural(len(rows), 'row')}, {cause}"
        yield 2, "; ".join(f"{row.claim} on {row.corpus}" for row in rows)
        yield from ((2, line) for row in rows for line in wording.correction(row))
    if decision.crashed:
        yield 0, "A crash is no outage, so it fails the check even with --allow-inconclusive."
    if decision.outdated:
        yield 0, "A `known` that no longer applies"
        yield from (
            (1, f"{decision.place(claim)}: {claim}: remove or update its `known`") for claim in decision.outdated
        )
    if decision.too_old:
        yield 0, decision.too_old


def inconclusive_causes(decision: Decision) -> dict[str, list[Result]]:
    causes: dict[str, list[Result]] = {}
    for row in decision.inconclusive:
        reason, advice = doubt(row)
        causes.setdefault(f"{reason}: {advice}", []).append(row.result)
    return causes


def doubt(row: RowView) -> tuple[Reason | None, str]:
    """Why the check can't settle a row, and what to do."""
    advice = row.result.advice or ""
    if row.may_be_known:
        return "incomplete", f"Found {row.today}, which may be more than `known` acknowledges. {advice}".strip()
    return row.result.reason, advice


def as_json(decision: Decision) -> dict[str, object]:
    return {
        "run": decision.run.record.id,
        "exit": decision.exit_code,
        "failing": [{"claim": s.result.claim, "corpus": s.result.corpus, "run": s.run} for s in decision.broken],
        "inconclusive": [
            {"claim": row.result.claim, "corpus": row.result.corpus, "reason": doubt(row)[0]}
            for row in decision.inconclusive
        ],
        "known": [row.result.model_dump(include={"claim", "corpus"}) for row in decision.known],
        "outdated_known": decision.outdated,
        "too_old": decision.too_old is not None,
        "changes": [changes.as_json(change) for change in decision.changes],
        "answers": [news.as_json(change) for change in decision.answers],
    }
