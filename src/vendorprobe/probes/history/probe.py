"""The `history` probe: the commits in which a term came or went, or that touched a path."""

import datetime
import shlex
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, model_validator

from vendorprobe import limits
from vendorprobe.audit.fields import Terms, Text, path_patterns
from vendorprobe.corpora.evidence import Coverage, Doubt, Excerpt, Gap, Hit, Measurement
from vendorprobe.corpora.git.kind import GitReader
from vendorprobe.corpora.git.log import Commit, Edit
from vendorprobe.corpora.interface import Unread
from vendorprobe.errors import Unavailable
from vendorprobe.probes import commands
from vendorprobe.probes.controls.planted import plant_terms
from vendorprobe.probes.controls.present import OwnControl, presence
from vendorprobe.probes.documents import ScopedClaim
from vendorprobe.probes.history.versions import Past
from vendorprobe.probes.interface import Bench, Measure
from vendorprobe.probes.scan.coverage import HOLES_NAMED, holes_doubt, is_media
from vendorprobe.probes.scan.terms import Term, compile_regex

_SHALLOW = Doubt("incomplete", "The copy is a shallow clone. Run `git fetch --unshallow` in it.")
_IN_A_MERGE = Doubt("incomplete", "A term is in the history, but only a merge brought it. Look with `git log -m -S`.")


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

    def prepare(self, bench: Bench) -> Measure:
        reader = bench.reader
        assert isinstance(reader, GitReader)
        past, present = bench.past, bench.present if bench.controls else ()

        @cache
        def in_scope(path: str) -> bool:
            excluded = any(
                path_patterns(each).match_file(path) for each in (bench.corpus.exclude, self.exclude) if each
            )
            return not excluded and bool(not self.paths or path_patterns(self.paths).match_file(path))

        touching = [
            c._replace(edits=edits) for c in past.commits if (edits := [e for e in c.edits if in_scope(e.path)])
        ]
        is_shallow = any(commit.is_cut for commit in past.commits)
        if not touching and not is_shallow:
            raise Unavailable("empty-scope", "No commit ever touched a file in scope. Correct `paths` and `exclude`.")
        chosen = [commit for commit in touching if self._chooses(commit)]
        terms = [Term(text, self.whole_word, self.case_sensitive) for text in self.terms or ()]
        edits = [edit for commit in chosen for edit in commit.edits] if terms else []
        edits += [edit for edit in past.tip if in_scope(edit.path)] if terms and not self._is_filtered else []
        past.ask(terms, edits)
        versions = {edit.new: edit for commit in touching for edit in commit.edits} if self.control else {}
        past.ask([Term(self.control.present)] if self.control else [], versions.values())

        def measure() -> Measurement:
            events = [event for commit in chosen for event in _events(past, commit, terms)]
            # What a cut commit shows happened in it or before it: once at least, but on no known day.
            cut = next((event.commit.id for event in events if event.commit.is_cut), None)
            events = [event for event in events if not event.commit.is_cut or event.commit.id == cut]
            found = list({event.commit.id: event.commit for event in events}.values())
            by_term = {term.text: len({e.commit.id for e in events if e.term == term.text}) for term in terms}
            coverage, doubts = _account(past, edits, is_shallow)
            seen = {term.text for edit in edits for term in past.counts(edit.new) or () if term in terms}
            doubts += (_IN_A_MERGE,) * (not self._is_filtered and not all(by_term[term] for term in seen))
            controls = [control() for control in present]
            if own := self.control:
                total = sum((past.counts(blob) or {}).get(Term(own.present), 0) for blob in versions)
                controls.append(presence("own", None, own.present, own.at_least, total))
            controls += filter(None, [plant_terms(past.matcher, terms, None)] if terms else [])
            days = sorted(commit.date for commit in found)
            return Measurement(
                value=len(found),
                by_term=by_term,
                hits=tuple(_hit(reader, event) for event in _ends(events)),
                controls=tuple(controls),
                doubts=doubts,
                coverage=coverage if terms or is_shallow else None,
                control_advice=reader.control_advice,
                notes=(f"First on {days[0]}{' or earlier' * is_shallow}, last on {days[-1]}.",) if days else (),
                command=self._command(bench, reader, terms),
            )

        return measure

    @property
    def _is_filtered(self) -> bool:
        return bool(self.message or self.since or self.until)

    def _chooses(self, commit: Commit) -> bool:
        if commit.is_cut:
            return not self._is_filtered
        if not (self.since or commit.date) <= commit.date <= (self.until or commit.date):
            return False
        return not self.message or bool(compile_regex(self.message, False).search(commit.message.encode()))

    def _command(self, bench: Bench, reader: GitReader, terms: list[Term]) -> str | None:
        assert reader.checkout
        git = ["git", "-C", reader.checkout.folder]
        log = [*git, "log", "--oneline", "--no-merges", "--full-history", "-i", "-E", reader.commit]
        log += [f"--since={self.since}T00:00:00Z"] if self.since else []
        log += [f"--until={self.until}T23:59:59Z"] if self.until else []
        log += [f"--grep={self.message}"] if self.message else []
        patterns = [term.for_git_log() for term in terms]
        log += ["--pickaxe-regex", f"-S{'|'.join(patterns)}"] if patterns else []
        log += ["--", *commands.pathspecs(self.paths, (*bench.corpus.exclude, *self.exclude))]
        deepen = [shlex.join([*git, "fetch", "--unshallow", reader.corpus.url, reader.commit])] * bool(reader.command)
        return " && ".join([*deepen, shlex.join(log)])


def _events(past: Past, commit: Commit, terms: list[Term]) -> Iterator[_Event]:
    if not terms:
        yield _Event(commit, commit.edits[0].path)
        return
    counted = [(edit, past.counts(edit.old), past.counts(edit.new)) for edit in commit.edits]
    # An unread blob may be where a term moved from or to, but it can't be told.
    changed = [(edit, old, new) for edit, old, new in counted if old is not None and new is not None and old != new]
    for term in terms if changed else ():
        steps = [(edit, old.get(term, 0), new.get(term, 0)) for edit, old, new in changed]
        # A file that went while another came with as many hits was renamed, which changes no count.
        renamed = Counter(was for e, was, _ in steps if not e.new) & Counter(now for e, _, now in steps if not e.old)
        unmatched = {"old": renamed.copy(), "new": renamed.copy()}
        for edit, was, now in steps:
            pool = unmatched["new" if edit.new else "old"] if not (edit.old and edit.new) else Counter()
            if pool[was + now]:
                pool[was + now] -= 1
            elif was != now:
                yield _Event(commit, edit.path, term.text, "came" if not was else f"{was} to {now}" if now else "went")


def _account(past: Past, edits: list[Edit], is_shallow: bool) -> tuple[Coverage, tuple[Doubt, ...]]:
    counts: Counter[str] = Counter()
    holes: dict[str, Unread] = {}
    for blob, path in {blob: edit.path for edit in edits for blob in (edit.new, edit.old) if blob}.items():
        if isinstance(status := past.status(blob), str):
            counts[status] += 1
        elif is_media(path):
            counts["unread_media"] += 1
        else:
            holes[f"{path} (blob {blob[:12]})"] = status
    named = [Gap(path="earlier history", cause="shallow clone")] * is_shallow
    named += [Gap(path=path, cause=why.cause) for path, why in holes.items()]
    coverage = Coverage(**counts, unread=len(named), holes=tuple(named[:HOLES_NAMED]), noun="file version")
    return coverage, (_SHALLOW,) * is_shallow + holes_doubt(holes, coverage.noun)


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
