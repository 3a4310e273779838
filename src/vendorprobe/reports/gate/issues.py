"""Keeps one GitHub issue per broken claim, and one per surface that stays unreadable."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from vendorprobe.corpora.github.token import token
from vendorprobe.corpora.github.tracker import Issue, Tracker, open_tracker
from vendorprobe.errors import Unavailable, VendorprobeError
from vendorprobe.reports import changes
from vendorprobe.reports.escaping import fenced, one_line
from vendorprobe.reports.gate import summary
from vendorprobe.reports.gate.decision import UNREADABLE_RUNS, Decision

# Only at the very start of a body, where no vendor's text can stand.
_MARKER = re.compile(r"<!-- vendorprobe (\w+) (\S+) (\w+) -->")
_BODY_CHARACTERS = 30_000


@dataclass(frozen=True)
class _Wanted:
    title: str
    # The issue is rewritten only when this changes, not with every new pin or date.
    finding: str
    text: str


def sync_issues(decision: Decision, repository: str, *, dry_run: bool) -> Iterator[str]:
    """Says what it does as it goes. Issues are told apart by a marker, which also names the audit by its title."""
    if not re.fullmatch(r"[\w-][\w.-]*/\.?[\w-][\w.-]*", repository, re.A):
        raise VendorprobeError(f"--issues takes OWNER/REPO, not {repository}.")
    if not token() and not dry_run:
        raise VendorprobeError("--issues needs a token that may write issues. Set GITHUB_TOKEN or GH_TOKEN.")
    try:
        with open_tracker(repository) as tracker:
            yield from _sync(decision, tracker, dry_run)
    except Unavailable as error:
        raise VendorprobeError(f"The issues of {repository} were not updated. {error.advice}") from None


def _sync(decision: Decision, tracker: Tracker, dry_run: bool) -> Iterator[str]:
    audit = _digest(decision.run.audit.title)
    existing: dict[str, tuple[Issue, str]] = {}
    for issue in tracker.issues():
        marker = _MARKER.match(issue.body or "")
        if marker and marker[1] == audit and (marker[2] not in existing or issue.state == "open"):
            existing[marker[2]] = issue, marker[3]
    would = "would " if dry_run else ""
    wanted = _wanted(decision)
    for subject, each in wanted.items():
        finding = _digest(each.finding)
        body = f"<!-- vendorprobe {audit} {subject} {finding} -->\n{fenced(each.text[:_BODY_CHARACTERS])}\n\n"
        body += "vendorprobe closes this issue when it recovers, or when its claim is corrected or marked `known`."
        if subject not in existing:
            number = "" if dry_run else f" #{tracker.create(each.title, body).number}"
            yield f"{would}open{number}: {each.title}"
        elif (issue := existing[subject][0]).state != "open" or existing[subject][1] != finding:
            yield f"{would}{'update' if issue.state == 'open' else 'reopen'} #{issue.number}: {each.title}"
            if not dry_run:
                tracker.edit(issue, body=body, state="open")
    for subject, (issue, _) in existing.items():
        if issue.state == "open" and subject not in wanted and not _still_dark(decision, subject):
            yield f"{would}close #{issue.number}: {one_line(issue.title)}"
            if not dry_run:
                tracker.edit(issue, state="closed")


def _wanted(decision: Decision) -> dict[str, _Wanted]:
    wanted = {}
    for claim in dict.fromkeys(seen.result.claim for seen in decision.broken):
        rows = [seen for seen in decision.broken if seen.result.claim == claim]
        lines = [rows[0].claim.says, decision.place(claim), f"run {rows[0].run}"]
        lines += [line for seen in rows for line in ("", *summary.failure(decision, seen))]
        finding = "\n".join(line for seen in rows for line in changes.finding(seen))
        wanted[f"claim:{claim}"] = _Wanted(f"Claim no longer holds: {claim}", finding, "\n".join(lines))
    for corpus, why in decision.unreadable.items():
        text = f"{decision.run.record.corpora[corpus].surface}\nNo result in the last {UNREADABLE_RUNS} runs.\n{why}"
        wanted[f"corpus:{corpus}"] = _Wanted(f"Surface can't be read: {corpus}", why, text)
    return wanted


def _still_dark(decision: Decision, subject: str) -> bool:
    """Not being able to look is no recovery, even when the earlier records have not been kept."""
    kind, _, name = subject.partition(":")
    rows = [r for r in decision.run.rows if name == (r.result.claim if kind == "claim" else r.result.corpus)]
    dark = [r.result.outcome in ("inconclusive", "skipped") and not r.is_known for r in rows]
    if kind == "claim" and any(r.may_be_known for r in rows):
        return True
    return bool(dark) and all(dark)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
