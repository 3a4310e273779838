"""Every version of a repository's files, read once for all its claims: each distinct blob, for all terms at once."""

from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from vendorprobe.corpora.git import log
from vendorprobe.corpora.git.kind import GitReader
from vendorprobe.corpora.interface import MISSING, Unread
from vendorprobe.corpora.reading.files import Opened, open_file
from vendorprobe.corpora.reading.formats import ending_of
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.probes.scan.document import UNKNOWN_ENCODING, Document
from vendorprobe.probes.scan.findings_cache import FindingsCache
from vendorprobe.probes.scan.sightings import count
from vendorprobe.probes.scan.status import TOO_LARGE, Classifier, EntryStatus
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

    def examine(self, opened: Opened) -> _Counted | None:
        """None for text that has none of the terms."""
        status = Classifier().examine(opened) or "text"
        counts: Counter[Term] = Counter()
        for part in Document(opened).parts:
            counts += Counter({term: count(self.matcher, part, term) for term in self.matcher.candidates(part)})
            if part.text.is_guessed and any(not term.text.isascii() and term not in counts for term in self.terms):
                status = Unread(UNKNOWN_ENCODING, is_unreadable=True)
        return _Counted(status, tuple(counts.items())) if counts or status != "text" else None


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
        keys = {blob: f"{blob} {ending_of(path)}" for blob, path in self._due.items() if blob not in unread}
        unknown = (key.partition(" ")[0] for key in cache.digests(cache.bits(keys.values()) & ~answers.examined))
        # A file's versions are stored as deltas of each other, so they are read together.
        due = sorted(unknown, key=self._due.__getitem__)
        parts = [[blob for blob in due if hash(self._due[blob]) % _READERS == part] for part in range(_READERS)]
        with ThreadPoolExecutor(_READERS) as pool:
            read = {blob: counted for part in pool.map(self._read, parts) for blob, counted in part.items()}
        unread |= {blob: counted for blob, counted in read.items() if counted.status == MISSING}
        answers.found |= {keys[blob]: counted for blob, counted in read.items() if blob not in unread}
        answers.examined |= cache.bits(keys[blob] for blob in due if blob not in unread)
        cache.save()
        self._blobs |= {blob: answers.found[key] for blob, key in keys.items() if key in answers.found} | unread
        self._due = {}

    def _read(self, blobs: list[str]) -> dict[str, _Counted]:
        counter, found = _BlobCounter(tuple(self._terms)), {}
        for blob, content in zip(blobs, self._repository.blobs(blobs), strict=True):
            self._visit.progress.checkpoint()
            if content is None:
                found[blob] = _Counted(MISSING)
            elif counted := counter.examine(open_file(content, ending_of(self._due[blob]))):
                found[blob] = counted
        return found
