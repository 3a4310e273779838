"""Finds the commit at which a claim's outcome turned, by checking the claim itself on those between two pins."""

from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import cast

from vendorprobe.corpora.access import Access, Pin, Settings
from vendorprobe.corpora.interface import CorpusKind
from vendorprobe.corpora.registry import KINDS
from vendorprobe.errors import Unavailable
from vendorprobe.runs.check import check_corpus
from vendorprobe.runs.drift.changes import RowChange
from vendorprobe.runs.record.model import Record
from vendorprobe.runs.replay import replay

# Each costs several scans of a repository.
_MOST = 10


def with_commits(changes: list[RowChange], run: Path, record: Record, mirrors: Path | None) -> list[RowChange]:
    """Only from history that is already on this machine: nothing is fetched."""
    turned = [change for change in changes if change.kind in ("broke", "recovered") and change.pins]
    turned = [change for change in turned if "history" in KINDS.built_in(change.subject.corpus.kind).offers]
    # A timeline turns with the list of releases, which no commit explains.
    turned = [change for change in turned if not change.subject.result.timeline]
    if not turned:
        return changes
    commits = {}
    with replay(run, record, Settings(mirrors=mirrors)) as access:
        for change in turned[:_MOST]:
            with suppress(Unavailable):
                commits[change.subject.result.key] = _commit(change, access, record)
    return [replace(change, commit=commits.get(change.subject.result.key)) for change in changes]


def _commit(change: RowChange, access: Access, record: Record) -> str | None:
    assert change.pins
    result = change.subject.result
    trail = cast(CorpusKind, access.audit.corpora[result.corpus]).trail(access.visit(result.corpus), *change.pins)
    if trail is None or not trail.pins:
        return None
    outcomes = set()

    def has_turned(pin: str) -> bool:
        (row,) = check_corpus(trail.corpus, access.visit(result.corpus, Pin(pin)), [result.claim]).results
        outcomes.add(row.outcome)
        return row.outcome == result.outcome

    pin = trail.pins[bisect_left(trail.pins, True, hi=len(trail.pins) - 1, key=has_turned)]
    if "inconclusive" in outcomes:
        return None
    day, title = trail.describe(pin)
    return f"{pin} {day} {title[:120]}".strip() if record.options.excerpts else f"{pin} {day}"
