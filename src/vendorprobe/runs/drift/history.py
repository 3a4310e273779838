"""Every run in turn: each row's outcomes, and what each run changed.

Validating a hundred whole records would take most of a site's build, so only the rows that are shown become models.
"""

import datetime
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, get_args

from pydantic import ValidationError
from pydantic_core import from_json

from vendorprobe import limits
from vendorprobe.audit.model import Claim, Corpus
from vendorprobe.errors import RecordError
from vendorprobe.runs.drift.changes import Kind, RowChange, kind_of
from vendorprobe.runs.drift.observation import History, Key, Observation, State, content_pin, place_of
from vendorprobe.runs.record.model import FORMAT, CorpusRecord, Options
from vendorprobe.runs.record.result import Outcome, Result
from vendorprobe.runs.record.store import RECORD, read_record

_OUTCOMES = {outcome: outcome for outcome in get_args(Outcome)}
_ORDER = {kind: index for index, kind in enumerate(get_args(Kind))}


@dataclass(frozen=True)
class Entry:
    run: str
    started: datetime.datetime
    # The first few, gravest first, and how many there are of each kind.
    changes: list[RowChange]
    counts: dict[Kind, int]

    @property
    def date(self) -> str:
        return self.started.date().isoformat()


class _Sighting(NamedTuple):
    state: State
    run: tuple[str, datetime.datetime]
    # The JSON of its result, claim, corpus and what was read.
    parts: tuple[Any, Any, Any, Any]

    def observation(self) -> Observation:
        result, claim, corpus, read = self.parts
        return Observation(
            self.run[0],
            self.run[1].date().isoformat(),
            Result.model_validate(result),
            Claim.model_validate(claim),
            Corpus.model_validate(corpus),
            CorpusRecord.model_validate(read),
            self.state.definition,
            self.state.versions,
        )


class Chronicle:
    def __init__(self, history: History) -> None:
        # Oldest first. A row has one outcome per entry, or None where that run lacked it.
        self.entries: list[Entry] = []
        self.outcomes: dict[Key, list[Outcome | None]] = defaultdict(list)
        self._history = history
        # Each row's last conclusive sighting as it is now defined; failing that, its last.
        self._standing: dict[Key, _Sighting] = {}
        for folder in (*reversed(history.older), history.folder):
            try:
                self._add(folder)
            except (OSError, ValueError, LookupError, TypeError, AttributeError, RecordError):
                if history.read(folder):
                    raise

    def last_conclusive(self, key: Key) -> Observation | None:
        sighting = self._standing[key]
        return self._observe(sighting) if sighting.state.is_conclusive else None

    def _add(self, folder: Path) -> None:
        record = from_json((folder / RECORD).read_text(encoding="utf-8-sig"))
        if record["format"] != FORMAT:
            record = from_json(read_record(folder).to_json())
        if Options.model_validate(record["options"]).is_partial:
            return
        run = str(record["id"]), datetime.datetime.fromisoformat(record["started"])
        seen, before, index = _sightings(record, run), self._standing, len(self.entries)
        found: list[tuple[Kind, Key]] = [("removed", key) for key in before if key not in seen]
        standing = dict(seen)
        for key, new in seen.items():
            outcomes, old = self.outcomes[key], before.get(key)
            kind = kind_of(old.state, new.state) if old else "added" if index else None
            if old and not new.state.is_conclusive and kind != "edited":
                standing[key] = old
                # An outage is news in its first run only.
                kind = None if outcomes[-1] == new.state.outcome == "inconclusive" else kind
            if kind:
                found.append((kind, key))
            if len(outcomes) < index:
                outcomes += [None] * (index - len(outcomes))
            outcomes.append(new.state.outcome)
        found.sort(key=lambda each: _ORDER[each[0]])
        first = found[: limits.CHANGES_LISTED]
        listed = [RowChange(kind, self._observe(before.get(key)), self._observe(seen.get(key))) for kind, key in first]
        listed = [change for change in listed if change.before or change.after]
        self.entries.append(Entry(*run, listed, dict(Counter(kind for kind, _ in found))))
        self._standing = standing

    def _observe(self, sighting: _Sighting | None) -> Observation | None:
        try:
            return sighting.observation() if sighting else None
        except ValidationError:
            assert sighting
            self._history.damaged[sighting.run[0]] = f"a damaged row of run {sighting.run[0]}."
            return None


def _sightings(record: dict[str, Any], run: tuple[str, datetime.datetime]) -> dict[Key, _Sighting]:
    audit, hashes, versions = record["audit"], record["claim_hashes"], dict(record["versions"])
    corpora = {}
    for name, read in record["corpora"].items():
        corpus = audit["corpora"][name]
        corpora[name] = corpus, read, place_of(corpus), content_pin(corpus["kind"], read["pin"])
    seen = {}
    for result in record["results"]:
        claim, name = key = result["claim"], result["corpus"]
        corpus, read, place, pin = corpora[name]
        outcome = _OUTCOMES[result["outcome"]]
        state = State((hashes.get(claim), place), outcome, result["exact"], result["value"], pin, versions)
        seen[key] = _Sighting(state, run, (result, audit["claims"][claim], corpus, read))
    return seen
