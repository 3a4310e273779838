"""Reads a corpus once, for all of its claims and controls.

Each first says what it wants to know about which entries, with `ask`. Then `run` reads every document that an earlier
run has not answered for, and fills in the findings.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.interface import CorpusKind, Documents, Entry, View
from vendorprobe.corpora.reading.files import open_file
from vendorprobe.corpora.reading.formats import EXTRACTED, ending_of
from vendorprobe.corpora.reading.pictures import MEDIA
from vendorprobe.corpora.unread import Unread
from vendorprobe.probes.scan.batches import Arguments, Listed
from vendorprobe.probes.scan.document import Document, Examiner
from vendorprobe.probes.scan.examination import Examination, Examined, Failure
from vendorprobe.probes.scan.findings import Findings
from vendorprobe.probes.scan.findings_cache import FindingsCache
from vendorprobe.probes.scan.scope import Scope, key_of
from vendorprobe.probes.scan.status import LFS_POINTER_BYTES, TOO_LARGE, Classifier, EntryStatus, is_searchable
from vendorprobe.probes.scan.terms import Matcher
from vendorprobe.probes.scan.workers import Workers

F = TypeVar("F")

# For each path, the groups of questions that it has yet to answer.
_Due = dict[str, list[int]]

_log = logging.getLogger("vendorprobe")
_NOT_READ = Unread("not read")


class Survey:
    """Of one corpus, on one thread. `scope` and `census` work each answer out once."""

    def __init__(self, reader: Documents, corpus: CorpusKind, visit: Visit) -> None:
        self.reader, self.matcher = reader, Matcher()
        self._visit, self.set_aside = visit, corpus.set_aside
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

    def text_of(self, entry: Entry, content: bytes) -> str | None:
        """For showing: a text as it is written, a binary's strings. None if there is nothing to search."""
        opened = open_file(content, self._ending(entry))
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
        statuses = self._statuses[view]
        groups, due = self._unanswered(questions)
        if not statuses:
            statuses |= self._known()
            if view == View():
                due |= {e.path: [] for e in self.whole.files if e.path not in statuses and e.path not in due}
        for_binaries = {n for n, group in enumerate(groups) if any(questions[place].reads_binaries for place in group)}

        def is_worth_reading(path: str) -> bool:
            status = statuses.get(path, "text")
            return not for_binaries.isdisjoint(due[path]) if status == "binary" else is_searchable(status)

        asked_about = [entry for entry in self.whole.files if entry.path in due]
        if entries := [entry for entry in asked_about if is_worth_reading(entry.path)]:
            examination = Examination([findings.examiner for findings in questions], groups)
            self._examine(entries, view, examination, questions, due)
        self._learn(questions, [entry for entry in asked_about if entry not in self._refused])

    def _examine(
        self, entries: list[Entry], view: View, examination: Examination, questions: list[Findings[Any]], due: _Due
    ) -> None:
        statuses, undelivered = self._statuses[view], set(entries)
        for entry, (status, replies) in self._examined(entries, view, examination, due):
            if isinstance(status, Failure):
                statuses[entry.path] = status.hole
                if status.for_the_log:
                    _log.error("vendorprobe met an unexpected error in %r\n%s", entry.path, status.for_the_log)
            else:
                undelivered.discard(entry)
                statuses[entry.path] = self._noted(entry, status)
            for reply in replies:
                questions[reply.examiner].note(entry, reply)
        self._refused |= undelivered

    def _examined(
        self, entries: list[Entry], view: View, examination: Examination, due: _Due
    ) -> Iterator[tuple[Entry, Examined]]:
        """In any order. A file that the reader can't deliver gets its status instead."""
        workers, is_local = self._visit.client(Workers), examination.is_plugged_in
        # A PDF is slow and can't be shared, so one that came last would keep all the other cores waiting.
        entries = sorted(entries, key=lambda entry: ending_of(entry.path) != ".pdf")
        size = sum(entry.size or 0 for entry in entries) * max(1, examination.questions)
        if fetch := self.reader.by_digest():
            listed = {e: Listed(str(e.digest), e.size or 0, (self._ending(e), due[e.path])) for e in entries}
            yield from workers.map_listed(examination, fetch, listed, size, is_local=is_local)
            entries, size = list(listed), 0

        def delivered() -> Iterator[tuple[Entry, Arguments]]:
            for entry, content in self.reader.read(entries, view):
                self._visit.progress.checkpoint()
                if isinstance(content, Unread):
                    self._statuses[view][entry.path] = content
                else:
                    yield entry, (content, self._ending(entry), due[entry.path])

        yield from workers.map(examination, delivered(), size, is_local=is_local)

    def _ending(self, entry: Entry) -> str:
        return ending_of(entry.path) if self.has_files else EXTRACTED

    def _known(self) -> dict[str, EntryStatus]:
        """From earlier runs, or from a name: pictures are most of many a repository's bytes, and none is fetched."""
        known: dict[str, EntryStatus] = {}
        for key in self._cache.digests(self._bits(self.whole) & self._classes.examined):
            known |= {entry.path: self._classes.found.get(key, "text") for entry in self.whole.by_key[key]}
        for entry in self.whole.files:
            if entry.path not in known and (entry.size or 0) >= LFS_POINTER_BYTES and ending_of(entry.path) in MEDIA:
                known[entry.path] = self._noted(entry, "media")
        return known

    def _unanswered(self, questions: list[Findings[Any]]) -> tuple[list[list[int]], _Due]:
        """Fills in what earlier runs found. Questions with the same files left make a group, of their places."""
        groups: dict[tuple[Scope, int], list[int]] = defaultdict(list)
        for place, findings in enumerate(questions):
            findings.recall()
            groups[findings.scope, self._bits(findings.scope) & ~findings.answers.examined].append(place)
        due: _Due = defaultdict(list)
        for number, (scope, left) in enumerate(groups):
            for key in (None, *self._cache.digests(left)):
                for entry in scope.by_key.get(key, ()):
                    due[entry.path].append(number)
        return list(groups.values()), due

    def _noted(self, entry: Entry, status: EntryStatus) -> EntryStatus:
        """A hole stays even if a limit of time is met today, since the earlier findings lack what was in it."""
        if status != "text" and (key := key_of(entry)):
            return self._classes.found.setdefault(key, status)
        return status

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
