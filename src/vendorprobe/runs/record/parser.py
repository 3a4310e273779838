"""The one reader of `run.json`. A later format's migration goes here.

Validating hundreds of whole records would take most of `check` and `site`, so a record can also be read row by row,
with only the rows that are shown becoming models.
"""

import datetime
import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any, TypedDict, get_args

import msgspec
from pydantic_core import from_json, to_json

from vendorprobe.audit.answers import Answer, Question
from vendorprobe.errors import RecordError
from vendorprobe.runs.record.model import FORMAT, Options, Record
from vendorprobe.runs.record.result import AnswerStatus, is_unshown
from vendorprobe.runs.record.store import RECORD, run_folder
from vendorprobe.runs.record.stored import RunHeading, StoredAnswer, StoredPart, undamaged
from vendorprobe.runs.record.stored_rows import StoredRows

_STATUSES = {status: status for status in get_args(AnswerStatus)}
# A status, and whether it has a grade.
_Judged = tuple[AnswerStatus, bool]
# How a record begins, unless something has rewritten it.
_OPENING = re.compile(rb'\{\s*"format": ?\d+,\s*"id": ?"([\w.-]+)"')


class _Skimmed(TypedDict, total=False):
    """A record with its bulk left as JSON."""

    format: Any
    id: Any
    started: Any
    options: Any
    versions: Any
    corpora: Any
    claim_hashes: Any
    answers: Any
    audit: msgspec.Raw
    results: list[msgspec.Raw]


_RECORD = msgspec.json.Decoder(_Skimmed)


class StoredRun:
    """Each of its methods raises `RecordError`."""

    def __init__(self, run: str | os.PathLike[str]) -> None:
        file = run_folder(run) / RECORD
        self._written: dict[tuple[str, str, tuple[_Judged, ...]], StoredAnswer] = {}
        with undamaged(file):
            self._content = file.read_bytes()
            self._json = stored = _skimmed(self._content, file)
            self._audit = _audit(bytes(stored["audit"]))
            started, options = datetime.datetime.fromisoformat(stored["started"]), stored["options"]
            versions = dict(stored["versions"])
            title = str(self._audit["title"])
            self.heading = RunHeading(
                str(stored["id"]), started, Options.model_validate(options), versions, file, title
            )

    def record(self) -> Record:
        with undamaged(self.heading.file):
            return Record.model_validate(_parsed(self._content))

    def rows(self) -> StoredRows:
        stored = self._json
        with undamaged(self.heading.file):
            return StoredRows(self.heading, self._audit, stored["claim_hashes"], stored["corpora"], stored["results"])

    def answers(self, earlier: "StoredRun | None" = None) -> dict[tuple[str, str], StoredAnswer]:
        """By the ids of their vendor and question. An `earlier` run of the same audit saves reading them again."""
        with undamaged(self.heading.file):
            if earlier and earlier._audit is self._audit:
                self._written = earlier._written
            return {(each["vendor"], each["question"]): self._answer(each) for each in self._json["answers"]}

    def _answer(self, standing: Any) -> StoredAnswer:
        verdicts = (standing, *standing.get("parts", ()))
        statuses = tuple((_STATUSES[each["status"]], bool(each["grade"])) for each in verdicts)
        key = standing["vendor"], standing["question"], statuses
        if key not in self._written:
            self._written[key] = self._as_written(*key)
        return self._written[key]

    def _as_written(self, vendor: str, name: str, statuses: tuple[_Judged, ...]) -> StoredAnswer:
        """`statuses` are the headline's, and then each part's."""
        audit = self._audit
        question = Question.model_validate(audit["questions"][name])
        answer = Answer.model_validate(audit["answers"][vendor][name])
        judged = list(zip((answer.headline, *answer.parts), statuses, strict=True))
        parts = []
        for part, (status, has_grade) in judged[1:] if answer.headline.of else judged:
            keys = ((claim, corpus) for claim in part.rests_on for corpus in audit["claims"][claim]["corpus"])
            rows = tuple(key for key in keys if audit["corpora"][key[1]].get("vendor") == vendor)
            means = question.verdicts[part.verdict].means if part.verdict in question.verdicts else ""
            label = question.label_of(part.verdict)
            unshown = is_unshown(question.kind_of(part.verdict), status, has_grade=has_grade)
            parts.append(StoredPart(part.of, part.verdict, label, means, status, rows, unshown))
        headline = next(part for part in parts if part.of == answer.headline.of)
        return StoredAnswer(vendor, name, str(audit["vendors"][vendor]["name"]), question.asks, tuple(parts), headline)


def _skimmed(content: bytes, file: Path) -> _Skimmed:
    try:
        stored = _RECORD.decode(content)
    except msgspec.DecodeError:
        # Parsed whole, it may turn out to be of a later format. If it is damaged, this says on which line.
        whole = _parsed(content)
        _require_known(whole["format"], file)
        stored = _RECORD.decode(to_json(whole))
    _require_known(stored["format"], file)
    return stored


def _require_known(version: int, file: Path) -> None:
    if version > FORMAT:
        raise RecordError(f"{file}:1: format {version} is newer than this program reads. Upgrade vendorprobe.")


@lru_cache(maxsize=2)
def _audit(written: bytes) -> Any:
    """Most runs have the audit of the run before. Nothing may change what this returns."""
    return from_json(written)


def _parsed(content: bytes) -> Any:
    try:
        return from_json(content)
    except ValueError:
        # As text, a byte-order mark is passed over, and another encoding is named as the fault.
        return from_json(content.decode("utf-8-sig"))


def recorded_id(run: Path) -> str:
    """From the record's first bytes where it can be, so even one that was cut short has it. Raises `RecordError`."""
    with undamaged(run / RECORD), (run / RECORD).open("rb") as stream:
        opening = _OPENING.match(stream.read(200))
    return opening[1].decode() if opening else StoredRun(run).heading.id


def read_record(run: str | os.PathLike[str]) -> Record:
    """The record in a run's folder. Raises `RecordError`."""
    return StoredRun(run).record()
