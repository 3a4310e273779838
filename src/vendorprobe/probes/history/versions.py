"""Every version of a repository's files, read once for all its claims: each distinct blob, for all terms at once."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from vendorprobe.corpora.git import log
from vendorprobe.corpora.git.kind import GitReader
from vendorprobe.corpora.interface import MISSING, Unread
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.scan.findings_cache import FindingsCache
from vendorprobe.probes.scan.survey import TOO_LARGE, Classifier, EntryStatus
from vendorprobe.probes.scan.terms import Matcher, Term

# Each has a git process of its own, which does most of the work.
_READERS = 2


class _Counted(NamedTuple):
    status: EntryStatus
    counts: tuple[tuple[Term, int], ...] = ()


@dataclass(frozen=True)
class _BlobCounter:
    terms: tuple[Term, ...]
    matcher: Matcher = field(repr=False, default_factory=Matcher)

    def __post_init__(self) -> None:
        self.matcher.add(self.terms)

    def examine(self, content: bytes) -> _Counted | None:
        """None for text that has none of the terms."""
        if status := Classifier().examine(content):
            return _Counted(status)
        document, matcher = Document(content), self.matcher
        counts = ((term, sum(1 for _ in matcher.spans(document, term))) for term in matcher.candidates(document))
        found = tuple((term, count) for term, count in counts if count)
        return _Counted("text", found) if found else None


class FileVersions:
    def __init__(self, corpus: OpenCorpus) -> None:
        self._reader, self._visit = cast(GitReader, corpus.reader), corpus.visit
        self._repository = self._reader.with_history()
        self.commits = log.commits(self._repository, self._reader.commit)
        self.is_shallow = any(commit.is_cut for commit in self.commits)
        self.tip = [log.Edit(e.path, None, e.digest) for e in self._reader.entries() if e.kind == "file"]
        self.matcher = Matcher()
        self._terms: set[Term] = set()
        # The path of each blob that has been asked about, until it is read.
        self._due: dict[str, str] = {}
        self._blobs: dict[str, _Counted] = {}

    def ask(self, terms: Iterable[Term], edits: Iterable[log.Edit]) -> None:
        """All is asked before anything is read."""
        self._terms.update(terms)
        self.matcher.add(self._terms)
        self._due.update((blob, edit.path) for edit in edits for blob in (edit.new, edit.old) if blob)

    def status(self, blob: str) -> EntryStatus:
        if self._due:
            self._scan()
        return self._blobs[blob].status if blob in self._blobs else "text"

    def counts(self, blob: str | None) -> dict[Term, int] | None:
        """None if the blob could not be read."""
        if blob and isinstance(self.status(blob), Unread):
            return None
        return dict(self._blobs[blob].counts) if blob in self._blobs else {}

    def _scan(self) -> None:
        cache = FindingsCache(self._visit.settings.cache, f"history of {self._reader.corpus.surface()}")
        answers = cache.answers(_BlobCounter(tuple(sorted(self._terms))))
        unread = {
            blob: _Counted(MISSING if size is None else TOO_LARGE)
            for blob, size in self._repository.sizes(self._due).items()
            if size is None or size > self._reader.corpus.max_bytes
        }
        # A file's versions are stored as deltas of each other, so they are read together.
        due = sorted(
            cache.digests(cache.bits(self._due.keys() - unread) & ~answers.examined), key=self._due.__getitem__
        )
        parts = [[blob for blob in due if hash(self._due[blob]) % _READERS == part] for part in range(_READERS)]
        with ThreadPoolExecutor(_READERS) as pool:
            read = {blob: counted for part in pool.map(self._read, parts) for blob, counted in part.items()}
        unread |= {blob: counted for blob, counted in read.items() if counted.status == MISSING}
        answers.found |= {blob: counted for blob, counted in read.items() if blob not in unread}
        answers.examined |= cache.bits(set(due) - unread.keys())
        cache.save()
        self._blobs, self._due = answers.found | unread, {}

    def _read(self, blobs: list[str]) -> dict[str, _Counted]:
        counter, found = _BlobCounter(tuple(self._terms)), {}
        for blob, content in zip(blobs, self._repository.blobs(blobs), strict=True):
            self._visit.progress.checkpoint()
            if counted := (_Counted(MISSING) if content is None else counter.examine(content)):
                found[blob] = counted
        return found
