"""Whether the newest run passes. It stays red until a claim is fixed or `known`."""

import datetime
from collections import defaultdict
from dataclasses import dataclass

from vendorprobe.reports.view import RowView, RunView
from vendorprobe.runs.drift.answers import AnswerChange
from vendorprobe.runs.drift.changes import RowChange
from vendorprobe.runs.drift.history import History
from vendorprobe.runs.record.result import Outcome
from vendorprobe.runs.record.stored import Observation

# How many runs in a row a surface must be unreadable in before it is more than an outage.
UNREADABLE_RUNS = 3


@dataclass(frozen=True)
class Decision:
    """What `check` concludes from a history."""

    run: RunView
    changes: list[RowChange]
    answers: list[AnswerChange]
    # Unacknowledged failures: each row's last conclusive result, so an outage today hides none.
    broken: list[Observation]
    # With the rows that fail, but with only a bound at their `known` value.
    inconclusive: list[RowView]
    # Those of them in which we crashed. Nothing excuses that.
    crashed: list[RowView]
    known: list[RowView]
    # Claims whose `known` no longer applies.
    outdated: list[str]
    # Corpora that gave nothing in the last few runs, and why.
    unreadable: dict[str, str]
    too_old: str | None
    exit_code: int

    def place(self, claim: str) -> str:
        return self.run.record.places.get(claim, "")


def decide(history: History, *, allow_inconclusive: bool, max_age: float | None) -> Decision:
    run = RunView(history.newest)
    broken = [seen for row in run.rows if (seen := _unacknowledged_failure(history, row))]
    inconclusive = [
        row for row in run.rows if row.may_be_known or (row.result.outcome == "inconclusive" and not row.is_known)
    ]
    crashed = [row for row in inconclusive if row.result.reason == "crash"]
    days = (datetime.datetime.now(datetime.UTC) - history.newest.started) / datetime.timedelta(days=1)
    too_old = None
    if max_age is not None and days > max_age:
        too_old = f"The newest run is {days:.1f} days old, and --max-age is {max_age:g}. Has the schedule stopped?"
    if crashed or any(seen.run == history.newest.id for seen in broken):
        code = 1
    else:
        code = 3 if broken or too_old or (inconclusive and not allow_inconclusive) else 0
    return Decision(
        run,
        history.changes(),
        history.answer_changes(),
        broken,
        inconclusive,
        crashed,
        [row for row in run.rows if row.is_known],
        _outdated(run),
        _unreadable(history, inconclusive),
        too_old,
        code,
    )


def _unacknowledged_failure(history: History, row: RowView) -> Observation | None:
    if row.result.outcome in ("holds", "skipped"):
        return None

    def is_at_known(seen: Observation) -> bool:
        return row.claim.known is not None and row.claim.known.covers(seen.result.outcome, None, seen.result.value)

    seen = history.last_conclusive(row.result.key)
    if seen and not seen.result.exact and is_at_known(seen):
        # It settles nothing, so like an outage it hides no failure before it.
        seen = history.last_exact(row.result.key)
    return seen if seen and seen.result.outcome == "fails" and not is_at_known(seen) else None


def _outdated(run: RunView) -> list[str]:
    """A row that could not be checked may still be failing as acknowledged."""
    marked = dict.fromkeys(row.result.claim for row in run.rows if row.claim.known)
    unsettled = {
        row.result.claim
        for row in run.rows
        if row.is_known or (row.claim.known and row.claim.known.reason is None and row.result.value is None)
        if row.is_known or row.result.outcome in ("inconclusive", "skipped")
    }
    unsettled.update(row.result.claim for row in run.rows if row.may_be_known)
    return [claim for claim in marked if claim not in unsettled]


def _unreadable(history: History, inconclusive: list[RowView]) -> dict[str, str]:
    """A corpus is readable in a run if any of its rows was anything but inconclusive."""
    outcomes: dict[tuple[str, int], set[Outcome | None]] = defaultdict(set)
    for (_, corpus), over_the_runs in history.outcomes.items():
        for n, outcome in enumerate(over_the_runs[max(0, len(history.entries) - UNREADABLE_RUNS) :]):
            outcomes[corpus, n] |= {outcome} - {None}
    return {
        row.result.corpus: row.result.advice or ""
        for row in inconclusive
        if not row.is_closed and all(outcomes[row.result.corpus, n] == {"inconclusive"} for n in range(UNREADABLE_RUNS))
    }
