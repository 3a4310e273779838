"""What one examiner has found in one scope, in this run or in earlier ones."""

from collections.abc import Callable
from typing import Generic, TypeVar

from vendorprobe.corpora.interface import Entry
from vendorprobe.corpora.unread import Unread
from vendorprobe.probes.scan.document import Examiner
from vendorprobe.probes.scan.examination import Reply, reads_binaries
from vendorprobe.probes.scan.findings_cache import Answers
from vendorprobe.probes.scan.scope import Scope, key_of

F = TypeVar("F")


class Findings(Generic[F]):
    """If the examiner crashed, reading them raises its error, in the claim that asked."""

    def __init__(self, examiner: Examiner[F], scope: Scope, answers: Answers[F]) -> None:
        self.examiner, self.scope, self.answers = examiner, scope, answers
        self.reads_binaries = reads_binaries(examiner)
        self._found: dict[str, F] = {}
        self._unexamined: dict[str, Unread] = {}
        self._totals: dict[tuple[Callable[[F], int], int], int] = {}
        self.crash: BaseException | None = None

    @property
    def found(self) -> dict[str, F]:
        """By path."""
        if self.crash:
            raise self.crash
        return self._found

    @property
    def unexamined(self) -> dict[str, Unread]:
        if self.crash:
            raise self.crash
        return self._unexamined

    def in_order(self) -> list[tuple[str, F]]:
        return sorted(self.found.items(), key=lambda item: item[0])

    def total(self, count: Callable[[F], int]) -> int:
        """Over all the files. Every claim on a corpus asks this of its controls, so it is worked out once."""
        found = self.found
        if (key := (count, len(found))) not in self._totals:
            self._totals[key] = sum(map(count, found.values()))
        return self._totals[key]

    def recall(self) -> None:
        for key in self.answers.found.keys() & self.scope.by_key.keys():
            for entry in self.scope.by_key[key]:
                self._found[entry.path] = self.answers.found[str(key)]

    def note(self, entry: Entry, reply: Reply) -> None:
        if reply.crash:
            self.crash = reply.crash[0]
        if reply.finding is not None:
            self._found[entry.path] = reply.finding
        if reply.hole is not None:
            is_partial = reply.finding is not None
            self._unexamined[entry.path] = Unread(reply.hole, is_unreadable=True, is_partial=is_partial)
        elif reply.finding is not None and (key := key_of(entry)):
            self.answers.found[key] = reply.finding
