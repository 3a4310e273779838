"""What a probe provides, and what it is handed."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Literal, Self, cast

from pydantic import ConfigDict, model_validator

from vendorprobe.audit.expect import Shape
from vendorprobe.audit.model import Claim, Corpus
from vendorprobe.corpora.access import Session
from vendorprobe.corpora.evidence import Measurement
from vendorprobe.corpora.interface import CorpusKind, Documents, Reader
from vendorprobe.probes.controls.present import Pending, ask_presence
from vendorprobe.probes.scan.survey import Survey

if TYPE_CHECKING:
    from vendorprobe.corpora.git.kind import GitReader
    from vendorprobe.probes.history.versions import Past

Evidence = Literal["observed", "source", "documented", "silent"]
Measure = Callable[[], Measurement]


class Bench:
    """One open corpus, shared by all the claims on it."""

    def __init__(self, name: str, reader: Reader, session: Session) -> None:
        self.name, self.reader, self.session = name, reader, session
        self.corpus = session.audit.corpora[name]
        self.controls = session.audit.controls_on(name)

    @cached_property
    def survey(self) -> Survey:
        assert isinstance(self.reader, Documents)
        return Survey(self.reader, cast(CorpusKind, self.corpus), self.session)

    @cached_property
    def past(self) -> "Past":
        from vendorprobe.probes.history.versions import Past

        return Past(cast("GitReader", self.reader))

    @property
    def is_surveyed(self) -> bool:
        return "survey" in self.__dict__

    @cached_property
    def present(self) -> tuple[Pending, ...]:
        """The corpus's present controls, asked of the survey."""
        return tuple(
            ask_presence(self.survey, self.survey.scope(each.paths), "present", name, each.present, each.at_least)
            for name, each in self.controls.items()
        )


class Probe(Claim):
    model_config = ConfigDict(extra="forbid")
    # One of the things that a corpus kind `offers`.
    needs: ClassVar[str] = "documents"
    # The grade of a row that holds. None: `documented` for a hit, `silent` for an absence.
    grade: ClassVar[Evidence | None] = None
    counts_terms: ClassVar[bool] = False

    @abstractmethod
    def prepare(self, bench: Bench) -> Measure:
        """Asks the survey what it needs. The result is called after the survey has run. Both raise `Unavailable`."""

    def shape(self) -> Shape:
        return "number"

    def skipped(self, session: Session) -> str | None:
        """Why this run leaves the claim out, if it does. The corpus need not open for that."""
        return None

    def misfit(self, corpus: Corpus) -> str | None:
        if self.needs not in corpus.offers:
            return f"a `{self.probe}` probe can't read a `{corpus.kind}` corpus. Change one of them."
        return None

    @model_validator(mode="after")
    def _expect_fits(self) -> Self:
        if self.expect and (cause := self.expect.misfit(self.shape(), per_term=self.counts_terms)):
            raise ValueError(f"`expect` doesn't fit this probe: {cause}")
        return self
