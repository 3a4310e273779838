"""Every version of a repository's files, read once for all its claims: each distinct blob, for all terms at once."""

from collections.abc import Iterable, Iterator
from typing import cast

from vendorprobe.corpora.git import log
from vendorprobe.corpora.git.kind import GitReader
from vendorprobe.corpora.reading.formats import ending_of
from vendorprobe.corpora.unread import MISSING, Unread
from vendorprobe.lazy import slow_property
from vendorprobe.probes.history.counting import BlobCounter, Counted
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.probes.scan.batches import Listed
from vendorprobe.probes.scan.findings_cache import FindingsCache
from vendorprobe.probes.scan.status import TOO_LARGE, EntryStatus
from vendorprobe.probes.scan.terms import Matcher, Term
from vendorprobe.probes.scan.workers import Workers


class FileVersions:
    def __init__(self, corpus: OpenCorpus) -> None:
        self._reader, self._visit = cast(GitReader, corpus.reader), corpus.visit
        self._repository = self._reader.with_history()
        self.commits = log.commits(self._repository, self._reader.commit)
        self.is_shallow = any(commit.is_cut for commit in self.commits)
        self.matcher = Matcher()
        self._terms: set[Term] = set()
        # The path of each blob that has been asked about, until it is read.
        self._due: dict[str, str] = {}
        self._blobs: dict[str, Counted] = {}

    @slow_property
    def merges(self) -> list[log.Commit]:
        return log.merges(self._repository, self._reader.commit)

    def ask(self, terms: Iterable[Term], edits: Iterable[log.Edit]) -> None:
        """All is asked before anything is read."""
        self._terms.update(terms)
        self.matcher.add(self._terms)
        self._due.update((blob, edit.path) for edit in edits for blob in (edit.new, edit.old) if blob)

    def status(self, blob: str) -> EntryStatus:
        if self._due:
            self._scan()
        return self._blobs[blob].status if blob in self._blobs else "text"

    def is_whole(self, blob: str | None) -> bool:
        return not (blob and isinstance(self.status(blob), Unread))

    def counts(self, blob: str | None) -> dict[Term, int]:
        """In as much of the blob as could be read."""
        if self._due:
            self._scan()
        return dict(self._blobs[blob].counts) if blob in self._blobs else {}

    def contents(self, blobs: list[str]) -> Iterator[bytes]:
        return (content or b"" for content in self._repository.blobs(blobs))

    def _scan(self) -> None:
        cache = FindingsCache(self._visit.settings.cache, f"history of {self._reader.corpus.surface()}")
        answers = cache.answers(BlobCounter(tuple(sorted(self._terms))))
        sizes = self._repository.sizes(self._due)
        unread = {
            blob: Counted(MISSING if size is None else TOO_LARGE)
            for blob, size in sizes.items()
            if size is None or size > self._reader.corpus.max_bytes
        }
        keys = {blob: f"{blob} {ending_of(path)}" for blob, path in self._due.items() if blob not in unread}
        unknown = (key.partition(" ")[0] for key in cache.digests(cache.bits(keys.values()) & ~answers.examined))
        # A file's versions are stored as deltas of each other, so they are read together.
        due = sorted(unknown, key=self._due.__getitem__)
        read = self._read({blob: sizes[blob] or 0 for blob in due})
        unread |= {blob: counted for blob, counted in read.items() if counted.status == MISSING}
        answers.found |= {keys[blob]: counted for blob, counted in read.items() if blob not in unread}
        answers.examined |= cache.bits(keys[blob] for blob in due if blob not in unread)
        cache.save()
        self._blobs |= {blob: answers.found[key] for blob, key in keys.items() if key in answers.found} | unread
        self._due = {}

    def _read(self, sizes: dict[str, int]) -> dict[str, Counted]:
        workers, counter = self._visit.client(Workers), BlobCounter(tuple(self._terms))
        listed = {blob: Listed(blob, size, (ending_of(self._due[blob]),)) for blob, size in sizes.items()}
        read = dict(workers.map_listed(counter.of_file, self._repository.by_digest(), listed, sum(sizes.values())))
        for blob, content in zip(listed, self._repository.blobs(listed), strict=True):
            self._visit.progress.checkpoint()
            read[blob] = Counted(MISSING) if content is None else counter.of_file(content, listed[blob].arguments[0])
        return {blob: counted for blob, counted in read.items() if counted}
