"""The audit, as far as it is the same for every corpus kind and probe.

`Corpus` and `Claim` keep the keys they don't know, so that a record opens without the kinds that made it. Each kind
subclasses one of them and forbids unknown keys.
"""

import datetime
import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import ConfigDict, Field, SerializeAsAny, model_validator

from vendorprobe import limits
from vendorprobe.audit.answers import Answer, Question
from vendorprobe.audit.effects import Effect
from vendorprobe.audit.expect import Expectation, Plain, Value
from vendorprobe.audit.fields import (
    CorpusIds,
    Patterns,
    Positive,
    Table,
    TermList,
    TermText,
    Text,
    WebAddress,
    refers_to,
)
from vendorprobe.errors import Reason

FORMAT = 1
# A claim's id, and that of one of its corpora.
RowKey = tuple[str, str]


class Source(Table):
    """Who published a claim."""

    title: Text
    date: datetime.date | None = None
    author: Text | None = None
    url: WebAddress | None = None
    note: Text | None = None


class Vendor(Table):
    name: Text
    url: WebAddress | None = None
    note: Text | None = None


class Corpus(Table):
    """A surface that claims are checked on."""

    model_config = ConfigDict(extra="allow")
    # What a probe can ask of this kind: "documents", "markup", "history", "package", "http" or "github".
    offers: ClassVar[frozenset[str]] = frozenset()

    kind: str
    vendor: Annotated[str, refers_to("vendors", "vendor")] | None = None
    note: Text | None = None
    exclude: Patterns = ()
    max_bytes: Positive = limits.DOCUMENT_BYTES


class Control(Table):
    """A term that a search must find on a corpus before its miss there is believed."""

    corpus: CorpusIds
    present: TermText
    at_least: Positive = 1
    paths: Patterns = ()


class Known(Table):
    """A failing or inconclusive result that the author has seen and accepts."""

    why: Text
    value: Plain | None = None
    reason: Reason | None = None

    @model_validator(mode="after")
    def _names_one_result(self) -> Self:
        if (self.value is None) == (self.reason is None):
            raise ValueError("needs either the failing `value` or the inconclusive `reason` that it acknowledges.")
        if self.reason == "crash":
            raise ValueError("can't acknowledge a crash. Report it, or take the claim out.")
        return self

    def covers(self, outcome: str, reason: Reason | None, value: Value | None) -> bool:
        """Whether it acknowledges exactly this result."""
        if outcome == "inconclusive":
            return self.reason == reason
        if isinstance(self.value, list) and isinstance(value, list):
            return outcome == "fails" and sorted(self.value) == sorted(value)
        return outcome == "fails" and self.value is not None and self.value == value


class Claim(Table):
    """A statement, with the probe and the corpora that check it."""

    model_config = ConfigDict(extra="allow")

    says: Text
    probe: str
    corpus: CorpusIds
    expect: Expectation | None = None
    source: Annotated[str, refers_to("sources", "source")] | None = None
    published: Plain | None = None
    evidence: Literal["source", "documented", "silent"] | None = None
    note: Text | None = None
    known: Known | None = None

    def misfit(self, corpus: Corpus) -> str | None:
        """Why this claim can't be checked on that corpus, if it can't."""
        return None

    @property
    def digest(self) -> str:
        """A hash of the definition. Defaults are left out so that a key added by a later release doesn't change it."""
        definition = self.model_dump(mode="json", exclude_defaults=True, exclude={"known", "corpus"})
        return hashlib.sha256(json.dumps(definition, sort_keys=True).encode()).hexdigest()


class Heading(Table):
    """The keys at the top of the audit file."""

    format: Literal[1] = 1
    title: Text
    disclosure: str = ""
    # For a reader who is new to the field: what is compared, who says so, and where the audit's own files are.
    about: Text | None = None
    publisher: Text | None = None
    repository: WebAddress | None = None


class Audit(Heading):
    """A whole audit, with its includes merged."""

    sources: dict[str, Source] = Field(default_factory=dict)
    vendors: dict[str, Vendor] = Field(default_factory=dict)
    terms: dict[str, TermList] = Field(default_factory=dict)
    effects: dict[str, Effect] = Field(default_factory=dict)
    questions: dict[str, Question] = Field(default_factory=dict)
    corpora: dict[str, SerializeAsAny[Corpus]] = Field(default_factory=dict)
    controls: dict[str, Control] = Field(default_factory=dict)
    claims: dict[str, SerializeAsAny[Claim]] = Field(default_factory=dict)
    answers: dict[str, dict[str, Answer]] = Field(default_factory=dict)

    # Where it was loaded from; never serialised. `places` maps "claims.ID" and the like to "file:line" below `folder`.
    folder: Path = Field(default=Path(), exclude=True)
    places: dict[str, str] = Field(default_factory=dict, exclude=True)

    def rows(self) -> Iterator[RowKey]:
        """Every (claim, corpus) pair, in the order of the report."""
        return ((name, corpus) for name, claim in self.claims.items() for corpus in claim.corpus)

    def rows_behind(self, vendor: str, question: str) -> list[RowKey]:
        """Those that an answer rests on."""
        return self.rows_of(vendor, self.answers[vendor][question].claims)

    def rows_of(self, vendor: str, claims: Iterable[str]) -> list[RowKey]:
        """Those of these claims that are on the vendor's own corpora."""
        return [
            (claim, corpus)
            for claim in claims
            for corpus in self.claims[claim].corpus
            if self.corpora[corpus].vendor == vendor
        ]

    def controls_on(self, corpus: str) -> dict[str, Control]:
        return {name: control for name, control in self.controls.items() if corpus in control.corpus}
