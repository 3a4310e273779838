"""The one reader of `run.json`. A later format's migration goes here.

Validating hundreds of whole records would take most of `check` and `site`, so a record can also be read row by row,
with only the rows that are shown becoming models.
"""

import datetime
import os
from typing import Any, get_args

from pydantic_core import from_json

from vendorprobe.audit.answers import Answer, Question
from vendorprobe.audit.model import RowKey
from vendorprobe.errors import Reason, RecordError
from vendorprobe.runs.record.model import FORMAT, Options, Record
from vendorprobe.runs.record.result import Outcome, Result, Standing
from vendorprobe.runs.record.store import RECORD, run_folder
from vendorprobe.runs.record.stored import RowJson, RunHeading, State, StoredAnswer, StoredPart, StoredRow, undamaged

_OUTCOMES = {outcome: outcome for outcome in get_args(Outcome)}
_REASONS = {reason: reason for reason in get_args(Reason)}


class StoredRun:
    """Each of its methods raises `RecordError`."""

    def __init__(self, run: str | os.PathLike[str]) -> None:
        file = run_folder(run) / RECORD
        with undamaged(file):
            self._json = stored = from_json(file.read_text(encoding="utf-8-sig"))
            if stored["format"] > FORMAT:
                newer = f"format {stored['format']} is newer than this program reads"
                raise RecordError(f"{file}:1: {newer}. Upgrade vendorprobe.")
            started, options = datetime.datetime.fromisoformat(stored["started"]), stored["options"]
            versions = dict(stored["versions"])
            title = str(stored["audit"]["title"])
            self.heading = RunHeading(
                str(stored["id"]), started, Options.model_validate(options), versions, file, title
            )

    def record(self) -> Record:
        with undamaged(self.heading.file):
            return Record.model_validate(self._json)

    def rows(self) -> dict[RowKey, StoredRow]:
        with undamaged(self.heading.file):
            claims, hashes = self._json["audit"].get("claims", {}), self._json["claim_hashes"]
            corpora = {name: self._corpus(name, read) for name, read in self._json["corpora"].items()}
            rows = {}
            for result in self._json["results"]:
                claim, name = key = result["claim"], result["corpus"]
                corpus, read, target, pin, vendor = corpora[name]
                state = State(
                    (hashes.get(claim, ""), target),
                    _OUTCOMES[result["outcome"]],
                    result["exact"],
                    result["value"],
                    pin,
                    self.heading.versions,
                    _REASONS.get(result["reason"]),
                    bool(result.get("in_index")),
                    Result.model_validate(result).since if "timeline" in result else None,
                )
                parts = RowJson(result, claims[claim], corpus, read)
                rows[key] = StoredRow(state, self.heading, vendor, str(read["surface"]), parts)
            return rows

    def _corpus(self, name: str, read: Any) -> tuple[Any, Any, object, str | None, str | None]:
        corpus = self._json["audit"]["corpora"][name]
        target = {key: value for key, value in corpus.items() if key not in ("note", "vendor")}
        vendor = self._vendor(corpus["vendor"]) if "vendor" in corpus else None
        return corpus, read, target, None if read["pin"] == read["date"] else read["pin"], vendor

    def _vendor(self, name: str) -> str:
        return str(self._json["audit"]["vendors"][name]["name"])

    def answers(self) -> dict[tuple[str, str], StoredAnswer]:
        """By the ids of their vendor and question."""
        with undamaged(self.heading.file):
            asked = self._json["audit"].get("questions", {})
            questions = {name: Question.model_validate(question) for name, question in asked.items()}
            standings = map(Standing.model_validate, self._json["answers"])
            return {(each.vendor, each.question): self._answer(each, questions[each.question]) for each in standings}

    def _answer(self, standing: Standing, question: Question) -> StoredAnswer:
        audit, vendor = self._json["audit"], standing.vendor
        answer = Answer.model_validate(audit["answers"][vendor][standing.question])
        judged = [(part, each.status) for part, each in zip(answer.parts, standing.parts, strict=True)]
        if not (headline := answer.headline).of:
            judged.insert(0, (headline, standing.status))
        parts = []
        for part, status in judged:
            keys = ((claim, corpus) for claim in part.rests_on for corpus in audit["claims"][claim]["corpus"])
            rows = tuple(key for key in keys if audit["corpora"][key[1]].get("vendor") == vendor)
            means = question.verdicts[part.verdict].means if part.verdict in question.verdicts else ""
            parts.append(StoredPart(part.of, part.verdict, question.label_of(part.verdict), means, status, rows))
        return StoredAnswer(vendor, standing.question, self._vendor(vendor), question.asks, tuple(parts))


def read_record(run: str | os.PathLike[str]) -> Record:
    """The record in a run's folder. Raises `RecordError`."""
    return StoredRun(run).record()
