"""What kind of thing a verdict is: a finding, an absence, or an admission that it can't be known."""

import re
from typing import Literal

from vendorprobe.audit.fields import Table, Text

VerdictKind = Literal["finding", "absence", "unknown"]

CLOSED = "closed"
# The verdicts that the audit format itself defines. Any other is a finding.
_BUILT_IN: dict[str, VerdictKind] = {
    CLOSED: "unknown",
    **dict.fromkeys(("nothing found", "found nothing", "none found", "not found"), "absence"),
}


class Verdict(Table):
    """One of the answers that a question allows."""

    means: Text
    kind: VerdictKind = "finding"
    # What reports call it, if not by its key.
    label: Text | None = None


def built_in_kind(verdict: str) -> VerdictKind:
    return _BUILT_IN.get(re.sub(r"[-_]", " ", verdict.lower()), "finding")
