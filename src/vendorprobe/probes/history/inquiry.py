"""The inquiry into a repository's history: the commits in a claim's scope, and the file versions behind them."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from vendorprobe.audit.patterns import path_patterns
from vendorprobe.corpora.evidence import Coverage, Doubt, Gap
from vendorprobe.corpora.git.log import Commit, Edit
from vendorprobe.corpora.interface import Documents
from vendorprobe.corpora.reading.pictures import IMAGES, SCANS, may_show_text
from vendorprobe.corpora.unread import Unread
from vendorprobe.errors import Unavailable
from vendorprobe.probes.controls.present import Pending, Presence
from vendorprobe.probes.documents import ScopedClaim
from vendorprobe.probes.history.versions import FileVersions
from vendorprobe.probes.inquiry import Inquiry, OpenCorpus
from vendorprobe.probes.scan.coverage import HOLES_NAMED, Account, holes_doubt, is_media
from vendorprobe.probes.scan.status import PICTURE, is_searchable
from vendorprobe.probes.scan.terms import Term

_SHALLOW = Doubt("incomplete", "The copy is a shallow clone. Run `git fetch --unshallow` in it.")


class HistorySearch(Inquiry):
    def __init__(self, claim: ScopedClaim, corpus: OpenCorpus) -> None:
        super().__init__(claim, corpus)
        self.versions = corpus.shared(FileVersions)

        @cache
        def in_scope(path: str) -> bool:
            if any(path_patterns(each).match_file(path) for each in (corpus.kind.exclude, claim.exclude) if each):
                return False
            return not claim.paths or bool(path_patterns(claim.paths).match_file(path))

        self._in_scope = in_scope
        self.commits = self.narrowed(self.versions.commits)
        self._asked: list[Edit] | None = None
        if not self.commits and not self.versions.is_shallow:
            raise Unavailable("empty-scope", "No commit ever touched a file in scope. Correct `paths` and `exclude`.")

    def narrowed(self, commits: list[Commit]) -> list[Commit]:
        """Those that touched the scope, with only those of their edits."""
        narrowed = (c._replace(edits=[e for e in c.edits if self._in_scope(e.path)]) for c in commits)
        return [commit for commit in narrowed if commit.edits]

    def ask(self, terms: Iterable[Term], edits: list[Edit]) -> None:
        """The counts are in `versions` after the next `yield`."""
        self._asked = edits
        self.versions.ask(terms, edits)

    def look_for(self, control: Presence) -> Pending:
        if control.kind == "present":
            return control.ask(self.corpus.survey, self.corpus.survey.scope(control.paths))
        term, blobs = Term(control.term), {edit.new: edit for commit in self.commits for edit in commit.edits}
        self.versions.ask([term], blobs.values())
        return lambda: control.result(sum(self.versions.counts(blob).get(term, 0) for blob in blobs))

    def account(self) -> Account | None:
        if self._asked is None and not self.versions.is_shallow:
            return None
        counts: Counter[str] = Counter()
        holes: dict[str, Unread] = {}
        paths = {blob: e.path for e in self._asked or () for blob in (e.new, e.old) if blob}
        pictured = self._pictured(paths)
        for blob, path in paths.items():
            if isinstance(status := PICTURE if blob in pictured else self.versions.status(blob), str):
                counts["text" if status == "text" else "binary"] += 1
            elif is_media(path) and blob not in pictured:
                counts["unread_media"] += 1
            elif any(path_patterns((each.path,)).match_file(path) for each in self.corpus.kind.set_aside):
                counts["set_aside"] += 1
            else:
                holes[f"{path} (blob {blob[:12]})"] = status
        named = [Gap(path=path, cause=why.cause) for path, why in holes.items()]
        doubts = holes_doubt(holes, "file version", Documents.retry_advice)
        if self.versions.is_shallow:
            named, doubts = [Gap(path="earlier history", cause="shallow clone"), *named], (_SHALLOW, *doubts)
        coverage = Coverage(**counts, unread=len(named), holes=tuple(named[:HOLES_NAMED]), noun="file version")
        return Account(coverage, holes, doubts)

    def _pictured(self, paths: dict[str, str]) -> set[str]:
        """The blobs that are content, not illustration: scans, and pictures that are as many as the documents."""
        statuses = {blob: self.versions.status(blob) for blob in paths}
        pictures = [b for b, path in paths.items() if statuses[b] == "media" and path.lower().endswith(IMAGES)]
        scans = {blob for blob in pictures if paths[blob].lower().endswith(SCANS)}
        if len(pictures) < sum(map(is_searchable, statuses.values())):
            return scans
        contents = zip(pictures, self.versions.contents(pictures), strict=True)
        return scans | {blob for blob, content in contents if may_show_text(content)}
