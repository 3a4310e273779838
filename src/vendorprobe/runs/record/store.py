"""A run's folder: it appears whole or not at all, and is never written again."""

import contextlib
import datetime
import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import ValidationError

from vendorprobe.corpora.evidence import Recorded
from vendorprobe.errors import RecordError
from vendorprobe.runs.record.model import FORMAT, Record

RECORD = "run.json"
REPORT = "report.md"
EVIDENCE = "evidence"
_ID = "%Y-%m-%dT%H%M%S.%fZ"
_DRAFT = ".draft-"


def run_id(started: datetime.datetime) -> str:
    return started.strftime(_ID)


def start_of(run: str) -> datetime.datetime:
    return datetime.datetime.strptime(run, _ID)


class Draft:
    """A run's folder while it is being filled, under a hidden name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.evidence = folder / EVIDENCE
        self.evidence.mkdir(parents=True)

    def publish(self, name: str, files: Mapping[str, str]) -> Path:
        for file, text in files.items():
            with (self._folder / file).open("w", encoding="utf-8", newline="\n") as stream:
                stream.write(text)
                stream.flush()
                os.fsync(stream.fileno())
        # Renaming onto a folder that has files fails, so no run can replace another.
        return self._folder.rename(self._folder.parents[1] / name)


@contextlib.contextmanager
def drafting(out: Path) -> Iterator[Draft]:
    try:
        out.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as stack:
            with _locked(out, fcntl.LOCK_EX):
                _sweep(out)
                holder = Path(tempfile.mkdtemp(prefix=_DRAFT, dir=out))
                stack.enter_context(_locked(holder, fcntl.LOCK_EX))
                stack.callback(shutil.rmtree, holder, ignore_errors=True)
            yield Draft(holder / "run")
    except OSError as error:
        raise RecordError(f"{out}: the run can't be written: {error.strerror}. Nothing was recorded.") from None


@contextlib.contextmanager
def _locked(folder: Path, mode: int) -> Iterator[None]:
    """A lock on the folder itself leaves no file behind, and ends with its process however that dies."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, mode)
        yield
    finally:
        os.close(descriptor)


def _sweep(out: Path) -> None:
    """Removes the drafts of runs that were killed."""
    for holder in out.glob(f"{_DRAFT}*"):
        with contextlib.suppress(OSError), _locked(holder, fcntl.LOCK_EX | fcntl.LOCK_NB):
            shutil.rmtree(holder)


class _Stamp(Recorded):
    format: int


def run_folder(run: str | os.PathLike[str]) -> Path:
    return Path(run).parent if Path(run).name in (RECORD, REPORT) else Path(run)


def read_record(run: str | os.PathLike[str]) -> Record:
    """The record in a run's folder. Raises `RecordError`."""
    file = run_folder(run) / RECORD
    try:
        text = file.read_text(encoding="utf-8-sig")
        if (found := _Stamp.model_validate_json(text).format) > FORMAT:
            raise RecordError(f"{file}:1: format {found} is newer than this program reads. Upgrade vendorprobe.")
        return Record.model_validate_json(text)
    except OSError as error:
        raise RecordError(f"{file}: {error.strerror}. Name a run's folder, such as reports/<id>.") from None
    except UnicodeDecodeError:
        raise RecordError(f"{file}:1: the record is damaged: it is not UTF-8 text.") from None
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise RecordError(f"{file}:1: the record is damaged: {where}{': ' * bool(where)}{first['msg']}.") from None
