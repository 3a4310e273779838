"""The badge, which is red exactly when `check` would find a claim broken."""

from typing import Literal, NamedTuple

from vendorprobe.reports.gate.decision import decide
from vendorprobe.runs.drift.history import History


class Badge(NamedTuple):
    text: str
    tone: Literal["red", "amber", "green", "grey"]


def badge(history: History) -> Badge:
    decision = decide(history, allow_inconclusive=False, max_age=None)
    tally = decision.run.tally
    # A row that failed when it was last checked is still failing, however it fares today.
    failing = {seen.result.key for seen in decision.broken}
    unsettled = [row for row in decision.run.rows if row.result.outcome == "inconclusive" or row.may_be_known]
    counts = {
        "hold": tally.get("holds", 0),
        "fail": len(failing),
        "fail as known": sum(row.result.outcome == "fails" for row in decision.known),
        "inconclusive": sum(row.result.key not in failing for row in unsettled),
    }
    text = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count) or "none checked"
    if failing or decision.crashed:
        return Badge(text, "red")
    if decision.inconclusive:
        return Badge(text, "amber")
    return Badge(text, "green" if counts["hold"] else "grey")
