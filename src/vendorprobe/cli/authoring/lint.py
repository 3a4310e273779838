"""What is valid in an audit but probably not meant."""

from collections.abc import Iterator
from typing import cast

from vendorprobe.audit.answers import Part, Question
from vendorprobe.audit.model import Audit
from vendorprobe.audit.patterns import pointless
from vendorprobe.corpora.registry import KINDS
from vendorprobe.errors import Problem
from vendorprobe.probes.interface import Probe
from vendorprobe.probes.registry import PROBES

# A table's key in `Audit.places`, and the sentence.
Remark = tuple[str, str]


def lint_audit(audit: Audit) -> list[Problem]:
    remarks = [remark for name, claim in audit.claims.items() for remark in _on_claim(audit, name, cast(Probe, claim))]
    remarks += [*_pointless_patterns(audit), *_unused(audit), *_unanswered(audit)]
    problems = []
    for key, cause in remarks:
        file, _, line = audit.places[key].rpartition(":")
        problems.append(Problem(file, int(line), f"{key}: {cause}"))
    return sorted(problems)


def _on_claim(audit: Audit, name: str, claim: Probe) -> Iterator[Remark]:
    key, expect = f"claims.{name}", claim.expect
    bare = [c for c in claim.corpus if not audit.controls_on(c) and not KINDS[audit.corpora[c].kind].is_closed]
    if expect and expect.is_absence and bare and claim.miss_needs_control() and not getattr(claim, "control", None):
        yield key, f"an absence with no control on {', '.join(bare)} can never hold. Add one to [controls]."
    if expect and expect.model_fields_set == {"at_least"} and expect.at_least == 0:
        yield key, "`at_least = 0` can never fail. Leave `expect` out to only measure."
    yield from ((key, remark) for remark in claim.remarks())


def _pointless_patterns(audit: Audit) -> Iterator[Remark]:
    for table, entries in (("claims", audit.claims), ("corpora", audit.corpora), ("controls", audit.controls)):
        for name, entry in entries.items():
            for key in ("paths", "exclude"):
                yield from ((f"{table}.{name}", cause) for cause in pointless(key, getattr(entry, key, ())))


def _unused(audit: Audit) -> Iterator[Remark]:
    used = {corpus for _, corpus in audit.rows()}
    for name, corpus in audit.corpora.items():
        if name not in used and not KINDS[corpus.kind].is_closed:
            yield f"corpora.{name}", "this corpus is unused. Name it in a claim, or remove it."
    cited = {claim.source for claim in audit.claims.values()}
    for name in audit.sources.keys() - cited:
        yield f"sources.{name}", "this source is unused. Name it in a claim, or remove it."


def _unanswered(audit: Audit) -> Iterator[Remark]:
    for vendor in audit.vendors:
        answers = audit.answers.get(vendor, {})
        for name, question in audit.questions.items():
            if name not in answers and vendor in (question.vendors or audit.vendors):
                yield f"vendors.{vendor}", f"no answer to `{name}`. Add [answers.{vendor}.{name}]."
        for name, answer in answers.items():
            for part in answer.parts or (answer.headline,):
                if cause := _on_part(audit, audit.questions[name], part):
                    yield f"answers.{vendor}.{name}", f"in `{part.of}`, {cause}" if part.of else cause


def _on_part(audit: Audit, question: Question, part: Part) -> str | None:
    claims = [audit.claims[name] for name in part.rests_on]
    # An experiment with no `expect` can still say "no such operation".
    if all(claim.expect is None and not PROBES[claim.probe].runs_code for claim in claims):
        return "no claim that it rests on has an `expect`, so it stays unverified."
    is_absence = part.verdict in question.verdicts and question.kind_of(part.verdict) == "absence"
    if is_absence and not any(claim.expect and claim.expect.is_absence for claim in claims):
        return f"`{part.verdict}` is an absence, but no claim that it rests on expects one, so it gets no grade."
    return None
