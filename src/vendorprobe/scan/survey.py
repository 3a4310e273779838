"""Reads a corpus once, for all of its claims and controls.

Each first says what it wants to know about which entries, with `ask`. Then `run` reads every document and fills in
the findings.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from vendorprobe.audit.fields import path_patterns
from vendorprobe.audit.model import Corpus
from vendorprobe.corpora.interface import Documents, Entry, Unread, View
from vendorprobe.corpora.session import Session
from vendorprobe.scan.document import Document, Examiner, Unexaminable
from vendorprobe.scan.terms import Matcher

F = TypeVar("F")
Status = Literal["text", "binary"] | Unread

TOO_LARGE = Unread("over the size limit", "too-large", "A file is over the size limit. Raise the corpus's `max_bytes`.")
LFS_POINTER = Unread("LFS pointer")
# Where git looks for a NUL byte.
_BINARY_SNIFF = 8000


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


class Survey:
    def __init__(self, reader: Documents, corpus: Corpus, session: Session) -> None:
        self.reader = reader
        self.matcher = Matcher()
        self._session = session
        self.listed = reader.entries()
        self.whole = Scope(
            tuple(
                entry._replace(unread=TOO_LARGE) if (entry.size or 0) > corpus.max_bytes else entry
                for entry in _choose(self.listed, (), corpus.exclude)
            )
        )
        self._scopes: dict[tuple[tuple[str, ...], tuple[str, ...]], tuple[Entry, ...]] = {}
        self._statuses: dict[View, dict[str, Status]] = defaultdict(dict)
        self._asked: dict[View, dict[str, list[tuple[Examiner[Any], Findings[Any]]]]] = defaultdict(dict)
        # Coverage accounts for every entry, whether or not a claim asks about it.
        self._asked[View()] = {entry.path: [] for entry in self.whole.entries}

    def scope(self, paths: tuple[str, ...] = (), exclude: tuple[str, ...] = (), view: View | None = None) -> Scope:
        if (paths, exclude) not in self._scopes:
            self._scopes[paths, exclude] = _choose(self.whole.entries, paths, exclude)
        return Scope(self._scopes[paths, exclude], view or View(), paths)

    def ask(self, examiner: Examiner[F], scope: Scope) -> Findings[F]:
        findings: Findings[F] = Findings()
        asked = self._asked[scope.view]
        for entry in scope.entries:
            asked.setdefault(entry.path, []).append((examiner, findings))
        return findings

    def run(self) -> None:
        """Answers what has been asked since the last call. A second call is for explaining a miss."""
        pending, self._asked = self._asked, defaultdict(dict)
        for view, asked in pending.items():
            readable = [e for e in self.whole.entries if e.path in asked and e.kind == "file" and e.unread is None]
            for entry, content in self.reader.read(readable, view):
                self._session.checkpoint()
                status = self._statuses[view][entry.path] = classify(content)
                if status == "text" and isinstance(content, bytes) and asked[entry.path]:
                    _examine(entry.path, Document(content), asked[entry.path])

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


def _examine(path: str, document: Document, asked: list[tuple[Examiner[Any], Findings[Any]]]) -> None:
    for examiner, findings in asked:
        try:
            if (finding := examiner.examine(document)) is not None:
                findings.found[path] = finding
        except Unexaminable as error:
            findings.unexamined[path] = Unread(str(error))
