"""The whole runs in a reports folder, and each row's last conclusive result."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, NotRequired

from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from vendorprobe.audit.model import Claim, Corpus
from vendorprobe.errors import RecordError
from vendorprobe.runs.record.model import FORMAT, CorpusRecord, Options, Record
from vendorprobe.runs.record.result import Outcome, Result
from vendorprobe.runs.record.store import EVIDENCE, RECORD, read_record

Key = tuple[str, str]


class State(NamedTuple):
    """What decides whether a row has changed, and how."""

    # Equal when the author has not touched the claim, or what its corpus points at.
    definition: object
    outcome: Outcome
    exact: bool
    value: object
    pin: str | None
    versions: dict[str, str]

    @property
    def is_conclusive(self) -> bool:
        return is_conclusive(self.outcome, self.exact)


@dataclass(frozen=True)
class Observation:
    """One row of one run, with all that is needed to compare it to another."""

    run: str
    date: str
    result: Result
    claim: Claim
    corpus: Corpus
    read: CorpusRecord
    definition: object
    versions: dict[str, str]

    @property
    def is_conclusive(self) -> bool:
        return is_conclusive(self.result.outcome, self.result.exact)

    @property
    def state(self) -> State:
        result, pin = self.result, content_pin(self.corpus.kind, self.read.pin)
        return State(self.definition, result.outcome, result.exact, result.value, pin, self.versions)


def is_conclusive(outcome: Outcome, exact: bool) -> bool:
    return outcome in ("holds", "fails") or (outcome == "measured" and exact)


def content_pin(kind: str, pin: str | None) -> str | None:
    """None where the pin is only a date, and says nothing of the content."""
    return None if kind == "github" else pin


def place_of(corpus: Mapping[str, object]) -> dict[str, object]:
    """Those of a corpus's keys that say what it points at."""
    return {key: value for key, value in corpus.items() if key not in ("note", "vendor")}


def observations(record: Record) -> dict[Key, Observation]:
    audit, date = record.audit, record.started.date().isoformat()
    places = {n: place_of(c.model_dump(mode="json", exclude_defaults=True)) for n, c in audit.corpora.items()}
    return {
        result.key: Observation(
            record.id,
            date,
            result,
            audit.claims[result.claim],
            audit.corpora[result.corpus],
            record.corpora[result.corpus],
            (record.claim_hashes.get(result.claim, ""), places[result.corpus]),
            record.versions,
        )
        for result in record.results
    }


class RowOutline(TypedDict):
    claim: str
    corpus: str
    outcome: Outcome
    exact: bool


class _CorpusOutline(TypedDict):
    pin: str | None


class Outline(TypedDict):
    """The little of a record that a long history needs. It reads several times faster than the whole."""

    format: int
    id: str
    started: str
    options: NotRequired[Options]
    corpora: dict[str, _CorpusOutline]
    results: list[RowOutline]


def _is_run(folder: Path) -> bool:
    """Even a damaged one. Evidence alone is what git leaves behind when it removes a run."""
    is_dated = folder.is_dir() and re.match(r"\d{4}-\d\d-\d\dT\d{6}", folder.name)
    return (folder / RECORD).exists() or bool(is_dated and list(folder.glob("*")) != [folder / EVIDENCE])


class History:
    """Runs made with --only, --shard or --as-of are no part of it."""

    def __init__(self, reports: Path) -> None:
        if (reports / RECORD).exists():
            raise RecordError(f"{reports} is one run. Name the folder that holds it, {reports.parent}.")
        self.older = sorted(filter(_is_run, reports.glob("[!.]*")), reverse=True)
        found = bool(self.older)
        # Why each older record that was met has been passed over.
        self.damaged: dict[str, str] = {}
        while self.older:
            self.folder = self.older.pop(0)
            self.newest = read_record(self.folder)
            if not self.newest.options.is_partial:
                return
        kind = "only runs made with --only, --shard or --as-of" if found else "no run"
        raise RecordError(f"{reports} holds {kind}. Make a whole one with `vendorprobe run`, or `merge` the shards.")

    @cached_property
    def current(self) -> dict[Key, Observation]:
        return observations(self.newest)

    def outlines(self) -> Iterator[tuple[Path, Outline]]:
        """Of the earlier runs, newest first, one at a time."""
        adapter = TypeAdapter(Outline)
        for folder in self.older:
            try:
                outline = adapter.validate_json((folder / RECORD).read_bytes())
            except (OSError, ValidationError):
                if (record := self.read(folder)) is None:
                    continue
                outline = adapter.validate_json(record.to_json())
            if outline["format"] > FORMAT:
                self.read(folder)
            elif not outline.get("options", Options()).is_partial:
                yield folder, outline

    def read(self, folder: Path) -> Record | None:
        try:
            return read_record(folder)
        except RecordError as error:
            self.damaged[folder.name] = str(error)
            return None

    @cached_property
    def baseline(self) -> dict[Key, Observation]:
        """Each row's last conclusive result before the newest run; failing that, its result in the previous run."""
        found: dict[Key, Observation] = {}
        wanted, first = set(self.current), True
        for folder, outline in self.outlines():
            here = {(r["claim"], r["corpus"]) for r in outline["results"] if is_conclusive(r["outcome"], r["exact"])}
            if (first or here & wanted) and (record := self.read(folder)):
                seen = observations(record)
                found |= seen if first else {key: seen[key] for key in here & wanted}
                wanted, first = wanted - here, False
            if not wanted:
                break
        return found

    def last_conclusive(self, key: Key) -> Observation | None:
        """Of the claim as it is defined now."""
        now, before = self.current[key], self.baseline.get(key)
        if now.is_conclusive:
            return now
        return before if before and before.is_conclusive and before.definition == now.definition else None
