"""Reads a corpus once, for all of its claims and controls.

Each first says what it wants to know about which entries, with `ask`. Then `run` reads every document that an earlier
run has not answered for, and fills in the findings.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Generic, Literal, TypeVar

from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.interface import CorpusKind, Documents, Entry, Unread, View
from vendorprobe.probes.scan.document import Document, Examiner, Unexaminable
from vendorprobe.probes.scan.findings_cache import Answers, FindingsCache
from vendorprobe.probes.scan.scope import Scope
from vendorprobe.probes.scan.terms import Matcher

F = TypeVar("F")
EntryStatus = Literal["text", "binary"] | Unread

TOO_LARGE = Unread("over the size limit", "too-large", "A file is over the size limit. Raise the corpus's `max_bytes`.")
LFS_POINTER = Unread("LFS pointer")
_NOT_READ = Unread("not read")
# Where git looks for a NUL byte.
_BINARY_SNIFF = 8000


@dataclass(frozen=True)
class Classifier:
    """Says what a file is, unless it is text."""

    def examine(self, content: bytes) -> Literal["binary"] | Unread | None:
        if len(content) < 1024 and content.startswith(b"version https://git-lfs"):
            return LFS_POINTER
        return "binary" if content.find(b"\0", 0, _BINARY_SNIFF) >= 0 else None


class Findings(Generic[F]):
    """One examiner's findings in one scope. If it crashed, reading them raises its error, in the claim that asked."""

    def __init__(self, examiner: Examiner[F], scope: Scope, answers: Answers[F]) -> None:
        self.examiner, self.scope, self.answers = examiner, scope, answers
        self._found: dict[str, F] = {}
        self._unexamined: dict[str, Unread] = {}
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

    def recall(self) -> None:
        for digest in self.answers.found.keys() & self.scope.by_digest.keys():
            for entry in self.scope.by_digest[digest]:
                self._found[entry.path] = self.answers.found[str(digest)]

    def examine(self, entry: Entry, document: Document) -> None:
        try:
            finding = None if self.crash else self.examiner.examine(document)
        except Unexaminable as error:
            self._unexamined[entry.path] = Unread(str(error))
        except BaseException as error:  # a compiled library's panic is no Exception
            self.crash = error
        else:
            if finding is not None:
                self._found[entry.path] = finding
                if entry.digest:
                    self.answers.found[entry.digest] = finding


class Survey:
    """Of one corpus, on one thread. `scope` and `census` work each answer out once."""

    def __init__(self, reader: Documents, corpus: CorpusKind, visit: Visit) -> None:
        self.reader, self.matcher = reader, Matcher()
        self._progress = visit.progress
        self._cache = FindingsCache(visit.settings.cache, f"{visit.name}: {corpus.surface()}")
        self.listed = reader.entries()
        sized = (e._replace(unread=TOO_LARGE) if (e.size or 0) > corpus.max_bytes else e for e in self.listed)
        self.whole = Scope(tuple(sized)).without(corpus.exclude)
        self.scope, self.census, self._bits = cache(self._scope), cache(self._census), cache(self._bits_of)
        self._statuses: dict[View, dict[str, EntryStatus]] = defaultdict(dict)
        self._classes = self._cache.answers(Classifier())
        self._asked: dict[tuple[str, Scope], Findings[Any]] = {}
        self._due: dict[View, list[Findings[Any]]] = defaultdict(list)
        # Coverage accounts for every entry, whether or not a claim asks about it.
        self._due[View()] = []

    def _scope(
        self,
        paths: tuple[str, ...] = (),
        exclude: tuple[str, ...] = (),
        view: View = View(),  # noqa: B008
        suffixes: tuple[str, ...] = (),
    ) -> Scope:
        if suffixes:
            return self.scope(paths, exclude, view).where(lambda entry: entry.path.lower().endswith(suffixes))
        if view != View():
            return replace(self.scope(paths, exclude), view=view)
        if exclude:
            return self.scope(paths).without(exclude)
        return self.whole.within(paths) if paths else self.whole

    def ask(self, examiner: Examiner[F], scope: Scope) -> Findings[F]:
        key = f"{type(examiner)} {examiner!r}", scope
        if key not in self._asked:
            self._asked[key] = Findings(examiner, scope, self._cache.answers(examiner))
            self._due[scope.view].append(self._asked[key])
        return self._asked[key]

    def run(self) -> None:
        """Answers what has been asked since the last call."""
        while self._due:
            self.census.cache_clear()
            self._answer(*self._due.popitem())

    def save(self) -> None:
        self._cache.save()

    def status(self, entry: Entry, view: View) -> EntryStatus:
        """Of a file, once the survey has run. One that the reader never delivered is a hole."""
        return entry.unread or self._statuses[view].get(entry.path, _NOT_READ)

    def _census(self, scope: Scope) -> tuple[Counter[str], dict[str, Unread]]:
        """How many entries there are of each sort, by its name in `Coverage`, and which were not read."""
        counts: Counter[str] = Counter()
        unread = {}
        for entry in scope.entries:
            status = self.status(entry, scope.view) if entry.kind == "file" else f"{entry.kind}s"
            if isinstance(status, Unread):
                unread[entry.path] = status
            else:
                counts[status] += 1
        return counts, unread

    def _answer(self, view: View, questions: list[Findings[Any]]) -> None:
        statuses, due = self._statuses[view], self._unanswered(questions)
        if not statuses:
            for digest in self._cache.digests(self._bits(self.whole) & self._classes.examined):
                statuses |= {e.path: self._classes.found.get(digest, "text") for e in self.whole.by_digest[digest]}
            if view == View():
                due |= {e.path: [] for e in self.whole.files if e.path not in statuses and e.path not in due}
        entries = [e for e in self.whole.files if e.path in due and statuses.get(e.path, "text") == "text"]
        undelivered = set(entries)
        for entry, content in self.reader.read(entries, view) if entries else ():
            self._progress.checkpoint()
            if isinstance(content, Unread):
                statuses[entry.path] = content
                continue
            undelivered.discard(entry)
            statuses[entry.path] = self._classify(entry, content)
            if statuses[entry.path] == "text" and due[entry.path]:
                document = Document(content)
                for findings in due[entry.path]:
                    findings.examine(entry, document)
        self._learn(questions, set(entries) - undelivered)

    def _unanswered(self, questions: list[Findings[Any]]) -> dict[str, list[Findings[Any]]]:
        """Fills in what earlier runs found, and returns the questions that are left for each path."""
        due: dict[str, list[Findings[Any]]] = defaultdict(list)
        for findings in questions:
            findings.recall()
            scope = findings.scope
            for digest in (None, *self._cache.digests(self._bits(scope) & ~findings.answers.examined)):
                for entry in scope.by_digest.get(digest, ()):
                    due[entry.path].append(findings)
        return due

    def _classify(self, entry: Entry, content: bytes) -> EntryStatus:
        status = Classifier().examine(content)
        if status and entry.digest:
            self._classes.found[entry.digest] = status
        return status or "text"

    def _learn(self, questions: list[Findings[Any]], read: set[Entry]) -> None:
        """Only what was read and examined is known from now on. A hole is tried again."""
        delivered = self._cache.bits(entry.digest for entry in read if entry.digest)
        self._classes.examined |= delivered
        settled = delivered | self._cache.bits(self._classes.found)
        for findings in (each for each in questions if not each.crash):
            holes = findings.unexamined
            failed = self._cache.bits(e.digest for e in read if e.path in holes and e.digest) if holes else 0
            findings.answers.examined |= self._bits(findings.scope) & settled & ~failed

    def _bits_of(self, scope: Scope) -> int:
        return self._cache.bits(filter(None, scope.by_digest))
