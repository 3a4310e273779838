"""Reads a corpus once, for all of its claims and controls.

Each first says what it wants to know about which entries, with `ask`. Then `run` reads every document and fills in
the findings.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from vendorprobe.audit.fields import path_patterns
from vendorprobe.corpora.access import Session
from vendorprobe.corpora.interface import CorpusKind, Documents, Entry, Unread, View
from vendorprobe.probes.scan.document import Document, Examiner, Unexaminable
from vendorprobe.probes.scan.findings_cache import Memory
from vendorprobe.probes.scan.terms import Matcher

F = TypeVar("F")
Status = Literal["text", "binary"] | Unread

TOO_LARGE = Unread("over the size limit", "too-large", "A file is over the size limit. Raise the corpus's `max_bytes`.")
LFS_POINTER = Unread("LFS pointer")
# Where git looks for a NUL byte.
_BINARY_SNIFF = 8000
_CLASSIFIED = "text or binary"


@dataclass(frozen=True)
class Scope:
    entries: tuple[Entry, ...]
    view: View = field(default_factory=View)
    # The patterns that chose the entries.
    paths: tuple[str, ...] = ()


@dataclass
class Findings(Generic[F]):
    """By path; filled in by `Survey.run`."""

    found: dict[str, F] = field(default_factory=dict)
    unexamined: dict[str, Unread] = field(default_factory=dict)

    def in_order(self) -> list[tuple[str, F]]:
        return sorted(self.found.items(), key=lambda item: item[0])


class _Question(NamedTuple):
    examiner: Examiner[Any]
    findings: Findings[Any]
    # What it found in earlier runs, by digest.
    known: dict[str, Any]


class Survey:
    def __init__(self, reader: Documents, corpus: CorpusKind, session: Session) -> None:
        self.reader = reader
        self.matcher = Matcher()
        self._session = session
        self._memory = Memory(session.cache, corpus.surface())
        self.listed = reader.entries()
        self.whole = Scope(
            tuple(
                entry._replace(unread=TOO_LARGE) if (entry.size or 0) > corpus.max_bytes else entry
                for entry in _choose(self.listed, (), corpus.exclude)
            )
        )
        self._scopes: dict[tuple[tuple[str, ...], tuple[str, ...]], tuple[Entry, ...]] = {}
        self._statuses: dict[View, dict[str, Status]] = defaultdict(dict)
        self._asked: dict[View, dict[str, list[_Question]]] = defaultdict(dict)
        # Coverage accounts for every entry, whether or not a claim asks about it.
        self._asked[View()] = {entry.path: [] for entry in self.whole.entries}

    def scope(self, paths: tuple[str, ...] = (), exclude: tuple[str, ...] = (), view: View | None = None) -> Scope:
        if (paths, exclude) not in self._scopes:
            self._scopes[paths, exclude] = _choose(self.whole.entries, paths, exclude)
        return Scope(self._scopes[paths, exclude], view or View(), paths)

    def ask(self, examiner: Examiner[F], scope: Scope) -> Findings[F]:
        findings: Findings[F] = Findings()
        asked, question = self._asked[scope.view], _Question(examiner, findings, self._memory.shelf(examiner))
        for entry in scope.entries:
            asked.setdefault(entry.path, []).append(question)
        return findings

    def run(self) -> None:
        """Answers what has been asked since the last call. A second call is for explaining a miss."""
        pending, self._asked = self._asked, defaultdict(dict)
        classified = self._memory.shelf(_CLASSIFIED)
        for view, asked in pending.items():
            due = []
            for entry in self.whole.entries if asked else ():
                if entry.path not in asked or entry.kind != "file" or entry.unread is not None:
                    continue
                if status := classified.get(entry.digest or ""):
                    self._statuses[view][entry.path] = status
                    asked[entry.path] = _recall(entry, asked[entry.path]) if status == "text" else []
                if not status or asked[entry.path]:
                    due.append(entry)
            for entry, content in self.reader.read(due, view) if due else ():
                self._session.checkpoint()
                status = self._statuses[view][entry.path] = classify(content)
                if entry.digest and isinstance(content, bytes):
                    classified[entry.digest] = status
                if status == "text" and isinstance(content, bytes) and asked[entry.path]:
                    _examine(entry, Document(content), asked[entry.path])

    def remember(self) -> None:
        self._memory.save()

    def status(self, entry: Entry, view: View) -> Status:
        """Of a file, once the survey has run. One that the reader never delivered is a hole."""
        return entry.unread or self._statuses[view].get(entry.path, Unread("not read"))


def _choose(entries: Sequence[Entry], paths: tuple[str, ...], exclude: tuple[str, ...]) -> tuple[Entry, ...]:
    if paths:
        included = path_patterns(paths).match_file
        entries = [entry for entry in entries if included(entry.path)]
    if exclude:
        excluded = path_patterns(exclude).match_file
        entries = [entry for entry in entries if not excluded(entry.path)]
    return tuple(entries)


def classify(content: bytes | Unread) -> Status:
    if isinstance(content, Unread):
        return content
    if len(content) < 1024 and content.startswith(b"version https://git-lfs"):
        return LFS_POINTER
    return "binary" if content.find(b"\0", 0, _BINARY_SNIFF) >= 0 else "text"


def _recall(entry: Entry, questions: list[_Question]) -> list[_Question]:
    """Answers those that an earlier run did, and returns the rest."""
    rest = []
    for question in questions:
        if entry.digest not in question.known:
            rest.append(question)
        elif (finding := question.known[entry.digest]) is not None:
            question.findings.found[entry.path] = finding
    return rest


def _examine(entry: Entry, document: Document, questions: list[_Question]) -> None:
    for examiner, findings, known in questions:
        try:
            finding = examiner.examine(document)
        except Unexaminable as error:
            findings.unexamined[entry.path] = Unread(str(error))
            continue
        if finding is not None:
            findings.found[entry.path] = finding
        if entry.digest:
            known[entry.digest] = finding
