"""The one rule: a miss proves nothing until the instrument is shown to work and the surface was read whole."""

from vendorprobe.audit.expect import Expect
from vendorprobe.corpora.evidence import Doubt
from vendorprobe.errors import Reason
from vendorprobe.probes.interface import Probe
from vendorprobe.probes.measurement import Grade, Measurement
from vendorprobe.runs.judge.expectation import is_bounded, meets
from vendorprobe.runs.record.result import Outcome, Result

# Any other reason is more specific than these, and wins over them.
_VAGUE: tuple[Reason, ...] = ("control-failed", "incomplete", "no-control")
_NO_CONTROL = Doubt(
    "no-control",
    "Nothing shows that this search works here. Add a [controls] entry for the corpus, or `control` to the claim.",
)
_UNJUDGED = Doubt("error", "The probe measured nothing that `expect` speaks of. Check the claim's keys.")


def judge(name: str, corpus: str, claim: Probe, measurement: Measurement) -> Result:
    """`name` and `corpus` are the row's ids."""
    doubt = _doubt(claim.expect, measurement)
    exact = measurement.read and not measurement.skipped and doubt is None
    outcome = _outcome(claim.expect, measurement, doubt, exact)
    why = (doubt or _UNJUDGED) if outcome == "inconclusive" else measurement.because
    explanation = why or doubt
    hint = measurement.advice if outcome == "fails" else None
    absence = _is_absence(claim.expect, measurement)
    return Result(
        claim=name,
        corpus=corpus,
        outcome=outcome,
        reason=why.reason if why else None,
        advice=explanation.advice if explanation else hint,
        value=measurement.value,
        exact=exact,
        by_term=dict(measurement.by_term),
        by_file=dict(measurement.by_file),
        hits=measurement.hits,
        controls=measurement.controls,
        evidence=_grade(claim, measurement, absence) if outcome == "holds" else None,
        absence=absence,
        in_index=measurement.in_index,
        set_aside=measurement.set_aside,
        nearest=measurement.nearest,
        changes=measurement.changes,
        coverage=measurement.coverage,
        notes=measurement.notes,
        command=measurement.command,
        corrected=measurement.corrected,
    )


def _outcome(expect: Expect | None, measurement: Measurement, doubt: Doubt | None, exact: bool) -> Outcome:
    if measurement.skipped:
        return "skipped"
    if doubt and doubt.reason == "crash":
        return "inconclusive"
    if not measurement.read or any(c.kind == "decoy" and not c.passed for c in measurement.controls):
        return "inconclusive"
    if expect is None:
        return "measured" if exact or is_bounded(measurement.value) else "inconclusive"
    truth = meets(expect, measurement.value, measurement.by_term, exact=exact)
    if truth is None:
        return "inconclusive"
    return "holds" if truth else "fails"


def _doubt(expect: Expect | None, measurement: Measurement) -> Doubt | None:
    """The most specific reason why the measurement is not exact."""
    doubts = list(measurement.doubts)
    for control in measurement.controls:
        if not control.passed:
            advice = "Correct the pattern or the specimen." if control.kind == "planted" else measurement.control_advice
            doubts.append(Doubt("control-failed", f"A control failed: {control.detail} {advice}".strip()))
    vouched = any(control.kind in ("present", "own") for control in measurement.controls)
    if measurement.read and measurement.needs_control and not vouched and _has_miss(expect, measurement):
        doubts.append(_NO_CONTROL)
    if crashes := [doubt for doubt in doubts if doubt.reason == "crash"]:
        return crashes[0]
    return min(doubts, key=lambda d: _VAGUE.index(d.reason) if d.reason in _VAGUE else -1, default=None)


def _has_miss(expect: Expect | None, measurement: Measurement) -> bool:
    if expect and expect.each and not all(measurement.by_term.values()):
        return True
    return not measurement.value or bool(expect and expect.lacks)


def _is_absence(expect: Expect | None, measurement: Measurement) -> bool:
    if expect is None:
        return measurement.read and measurement.value in (0, []) and measurement.value is not False
    return expect.is_absence


def _grade(claim: Probe, measurement: Measurement, absence: bool) -> Grade:
    grade = claim.evidence or claim.grade or ("silent" if absence else "documented")
    return measurement.demoted[1] if measurement.demoted and measurement.demoted[0] == grade else grade
