"""Opens one file and puts it to the examiners that ask about it. It needs nothing else, so any process can do it."""

import traceback
from collections.abc import Sequence
from types import TracebackType
from typing import Any, NamedTuple

from vendorprobe.corpora.reading.files import open_file
from vendorprobe.corpora.unread import Unread
from vendorprobe.errors import Unavailable
from vendorprobe.probes.scan.document import Document, Examiner, Unexaminable
from vendorprobe.probes.scan.status import Classifier, EntryStatus, is_searchable

CRASHED = Unread("a crash", "crash", "vendorprobe crashed on a file. Please report it, with the log.")
_CLASSIFIER = Classifier()


class Failure(NamedTuple):
    """To open a file. It is a hole for the claims on that file, and only in this run."""

    hole: Unread
    for_the_log: str | None = None


class Reply(NamedTuple):
    """What one examiner, known by its place among them all, made of one file."""

    examiner: int
    finding: Any = None
    # Why it could not read all of the file.
    hole: str | None = None
    # A traceback can't be pickled. So a crash in a worker is met again in the run's own process, where it is logged.
    crash: tuple[BaseException, TracebackType | None] | None = None


Examined = tuple[EntryStatus | Failure, list[Reply]]


class Examination:
    def __init__(self, examiners: Sequence[Examiner[Any]], groups: Sequence[Sequence[int]]) -> None:
        """A group is the places of some examiners that ask about the same files."""
        self._examiners, self._groups = examiners, groups
        self._crashed: set[int] = set()
        self.questions = len(examiners)
        self.is_plugged_in = any(getattr(examiner, "is_plugged_in", False) for examiner in examiners)

    def __call__(self, content: bytes, ending: str, groups: Sequence[int]) -> Examined:
        """An examiner that finds nothing gives no reply."""
        try:
            opened = open_file(content, ending)
        except Unavailable as error:
            return Failure(Unread("a reader that stopped", error.reason, error.advice)), []
        except Exception:
            return Failure(CRASHED, traceback.format_exc()), []
        status = _CLASSIFIER.examine(opened) or "text"
        if not groups or not is_searchable(status):
            return status, []
        places = [place for group in groups for place in self._groups[group] if place not in self._crashed]
        if opened.is_binary:
            places = [place for place in places if reads_binaries(self._examiners[place])]
        document, replies = Document(opened), []
        for place in places:
            try:
                if (finding := self._examiners[place].examine(document)) is not None:
                    replies.append(Reply(place, finding))
            except Unexaminable as error:
                replies.append(Reply(place, error.finding, hole=str(error)))
            except BaseException as error:  # a compiled library's panic is no Exception
                self._crashed.add(place)
                replies.append(Reply(place, crash=(error, error.__traceback__)))
        return status, replies


def reads_binaries(examiner: Examiner[Any]) -> bool:
    return getattr(examiner, "reads_binaries", False)
