"""Computes all that a recorded run shows again, from its evidence and pins, and says where the two disagree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from vendorprobe import shipped
from vendorprobe.corpora.access import Access
from vendorprobe.corpora.evidence import Recorded
from vendorprobe.corpora.interface import CorpusKind
from vendorprobe.corpora.registry import KINDS
from vendorprobe.corpora.unread import MISSING
from vendorprobe.errors import Altered, Unavailable
from vendorprobe.probes.interface import Probe
from vendorprobe.probes.measurement import Measurement
from vendorprobe.runs.check import MATCHER_VERSION, SKIPPED, Checked, unopened
from vendorprobe.runs.drift.changes import upgrades
from vendorprobe.runs.judge.answers import standings
from vendorprobe.runs.judge.rows import judge
from vendorprobe.runs.record import store
from vendorprobe.runs.record.model import CorpusRecord, Record, without_excerpts
from vendorprobe.runs.record.result import Result
from vendorprobe.runs.rows import check_rows
from vendorprobe.runs.selection import select

_PLACE = {"path", "line", "url", "term", "page", "commit", "date", "excerpt", "chain", "sink"}
# What every build must agree on. The rest is wording, or was added later, and binds only the build that wrote it.
_FINDINGS: dict[str, Any] = {
    **dict.fromkeys(("outcome", "reason", "value", "exact", "by_term", "evidence", "absence", "in_index"), True),
    **dict.fromkeys(("pin", "date", "version", "unread", "installed", "coverage", "changes", "timeline"), True),
    "hits": {"__all__": _PLACE},
    "set_aside": {"__all__": _PLACE},
    "nearest": _PLACE,
    "controls": {"__all__": {"kind", "id", "term", "passed", "found"}},
}
# How much was read. A newer reading of ours opens more files, which is no difference where the findings are the same.
_EXTENT = {"coverage", "unread", "controls", "nearest"}
# The versions that a build fixes. Those of libraries and plug-ins can differ under the same one.
_OUR_PARTS = ("matcher", "page text", "page walk")
_LACKS_FILES = "This copy lacks files that the run read."


@dataclass
class Verification:
    same: int = 0
    # Rows that read nothing in the run, so that there is nothing to compute again.
    unread: int = 0
    differences: list[str] = field(default_factory=list)
    unavailable: list[str] = field(default_factory=list)
    # Differences that come with another version of our own reading, and say nothing of the vendor or the record.
    ours: list[str] = field(default_factory=list)
    # False for a run of another build.
    wording_compared: bool = True
    # Worth knowing, and no failure.
    notes: list[str] = field(default_factory=list)


def verify(run: Path, record: Record, access: Access, report: Callable[[Record], str]) -> Verification:
    """`access` replays the run, and `report` renders a record as report.md."""
    verifier = _Verifier(record, access)
    found = verifier.found
    found.differences += verifier.inconsistencies()
    file = run / store.REPORT
    if not file.exists():
        found.notes.append(f"The run has no {store.REPORT}, so none was compared.")
    elif found.wording_compared and file.read_text("utf-8-sig", "replace") != report(record):
        found.differences.append(f"{store.REPORT} is not the report of this record.")
    due = [result.key for result in record.results if record.corpora[result.corpus].pin and result.outcome != "skipped"]
    found.unread = len(record.results) - len(due)
    try:
        for name, checked in check_rows(access, due, record).items():
            verifier.compare(name, checked)
    except Altered as error:
        found.differences.append(str(error))
    found.differences = list(dict.fromkeys(found.differences))
    found.unavailable = list(dict.fromkeys(found.unavailable))
    return found


class _Verifier:
    def __init__(self, record: Record, access: Access) -> None:
        self._record, self._audit = record, access.audit
        self._claims = cast(dict[str, Probe], access.audit.claims)
        self._stored = {result.key: result for result in record.results}
        # An engine that runs again makes new ids and times, and may be installed with newer dependencies.
        self._fleeting = {"changes", "notes", "installed"} if access.settings.experiments else set()
        self.found = Verification(wording_compared=record.build == shipped.build())

    def inconsistencies(self) -> Iterator[str]:
        """What is wrong with the record on its face."""
        record, audit = self._record, self._audit
        if [result.key for result in record.results] != select(audit, record.options):
            yield "The rows are not those that the recorded audit asks for."
        if not store.is_id_of(record.id, record.started):
            yield "The run's id is not the time at which it started."
        yield from self._misstated({"matcher": MATCHER_VERSION})
        for name, claim in audit.claims.items():
            if record.claim_hashes.get(name) != claim.digest:
                yield f"{name}: the claim's definition does not match its hash"
        if record.answers != standings(audit, record.results):
            if not self.found.wording_compared and record.answers == standings(audit, record.results, lenient=True):
                self.found.notes.append("An answer has a grade by an earlier rule. Today's gives it less, or none.")
            else:
                yield "The answers do not follow from the rows."
        for name, read in record.corpora.items():
            blank = unopened(cast(CorpusKind, audit.corpora[name]))
            if read.pin is None and not self._is_stand_in(name):
                yield from self._differences(name, read, blank, {"reason", "advice"})
        for result in record.results:
            if (measurement := self._unread(result)) is not None:
                blank_row = judge(*result.key, self._claims[result.claim], measurement)
                yield from self._differences(_title(result), result, blank_row, {"command", "in_index", "absence"})
            elif result.outcome == "skipped":
                yield f"{_title(result)}: skipped, but this run did not skip it"

    def _fixed(self, versions: dict[str, str]) -> dict[str, str]:
        """Those of today's versions that the run must have had too."""
        return {name: versions[name] for name in _OUR_PARTS if name in versions and self.found.wording_compared}

    def _misstated(self, versions: dict[str, str]) -> Iterator[str]:
        for name, version in self._fixed(versions).items():
            if (recorded := self._record.versions.get(name, "missing")) != version:
                yield f"The version of {name} is {recorded}, but the build that made this run has {version}."

    def _is_stand_in(self, corpus: str) -> bool:
        return type(self._audit.corpora[corpus]) is KINDS.stand_in

    def _unread(self, result: Result) -> Measurement | None:
        """All that a row may say, if the run read nothing for it."""
        read = self._record.corpora[result.corpus]
        if self._claims[result.claim].runs_code and not self._record.options.experiments:
            return SKIPPED
        if read.pin:
            return None
        return Measurement.failed(
            Unavailable(read.reason or result.reason or "error", read.advice or result.advice or "")
        )

    def compare(self, name: str, checked: Checked) -> None:
        """One corpus and its rows, with what they are now."""
        found, was = self.found, self._record.corpora[name]
        found.differences += self._misstated(checked.versions)
        upgraded, lacks = upgrades(self._record.versions | self._fixed(checked.versions), checked.versions), []
        extent = _EXTENT if upgraded else set()
        differences: list[str] = []
        for again in checked.results:
            stored = self._stored[again.key]
            again = again if self._record.options.excerpts else without_excerpts(again)
            # A failure that leaves no evidence, such as an engine's, is not worded the same by its replay.
            ignored = {"advice"} if stored.reason == "error" and stored.value is None else set()
            if not (differing := list(self._differences(_title(stored), stored, again, ignored | extent))):
                found.same += 1
            elif lack := self._lack(stored, again, was, checked.corpus):
                lacks.append(f"{name}: {lack}")
            else:
                differences += differing
        if checked.corpus.pin and not lacks:
            differences += self._differences(name, was, checked.corpus, extent)
        found.unavailable += lacks
        if upgraded:
            found.ours += [f"{line} ({', '.join(upgraded)})" for line in differences]
        else:
            found.differences += differences

    def _lack(self, stored: Result, again: Result, was: CorpusRecord, now: CorpusRecord) -> str | None:
        """What can't be had now that the run had."""
        has_read_nothing = again.outcome == "inconclusive" and again.value is None and again.reason != "empty-scope"
        if has_read_nothing and (stored.reason, stored.value) != (again.reason, None):
            return again.advice
        for release, read in now.earlier.items():
            if (then := was.earlier.get(release)) and then.pin:
                if read.pin is None:
                    return f"At release {release}: {read.advice}"
                if _lacks_files(then, read) or (then.coverage and not read.coverage):
                    return f"At release {release}: {_LACKS_FILES}"
        if _lacks_files(was, now):
            return _LACKS_FILES
        holes = {r.coverage and (r.coverage.unread, r.coverage.unread_media) for r in (stored, again)}
        if len(holes) > 1 and not self._claims[stored.claim].holes_are_pinned:
            return "This copy's history has other holes than the run's had."
        return None

    def _differences(self, title: str, stored: Recorded, again: Recorded, ignored: set[str]) -> Iterator[str]:
        compared = None if self.found.wording_compared else _FINDINGS
        before, after = (
            each.model_dump(include=compared, exclude=ignored | self._fleeting) for each in (stored, again)
        )
        if differing := [_describe(key, before[key], after[key]) for key in before if before[key] != after[key]]:
            yield f"{title}: {'; '.join(differing)}"


def _lacks_files(was: CorpusRecord, now: CorpusRecord) -> bool:
    return any(gap.cause == MISSING.cause for gap in set(now.unread) - set(was.unread))


def _title(result: Result) -> str:
    return f"{result.claim} on {result.corpus}"


def _describe(key: str, before: object, after: object) -> str:
    is_long = isinstance(before, tuple | dict) or isinstance(after, tuple | dict)
    return f"{key} differ" if is_long else f"{key} was {before}, is {after}"
