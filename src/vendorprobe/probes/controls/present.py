"""The `present` and `own` controls: a known term must be found, by the same matcher, in this run."""

from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator

from vendorprobe.audit.fields import Positive, Table, TermText
from vendorprobe.corpora.evidence import ControlResult
from vendorprobe.probes.scan.scope import Scope
from vendorprobe.probes.scan.survey import Survey
from vendorprobe.probes.scan.tally import Tallier, Tally
from vendorprobe.probes.scan.terms import Term

# Gives the result once the corpus has been read. None if it could not be had.
Pending = Callable[[], ControlResult | None]


class Own(Table):
    """A claim's `control`."""

    present: TermText
    at_least: Positive = 1


OwnControl = Annotated[
    Own,
    BeforeValidator(
        lambda value: {"present": value} if isinstance(value, str) else value, json_schema_input_type=str | Own
    ),
]


class Presence(NamedTuple):
    """A control to run."""

    kind: Literal["present", "own"]
    id: str | None
    term: str
    at_least: int
    paths: tuple[str, ...] = ()

    def ask(self, survey: Survey, scope: Scope) -> Pending:
        findings = survey.ask(Tallier(survey.matcher, (Term(self.term),)), scope)
        return lambda: self.result(findings.total(_hits))

    def result(self, found: int) -> ControlResult:
        where = "on this surface" if self.kind == "present" else "in the claim's scope"
        times = "time" if found == 1 else "times"
        detail = f"“{self.term}” was found {found:,} {times} {where} (at least {self.at_least:,} needed)."
        passed = found >= self.at_least
        return ControlResult(kind=self.kind, id=self.id, term=self.term, found=found, passed=passed, detail=detail)


def _hits(tallies: tuple[Tally, ...]) -> int:
    return sum(tally.found for tally in tallies)
