"""The one reader of `run.json`. A later format's migration goes here.

Validating hundreds of whole records would take most of `check` and `site`, so a record can also be read row by row,
with only the rows that are shown becoming models.
"""

import datetime
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, get_args

from pydantic import ValidationError
from pydantic_core import from_json

from vendorprobe.audit.model import Claim, Corpus, RowKey
from vendorprobe.errors import RecordError
from vendorprobe.runs.record.model import FORMAT, CorpusRecord, Options, Record
from vendorprobe.runs.record.result import Outcome, Result
from vendorprobe.runs.record.store import RECORD, run_folder

_OUTCOMES = {outcome: outcome for outcome in get_args(Outcome)}


class RunHeading(NamedTuple):
    id: str
    started: datetime.datetime
    options: Options
    versions: dict[str, str]
    file: Path


class State(NamedTuple):
    """What decides whether a row has changed, and how."""

    # Equal when the author has not touched the claim, or what its corpus points at.
    definition: object
    outcome: Outcome
    exact: bool
    value: object
    # None where the pin is only a date, and says nothing of the content.
    pin: str | None
    versions: dict[str, str]

    @property
    def is_conclusive(self) -> bool:
        return self.outcome in ("holds", "fails") or (self.outcome == "measured" and self.exact)


@dataclass(frozen=True)
class Observation:
    """One row of one run, with all that is needed to compare it to another."""

    run: str
    date: str
    result: Result
    claim: Claim
    corpus: Corpus
    read: CorpusRecord
    state: State

    @property
    def definition(self) -> object:
        return self.state.definition

    @property
    def versions(self) -> dict[str, str]:
        return self.state.versions

    @property
    def is_conclusive(self) -> bool:
        return self.state.is_conclusive


class StoredRow(NamedTuple):
    state: State
    run: RunHeading
    # The JSON of its result, its claim, its corpus, and what was read of that.
    parts: tuple[Any, Any, Any, Any]

    def observation(self) -> Observation:
        """Raises `RecordError`."""
        result, claim, corpus, read = self.parts
        with _undamaged(self.run.file):
            return Observation(
                self.run.id,
                self.run.started.date().isoformat(),
                Result.model_validate(result),
                Claim.model_validate(claim),
                Corpus.model_validate(corpus),
                CorpusRecord.model_validate(read),
                self.state,
            )


class StoredRun:
    """Each of its methods raises `RecordError`."""

    def __init__(self, run: str | os.PathLike[str]) -> None:
        file = run_folder(run) / RECORD
        with _undamaged(file):
            self._json = stored = from_json(file.read_text(encoding="utf-8-sig"))
            if stored["format"] > FORMAT:
                newer = f"format {stored['format']} is newer than this program reads"
                raise RecordError(f"{file}:1: {newer}. Upgrade vendorprobe.")
            started, options = datetime.datetime.fromisoformat(stored["started"]), stored["options"]
            versions = dict(stored["versions"])
            self.heading = RunHeading(str(stored["id"]), started, Options.model_validate(options), versions, file)

    def record(self) -> Record:
        with _undamaged(self.heading.file):
            return Record.model_validate(self._json)

    def rows(self) -> dict[RowKey, StoredRow]:
        with _undamaged(self.heading.file):
            claims, hashes = self._json["audit"].get("claims", {}), self._json["claim_hashes"]
            corpora = {name: self._corpus(name, read) for name, read in self._json["corpora"].items()}
            rows = {}
            for result in self._json["results"]:
                claim, name = key = result["claim"], result["corpus"]
                corpus, read, target, pin = corpora[name]
                outcome, definition = _OUTCOMES[result["outcome"]], (hashes.get(claim, ""), target)
                state = State(definition, outcome, result["exact"], result["value"], pin, self.heading.versions)
                rows[key] = StoredRow(state, self.heading, (result, claims[claim], corpus, read))
            return rows

    def _corpus(self, name: str, read: Any) -> tuple[Any, Any, object, str | None]:
        corpus = self._json["audit"]["corpora"][name]
        target = {key: value for key, value in corpus.items() if key not in ("note", "vendor")}
        return corpus, read, target, None if read["pin"] == read["date"] else read["pin"]


def read_record(run: str | os.PathLike[str]) -> Record:
    """The record in a run's folder. Raises `RecordError`."""
    return StoredRun(run).record()


@contextmanager
def _undamaged(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RecordError(f"{file}: {error.strerror}. Name a run's folder, such as reports/<id>.") from None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise RecordError(f"{file}:1: the record is damaged: {_damage(error)}.") from None


def _damage(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
    if isinstance(error, UnicodeDecodeError):
        return "it is not UTF-8 text"
    return f"it lacks {error}" if isinstance(error, KeyError) else str(error)
