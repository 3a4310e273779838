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
    last = [(row, history.last_conclusive(row.result.key)) for row in run.rows if row.result.outcome != "holds"]
    broken = [
        seen
        for row, seen in last
        if seen and seen.result.outcome == "fails" and row.result.outcome != "skipped"
        if not (row.claim.known and row.claim.known.covers("fails", None, seen.result.value))
    ]
    inconclusive = [row for row in run.rows if row.result.outcome == "inconclusive" and not row.is_known]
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


def _outdated(run: RunView) -> list[str]:
    """A row that could not be checked may still be failing as acknowledged."""
    marked = dict.fromkeys(row.result.claim for row in run.rows if row.claim.known)
    unsettled = {
        row.result.claim
        for row in run.rows
        if row.is_known or (row.claim.known and row.claim.known.reason is None and row.result.value is None)
        if row.is_known or row.result.outcome in ("inconclusive", "skipped")
    }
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
