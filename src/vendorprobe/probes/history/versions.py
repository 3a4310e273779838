"""Reads a repository's history once for all its claims: each distinct blob is scanned once, for all terms."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from vendorprobe.corpora.git import log as gitlog
from vendorprobe.corpora.git.directory import MISSING
from vendorprobe.corpora.git.kind import GitReader
from vendorprobe.corpora.interface import Unread
from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.scan.findings_cache import Memory
from vendorprobe.probes.scan.survey import TOO_LARGE, Status, classify
from vendorprobe.probes.scan.terms import Matcher, Term

# Each has a git process of its own, which does most of the work.
_READERS = 2


class Past:
    def __init__(self, reader: GitReader) -> None:
        self._reader, self._session = reader, reader.session
        self._repository = reader.with_history()
        self.commits = gitlog.commits(self._repository, reader.commit)
        self.tip = [gitlog.Edit(e.path, None, e.digest) for e in reader.entries() if e.kind == "file"]
        self.matcher = Matcher()
        self._terms: set[Term] = set()
        self._due: dict[str, str] = {}
        self._blobs: dict[str, tuple[Status, dict[Term, int]]] = {}

    def ask(self, terms: Iterable[Term], edits: Iterable[gitlog.Edit]) -> None:
        self._terms.update(terms)
        self.matcher.add(self._terms)
        self._due.update((blob, edit.path) for edit in edits for blob in (edit.new, edit.old) if blob)

    def status(self, blob: str) -> Status:
        self._scan()
        return self._blobs[blob][0]

    def counts(self, blob: str | None) -> dict[Term, int] | None:
        """None if the blob could not be read."""
        if blob is None:
            return {}
        return None if isinstance(self.status(blob), Unread) else self._blobs[blob][1]

    def _scan(self) -> None:
        if not self._due:
            return
        memory = Memory(self._session.cache, f"history of {self._reader.corpus.surface()}")
        known = memory.shelf(sorted(self._terms))
        sizes = self._repository.sizes(self._due)
        for blob, size in sizes.items():
            if size is None or size > self._reader.corpus.max_bytes:
                self._blobs[blob] = MISSING if size is None else TOO_LARGE, {}
            elif blob in known:
                self._blobs[blob] = known[blob]
        # A file's versions are stored as deltas of each other, so they are read together.
        due = sorted((blob for blob in self._due if blob not in self._blobs), key=self._due.__getitem__)
        parts = [[blob for blob in due if hash(self._due[blob]) % _READERS == part] for part in range(_READERS)]
        with ThreadPoolExecutor(_READERS) as pool:
            list(pool.map(self._read, parts))
        known.update((blob, self._blobs[blob]) for blob in due if self._blobs[blob][0] != MISSING)
        memory.save()
        self._due = {}

    def _read(self, blobs: list[str]) -> None:
        matcher = self.matcher.twin()
        for blob, content in zip(blobs, self._repository.blobs(blobs), strict=True):
            self._session.checkpoint()
            status, counts = classify(MISSING if content is None else content), {}
            if status == "text" and content:
                document = Document(content)
                counts = {
                    t: n for t in matcher.candidates(document) if (n := sum(1 for _ in matcher.spans(document, t)))
                }
            self._blobs[blob] = status, counts
