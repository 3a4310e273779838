"""The inquiry into a repository's history: the commits in a claim's scope, and the file versions behind them."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from vendorprobe.audit.patterns import path_patterns
from vendorprobe.corpora.evidence import Coverage, Doubt, Gap
from vendorprobe.corpora.git.log import Edit
from vendorprobe.corpora.interface import Documents
from vendorprobe.corpora.unread import Unread
from vendorprobe.errors import Unavailable
from vendorprobe.probes.controls.present import Pending, Presence
from vendorprobe.probes.documents import ScopedClaim
from vendorprobe.probes.history.versions import FileVersions
from vendorprobe.probes.inquiry import Inquiry, OpenCorpus
from vendorprobe.probes.scan.coverage import HOLES_NAMED, Account, holes_doubt, is_media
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

        narrowed = (c._replace(edits=[e for e in c.edits if in_scope(e.path)]) for c in self.versions.commits)
        # Those that touched the scope, with only those of their edits.
        self.commits = [commit for commit in narrowed if commit.edits]
        self.tip = [edit for edit in self.versions.tip if in_scope(edit.path)]
        self._asked: list[Edit] | None = None
        if not self.commits and not self.versions.is_shallow:
            raise Unavailable("empty-scope", "No commit ever touched a file in scope. Correct `paths` and `exclude`.")

    def ask(self, terms: Iterable[Term], edits: list[Edit]) -> None:
        """The counts are in `versions` after the next `yield`."""
        self._asked = edits
        self.versions.ask(terms, edits)

    def look_for(self, control: Presence) -> Pending:
        if control.kind == "present":
            return control.ask(self.corpus.survey, self.corpus.survey.scope(control.paths))
        term, blobs = Term(control.term), {edit.new: edit for commit in self.commits for edit in commit.edits}
        self.versions.ask([term], blobs.values())
        return lambda: control.result(sum((self.versions.counts(blob) or {}).get(term, 0) for blob in blobs))

    def account(self) -> Account | None:
        if self._asked is None and not self.versions.is_shallow:
            return None
        counts: Counter[str] = Counter()
        holes: dict[str, Unread] = {}
        for blob, path in {blob: e.path for e in self._asked or () for blob in (e.new, e.old) if blob}.items():
            if isinstance(status := self.versions.status(blob), str):
                counts["text" if status == "text" else "binary"] += 1
            elif is_media(path):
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
