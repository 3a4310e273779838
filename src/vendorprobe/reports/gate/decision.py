"""Whether the newest run passes. It stays red until a claim is fixed or `known`."""

import datetime
from dataclasses import dataclass
from itertools import islice

from vendorprobe.reports.view import Row, RunView
from vendorprobe.runs.drift.changes import RowChange, changes
from vendorprobe.runs.drift.observation import History, Observation

# How many runs in a row a surface must be unreadable in before it is more than an outage.
UNREADABLE_RUNS = 3


@dataclass(frozen=True)
class Decision:
    run: RunView
    changes: list[RowChange]
    # Unacknowledged failures: each row's last conclusive result, so an outage today hides none.
    broken: list[Observation]
    inconclusive: list[Row]
    known: list[Row]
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
    last = [(row, history.last_conclusive(row.result.key)) for row in run.rows]
    broken = [
        seen
        for row, seen in last
        if seen and seen.result.outcome == "fails" and row.result.outcome != "skipped"
        if not row.is_known and not (row.claim.known and row.claim.known.covers("fails", None, seen.result.value))
    ]
    inconclusive = [row for row in run.rows if row.result.outcome == "inconclusive" and not row.is_known]
    days = (datetime.datetime.now(datetime.UTC) - history.newest.started) / datetime.timedelta(days=1)
    too_old = None
    if max_age is not None and days > max_age:
        too_old = f"The newest run is {days:.1f} days old, and --max-age is {max_age:g}. Has the schedule stopped?"
    if any(seen.run == history.newest.id for seen in broken):
        code = 1
    else:
        code = 3 if broken or too_old or (inconclusive and not allow_inconclusive) else 0
    return Decision(
        run,
        changes(history.baseline, history.current, whole=bool(history.baseline)),
        broken,
        inconclusive,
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


def _unreadable(history: History, inconclusive: list[Row]) -> dict[str, str]:
    """A corpus is readable in a run if any of its rows was anything but inconclusive."""
    read = {result.corpus for result in history.newest.results if result.outcome != "inconclusive"}
    dark = {r.result.corpus: r.result.advice or "" for r in inconclusive if r.corpus.kind != "unreadable"}
    dark = {name: why for name, why in dark.items() if name not in read}
    earlier = [outline for _, outline in islice(history.outlines(), UNREADABLE_RUNS - 1)] if dark else []
    outcomes = [{(r["corpus"], r["outcome"] == "inconclusive") for r in outline["results"]} for outline in earlier]
    return {
        name: why
        for name, why in dark.items()
        if len(earlier) == UNREADABLE_RUNS - 1 and all((name, True) in o and (name, False) not in o for o in outcomes)
    }
