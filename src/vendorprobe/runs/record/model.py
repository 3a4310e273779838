"""`run.json`: everything that `verify`, `diff` and the reports need, without the audit file."""

import datetime
from typing import Self

from pydantic import Field, model_validator

from vendorprobe.audit.model import Audit
from vendorprobe.corpora.access import Pin
from vendorprobe.corpora.evidence import Coverage, Gap, Hit, Recorded
from vendorprobe.errors import Reason
from vendorprobe.runs.record.result import Result, Standing

FORMAT = 1


class Options(Recorded):
    """Those of `run` that decide which rows a record has, and what is in them."""

    only: tuple[str, ...] = ()
    # (I, N), from 1.
    shard: tuple[int, int] | None = None
    as_of: datetime.date | None = None
    experiments: bool = False
    excerpts: bool = True

    @property
    def is_partial(self) -> bool:
        """Such a run is never "the newest run"."""
        return bool(self.only or self.shard or self.as_of)


class CorpusRecord(Recorded):
    """What a run read of one corpus."""

    surface: str
    pin: str | None
    date: str | None
    unread: tuple[Gap, ...]
    version: str | None = None
    coverage: Coverage | None = None
    # Why it could not be opened.
    reason: Reason | None = None
    advice: str | None = None
    notes: tuple[str, ...] = ()
    command: str | None = None
    # The resolved versions in an experiment's environment.
    installed: dict[str, str] = Field(default_factory=dict)
    # For timelines: all that there were, oldest first, and what was read of some.
    releases: tuple[str, ...] = ()
    earlier: "dict[str, CorpusRecord]" = Field(default_factory=dict)

    def as_pin(self, versions: dict[str, str]) -> Pin | None:
        """`versions` are those of its run."""
        unread = {gap.path: gap.cause for gap in self.unread}
        return Pin(self.pin, unread, self.date, versions) if self.pin else None


class Record(Recorded):
    """One run."""

    format: int
    id: str
    started: datetime.datetime
    finished: datetime.datetime
    # Of the program and its extractors.
    versions: dict[str, str]
    # A digest of the program that made it. Only the same one is sure to word things the same.
    build: str | None = None
    options: Options
    # The audit's folder, relative to the run's. Only when a corpus needs it, and the run lies in or beside it.
    home: str | None = None
    # Those that the run was to read, and every `unreadable` one.
    corpora: dict[str, CorpusRecord]
    results: tuple[Result, ...]
    answers: tuple[Standing, ...]
    claim_hashes: dict[str, str]
    # Each claim's "file:line", below the audit's folder.
    places: dict[str, str]
    audit: Audit

    @model_validator(mode="after")
    def _refers_to_itself(self) -> Self:
        audit = self.audit
        known = (
            all(r.claim in audit.claims and r.corpus in self.corpora for r in self.results)
            and all(corpus in audit.corpora for corpus in (*self.corpora, *(corpus for _, corpus in audit.rows())))
            and all(a.question in audit.answers.get(a.vendor, {}) for a in self.answers)
        )
        if not known:
            raise ValueError("it names a claim, corpus or answer that its audit lacks")
        return self

    def to_json(self) -> str:
        return self.model_dump_json(indent=1, exclude_defaults=True) + "\n"


def without_excerpts(result: Result) -> Result:
    """Locations only."""

    def located(hit: Hit) -> Hit:
        # A text fragment spells out the sentence that it points at, and a chain's conditions are quoted code.
        url = hit.url and hit.url.partition(":~:")[0].rstrip("#")
        chain = tuple(step.model_copy(update={"guards": ()}) for step in hit.chain)
        return hit.model_copy(update={"excerpt": None, "url": url, "chain": chain})

    return result.model_copy(
        update={
            "hits": tuple(map(located, result.hits)),
            "set_aside": tuple(map(located, result.set_aside)),
            "nearest": result.nearest and located(result.nearest),
        }
    )
