"""A record's rows and answers as the parser hands them out one by one, light enough to hold hundreds of runs."""

import datetime
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from pydantic import ValidationError

from vendorprobe.audit.model import Claim, Corpus, RowKey
from vendorprobe.errors import Reason, RecordError
from vendorprobe.runs.record.model import CorpusRecord, Options
from vendorprobe.runs.record.result import AnswerStatus, Outcome, Result


class RunHeading(NamedTuple):
    id: str
    started: datetime.datetime
    options: Options
    versions: dict[str, str]
    file: Path
    title: str


class State(NamedTuple):
    """What decides whether a row has changed, and how."""

    # Equal when the author has not touched the claim, or what its corpus points at.
    definition: object
    outcome: Outcome
    exact: bool
    is_conclusive: bool
    value: object
    # None where the pin is only a date, and says nothing of the content.
    pin: str | None
    versions: dict[str, str]
    reason: Reason | None
    in_index: bool
    # The release since which it has held, if it has a timeline.
    since: str | None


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
    # The name that the corpus's vendor had in that run.
    vendor: str | None

    @property
    def definition(self) -> object:
        return self.state.definition

    @property
    def versions(self) -> dict[str, str]:
        return self.state.versions

    @property
    def is_conclusive(self) -> bool:
        return self.state.is_conclusive


class RowJson(NamedTuple):
    # Most are never looked into, so it is left unparsed.
    result: msgspec.Raw
    claim: Any
    corpus: Any
    read: Any


class StoredRow(NamedTuple):
    state: State
    run: RunHeading
    vendor: str | None
    surface: str
    parts: RowJson | bytes

    def json(self) -> RowJson:
        if isinstance(self.parts, bytes):
            return msgspec.json.decode(zlib.decompress(self.parts), type=RowJson)
        return self.parts

    def packed(self) -> "StoredRow":
        """For a row that is kept long after its run: a tenth of the size, and no hold on the rest of the record."""
        return self._replace(parts=zlib.compress(msgspec.json.encode(self.json()), 1))

    def observation(self) -> Observation:
        """Raises `RecordError`."""
        result, claim, corpus, read = self.json()
        with undamaged(self.run.file):
            return Observation(
                self.run.id,
                self.run.started.date().isoformat(),
                Result.model_validate(msgspec.json.decode(result)),
                Claim.model_validate(claim),
                Corpus.model_validate(corpus),
                CorpusRecord.model_validate(read),
                self.state,
                self.vendor,
            )


class StoredPart(NamedTuple):
    """One verdict of an answer. `of` is empty for the answer's own."""

    of: str
    verdict: str
    label: str
    means: str
    status: AnswerStatus
    rows: tuple[RowKey, ...]
    # Whether its rows hold without showing it.
    is_unshown: bool


class StoredAnswer(NamedTuple):
    vendor: str
    question: str
    # The vendor's name and the question's words in that run.
    name: str
    asks: str
    parts: tuple[StoredPart, ...]
    # The one of them that stands for the whole.
    headline: StoredPart


@contextmanager
def undamaged(file: Path) -> Iterator[None]:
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
