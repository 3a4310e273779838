"""A record arranged for reading: the matrix, then vendors, claims and rows. Every format starts from this."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from vendorprobe.audit.answers import Answer, Question
from vendorprobe.audit.model import Claim, Corpus, Source
from vendorprobe.audit.verdicts import CLOSED, built_in_kind
from vendorprobe.corpora.registry import KINDS
from vendorprobe.probes.registry import PROBES
from vendorprobe.reports import wording
from vendorprobe.runs.record.model import CorpusRecord, Record
from vendorprobe.runs.record.result import Outcome, Result, Standing


@dataclass(frozen=True)
class RowView:
    """A result, with the claim and the corpus that it is of."""

    result: Result
    claim: Claim
    corpus: Corpus
    read: CorpusRecord
    source: Source | None
    # The same vendor's surfaces that can't be read.
    closed: tuple[str, ...]

    @property
    def quotes(self) -> bool:
        return PROBES.built_in(self.claim.probe).quotes

    @property
    def runs_code(self) -> bool:
        return PROBES.built_in(self.claim.probe).runs_code

    @property
    def is_closed(self) -> bool:
        return KINDS.built_in(self.corpus.kind).is_closed

    @property
    def today(self) -> str:
        return wording.today(self.result)

    @property
    def published(self) -> str:
        """What the source said: `published`, or else what the claim expects on its word."""
        if self.claim.published is not None:
            return wording.value(self.claim.published)
        return self.expected if self.source else ""

    @property
    def expected(self) -> str:
        # A quote's default expectation is not written into the record.
        return wording.expected(self.claim.expect) or ("present" if self.quotes else "")

    @property
    def quotation(self) -> str | None:
        return self.key("text") if self.quotes else None

    def key(self, name: str) -> str | None:
        """One of the probe's own keys, in words."""
        found = getattr(self.claim, name, None)
        return ", ".join(map(str, found)) if isinstance(found, list | tuple) else found and str(found)

    @property
    def is_known(self) -> bool:
        """Whether the claim's `known` acknowledges exactly this result."""
        known, result = self.claim.known, self.result
        return known is not None and known.covers(result.outcome, result.reason, result.value)

    @property
    def searched(self) -> str:
        if self.result.value is None and not self.result.exact:
            return "nothing"
        within = f" matching {paths}" if (paths := self.key("paths")) else ""
        amount = f"{wording.searched(self.result.coverage)}{within} in " if self.result.coverage else ""
        index = "the search index of " if self.result.in_index else ""
        return f"{amount}{index}{self.read.surface} ({wording.pin(self.read)})"

    @property
    def not_searched(self) -> list[str]:
        parts = wording.not_searched(self.result.coverage) if self.result.coverage else []
        if excluded := ", ".join(filter(None, (*self.corpus.exclude, self.key("exclude")))):
            parts.append(f"what is excluded ({excluded})")
        return [*parts, *self.closed]


@dataclass(frozen=True)
class Cell:
    """One vendor's answer to one question."""

    vendor: str
    question: str
    asks: str
    answer: Answer
    standing: Standing
    rows: tuple[RowView, ...]

    @property
    def claims(self) -> dict[str, list[RowView]]:
        return by_claim(self.rows)

    @property
    def verdict(self) -> str:
        """An answer that no row bears out is not shown as a finding."""
        if self.standing.status != "unverified":
            return self.answer.headline.verdict
        if self.rows and all(row.is_closed for row in self.rows):
            return CLOSED
        return self._without_verdict or "not checked"

    @property
    def _without_verdict(self) -> str | None:
        """What an experiment said in place of a verdict, such as "no such operation"."""
        said = {row.today for row in self.rows if row.runs_code and row.result.outcome == "measured"}
        return said.pop() if len(said) == 1 and all(row.result.outcome == "measured" for row in self.rows) else None

    @property
    def kind(self) -> Literal["finding", "nothing", "closed", "unchecked"]:
        """Only a finding says yes or no. The rest are three ways of not knowing."""
        kind = built_in_kind(self.verdict)
        if kind == "unknown":
            return "closed"
        if self.standing.status == "unverified":
            return "unchecked"
        return "nothing" if kind == "absence" else "finding"

    @property
    def conditions(self) -> str:
        return "" if self.standing.status == "unverified" else self.answer.headline.conditions or ""

    @property
    def strength(self) -> str:
        if self._without_verdict:
            return "no verdict"
        return ", ".join(filter(None, (self.standing.status, self.standing.grade)))


@dataclass(frozen=True)
class VendorView:
    """All that a run has on one vendor."""

    # None gathers the corpora that have no vendor.
    id: str | None
    name: str
    note: str | None
    cells: dict[str, Cell]
    rows: tuple[RowView, ...]
    corpora: dict[str, CorpusRecord]

    @property
    def tally(self) -> dict[Outcome, int]:
        return tally(self.rows)

    @cached_property
    def claims(self) -> dict[str, list[RowView]]:
        return by_claim(self.rows)


class Matrix(NamedTuple):
    questions: dict[str, Question]
    vendors: list[VendorView]


@dataclass(frozen=True)
class Cause:
    """Inconclusive rows that share their reason and advice."""

    reason: str
    advice: str
    rows: tuple[RowView, ...]

    @property
    def corpora(self) -> list[str]:
        return list(self.claims)

    @property
    def claims(self) -> dict[str, list[str]]:
        """By corpus."""
        grouped = defaultdict(list)
        for row in self.rows:
            grouped[row.result.corpus].append(row.result.claim)
        return dict(grouped)


def by_claim(rows: tuple[RowView, ...]) -> dict[str, list[RowView]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.result.claim].append(row)
    return grouped


def tally(rows: tuple[RowView, ...]) -> dict[Outcome, int]:
    counts = Counter(row.result.outcome for row in rows)
    return {outcome: counts[outcome] for outcome in get_args(Outcome) if counts[outcome]}


class RunView:
    """A user's templates get this as `run`, so its attributes and theirs stay."""

    def __init__(self, record: Record) -> None:
        self.record, self.audit = record, record.audit
        self.date = record.started.date().isoformat()
        self.scope = wording.scope_of_run(record.options)
        self.questions: dict[str, Question] = record.audit.questions

    @cached_property
    def rows(self) -> tuple[RowView, ...]:
        audit, read = self.audit, self.record.corpora
        closed = defaultdict(list)
        for name, corpus in audit.corpora.items():
            if KINDS.built_in(corpus.kind).is_closed and name in read:
                closed[corpus.vendor].append(read[name].surface.rstrip("."))
        return tuple(
            RowView(
                result,
                claim := audit.claims[result.claim],
                corpus := audit.corpora[result.corpus],
                read[result.corpus],
                audit.sources.get(claim.source or ""),
                tuple(closed[corpus.vendor]),
            )
            for result in self.record.results
        )

    @cached_property
    def vendors(self) -> list[VendorView]:
        """Those with a row in this run, or all of them in a whole run."""
        views = [self._vendor(name, vendor.name, vendor.note) for name, vendor in self.audit.vendors.items()]
        views.append(self._vendor(None, "Other surfaces" if views else "Claims", None))
        return [view for view in views if view.rows or (view.id and not (self.record.options.is_partial))]

    @cached_property
    def matrices(self) -> list[Matrix]:
        """One for each set of vendors that questions are asked of."""
        asked: dict[frozenset[str], dict[str, Question]] = defaultdict(dict)
        for name, question in self.questions.items():
            answered = (vendor for vendor, answers in self.audit.answers.items() if name in answers)
            asked[frozenset((*(question.vendors or self.audit.vendors), *answered))][name] = question
        found = (Matrix(questions, [v for v in self.vendors if v.id in ids]) for ids, questions in asked.items())
        return [matrix for matrix in found if matrix.vendors]

    @cached_property
    def tally(self) -> dict[Outcome, int]:
        return tally(self.rows)

    @property
    def failures(self) -> list[RowView]:
        return [row for row in self.rows if row.result.outcome == "fails"]

    @cached_property
    def causes(self) -> list[Cause]:
        """A crash first, then the largest."""
        grouped = defaultdict(list)
        for row in self.rows:
            if row.result.outcome == "inconclusive":
                grouped[row.result.reason or "error", row.result.advice or ""].append(row)
        causes = (Cause(*key, tuple(rows)) for key, rows in grouped.items())
        return sorted(causes, key=lambda cause: (cause.reason != "crash", -len(cause.rows)))

    @cached_property
    def _by_key(self) -> dict[tuple[str, str], RowView]:
        return {row.result.key: row for row in self.rows}

    def _vendor(self, vendor: str | None, name: str, note: str | None) -> VendorView:
        audit = self.audit
        cells = {
            each.question: Cell(
                each.vendor,
                each.question,
                audit.questions[each.question].asks,
                audit.answers[each.vendor][each.question],
                each,
                tuple(
                    self._by_key[key] for key in audit.rows_behind(each.vendor, each.question) if key in self._by_key
                ),
            )
            for each in self.record.answers
            if each.vendor == vendor
        }
        rows = tuple(row for row in self.rows if row.corpus.vendor == vendor)
        corpora = {key: read for key, read in self.record.corpora.items() if audit.corpora[key].vendor == vendor}
        return VendorView(vendor, name, note, cells, rows, corpora)
