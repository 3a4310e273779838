"""Reads a corpus once, for all of its claims and controls.

Each first says what it wants to know about which entries, with `ask`. Then `run` reads every document that an earlier
run has not answered for, and fills in the findings.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any, Generic, TypeVar

from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.interface import CorpusKind, Documents, Entry, Unread, View
from vendorprobe.corpora.reading.files import Opened, open_file
from vendorprobe.corpora.reading.formats import EXTRACTED, ending_of
from vendorprobe.corpora.reading.pictures import MEDIA
from vendorprobe.probes.scan.document import Document, Examiner, Unexaminable
from vendorprobe.probes.scan.findings_cache import Answers, FindingsCache
from vendorprobe.probes.scan.scope import Scope, key_of
from vendorprobe.probes.scan.status import LFS_POINTER_BYTES, TOO_LARGE, Classifier, EntryStatus, is_searchable
from vendorprobe.probes.scan.terms import Matcher

F = TypeVar("F")

_NOT_READ = Unread("not read")


class Findings(Generic[F]):
    """One examiner's findings in one scope. If it crashed, reading them raises its error, in the claim that asked."""

    def __init__(self, examiner: Examiner[F], scope: Scope, answers: Answers[F]) -> None:
        self.examiner, self.scope, self.answers = examiner, scope, answers
        self.reads_binaries: bool = getattr(examiner, "reads_binaries", False)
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
        for key in self.answers.found.keys() & self.scope.by_key.keys():
            for entry in self.scope.by_key[key]:
                self._found[entry.path] = self.answers.found[str(key)]

    def examine(self, entry: Entry, document: Document) -> None:
        try:
            finding = None if self.crash else self.examiner.examine(document)
        except Unexaminable as error:
            self._unexamined[entry.path] = Unread(str(error), is_unreadable=True, is_partial=error.finding is not None)
            if error.finding is not None:
                self._found[entry.path] = error.finding
        except BaseException as error:  # a compiled library's panic is no Exception
            self.crash = error
        else:
            if finding is not None:
                self._found[entry.path] = finding
                if key := key_of(entry):
                    self.answers.found[key] = finding


class Survey:
    """Of one corpus, on one thread. `scope` and `census` work each answer out once."""

    def __init__(self, reader: Documents, corpus: CorpusKind, visit: Visit) -> None:
        self.reader, self.matcher = reader, Matcher()
        self._progress, self.set_aside = visit.progress, corpus.set_aside
        # Pages come as the text that was taken out of them.
        self.has_files = "markup" not in corpus.offers
        self._cache = FindingsCache(visit.settings.cache, f"{visit.name}: {corpus.surface()}")
        self.listed = reader.entries()
        sized = (e._replace(unread=TOO_LARGE) if (e.size or 0) > corpus.max_bytes else e for e in self.listed)
        self.whole = Scope(tuple(sized)).without(corpus.exclude)
        self.scope, self.census, self._bits = cache(self._scope), cache(self._census), cache(self._bits_of)
        self._statuses: dict[View, dict[str, EntryStatus]] = defaultdict(dict)
        self._refused: set[Entry] = set()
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

    def open(self, entry: Entry, content: bytes) -> Opened:
        """What the probes see in content that the reader gave."""
        return open_file(content, ending_of(entry.path) if self.has_files else EXTRACTED)

    def text_of(self, entry: Entry, content: bytes) -> str | None:
        """The same for showing: a text as it is written, a binary's strings. None if there is nothing to search."""
        opened = self.open(entry, content)
        if not is_searchable(Classifier().examine(opened) or "text"):
            return None
        return Document(opened).shown()

    def status(self, entry: Entry, view: View) -> EntryStatus:
        """Of a file, once the survey has run. One that the reader never delivered is a hole."""
        return entry.unread or self._statuses[view].get(entry.path, _NOT_READ)

    def _census(self, scope: Scope) -> tuple[Counter[str], dict[str, Unread]]:
        """How many entries there are of each sort, and which were not read."""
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
            statuses |= self._known()
            if view == View():
                due |= {e.path: [] for e in self.whole.files if e.path not in statuses and e.path not in due}
        asked_about = [entry for entry in self.whole.files if entry.path in due]
        entries = [e for e in asked_about if _is_worth_reading(statuses.get(e.path, "text"), due[e.path])]
        undelivered = set(entries)
        for entry, content in self.reader.read(entries, view) if entries else ():
            self._progress.checkpoint()
            if isinstance(content, Unread):
                statuses[entry.path] = content
                continue
            undelivered.discard(entry)
            opened = self.open(entry, content)
            statuses[entry.path] = self._classify(entry, opened)
            if is_searchable(statuses[entry.path]) and due[entry.path]:
                document = Document(opened)
                for findings in due[entry.path]:
                    if findings.reads_binaries or not opened.is_binary:
                        findings.examine(entry, document)
        self._refused |= undelivered
        done = [entry for entry in asked_about if entry not in self._refused]
        self._learn(questions, done)

    def _known(self) -> dict[str, EntryStatus]:
        """From earlier runs, or from a name: pictures are most of many a repository's bytes, and none is fetched."""
        known: dict[str, EntryStatus] = {}
        for key in self._cache.digests(self._bits(self.whole) & self._classes.examined):
            known |= {entry.path: self._classes.found.get(key, "text") for entry in self.whole.by_key[key]}
        for entry in self.whole.files:
            if entry.path not in known and (entry.size or 0) >= LFS_POINTER_BYTES and ending_of(entry.path) in MEDIA:
                known[entry.path] = self._classify(entry, Opened(is_binary=True))
        return known

    def _unanswered(self, questions: list[Findings[Any]]) -> dict[str, list[Findings[Any]]]:
        """Fills in what earlier runs found, and returns the questions that are left for each path."""
        due: dict[str, list[Findings[Any]]] = defaultdict(list)
        for findings in questions:
            findings.recall()
            scope = findings.scope
            for key in (None, *self._cache.digests(self._bits(scope) & ~findings.answers.examined)):
                for entry in scope.by_key.get(key, ()):
                    due[entry.path].append(findings)
        return due

    def _classify(self, entry: Entry, opened: Opened) -> EntryStatus:
        status = Classifier().examine(opened)
        if status and (key := key_of(entry)):
            self._classes.found[key] = status
        return status or "text"

    def _learn(self, questions: list[Findings[Any]], done: list[Entry]) -> None:
        """Only what was examined, or holds nothing to examine, is known from now on. A hole is tried again."""
        settled = self._bits_for(done)
        self._classes.examined |= settled
        for findings in (each for each in questions if not each.crash):
            holes = findings.unexamined
            failed = self._bits_for(entry for entry in done if entry.path in holes) if holes else 0
            findings.answers.examined |= self._bits(findings.scope) & settled & ~failed

    def _bits_for(self, entries: Iterable[Entry]) -> int:
        return self._cache.bits(filter(None, map(key_of, entries)))

    def _bits_of(self, scope: Scope) -> int:
        return self._cache.bits(filter(None, scope.by_key))


def _is_worth_reading(status: EntryStatus, due: list[Findings[Any]]) -> bool:
    return any(findings.reads_binaries for findings in due) if status == "binary" else is_searchable(status)
