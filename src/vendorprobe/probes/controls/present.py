"""The `present` and `own` controls: a known term must be found, by the same matcher, in this run."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Literal

from pydantic import BeforeValidator

from vendorprobe.audit.fields import Positive, Table, TermText
from vendorprobe.corpora.evidence import ControlResult
from vendorprobe.probes.scan.survey import Scope, Survey
from vendorprobe.probes.scan.tally import Tallier
from vendorprobe.probes.scan.terms import Term

Pending = Callable[[], ControlResult]


class Own(Table):
    present: TermText
    at_least: Positive = 1


OwnControl = Annotated[
    Own,
    BeforeValidator(
        lambda value: {"present": value} if isinstance(value, str) else value, json_schema_input_type=str | Own
    ),
]


def presence(kind: Literal["present", "own"], name: str | None, term: str, at_least: int, found: int) -> ControlResult:
    where = "on this surface" if kind == "present" else "in the claim's scope"
    detail = f"“{term}” was found {found:,} time{'s' * (found != 1)} {where} (at least {at_least:,} needed)."
    return ControlResult(kind=kind, id=name, term=term, found=found, passed=found >= at_least, detail=detail)


def ask_presence(
    survey: Survey, scope: Scope, kind: Literal["present", "own"], name: str | None, term: str, at_least: int
) -> Pending:
    findings = survey.ask(Tallier(survey.matcher, (Term(term),)), scope)
    return cache(lambda: presence(kind, name, term, at_least, sum(t.found for (t,) in findings.found.values())))
