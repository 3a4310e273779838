"""The one walk over runs, oldest first. `diff`, `check`, the feed and the site all learn from it what changed."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from vendorprobe import limits
from vendorprobe.audit.model import RowKey
from vendorprobe.errors import RecordError
from vendorprobe.runs.drift.changes import Kind, RowChange, kind_of
from vendorprobe.runs.record.parser import Observation, StoredRow, StoredRun
from vendorprobe.runs.record.result import Outcome

_ORDER = {kind: index for index, kind in enumerate(get_args(Kind))}


class _Step(NamedTuple):
    """A change, before its rows have been made into models."""

    kind: Kind
    before: StoredRow | None
    after: StoredRow | None
    # An outage is news in its first run only.
    is_news: bool = True


@dataclass(frozen=True)
class Entry:
    """The news of one run."""

    run: str
    started: datetime.datetime
    # How many changes there are of each kind.
    counts: dict[Kind, int]
    _first: list[_Step] = field(repr=False)
    _walk: "Walk" = field(repr=False)

    @property
    def date(self) -> str:
        return self.started.date().isoformat()

    @property
    def changes(self) -> list[RowChange]:
        """The first few, the gravest first."""
        return self._walk.described(self._first)


class Walk:
    """Each row is compared with its last conclusive result, so an outage neither hides a change nor invents one."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        # One for each entry up to the last that had the row, and None where a run lacked it.
        self.outcomes: dict[RowKey, list[Outcome | None]] = defaultdict(list)
        # By run, why a record or one of its rows has been passed over.
        self.damaged: dict[str, str] = {}
        # Each row's last conclusive result as it is now defined; failing that, its last.
        self._standing: dict[RowKey, StoredRow] = {}
        self._last: list[_Step] = []

    def add(self, run: StoredRun, *, same_rows: bool = True) -> None:
        """Unless the runs were to have the `same_rows`, a row that one of them lacks was only left out."""
        rows, before, index = run.rows(), self._standing, len(self.entries)
        steps = [_Step("removed", row, None) for key, row in before.items() if key not in rows and same_rows]
        self._standing = dict(rows)
        for key, new in rows.items():
            outcomes, old = self.outcomes[key], before.get(key)
            if old is None and index and same_rows:
                steps.append(_Step("added", None, new))
            elif old:
                kind = kind_of(old.state, new.state)
                is_unsettled = kind != "edited" and not new.state.is_conclusive
                if is_unsettled:
                    self._standing[key] = old
                if kind:
                    steps.append(_Step(kind, old, new, not (is_unsettled and outcomes[-1] == "inconclusive")))
            outcomes += [None] * (index - len(outcomes))
            outcomes.append(new.state.outcome)
        self._last = sorted(steps, key=lambda step: _ORDER[step.kind])
        news = [step for step in self._last if step.is_news]
        counts = dict(Counter(step.kind for step in news))
        self.entries.append(Entry(run.heading.id, run.heading.started, counts, news[: limits.CHANGES_LISTED], self))

    def changes(self) -> list[RowChange]:
        """All of the last run's, with the outages that still go on."""
        return self.described(self._last)

    def last_conclusive(self, key: RowKey) -> Observation | None:
        """Of a row of the last run, as it is defined now."""
        row = self._standing[key]
        return self._observe(row) if row.state.is_conclusive else None

    def described(self, steps: Iterable[_Step]) -> list[RowChange]:
        found = (RowChange(step.kind, self._observe(step.before), self._observe(step.after)) for step in steps)
        return [change for change in found if change.before or change.after]

    def _observe(self, row: StoredRow | None) -> Observation | None:
        try:
            return row.observation() if row else None
        except RecordError as error:
            assert row
            self.damaged[row.run.id] = str(error)
            return None


def between(before: StoredRun, after: StoredRun) -> list[RowChange]:
    """Of any two runs, partial ones too."""
    old, new, walk = before.heading.options, after.heading.options, Walk()
    walk.add(before)
    walk.add(after, same_rows=(old.only, old.shard) == (new.only, new.shard))
    return walk.changes()
