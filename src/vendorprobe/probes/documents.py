"""Claims on a corpus's files or pages, and the inquiry that searches them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator

from vendorprobe import limits
from vendorprobe.audit.fields import Patterns, Text, css_selector
from vendorprobe.audit.model import Corpus
from vendorprobe.corpora.evidence import ControlResult, Hit
from vendorprobe.corpora.interface import View
from vendorprobe.corpora.unread import Unread
from vendorprobe.probes.controls.present import OwnControl, Pending, Presence
from vendorprobe.probes.inquiry import Inquiry, OpenCorpus
from vendorprobe.probes.interface import Probe
from vendorprobe.probes.measurement import Finding, Measurement
from vendorprobe.probes.scan.coverage import Account, account
from vendorprobe.probes.scan.document import Examiner
from vendorprobe.probes.scan.findings import Findings
from vendorprobe.probes.scan.pictured import with_pictures
from vendorprobe.probes.scan.scope import Scope
from vendorprobe.probes.scan.standing import is_test

F = TypeVar("F")


class ScopedClaim(Probe):
    """A claim on some of a corpus's entries."""

    paths: Patterns = ()
    exclude: Patterns = ()

    def view(self) -> View:
        return View()

    def suffixes(self) -> tuple[str, ...]:
        """In lower case, the endings of the only files that it is about. Empty for all."""
        return ()

    def inquire(self, corpus: OpenCorpus) -> Inquiry:
        return Search(self, corpus)


class SearchingClaim(ScopedClaim):
    """A claim about what documents say."""

    control: OwnControl | None = None
    extract: Literal["all", "main"] | None = None
    select: Annotated[Text, AfterValidator(css_selector)] | None = None

    def view(self) -> View:
        return View(self.extract, self.select)

    def misfit(self, corpus: Corpus) -> str | None:
        if self.select and "markup" not in corpus.offers:
            return f"`select` needs web pages, and this is a `{corpus.kind}` corpus. Use `paths`."
        return super().misfit(corpus)


class Search(Inquiry):
    """A document in scope counts as searched only if a question was put to it through `ask`, and was answered."""

    def __init__(self, claim: ScopedClaim, corpus: OpenCorpus) -> None:
        super().__init__(claim, corpus)
        self.survey = corpus.survey
        self.scope = self.survey.scope(claim.paths, claim.exclude, claim.view(), claim.suffixes())
        self._asked: list[Findings[Any]] = []
        self._notes: tuple[str, ...] = ()

    def ask(self, examiner: Examiner[F], part: Scope | None = None) -> Findings[F]:
        """Of the whole scope, or of a part of it. The findings are there after the next `yield`."""
        self._asked.append(findings := self.survey.ask(examiner, part or self.scope))
        return findings

    def look_for(self, control: Presence) -> Pending | None:
        scope = self.scope if control.kind == "own" else self.survey.scope(control.paths)
        return control.ask(self.survey, scope) if scope.entries or control.kind == "present" else None

    def decoys(self) -> tuple[ControlResult, ...]:
        return self.survey.reader.decoys()

    def seen(self) -> Account:
        """The coverage so far."""
        holes: dict[str, Unread] = {}
        if not any(findings.scope is self.scope for findings in self._asked):
            asked = {entry.path for findings in self._asked for entry in findings.scope.files}
            holes = {entry.path: Unread("not examined") for entry in self.scope.files if entry.path not in asked}
        for findings in self._asked:
            holes |= findings.unexamined
        return account(self.survey, self.scope, holes, binaries=self._reads_everything)

    @property
    def _reads_everything(self) -> bool:
        """Whether the claim is about all that a reader could find, not about source code or a listing."""
        return any(findings.reads_binaries for findings in self._asked)

    def account(self) -> Account:
        seen = self.seen()
        if self._reads_everything:
            seen = with_pictures(seen, self.survey, self.scope)
        if isinstance(self.claim, SearchingClaim) and not self.claim.paths:
            seen = replace(seen, doubts=(*seen.doubts, *self.survey.reader.elsewhere()))
        self._notes = seen.notes
        return seen.require_text()

    def conclude(self, finding: Finding) -> Measurement:
        measurement = super().conclude(finding)
        notes = (*measurement.notes, *self._notes)
        if self._reads_everything and not finding.value and (pictures := len(self.scope.pictures)):
            notes += (f"Text in pictures is not read, and the scope has {pictures:,}.",)
        return replace(measurement, notes=notes)

    def link(self, hit: Hit) -> Hit:
        if self.survey.has_files and is_test(hit.path):
            hit = hit.model_copy(update={"in_test": True})
        return self.survey.reader.hit(hit, self.scope.view)

    @property
    def control_advice(self) -> str:
        return self.survey.reader.control_advice


def first_hits(hits: Iterable[Hit]) -> tuple[Hit, ...]:
    """As many as a row lists."""
    return tuple(islice(hits, limits.HITS))
