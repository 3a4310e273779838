"""What a probe provides."""

from abc import abstractmethod
from collections.abc import Generator, Iterator
from typing import Any, ClassVar, Self, final

from pydantic import ConfigDict, model_validator

from vendorprobe.audit.expect import Shape
from vendorprobe.audit.model import Claim, Corpus
from vendorprobe.audit.timeline import Timeline
from vendorprobe.probes.controls.present import Own
from vendorprobe.probes.inquiry import Inquiry, OpenCorpus
from vendorprobe.probes.measurement import Finding, Grade, Measurement

# A probe at work. At each `yield` the corpus is read once, for whatever all its claims have asked.
Steps = Generator[None, None, Finding]
Measuring = Generator[None, None, Measurement]


class Probe(Claim):
    """A way to measure a claim. Its fields are the claim's keys. The class attributes tell later stages what it is."""

    model_config = ConfigDict(extra="forbid")
    # One of the things that a corpus kind `offers`.
    needs: ClassVar[str] = "documents"
    # The grade of a row that holds. None: `documented` for a hit, `silent` for an absence.
    grade: ClassVar[Grade | None] = None
    # Whether it gives a count for each of its `terms`, and the title of a grid of such counts.
    counts_terms: ClassVar[bool] = False
    grid_title: ClassVar[str | None] = None
    # Whether its `text` is a quotation, which is expected to be there unless `expect` says otherwise.
    quotes: ClassVar[bool] = False
    # Whether its hits are what it found, so that one which comes or goes is news.
    hits_are_findings: ClassVar[bool] = True
    # Whether it runs the vendor's code. It then needs --experiments, and may say why there is no verdict.
    runs_code: ClassVar[bool] = False
    # Whether a replay meets the holes that the run met, even on a better copy.
    holes_are_pinned: ClassVar[bool] = True
    # What to try when a control fails.
    control_advice: ClassVar[str] = ""

    timeline: Timeline | None = None

    @abstractmethod
    def measure(self, inquiry: Any) -> Steps:
        """Asks its questions, yields, and returns what it found. Raises `Unavailable` for what can't be read."""

    def inquire(self, corpus: OpenCorpus) -> Inquiry:
        """The inquiry that `measure` is handed."""
        return Inquiry(self, corpus)

    @final
    def check(self, corpus: OpenCorpus) -> Measuring:
        """The only way from a finding to the judge."""
        inquiry = self.inquire(corpus)
        inquiry.ask_controls()
        finding = yield from self.measure(inquiry)
        yield
        return inquiry.conclude(finding)

    def own_control(self) -> Own | None:
        control = getattr(self, "control", None)
        return control if isinstance(control, Own) else None

    def miss_needs_control(self) -> bool:
        """False only where nothing is searched for, or where the probe shows by itself that it works."""
        return True

    def shape(self) -> Shape:
        """Of its value."""
        return "number"

    def needs_audit_folder(self) -> bool:
        """Whether it reads a file that is found from there."""
        return False

    def whereabouts(self, corpus: OpenCorpus) -> Generator[None, None, list[dict[str, Any]]]:
        """After a miss: the keys that may follow its subject to a new place, likeliest first. `paths` is seen to."""
        yield
        return []

    def landmarks(self) -> list[str]:
        """Words that the files which it is about are sure to have, for finding them again after a move."""
        return []

    def remarks(self) -> Iterator[str]:
        """For `lint`: what is valid in its keys, but probably not meant."""
        return iter(())

    def misfit(self, corpus: Corpus) -> str | None:
        if self.needs not in corpus.offers:
            return f"a `{self.probe}` probe can't read a `{corpus.kind}` corpus. Change one of them."
        if self.timeline and "releases" not in corpus.offers:
            return f"`timeline` needs releases, and a `{corpus.kind}` corpus has none. Use a package or a repository."
        return None

    @model_validator(mode="after")
    def _expect_fits(self) -> Self:
        if self.expect and (cause := self.expect.misfit(self.shape(), per_term=self.counts_terms)):
            raise ValueError(f"`expect` doesn't fit this probe: {cause}")
        if self.timeline and (self.needs != "documents" or self.runs_code):
            raise ValueError("`timeline` stands only on a claim that reads documents.")
        if self.timeline and self.timeline.holds_since and self.expect is None:
            raise ValueError("`holds_since` needs an `expect`, which says what it is that holds.")
        return self
