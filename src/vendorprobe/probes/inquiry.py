"""The one rule, kept on behalf of every probe: its controls are run, its coverage counted, an empty scope refused."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, TypeVar, cast

from vendorprobe import limits
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.evidence import ControlResult, Hit
from vendorprobe.corpora.interface import CorpusKind, Documents
from vendorprobe.lazy import slow_property
from vendorprobe.probes.controls.present import Pending, Presence
from vendorprobe.probes.measurement import Finding, Measurement
from vendorprobe.probes.scan.coverage import Account
from vendorprobe.probes.scan.survey import Survey

if TYPE_CHECKING:
    from vendorprobe.probes.interface import Probe

T = TypeVar("T")


class OpenCorpus:
    """One corpus while it is being read, shared by all the claims on it."""

    def __init__(self, kind: CorpusKind, visit: Visit) -> None:
        self.kind, self.visit = kind, visit
        self.reader = kind.open(visit)
        self._shared: dict[Any, Any] = {}

    @slow_property
    def survey(self) -> Survey:
        return Survey(cast(Documents, self.reader), self.kind, self.visit)

    @property
    def is_surveyed(self) -> bool:
        return "survey" in vars(self)

    def shared(self, make: "Callable[[OpenCorpus], T]") -> T:
        """`make(self)`, computed once however many claims ask."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(T, self._shared[make])


class Inquiry:
    """One claim on one corpus.

    This class knows no way to search a surface, so a miss that needs a control stays inconclusive. A subclass says
    how to look for a control's term there, and how to account for what was read.
    """

    def __init__(self, claim: "Probe", corpus: OpenCorpus) -> None:
        self.claim, self.corpus = claim, corpus
        self._controls: list[Pending] = []

    def look_for(self, control: Presence) -> Pending | None:
        """Starts the search for a control's term. None where that can't be done."""
        return None

    def decoys(self) -> tuple[ControlResult, ...]:
        return ()

    def account(self) -> Account | None:
        """What was read of the claim's scope. Raises `Unavailable` if that is nothing."""
        return None

    def link(self, hit: Hit) -> Hit:
        return hit

    @property
    def control_advice(self) -> str:
        return self.claim.control_advice

    def ask_controls(self) -> None:
        """Each of the corpus's controls, and the claim's own."""
        visit = self.corpus.visit
        wanted = [
            Presence("present", name, each.present, each.at_least, each.paths)
            for name, each in visit.audit.controls_on(visit.name).items()
        ]
        if own := self.claim.own_control():
            wanted.append(Presence("own", None, own.present, own.at_least))
        self._controls = [pending for control in wanted if (pending := self.look_for(control))]

    def conclude(self, finding: Finding) -> Measurement:
        measurement = Measurement(
            **{field.name: getattr(finding, field.name) for field in fields(Finding)},
            needs_control=self.claim.miss_needs_control(),
            control_advice=self.control_advice,
        )
        if not finding.read:
            return measurement
        controls = [result for pending in self._controls if (result := pending())]
        decoys, account = self.decoys(), self.account()
        return replace(
            measurement,
            hits=tuple(map(self.link, finding.hits[: limits.HITS])),
            set_aside=tuple(map(self.link, finding.set_aside[: limits.HITS])),
            nearest=finding.nearest and self.link(finding.nearest),
            controls=(*controls, *finding.controls, *decoys),
            doubts=(*account.doubts, *finding.doubts) if account else finding.doubts,
            coverage=account.coverage if account else None,
        )
