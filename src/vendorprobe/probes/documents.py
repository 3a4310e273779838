"""What the probes that read documents share: a scope, its controls, its coverage, and capped, linked hits."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Annotated, Literal

from pydantic import AfterValidator

from vendorprobe import limits
from vendorprobe.audit.fields import Patterns, Text, css_selector
from vendorprobe.audit.model import Corpus
from vendorprobe.corpora.evidence import Hit, Measurement
from vendorprobe.corpora.interface import Unread, View
from vendorprobe.probes.controls.present import OwnControl, ask_presence
from vendorprobe.probes.interface import Bench, Probe
from vendorprobe.probes.scan.coverage import Account, account
from vendorprobe.probes.scan.survey import Scope


class ScopedClaim(Probe):
    paths: Patterns = ()
    exclude: Patterns = ()

    def scope(self, bench: Bench) -> Scope:
        return bench.survey.scope(self.paths, self.exclude)


class SearchingClaim(ScopedClaim):
    """A claim about what documents say, whose miss therefore needs a control."""

    control: OwnControl | None = None
    extract: Literal["all", "main"] | None = None
    select: Annotated[Text, AfterValidator(css_selector)] | None = None

    def scope(self, bench: Bench) -> Scope:
        return bench.survey.scope(self.paths, self.exclude, View(self.extract, self.select))

    def misfit(self, corpus: Corpus) -> str | None:
        if self.select and "markup" not in corpus.offers:
            return f"`select` needs web pages, and this is a `{corpus.kind}` corpus. Use `paths`."
        return super().misfit(corpus)


class Search:
    """A searching claim on one corpus, from asking for its controls to completing its measurement."""

    def __init__(self, claim: SearchingClaim, bench: Bench, scope: Scope | None = None) -> None:
        self.survey = bench.survey
        self.scope = scope or claim.scope(bench)
        self._controls = bench.present
        if (own := claim.control) and self.scope.entries:
            self._controls += (ask_presence(self.survey, self.scope, "own", None, own.present, own.at_least),)

    def account(self, unexamined: Mapping[str, Unread] | None = None) -> Account:
        return account(self.survey, self.scope, unexamined)

    def hits(self, hits: Iterable[Hit]) -> tuple[Hit, ...]:
        return tuple(self.survey.reader.hit(hit, self.scope.view) for hit in islice(hits, limits.HITS))

    def complete(self, measurement: Measurement, account: Account) -> Measurement:
        reader = self.survey.reader
        return replace(
            measurement,
            controls=(*(control() for control in self._controls), *measurement.controls, *reader.decoys()),
            doubts=(*account.doubts, *measurement.doubts),
            coverage=account.coverage,
            control_advice=reader.control_advice,
        )
