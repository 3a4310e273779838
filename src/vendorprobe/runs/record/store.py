"""A run's folder: it appears whole or not at all, and is never written again."""

import contextlib
import datetime
import os
import re
from collections.abc import Iterator
from pathlib import Path

from vendorprobe.errors import RecordError
from vendorprobe.runs.record.model import Record
from vendorprobe.saving import scratch

RECORD = "run.json"
REPORT = "report.md"
EVIDENCE = "evidence"
_ID = "%Y-%m-%dT%H%M%S.%fZ"


def run_id(started: datetime.datetime) -> str:
    return started.strftime(_ID)


def start_of(run: str) -> datetime.datetime:
    return datetime.datetime.strptime(run, _ID)


def is_id(name: str) -> bool:
    return re.fullmatch(r"\d{4}-\d\d-\d\dT\d{6}\.\d{6}Z", name) is not None


def is_id_of(run: str, started: datetime.datetime) -> bool:
    return run.partition(".")[0] == run_id(started).partition(".")[0]


class Draft:
    """A run's folder while it is being filled, under a hidden name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.evidence = folder / EVIDENCE
        self.evidence.mkdir(parents=True)

    def publish(self, record: Record, report: str) -> Path:
        for file, text in ((RECORD, record.to_json()), (REPORT, report)):
            with (self._folder / file).open("w", encoding="utf-8", newline="\n") as stream:
                stream.write(text)
                stream.flush()
                os.fsync(stream.fileno())
        # Renaming onto a folder that has files fails, so no run can replace another.
        return self._folder.rename(self._folder.parents[1] / record.id)


@contextlib.contextmanager
def drafting(out: Path) -> Iterator[Draft]:
    """Whatever has not been published when the block ends is removed."""
    try:
        with scratch(out) as holder:
            yield Draft(holder / "run")
    except OSError as error:
        raise RecordError(f"{out}: the run can't be written: {error.strerror}. Nothing was recorded.") from None


def way_home(audit_folder: Path, out: Path) -> str | None:
    """From a run in `out`. Any longer way than to a folder above or beside it would spell out this machine's."""
    way = Path(os.path.relpath(audit_folder.resolve(), out.resolve() / "run"))
    return way.as_posix() if sum(part != ".." for part in way.parts) <= 1 else None


def run_folder(run: str | os.PathLike[str]) -> Path:
    return Path(run).parent if Path(run).name in (RECORD, REPORT) else Path(run)
