"""What kind of thing a verdict is: a finding, an absence, or an admission that it can't be known."""

from typing import Literal

VerdictKind = Literal["finding", "absence", "unknown"]

CLOSED = "closed"
# The verdicts that the audit format itself defines. Any other is a finding.
_BUILT_IN: dict[str, VerdictKind] = {
    CLOSED: "unknown",
    **dict.fromkeys(("nothing found", "found nothing", "none found", "not found"), "absence"),
}


def built_in_kind(verdict: str) -> VerdictKind:
    return _BUILT_IN.get(verdict.lower(), "finding")
