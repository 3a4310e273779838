"""The whole runs in a reports folder. Those made with --only, --shard or --as-of are no part of it."""

import gc
import re
from contextlib import suppress
from pathlib import Path

from vendorprobe import limits
from vendorprobe.errors import RecordError
from vendorprobe.runs.drift.walk import Walk
from vendorprobe.runs.record.parser import StoredRun, recorded_id
from vendorprobe.runs.record.store import EVIDENCE, RECORD, is_id


class History(Walk):
    """A damaged record is passed over, unless it is the newest. So is a run of another audit, such as the sample."""

    def __init__(self, reports: Path, *, listed: int = limits.CHANGES_LISTED) -> None:
        super().__init__(listed=listed)
        older, newest = _split(reports)
        self.folder, self.newest = newest.heading.file.parent, newest.record()
        for folder in older:
            try:
                run = StoredRun(folder)
                if not run.heading.options.is_partial and not _is_of_another_audit(run, newest):
                    self.add(run)
            except RecordError as error:
                self.damaged[folder.name] = str(error)
        self.add(newest)


def collect_rarely() -> None:
    """For a command to call. A long history is millions of objects with no cycle, and looking for one is slow."""
    gc.set_threshold(1_000_000)


def _is_of_another_audit(run: StoredRun, newest: StoredRun) -> bool:
    return run.heading.title != newest.heading.title and run.rows().keys().isdisjoint(newest.rows())


def _split(reports: Path) -> tuple[list[Path], StoredRun]:
    """The folders before the newest whole run, and that run."""
    if (reports / RECORD).exists():
        raise RecordError(f"{reports} is one run. Name the folder that holds it, {reports.parent}.")
    folders = _oldest_first(reports)
    held = "only runs made with --only, --shard or --as-of" if folders else "no run"
    while folders:
        if not (run := StoredRun(folders.pop())).heading.options.is_partial:
            return folders, run
    raise RecordError(f"{reports} holds {held}. Make a whole one with `vendorprobe run`, or `merge` the shards.")


def _oldest_first(reports: Path) -> list[Path]:
    """Each run once, whatever its folder is called. Of copies, the one that is named by its id stands for all."""
    folders = sorted(filter(_is_run, reports.glob("[!.]*")))
    by_id = {folder.name: folder for folder in folders if is_id(folder.name)}
    for folder in folders:
        if not is_id(folder.name):
            by_id.setdefault(_id_of(folder), folder)
    return [by_id[run] for run in sorted(by_id)]


def _id_of(folder: Path) -> str:
    """A record too damaged to give one goes by its folder's name."""
    with suppress(RecordError):
        return recorded_id(folder)
    return folder.name


def _is_run(folder: Path) -> bool:
    """Even a damaged one. Evidence alone is what git leaves behind when it removes a run."""
    is_dated = folder.is_dir() and re.match(r"\d{4}-\d\d-\d\dT\d{6}", folder.name)
    return (folder / RECORD).exists() or bool(is_dated and list(folder.glob("*")) != [folder / EVIDENCE])
