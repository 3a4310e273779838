"""Sorts the differences between two sets of rows, and ignores those that change no finding."""

import string
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from vendorprobe import limits
from vendorprobe.corpora.evidence import Hit
from vendorprobe.corpora.registry import KINDS
from vendorprobe.probes.registry import PROBES
from vendorprobe.runs.record.stored import Observation, State

# In the report's order. `checked`: conclusive for the first time. `extractor`: our reading changed, not the content.
Kind = Literal[
    "broke", "recovered", "skipped", "moved", "unchecked", "checked", "edited", "added", "removed", "extractor"
]
Edit = tuple[Literal["same", "old", "new"], str]


@dataclass(frozen=True)
class RowChange:
    """One row, before and after."""

    kind: Kind
    before: Observation | None
    after: Observation | None
    # The commit that did it, with its date and subject, where history was at hand.
    commit: str | None = None
    # The keys of the claim or its corpus that the author edited meanwhile.
    edits: tuple[str, ...] = ()

    @property
    def subject(self) -> Observation:
        subject = self.after or self.before
        assert subject
        return subject

    @property
    def words(self) -> list[Edit]:
        """For a quote that broke: its wording against the nearest passage now."""
        near = self.after and self.after.result.nearest
        if self.kind != "broke" or not near or not near.excerpt:
            return []
        edits = word_difference(str(getattr(self.subject.claim, "text", "")), near.excerpt.match)
        return edits if any(side != "same" for side, _ in edits) else []

    @property
    def new_hits(self) -> list[Hit]:
        return _only_in(self.after, self.before) if self._hits_compare else []

    @property
    def vanished_hits(self) -> list[Hit]:
        return _only_in(self.before, self.after) if self._hits_compare else []

    @property
    def _hits_compare(self) -> bool:
        probe = PROBES.built_in(self.subject.claim.probe)
        return self.kind in ("broke", "recovered", "moved", "extractor") and probe.hits_are_findings

    @property
    def pins(self) -> tuple[str, str] | None:
        """Before and after, if the content differs."""
        old, new = self.before and self.before.read.pin, self.after and self.after.read.pin
        return (old, new) if old and new and old != new else None

    @property
    def compare_link(self) -> str | None:
        corpus = self.subject.corpus
        return KINDS.built_in(corpus.kind).compare_link(corpus, *self.pins) if self.pins else None

    @property
    def extractors(self) -> list[str]:
        """Those whose version differs."""
        return upgrades(self.before.versions, self.after.versions) if self.before and self.after else []


def kind_of(old: State, new: State) -> Kind | None:
    """Of two results that answer the same question."""
    if not new.is_conclusive:
        if not old.is_conclusive:
            return None
        return "skipped" if new.outcome == "skipped" else "unchecked"
    if not old.is_conclusive:
        return "checked"
    # A claim that still holds has not changed, however its count has.
    is_same_value = new.outcome == "holds" or old.value == new.value or not (old.exact and new.exact)
    # A start that is not known today may only lie behind a release that could not be read.
    is_same_start = old.since == new.since or not (old.since and new.since)
    if old.outcome == new.outcome and is_same_value and is_same_start:
        return None
    if new.pin and old.pin == new.pin and upgrades(old.versions, new.versions):
        return "extractor"
    if old.outcome == new.outcome:
        return "moved"
    return "broke" if new.outcome == "fails" else "recovered"


def upgrades(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    """The versions of ours that differ, in words."""
    return [f"{name} {old[name]} to {new[name]}" for name in old if old[name] != new.get(name, old[name])]


def word_difference(old: str, new: str) -> list[Edit]:
    before, after = old.split(), new.split()
    # A quote may stop short of the punctuation that its passage has at either end.
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        if before and after and strip(after[end], string.punctuation) == strip(before[end], string.punctuation):
            after[end] = before[end] if len(after[end]) > len(before[end]) else after[end]
    edits: list[Edit] = []
    for tag, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag == "equal":
            edits.append(("same", " ".join(before[a:b])))
        else:
            edits += [("old", " ".join(before[a:b])), ("new", " ".join(after[c:d]))]
    return [edit for edit in edits if edit[1]]


def _only_in(one: Observation | None, other: Observation | None) -> list[Hit]:
    """A hit is known by its file and term, not by its line, which any edit above it moves."""
    if one is None or other is None:
        return []
    theirs = other.result.hits
    # A list that was cut short says nothing of the files from its last one on.
    horizon = theirs[-1].path if len(theirs) >= limits.HITS else None
    left = [hit for hit in _within_reach(one.result.hits, other) if horizon is None or hit.path < horizon]
    surplus = Counter((hit.path, hit.term, hit.commit) for hit in left)
    surplus.subtract((hit.path, hit.term, hit.commit) for hit in theirs)
    familiar = {_line(hit) for hit in theirs}
    found = []
    for hit in sorted(left, key=lambda hit: _line(hit) in familiar):
        if surplus[hit.path, hit.term, hit.commit] > 0:
            surplus[hit.path, hit.term, hit.commit] -= 1
            found.append(hit)
    return found


def _within_reach(hits: tuple[Hit, ...], other: Observation) -> list[Hit]:
    """Those in files that the `other` run is known to have read whole."""
    result = other.result
    unread = {gap.path for gap in (*other.read.unread, *(result.coverage.holes if result.coverage else ()))}
    # A bound can't name all that it missed, such as the pages behind one that failed. Only its hits show what it read.
    opened = {(hit.path, hit.commit) for hit in result.hits}
    return [hit for hit in hits if hit.path not in unread and (result.exact or (hit.path, hit.commit) in opened)]


def _line(hit: Hit) -> tuple[str, object]:
    if (excerpt := hit.excerpt) is None:
        return hit.path, hit.line
    return hit.path, (excerpt.before.rpartition("\n")[2][-30:], excerpt.after.partition("\n")[0][:30])
