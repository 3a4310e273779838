"""Finds the commit at which a claim's outcome turned, by checking the claim itself on the commits between two pins."""

from bisect import bisect_left
from dataclasses import replace
from pathlib import Path
from typing import cast

from vendorprobe.corpora.access import Pin, Session
from vendorprobe.corpora.git.kind import GitCorpus
from vendorprobe.errors import Unavailable
from vendorprobe.runs.drift.changes import RowChange
from vendorprobe.runs.record.model import Record

# Each costs several scans of a repository.
_MOST = 10


def with_commits(changes: list[RowChange], run: Path, record: Record, mirrors: Path | None) -> list[RowChange]:
    """Only from history that is already on this machine: nothing is fetched."""
    turned = [c for c in changes if c.kind in ("broke", "recovered") and c.pins and c.subject.corpus.kind == "git"]
    if not turned:
        return changes
    from vendorprobe.runs.verify import replay_session

    session, _ = replay_session(run, record, mirrors=mirrors)
    commits = {change.subject.result.key: _commit(change, session, record) for change in turned[:_MOST]}
    return [replace(change, commit=commits.get(change.subject.result.key)) for change in changes]


def _commit(change: RowChange, session: Session, record: Record) -> str | None:
    from vendorprobe.runs.check import check_rows

    assert change.pins
    (old, new), result = change.pins, change.subject.result
    try:
        repository = cast(GitCorpus, session.audit.corpora[result.corpus]).history_at_hand(session)
    except Unavailable:
        return None
    if (
        repository is None
        or not (old + new).isalnum()
        or repository.attempt("merge-base", "--is-ancestor", old, new) is None
    ):
        return None
    commits = repository.output("rev-list", "--first-parent", "--reverse", f"{old}..{new}").decode().split()
    local = session.audit.corpora[result.corpus].model_copy(update={"url": str(repository.path)})
    audit = session.audit.model_copy(update={"corpora": {**session.audit.corpora, result.corpus: local}})
    outcomes = set()

    def has_turned(commit: str) -> bool:
        checked = check_rows(
            replace(session, audit=audit), [result.key], {result.corpus: Pin(commit, {})}, lambda *_: None
        )
        outcomes.add(outcome := checked[result.corpus].results[0].outcome)
        return outcome == result.outcome

    index = bisect_left(commits, True, hi=max(0, len(commits) - 1), key=has_turned)
    if "inconclusive" in outcomes or not commits:
        return None
    subject = repository.output("rev-list", "-1", "--format=%s", commits[index]).decode(errors="replace")
    title = subject.partition("\n")[2].strip()[:120] if record.options.excerpts else ""
    return f"{commits[index]} {repository.date(commits[index])[:10]} {title}".strip()
