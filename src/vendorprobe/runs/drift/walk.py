"""The one walk over runs, oldest first. `diff`, `check`, the feed and the site all learn from it what changed."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, get_args

from vendorprobe import limits
from vendorprobe.audit.model import RowKey
from vendorprobe.errors import Reason, RecordError
from vendorprobe.runs.drift.answers import AnswerChange, AnswerKey, AnswerKind, Seen, answer_changes, seen
from vendorprobe.runs.drift.changes import Kind, RowChange
from vendorprobe.runs.drift.edits import asks_the_same
from vendorprobe.runs.drift.steps import Step, advance
from vendorprobe.runs.record.parser import StoredRun
from vendorprobe.runs.record.result import Outcome
from vendorprobe.runs.record.stored import Observation, StoredAnswer, StoredRow
from vendorprobe.runs.record.stored_rows import StoredRows

_ORDER = {kind: index for index, kind in enumerate(get_args(Kind))}


class Outage(NamedTuple):
    """A surface on which rows could not be checked."""

    vendor: str | None
    surface: str
    reason: Reason | None


@dataclass(frozen=True)
class Entry:
    """What one run changed."""

    run: str
    started: datetime.datetime
    # How many changes of rows there are of each kind.
    counts: dict[Kind, int]
    answers: list[AnswerChange]
    # How many rows each has: the outages that began in this run, and those that ended.
    outages: dict[Outage, int]
    ended: dict[Outage, int]
    _first: list[Step] = field(repr=False)
    _findings: dict[Kind, int] = field(repr=False)
    _walk: "Walk" = field(repr=False)

    @property
    def date(self) -> str:
        return self.started.date().isoformat()

    @property
    def changes(self) -> list[RowChange]:
        """The first few, the gravest first."""
        return self._walk.described(self._first)

    @property
    def is_empty(self) -> bool:
        return not (self.counts or self.answers or self.ended)

    @property
    def news(self) -> "Entry":
        """Only what changes a finding or an answer: no outage, and no edit that left the result as it was."""
        answers = [change for change in self.answers if change.kind != "outage"]
        first = [step for step in self._first if step.is_finding]
        return replace(self, counts=self._findings, answers=answers, outages={}, ended={}, _first=first)


class Walk:
    """Each row is compared with its last conclusive result, so an outage neither hides a change nor invents one."""

    def __init__(self, *, listed: int = limits.CHANGES_LISTED) -> None:
        """`listed` is how many of its changes each entry keeps."""
        self._listed = listed
        self._run: StoredRun | None = None
        self.entries: list[Entry] = []
        # One for each entry up to the last that had the row, and None where a run lacked it.
        self.outcomes: dict[RowKey, list[Outcome | None]] = defaultdict(list)
        # By run, why a record or one of its rows has been passed over.
        self.damaged: dict[str, str] = {}
        self._rows: StoredRows | None = None
        # Of each row that is now inconclusive or a bound, its last better result, if it still asks the same.
        self._held: dict[RowKey, StoredRow] = {}
        # Likewise, but bounds included: the last conclusive result of each row that now has none,
        self._conclusive: dict[RowKey, StoredRow] = {}
        # and whatever each row that is now `inconclusive` said before that.
        self._before_outage: dict[RowKey, StoredRow] = {}
        self._answers: dict[AnswerKey, Seen] = {}
        self._last: list[Step] = []

    def add(self, run: StoredRun, *, same_rows: bool = True) -> None:
        """Unless the runs were to have the `same_rows`, a row that one of them lacks was only left out."""
        rows, answers = run.rows(), run.answers(self._run)
        self._run = run
        ended: Counter[Outage] = Counter()
        if (previous := self._rows) is not None:
            were_out = (key for key in self._held if not _is_conclusive(previous[key]))
            ended.update(_outage(previous[key]) for key in were_out if _is_conclusive(rows.get(key)))
            self._last = sorted(self._advance(previous, rows, same_rows), key=lambda step: _ORDER[step.kind])
        self._rows = rows
        self._note_outcomes(rows)
        steps = [step for step in self._last if step.is_new]
        # However many rows an outage or an edit touches, they don't push a finding off the list.
        listed = sorted(steps, key=lambda step: not step.is_finding)[: self._listed]
        entry = Entry(
            run.heading.id,
            run.heading.started,
            dict(Counter(step.kind for step in steps)),
            self._advance_answers(answers, rows, same_rows),
            dict(Counter(_outage(step.after) for step in steps if step.after and step.kind == "unchecked")),
            dict(ended),
            sorted((step.packed() for step in listed), key=lambda step: _ORDER[step.kind]),
            dict(Counter(step.kind for step in steps if step.is_finding)),
            self,
        )
        self.entries.append(entry)

    def _advance(self, previous: StoredRows, rows: StoredRows, same_rows: bool) -> list[Step]:
        held, self._held = self._held, {}
        removed = [key for key in previous if key not in rows] if same_rows else []
        steps = [Step("removed", held.get(key) or previous[key], None) for key in removed]
        self._conclusive = {key: row for key, row in self._conclusive.items() if key in rows}
        self._before_outage = {key: row for key, row in self._before_outage.items() if key in rows}
        settled = rows.unchanged_since(previous).difference(held)
        for key in (key for key in rows if key not in settled):
            new = rows[key]
            if key in previous:
                old = previous[key]
                standing, step = advance(held.get(key, old), old, new)
                if standing is not new:
                    self._held[key] = standing
                self._remember(key, old, new, step)
                if step:
                    steps.append(step)
            elif same_rows:
                steps.append(Step("added", None, new))
        return steps

    def _remember(self, key: RowKey, old: StoredRow, new: StoredRow, step: Step | None) -> None:
        is_another_question = step is not None and step.kind == "edited" and not asks_the_same(step.edits)
        for kept, counts in ((self._conclusive, _is_conclusive), (self._before_outage, _is_no_outage)):
            if is_another_question or counts(new):
                kept.pop(key, None)
            elif counts(old):
                kept[key] = old

    def _note_outcomes(self, rows: StoredRows) -> None:
        index = len(self.entries)
        for key, outcome in rows.outcomes():
            outcomes = self.outcomes[key]
            if len(outcomes) < index:
                outcomes += [None] * (index - len(outcomes))
            outcomes.append(outcome)

    def _advance_answers(
        self, answers: dict[AnswerKey, StoredAnswer], today: StoredRows, same_rows: bool
    ) -> list[AnswerChange]:
        before = self._answers
        self._answers = {key: seen(each, self._before_outage, today, before.get(key)) for key, each in answers.items()}
        changes = answer_changes(before, self._answers) if self.entries else ()
        # A status says little of a run that left some of its rows out.
        kept = [change for change in changes if same_rows or change.kind not in ("status", "outage")]
        return sorted(kept, key=lambda change: get_args(AnswerKind).index(change.kind))

    def changes(self) -> list[RowChange]:
        """All of the last run's, with the outages that still go on."""
        return self.described(self._last)

    def answer_changes(self) -> list[AnswerChange]:
        """The last run's."""
        return self.entries[-1].answers

    def last_conclusive(self, key: RowKey) -> Observation | None:
        """Of a row of the last run."""
        assert self._rows is not None
        row = self._conclusive.get(key) or self._rows[key]
        return self._observe(row) if row.state.is_conclusive else None

    def last_exact(self, key: RowKey) -> Observation | None:
        """Of a row of the last run, if it is the one that its moves are measured from."""
        assert self._rows is not None
        row = self._held.get(key) or self._rows[key]
        return self._observe(row) if row.state.is_conclusive and row.state.exact else None

    def described(self, steps: Iterable[Step]) -> list[RowChange]:
        found = (RowChange(s.kind, self._observe(s.before), self._observe(s.after), edits=s.edits) for s in steps)
        return [change for change in found if change.before or change.after]

    def _observe(self, row: StoredRow | None) -> Observation | None:
        try:
            return row.observation() if row else None
        except RecordError as error:
            assert row
            self.damaged[row.run.id] = str(error)
            return None


def _is_conclusive(row: StoredRow | None) -> bool:
    return row is not None and row.state.is_conclusive


def _is_no_outage(row: StoredRow | None) -> bool:
    return row is not None and row.state.outcome != "inconclusive"


def _outage(row: StoredRow) -> Outage:
    return Outage(row.vendor, row.surface, row.state.reason)


def walk_between(before: StoredRun, after: StoredRun) -> Walk:
    """Of any two runs, partial ones too."""
    old, new, walk = before.heading.options, after.heading.options, Walk()
    walk.add(before)
    walk.add(after, same_rows=(old.only, old.shard) == (new.only, new.shard))
    return walk
