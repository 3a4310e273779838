"""What our own words mean, for a reader who has never met them. Every format defines them from here."""

from vendorprobe.errors import Reason
from vendorprobe.probes.measurement import Grade
from vendorprobe.runs.record.result import AnswerStatus, Outcome

OUTCOMES: dict[Outcome, str] = {
    "holds": "What was found meets the claim.",
    "fails": "What was found contradicts the claim.",
    "inconclusive": "The check can’t tell, and says why.",
    "measured": "A figure is reported, and nothing was claimed about it.",
    "skipped": "An experiment that this run left out.",
}
STATUSES: dict[AnswerStatus, str] = {
    "supported": "Every check behind it holds. Skipped experiments and bare figures are not counted.",
    "partial": "Some checks hold and the rest could not be made, or all are counts in a search index.",
    "contested": "A check behind it fails, so the verdict may be out of date.",
    "unverified": "No check behind it holds, so the verdict is withheld.",
}
GRADES: dict[Grade, str] = {
    "observed": "Seen by running the published code with a scripted model. It says nothing of a hosted product.",
    "source": "Read in the code.",
    "documented": "Stated in the published text.",
    "silent": "Searched for and not found, which is weaker than “no”.",
}
# The same, to end the sentence "It rests on …".
BASES: dict[Grade, str] = {
    "observed": "running the code",
    "source": "reading the code",
    "documented": "what the published text states",
    "silent": "searches that found nothing",
}
# For a verdict that its question doesn't define.
KINDS = {
    "nothing": "It was searched for and not found on the surfaces that were read.",
    "closed": "It can’t be read from outside.",
    "unchecked": "This run has no result that bears an answer out.",
}
_CAUSES: dict[Reason | None, str] = {
    None: "not read whole",
    "no-token": "no access token",
    "no-control": "no control",
    "control-failed": "a control failed",
    "empty-scope": "nothing to read there",
    "too-large": "too large",
    "no-past": "no copy of that date",
    "error": "an error",
    "crash": "our own crash",
}


def cause(reason: Reason | None) -> str:
    """A reason in a few plain words. Most reasons are such words already."""
    return _CAUSES.get(reason, str(reason))
