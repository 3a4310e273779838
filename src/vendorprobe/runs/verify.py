"""Computes a recorded run again, from its evidence and pins, and says where the two disagree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from vendorprobe import limits
from vendorprobe.audit.model import Audit
from vendorprobe.corpora.access import Pin, Session
from vendorprobe.corpora.interface import CorpusKind
from vendorprobe.errors import Altered, RecordError, Unavailable, VendorprobeError
from vendorprobe.probes.documents import ScopedClaim
from vendorprobe.probes.interface import Bench
from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.scan.survey import classify
from vendorprobe.runs.check import Checked, check_rows
from vendorprobe.runs.judge.answers import standings
from vendorprobe.runs.load import revive
from vendorprobe.runs.record import store
from vendorprobe.runs.record.model import Record, without_excerpts
from vendorprobe.runs.record.result import Result
from vendorprobe.runs.run import find_mirrors
from vendorprobe.runs.selection import select

# The findings. Wording, such as advice and commands, may differ between releases.
_COMPARED: dict[str, Any] = {
    **dict.fromkeys(("outcome", "reason", "value", "exact", "by_term", "evidence", "in_index"), True),
    "hits": {"__all__": {"path", "line", "url", "term", "excerpt"}},
    "set_aside": {"__all__": {"path", "line"}},
    "controls": {"__all__": {"kind", "passed", "found"}},
    "changes": True,
    "coverage": True,
}


@dataclass
class Verification:
    same: int = 0
    # Rows that read nothing in the run, so that there is nothing to compute again.
    unread: int = 0
    differences: list[str] = field(default_factory=list)
    unavailable: list[str] = field(default_factory=list)


def replay_session(
    run: Path,
    record: Record,
    *,
    audit_folder: Path | None = None,
    mirrors: Path | None = None,
    timeout: float = limits.TIMEOUT_SECONDS,
    experiments: bool = False,
    progress: Callable[[str], None] = lambda message: None,
) -> tuple[Session, dict[str, Pin]]:
    """A session that reads what the run read, and the pins to open its corpora with."""
    folder = audit_folder or (run.resolve() / record.home if record.home else Path())
    audit = revive(record.audit, run / store.RECORD).model_copy(update={"folder": folder.absolute()})
    session = Session(
        audit=audit,
        evidence=run / store.EVIDENCE,
        replay=True,
        mirrors=find_mirrors(mirrors),
        timeout=timeout,
        experiments=experiments,
        say=progress,
    )
    pins = {
        name: Pin(corpus.pin, {gap.path: gap.cause for gap in corpus.unread})
        for name, corpus in record.corpora.items()
        if corpus.pin
    }
    return session, pins


def verify(record: Record, session: Session, pins: dict[str, Pin]) -> Verification:
    found = Verification(differences=list(_inconsistencies(record, session.audit)))
    due = [result for result in record.results if result.corpus in pins and result.outcome != "skipped"]
    found.unread = len(record.results) - len(due)
    try:
        checked = check_rows(
            session, [r.key for r in due], pins, lambda name, done, total: session.say(f"[{done}/{total}] {name}")
        )
    except Altered as error:
        found.differences.append(str(error))
        return found
    fresh = {result.key: result for each in checked.values() for result in each.results}
    for stored in due:
        again = fresh[stored.key] if record.options.excerpts else without_excerpts(fresh[stored.key])
        # An engine that runs again makes new ids and times.
        ignored = {"changes"} if session.experiments else None
        before, after = (result.model_dump(include=_COMPARED, exclude=ignored) for result in (stored, again))
        if before == after:
            found.same += 1
        elif lack := _lack(stored, again, checked[stored.corpus], pins[stored.corpus]):
            found.unavailable.append(f"{stored.corpus}: {lack}")
        else:
            keys = [key for key in before if before[key] != after[key]]
            found.differences.append(f"{stored.claim} on {stored.corpus}: {_describe(keys, before, after)}")
    for name, each in checked.items():
        was, now = record.corpora[name], each.corpus
        if now.pin and (now.pin != was.pin or not set(was.unread) <= set(now.unread)):
            found.differences.append(f"{name}: its pin or its unread entries are not those of its content")
    found.unavailable = list(dict.fromkeys(found.unavailable))
    return found


def searched_text(session: Session, pins: dict[str, Pin], name: str) -> Iterator[tuple[str, str, str]]:
    """The corpus, path and text of each document in a claim's scope."""
    claim = session.audit.claims[name]
    if not isinstance(claim, ScopedClaim) or not pins.keys() & claim.corpus:
        raise VendorprobeError(f"`{name}` searched no text in this run.")
    try:
        for corpus in (corpus for corpus in claim.corpus if corpus in pins):
            bench = Bench(corpus, cast(CorpusKind, session.audit.corpora[corpus]).open(session, pins[corpus]), session)
            scope = claim.scope(bench)
            files = [entry for entry in scope.entries if entry.kind == "file" and entry.unread is None]
            for entry, content in bench.survey.reader.read(files, scope.view):
                if isinstance(content, bytes) and classify(content) == "text":
                    yield corpus, entry.path, Document(content).data.decode(errors="replace")
    except (Unavailable, Altered) as error:
        raise RecordError(f"The text can't be had: {error}") from None
    finally:
        session.close()


def _inconsistencies(record: Record, audit: Audit) -> Iterator[str]:
    """What is wrong with the record on its face."""
    if [result.key for result in record.results] != select(audit, record.options):
        yield "The rows are not those that the recorded audit asks for."
    for name, claim in audit.claims.items():
        if record.claim_hashes.get(name) != claim.digest:
            yield f"{name}: the claim's definition does not match its hash"
    if record.answers != standings(audit, record.results):
        yield "The answers do not follow from the rows."
    for result in record.results:
        unread = result.outcome == "skipped" or record.corpora[result.corpus].pin is None
        if unread and (result.outcome not in ("inconclusive", "skipped") or result.value is not None):
            yield f"{result.claim} on {result.corpus}: a result is recorded, but nothing was read"
        if result.outcome == "skipped" and result.claim in audit.claims and record.options.experiments:
            yield f"{result.claim} on {result.corpus}: skipped in a run that skipped nothing"


def _lack(stored: Result, again: Result, checked: Checked, pin: Pin) -> str | None:
    """What can't be had now that the run had."""
    if again.outcome in ("inconclusive", "skipped") and again.value is None and again.reason != "empty-scope":
        return again.advice
    if any(gap.path not in pin.unread and gap.cause == "missing object" for gap in checked.corpus.unread):
        return "This copy lacks files that the run read."
    holes = {r.coverage and (r.coverage.unread, r.coverage.unread_media) for r in (stored, again)}
    if len(holes) > 1 and any(r.coverage and r.coverage.noun == "file version" for r in (stored, again)):
        return "This copy's history has other holes than the run's had."
    return None


def _describe(keys: list[str], before: dict[str, Any], after: dict[str, Any]) -> str:
    return "; ".join(
        f"{key} differ" if isinstance(before[key], tuple | dict) else f"{key} was {before[key]}, is {after[key]}"
        for key in keys
    )
