"""The `history` probe: the commits in which a term came or went, or that touched a path."""

import datetime
import shlex
from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple, Self, cast

from pydantic import AfterValidator, model_validator

from vendorprobe import limits
from vendorprobe.audit.fields import Terms, Text
from vendorprobe.corpora.evidence import Doubt, Excerpt, Hit
from vendorprobe.corpora.git.kind import GitReader
from vendorprobe.corpora.git.log import Commit
from vendorprobe.probes import commands
from vendorprobe.probes.controls.planted import plant_terms
from vendorprobe.probes.controls.present import OwnControl
from vendorprobe.probes.documents import ScopedClaim
from vendorprobe.probes.history.inquiry import HistorySearch
from vendorprobe.probes.history.merges import came_or_went
from vendorprobe.probes.history.renames import renamed
from vendorprobe.probes.history.versions import FileVersions
from vendorprobe.probes.inquiry import Inquiry, OpenCorpus
from vendorprobe.probes.interface import Steps
from vendorprobe.probes.measurement import Finding
from vendorprobe.probes.scan.regexes import compile_regex
from vendorprobe.probes.scan.terms import Term

_IN_A_MERGE = Doubt("incomplete", "Only a merge brought a term, or took it away. Look with `git log -m -S`.")


def _regex(pattern: str) -> str:
    compile_regex(pattern, False)
    return pattern


class _Event(NamedTuple):
    commit: Commit
    path: str
    term: str | None = None
    note: str | None = None


class HistoryClaim(ScopedClaim):
    needs = "history"
    counts_terms = True
    grid_title = "Ever, in git history"
    holes_are_pinned = False
    control_advice = GitReader.control_advice

    probe: Literal["history"]
    terms: Terms | None = None
    whole_word: bool = False
    case_sensitive: bool = False
    message: Annotated[Text, AfterValidator(_regex)] | None = None
    since: datetime.date | None = None
    until: datetime.date | None = None
    control: OwnControl | None = None

    @model_validator(mode="after")
    def _can_find_something(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError("`since` is after `until`, so no commit could count.")
        if self.expect and self.expect.each and not self.terms:
            raise ValueError("`each` needs `terms`.")
        return self

    def inquire(self, corpus: OpenCorpus) -> Inquiry:
        return HistorySearch(self, corpus)

    def measure(self, inquiry: HistorySearch) -> Steps:
        reader, versions = cast(GitReader, inquiry.corpus.reader), inquiry.versions
        chosen = [commit for commit in inquiry.commits if self._chooses(commit)]
        terms = [Term(text, self.whole_word, self.case_sensitive) for text in self.terms or ()]
        merges = [merge for merge in inquiry.narrowed(versions.merges if terms else []) if self._chooses(merge)]
        edits = [edit for commit in (*chosen, *merges) for edit in commit.edits]
        if terms:
            inquiry.ask(terms, edits)
        yield
        events = [event for commit in chosen for event in _events(versions, commit, terms)]
        # What a cut commit shows happened in it or before it: once at least, but on no known day.
        cut = next((event.commit.id for event in events if event.commit.is_cut), None)
        events = [event for event in events if not event.commit.is_cut or event.commit.id == cut]
        days = sorted({event.commit.id: event.commit.date for event in events}.values())
        by_term = {term.text: len({e.commit.id for e in events if e.term == term.text}) for term in terms}
        unexplained = [term for term in terms if not by_term[term.text]]
        in_a_merge = any(came_or_went(versions, merge, term) for term in unexplained for merge in merges)
        planted = plant_terms(versions.matcher, terms, None) if terms else None
        or_earlier = " or earlier" if versions.is_shallow else ""
        return Finding(
            value=len(days),
            by_term=by_term,
            hits=tuple(_hit(reader, event) for event in _ends(events)),
            controls=(planted,) if planted else (),
            doubts=(_IN_A_MERGE,) if in_a_merge else (),
            notes=(f"First on {days[0]}{or_earlier}, last on {days[-1]}.",) if days else (),
            command=self._command(reader, terms),
        )

    @property
    def _is_filtered(self) -> bool:
        return bool(self.message or self.since or self.until)

    def _chooses(self, commit: Commit) -> bool:
        if commit.is_cut:
            return not self._is_filtered
        if not (self.since or commit.date) <= commit.date <= (self.until or commit.date):
            return False
        return not self.message or bool(compile_regex(self.message, False).search(commit.message.encode()))

    def _command(self, reader: GitReader, terms: list[Term]) -> str | None:
        assert reader.checkout
        git = ["git", "-C", reader.checkout.folder]
        log = [*git, "log", "--oneline", "--no-merges", "--full-history", "-i", "-E", reader.commit]
        log += [f"--since={self.since}T00:00:00Z"] if self.since else []
        log += [f"--until={self.until}T23:59:59Z"] if self.until else []
        log += [f"--grep={self.message}"] if self.message else []
        patterns = [term.for_git_log() for term in terms]
        log += ["--pickaxe-regex", f"-S{'|'.join(patterns)}"] if patterns else []
        # With no path at all, git would list empty commits too.
        log += ["--", *(commands.pathspecs(self.paths, (*reader.corpus.exclude, *self.exclude)) or ["."])]
        deepen = shlex.join([*git, "fetch", "--unshallow", reader.corpus.url, reader.commit])
        return f"{deepen} && {shlex.join(log)}" if reader.command else shlex.join(log)


def _events(versions: FileVersions, commit: Commit, terms: list[Term]) -> Iterator[_Event]:
    if not terms:
        yield _Event(commit, commit.edits[0].path)
        return
    counted = [(edit, versions.counts(edit.old), versions.counts(edit.new)) for edit in commit.edits]
    changed = [(edit, old, new) for edit, old, new in counted if old != new]
    for term in terms if changed else ():
        steps = {edit: (old.get(term, 0), new.get(term, 0)) for edit, old, new in changed}
        # What was not read may hold more hits, so the smaller count must be that of a whole blob.
        steps = {e: (was, now) for e, (was, now) in steps.items() if was != now}
        steps = {e: (was, now) for e, (was, now) in steps.items() if versions.is_whole(e.old if was < now else e.new)}
        moved = renamed({edit: sum(step) for edit, step in steps.items() if not (edit.old and edit.new)}, versions)
        yield from (_Event(commit, e.path, term.text, _step(*step)) for e, step in steps.items() if e not in moved)


def _step(was: int, now: int) -> str:
    if not was:
        return "came"
    return f"{was} to {now}" if now else "went"


def _ends(events: list[_Event]) -> list[_Event]:
    """The newest, and always the very first."""
    return events if len(events) <= limits.HITS else [*events[: limits.HITS - 1], events[-1]]


def _hit(reader: GitReader, event: _Event) -> Hit:
    commit, address = event.commit, reader.corpus.web_address
    return Hit(
        path=event.path,
        line=None,
        url=address and f"{address}/commit/{commit.id}",
        term=event.term,
        commit=commit.id,
        date=commit.date.isoformat(),
        note=event.note,
        excerpt=Excerpt(match=commit.message.partition("\n")[0][:200]),
    )
