"""A whole run as it is shown: its vendors, its matrices, and what needs attention."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from vendorprobe.audit.answers import Part, Question
from vendorprobe.audit.model import RowKey
from vendorprobe.reports import wording
from vendorprobe.reports.view.answers import Cell, PartView
from vendorprobe.reports.view.rows import RowView, by_claim, tally
from vendorprobe.reports.view.surfaces import Surface, surfaces
from vendorprobe.runs.record.model import CorpusRecord, Record
from vendorprobe.runs.record.result import Outcome, PartStanding, Standing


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
    surfaces: list[Surface]
    # The questions that are put to it.
    asked: frozenset[str]

    @property
    def dated(self) -> str:
        """The date of its content, if all of its answers would give the same one."""
        dates = {part.dated for cell in self.cells.values() for part in cell.parts}
        return dates.pop() if len(dates) == 1 else ""

    def without_answer(self, question: str) -> str:
        """What stands in place of a cell."""
        return "no answer" if question in self.asked else "not asked"

    @property
    def tally(self) -> dict[Outcome, int]:
        return tally(self.rows)

    @cached_property
    def claims(self) -> dict[str, list[RowView]]:
        return by_claim(self.rows)


class Matrix(NamedTuple):
    questions: dict[str, Question]
    # Grouped by their verdict on the first question.
    vendors: list[VendorView]

    def verdicts(self, question: str) -> list[PartView]:
        """One example of each verdict in a column that has a meaning to give."""
        cells = (vendor.cells[question] for vendor in self.vendors if question in vendor.cells)
        examples = {part.verdict: part for cell in cells for part in cell.parts if part.means}
        return sorted(examples.values(), key=lambda part: part.rank)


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


class RunView:
    """A user's templates get this as `run`, so its attributes and theirs stay."""

    def __init__(self, record: Record) -> None:
        self.record, self.audit = record, record.audit
        self.date = record.started.date().isoformat()
        self.scope = wording.scope_of_run(record.options)
        self.questions: dict[str, Question] = record.audit.questions
        self._surfaces = surfaces(record)

    @cached_property
    def rows(self) -> tuple[RowView, ...]:
        audit, read = self.audit, self.record.corpora
        unread = {vendor: self._unread(vendor) for vendor in self._surfaces}
        return tuple(
            RowView(
                result,
                claim := audit.claims[result.claim],
                corpus := audit.corpora[result.corpus],
                read[result.corpus],
                audit.sources.get(claim.source or ""),
                unread[corpus.vendor],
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
        found = (
            Matrix(questions, _by_verdict([v for v in self.vendors if v.id in ids], next(iter(questions))))
            for ids, questions in asked.items()
        )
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
    def _by_key(self) -> dict[RowKey, RowView]:
        return {row.result.key: row for row in self.rows}

    def _vendor(self, vendor: str | None, name: str, note: str | None) -> VendorView:
        audit = self.audit
        cells = {each.question: self._cell(each) for each in self.record.answers if each.vendor == vendor}
        rows = tuple(row for row in self.rows if row.corpus.vendor == vendor)
        corpora = {key: read for key, read in self.record.corpora.items() if audit.corpora[key].vendor == vendor}
        asked = frozenset(key for key, each in self.questions.items() if vendor in (each.vendors or audit.vendors))
        return VendorView(vendor, name, note, cells, rows, corpora, self._surfaces.get(vendor, []), asked)

    def _cell(self, standing: Standing) -> Cell:
        vendor, name = standing.vendor, standing.question
        question, answer = self.questions[name], self.audit.answers[vendor][name]

        def shown(part: Part, judged: PartStanding | Standing) -> PartView:
            rows, context = self._rows(vendor, part.rests_on), self._context(vendor, part.context)
            return PartView(question, part, judged, rows, context, self.record.started.date())

        headline = shown(answer.headline, standing)
        others = (shown(*each) for each in zip(answer.parts, standing.parts, strict=False) if each[0].of != headline.of)
        rows, context = self._rows(vendor, answer.claims), self._context(vendor, answer.context)
        return Cell(
            vendor, name, question.asks, answer, standing, rows, (headline, *others), context, self._unread(vendor)
        )

    def _unread(self, vendor: str | None) -> tuple[Surface, ...]:
        return tuple(surface for surface in self._surfaces.get(vendor, ()) if surface.reach != "searched")

    def _rows(self, vendor: str, claims: Iterable[str]) -> tuple[RowView, ...]:
        return tuple(self._by_key[key] for key in self.audit.rows_of(vendor, claims) if key in self._by_key)

    def _context(self, vendor: str, claims: Iterable[str]) -> tuple[RowView, ...]:
        """Context may be a claim about someone else."""
        rows: list[RowView] = []
        for claim in claims:
            keys = self.audit.rows_of(vendor, [claim]) or [(claim, each) for each in self.audit.claims[claim].corpus]
            rows += (self._by_key[key] for key in keys if key in self._by_key)
        return tuple(rows)


def _by_verdict(vendors: list[VendorView], question: str) -> list[VendorView]:
    groups: dict[tuple[tuple[int, int], str], list[VendorView]] = defaultdict(list)
    for vendor in vendors:
        if cell := vendor.cells.get(question):
            groups[cell.headline.rank, cell.verdict].append(vendor)
    answered = [vendor for key in sorted(groups, key=lambda key: key[0]) for vendor in groups[key]]
    return answered + [vendor for vendor in vendors if question not in vendor.cells]
