"""Validates an audit table by table, so that one call reports every problem."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from vendorprobe.audit import messages
from vendorprobe.audit.answer_problems import answer_problems
from vendorprobe.audit.answers import Answer, Question
from vendorprobe.audit.effects import Effect
from vendorprobe.audit.fields import ID, Defined, TermList
from vendorprobe.audit.files import ID_DEPTH, Written
from vendorprobe.audit.model import FORMAT, Audit, Claim, Control, Corpus, Heading, Source, Vendor
from vendorprobe.audit.places import Key
from vendorprobe.errors import AuditError, suggest

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Kinds:
    """The corpus kinds and probes to validate against. They belong to later stages, so they are handed in."""

    corpora: Mapping[str, type[Corpus]]
    probes: Mapping[str, type[Claim]]


def validate(written: Written, kinds: Kinds) -> Audit:
    """Raises `AuditError`."""
    tables = _Tables(written)
    heading = tables.heading()
    audit = Audit.model_construct(
        **dict(heading or {}),
        sources=tables.each("sources", Source),
        vendors=tables.each("vendors", Vendor),
        terms=tables.terms(),
        effects=tables.each("effects", Effect),
        questions=tables.each("questions", Question),
        corpora=tables.each_kind("corpora", "kind", kinds.corpora),
        controls=tables.each("controls", Control),
        claims=tables.each_kind("claims", "probe", kinds.probes),
        answers=tables.answers(),
        folder=written.root.parent.absolute(),
        places=_places(written),
    )
    _check_pairings(audit, written)
    if written.problems:
        raise AuditError(written.problems)
    return audit


class _Tables:
    def __init__(self, written: Written) -> None:
        self.written = written
        self.defined = Defined({name: written.data.get(name, {}) for name in ID_DEPTH})

    def heading(self) -> Heading | None:
        data = self.written.data
        if isinstance(data.get("format"), int) and data["format"] > FORMAT:
            self.written.complain(("format",), f"format {data['format']} is newer than this program. Upgrade it.")
            raise AuditError(self.written.problems)
        known = {*Heading.model_fields, *ID_DEPTH, "include"}
        for name in data.keys() - known:
            self.written.complain((name,), f"unknown key `{name}`. {suggest(name, known)}")
        return self._model((), Heading, {name: data[name] for name in Heading.model_fields if name in data})

    def each(self, table: str, model: type[M]) -> dict[str, M]:
        entries = ((name, self._model((table, name), model, entry)) for name, entry in self._entries(table))
        return {name: entry for name, entry in entries if entry is not None}

    def each_kind(self, table: str, key: str, models: Mapping[str, type[M]]) -> dict[str, M]:
        found = {}
        for name, entry in self._entries(table):
            kind = entry.get(key) if isinstance(entry, dict) else None
            if not isinstance(kind, str) or kind not in models:
                cause = f"`{key}` is missing." if kind is None else f"unknown {key} `{kind}`."
                self.written.complain((table, name, key), f"{table}.{name}: {cause} {suggest(str(kind or ''), models)}")
            elif (valid := self._model((table, name), models[kind], entry)) is not None:
                found[name] = valid
        return found

    def terms(self) -> dict[str, tuple[str, ...]]:
        adapter: TypeAdapter[tuple[str, ...]] = TypeAdapter(TermList)
        found = {}
        for name, entry in self._entries("terms"):
            try:
                found[name] = adapter.validate_python(entry)
            except ValidationError as error:
                self._report(error, None, ("terms", name))
        return found

    def answers(self) -> dict[str, dict[str, Answer]]:
        found: dict[str, dict[str, Answer]] = {}
        for vendor, answers in self._entries("answers"):
            self._require(("answers", vendor), "vendors", "vendor")
            for question, entry in answers.items():
                self._require(("answers", vendor, question), "questions", "question")
                if answer := self._model(("answers", vendor, question), Answer, entry):
                    found.setdefault(vendor, {})[question] = answer
        return found

    def _entries(self, table: str) -> list[tuple[str, Any]]:
        for name in self.defined.tables[table]:
            if not ID.fullmatch(name):
                cause = f"`{name}` can't be an id. Use up to 100 letters, digits, hyphens, dots and underscores."
                self.written.complain((table, name), cause)
        return list(self.defined.tables[table].items())

    def _require(self, key: Key, table: str, noun: str) -> None:
        try:
            self.defined.require(table, noun, key[-1])
        except ValueError as error:
            self.written.complain(key, f"{'.'.join(key)}: {error}")

    def _model(self, key: Key, model: type[M], entry: object) -> M | None:
        try:
            return model.model_validate(entry, context=self.defined)
        except ValidationError as error:
            self._report(error, model, key)
        except Exception as error:  # a plug-in's own validator may raise anything
            self.written.complain(key, f"{'.'.join(key)}: {model.__module__} failed on these keys: {error!r}")
        return None

    def _report(self, error: ValidationError, model: type[BaseModel] | None, above: Key) -> None:
        for key, cause in messages.explain(error, model, above):
            self.written.complain(key, cause)


def _check_pairings(audit: Audit, written: Written) -> None:
    """What only shows when two tables are seen together. Tables that failed on their own are passed over."""
    for name, corpus in audit.rows():
        if corpus in audit.corpora and (cause := audit.claims[name].misfit(audit.corpora[corpus])):
            written.complain(("claims", name, "corpus"), f"claims.{name}: on `{corpus}`, {cause}")
    for key, cause in answer_problems(audit):
        written.complain(key, cause)


def _places(written: Written) -> dict[str, str]:
    files = {file for file, _ in written.places.values()}
    names = {file: Path(os.path.relpath(file, written.root.parent)).as_posix() for file in files}
    return {
        ".".join(key): f"{names[file]}:{line}"
        for key, (file, line) in written.places.items()
        if key[0] in ID_DEPTH and len(key) == ID_DEPTH[key[0]] + 1
    }
