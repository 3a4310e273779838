"""Every error that vendorprobe raises on purpose.

VendorprobeError    a wrong call: exit 2
├── AuditError      a bad audit, with every problem and its place
└── RecordError     a run that can't be read or written
Unavailable         a surface can't be read: its rows are inconclusive, with this reason
DamagedCopy         a cached copy was damaged and has been dropped: the corpus is read again
Altered             stored evidence is not what its run recorded
Cancelled           the run was interrupted
"""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

Reason = Literal[
    "unreachable",
    "blocked",
    "rate-limited",
    "no-token",
    "gone",
    "moved",
    "no-control",
    "control-failed",
    "incomplete",
    "empty-scope",
    "too-large",
    "no-past",
    "error",
    "crash",
]


@dataclass(frozen=True, order=True)
class Problem:
    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}"


class VendorprobeError(Exception):
    """The call was wrong. The message says what to change."""


class AuditError(VendorprobeError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(set(problems))
        super().__init__("\n".join(map(str, self.problems)))


class RecordError(VendorprobeError):
    pass


class Unavailable(Exception):
    """`advice` goes into the record, so it names no credential, package index or path of this machine.

    Rows with the same advice are reported as one line: name the host, not the URL, when the host is the cause.
    """

    def __init__(self, reason: Reason, advice: str) -> None:
        super().__init__(advice)
        self.reason: Reason = reason
        self.advice = advice


def unreachable(host: str) -> Unavailable:
    """The same words whichever client failed, so that a host is one line in a report."""
    return Unavailable("unreachable", f"Could not reach {host}. Check the network and run again.")


class DamagedCopy(Exception):
    pass


class Altered(Exception):
    pass


class Cancelled(BaseException):
    pass


def suggest(name: str, known: Iterable[str]) -> str:
    """The sentence that follows "unknown <name>"."""
    names = sorted(known)
    if nearest := get_close_matches(name.lower(), names, n=1) or get_close_matches(name, names, n=1):
        return f"Did you mean `{nearest[0]}`?"
    if not names:
        return "None is defined."
    return f"Known: {', '.join(names[:20])}{', …' if len(names) > 20 else ''}."
