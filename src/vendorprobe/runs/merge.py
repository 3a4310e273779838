"""Joins the shards of one run into the record that a single run would have made."""

import datetime
import shutil
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from vendorprobe import shipped
from vendorprobe.errors import VendorprobeError
from vendorprobe.runs.judge.answers import standings
from vendorprobe.runs.record import store
from vendorprobe.runs.record.model import Record
from vendorprobe.runs.record.parser import read_record
from vendorprobe.runs.selection import select

_APART = datetime.timedelta(hours=24)


def merge_shards(runs: Sequence[Path], out: Path, report: Callable[[Record], str]) -> Record:
    """`report` renders a record as report.md."""
    shards = [read_record(run) for run in runs]
    _require_one_run(dict(zip(map(str, runs), shards, strict=True)), len(runs))
    first = min(shards, key=lambda shard: shard.id)
    options = first.options.model_copy(update={"shard": None})
    by_row = {result.key: result for shard in shards for result in shard.results}
    corpora = {
        name: corpus for shard in shards for name, corpus in shard.corpora.items() if corpus.reason or corpus.pin
    }
    corpora = {name: corpus for shard in shards for name, corpus in shard.corpora.items()} | corpora
    results = tuple(by_row[row] for row in select(first.audit, options))
    versions = {name: version for shard in shards for name, version in shard.versions.items()}
    # Just after the first shard's, so that the merged run may lie beside it.
    started = store.start_of(first.id) + datetime.timedelta(microseconds=1)
    merged = first.model_copy(
        update={
            "id": store.run_id(started),
            "finished": max(shard.finished for shard in shards),
            "options": options,
            "home": _home(first, dict(zip(runs, shards, strict=True)), out),
            "build": first.build if all(shard.build == shipped.build() for shard in shards) else None,
            "versions": dict(sorted(versions.items())),
            "corpora": {name: corpora[name] for name in first.audit.corpora if name in corpora},
            "results": results,
            "answers": standings(first.audit, results),
        }
    )
    if (out / merged.id).exists():
        raise VendorprobeError(f"These shards are already merged, as {out / merged.id}.")
    with store.drafting(out) as draft:
        for run in runs:
            # Evidence is named by corpus, and shards share none. An artifact store drops an empty folder.
            if (evidence := store.run_folder(run) / store.EVIDENCE).is_dir():
                shutil.copytree(evidence, draft.evidence, symlinks=True, dirs_exist_ok=True)
        draft.publish(merged, report(merged))
    return merged


def _home(first: Record, shards: dict[Path, Record], out: Path) -> str | None:
    """A shard's own way leads to the audit only from where it was written, and a downloaded one lies anywhere."""
    title = first.audit.title
    if first.home and _holds_audit((out / "run").resolve() / first.home, title):
        return first.home
    for run, shard in shards.items():
        if shard.home and _holds_audit(folder := store.run_folder(run).resolve() / shard.home, title):
            return store.way_home(folder, out)
    return first.home


def _holds_audit(folder: Path, title: str) -> bool:
    """The record does not say what the audit's file is called."""
    for file in folder.resolve().glob("*.toml"):
        with suppress(OSError, ValueError):
            if tomllib.loads(file.read_text("utf-8-sig")).get("title") == title:
                return True
    return False


def _require_one_run(shards: dict[str, Record], given: int) -> None:
    (first_name, first), numbers = next(iter(shards.items())), []
    for name, shard in shards.items():
        if shard.options.shard is None or first.options.shard is None:
            raise VendorprobeError(f"{name} is not a shard. Merge runs made with --shard.")
        differences = {
            "number of shards": shard.options.shard[1] != first.options.shard[1],
            "audit": shard.audit != first.audit,
            "options": shard.options.model_dump(exclude={"shard"}) != first.options.model_dump(exclude={"shard"}),
            "versions": any(first.versions.get(key, version) != version for key, version in shard.versions.items()),
            "day": abs(shard.started - first.started) > _APART,
        }
        if what := [what for what, differs in differences.items() if differs]:
            raise VendorprobeError(f"{name} and {first_name} are not of one run: they differ in {', '.join(what)}.")
        if [result.key for result in shard.results] != select(shard.audit, shard.options):
            raise VendorprobeError(f"{name} does not hold the rows of its shard. Run it again.")
        numbers.append(shard.options.shard[0])
    if len(set(numbers)) < given:
        raise VendorprobeError("A shard is repeated. Give each once.")
    count = first.options.shard[1] if first.options.shard else 0
    if missing := sorted(set(range(1, count + 1)) - set(numbers)):
        raise VendorprobeError(f"Shard {', '.join(f'{index}/{count}' for index in missing[:20])} is missing.")
