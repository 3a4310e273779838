"""What is wrong with an answer that only shows beside its question and its claims."""

from collections.abc import Iterator

from vendorprobe.audit.answers import Answer, Question
from vendorprobe.audit.model import Audit
from vendorprobe.audit.places import Key
from vendorprobe.errors import suggest


def answer_problems(audit: Audit) -> Iterator[tuple[Key, str]]:
    """Each one's key, and its sentence. Tables that failed on their own are passed over."""
    for vendor, answers in audit.answers.items():
        for name, answer in answers.items():
            found = list(_undefined_verdicts(answer, audit.questions[name])) if name in audit.questions else []
            if vendor in audit.vendors:
                found += _claims_of_others(answer, vendor, audit)
            yield from ((("answers", vendor, name, key), f"answers.{vendor}.{name}: {cause}") for key, cause in found)


def _undefined_verdicts(answer: Answer, question: Question) -> Iterator[tuple[str, str]]:
    given = [("verdict", answer.verdict), *(("parts", part.verdict) for part in answer.parts)]
    for key, verdict in dict.fromkeys(given):
        if verdict and question.verdicts and verdict not in question.verdicts:
            yield key, f"the question defines no verdict `{verdict}`. {suggest(verdict, question.verdicts)}"


def _claims_of_others(answer: Answer, vendor: str, audit: Audit) -> Iterator[tuple[str, str]]:
    for name in answer.claims:
        corpora = [audit.corpora.get(corpus) for corpus in audit.claims[name].corpus] if name in audit.claims else []
        if corpora and all(corpus and corpus.vendor != vendor for corpus in corpora):
            advice = f'Check it on a corpus with vendor = "{vendor}".'
            key = "rests_on" if name in answer.rests_on else "parts"
            yield key, f"claim `{name}` has no row for this vendor. {advice}"
