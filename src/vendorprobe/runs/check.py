"""Checks rows: each corpus is opened and read once for all its claims, and corpora run side by side."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import partial
from typing import TypeVar, cast

from vendorprobe.corpora.access import Pin, Session
from vendorprobe.corpora.evidence import Doubt, Gap, Measurement
from vendorprobe.corpora.interface import CorpusKind, Reader
from vendorprobe.errors import Altered, Unavailable
from vendorprobe.probes.interface import Bench, Probe
from vendorprobe.probes.scan.coverage import account
from vendorprobe.runs.judge.rows import judge
from vendorprobe.runs.record.model import CorpusRecord
from vendorprobe.runs.record.result import Result
from vendorprobe.runs.selection import Row

T = TypeVar("T")

# Most of a corpus's time is spent waiting for git, a registry or a host.
_WORKERS = 8
_log = logging.getLogger("vendorprobe")


@dataclass(frozen=True)
class Checked:
    corpus: CorpusRecord
    results: tuple[Result, ...] = ()
    extractors: tuple[tuple[str, str], ...] = ()


def check_rows(
    session: Session, rows: Sequence[Row], pins: Mapping[str, Pin], on_done: Callable[[str, int, int], None]
) -> dict[str, Checked]:
    """By corpus, in the audit's order. `on_done` gets each corpus as it ends, how many have, and of how many."""
    claims = defaultdict(list)
    for claim, corpus in rows:
        claims[corpus].append(claim)
    pool = ThreadPoolExecutor(_WORKERS)
    try:
        futures = {pool.submit(_check, session, name, claims[name], pins.get(name)): name for name in claims}
        checked = {}
        for future in as_completed(futures):
            checked[futures[future]] = future.result()
            on_done(futures[future], len(checked), len(futures))
    except BaseException:
        session.cancelled.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        session.close()
    return {name: checked[name] for name in session.audit.corpora if name in checked}


def unopened(corpus: CorpusKind, error: Unavailable | None = None) -> CorpusRecord:
    reason, advice = (error.reason, error.advice) if error else (None, None)
    return CorpusRecord(surface=corpus.surface(), pin=None, date=None, unread=(), reason=reason, advice=advice)


def _check(session: Session, name: str, claim_names: list[str], pin: Pin | None) -> Checked:
    corpus = cast(CorpusKind, session.audit.corpora[name])
    claims = {claim: cast(Probe, session.audit.claims[claim]) for claim in claim_names}
    measurements = {
        claim: Measurement(value=None, read=False, skipped=True, doubts=(Doubt("error", why),))
        for claim, probe in claims.items()
        if (why := probe.skipped(session))
    }
    due = {claim: probe for claim, probe in claims.items() if claim not in measurements}
    record, reader = unopened(corpus), Reader()
    try:
        if due:
            reader = _guarded(lambda: corpus.open(session, pin))
            bench = Bench(name, reader, session)
            measurements |= _measure(bench, due)
            record = _describe(corpus, bench)
    except Unavailable as error:
        record = unopened(corpus, error)
        measurements |= dict.fromkeys(due, Measurement.failed(error))
    results = tuple(judge(claim, name, probe, measurements[claim]) for claim, probe in claims.items())
    return Checked(record, results, reader.extractors)


def _measure(bench: Bench, claims: Mapping[str, Probe]) -> dict[str, Measurement]:
    measurements, prepared = {}, {}
    for name, claim in claims.items():
        try:
            prepared[name] = _guarded(partial(claim.prepare, bench))
        except Unavailable as error:
            measurements[name] = Measurement.failed(error)
    if bench.is_surveyed:
        _guarded(bench.survey.run)
    for name, measure in prepared.items():
        try:
            measurements[name] = _guarded(measure)
        except Unavailable as error:
            measurements[name] = Measurement.failed(error)
    if bench.is_surveyed:
        bench.survey.remember()
    return measurements


def _guarded(step: Callable[[], T]) -> T:
    """Whatever goes wrong in one corpus or claim makes only its own rows inconclusive."""
    try:
        return step()
    except (Unavailable, Altered):
        raise
    except OSError as error:
        raise Unavailable("error", f"A file could not be read or written: {error.strerror}.") from error
    except Exception as error:
        # The message may hold paths or credentials, so it goes to the log and not into the record.
        _log.warning("vendorprobe met an unexpected error", exc_info=True)
        raise Unavailable(
            "error", f"vendorprobe met an unexpected {type(error).__name__}. Please report it."
        ) from error


def _describe(corpus: CorpusKind, bench: Bench) -> CorpusRecord:
    reader = bench.reader
    seen = account(bench.survey, bench.survey.whole) if bench.is_surveyed else None
    return CorpusRecord(
        surface=corpus.surface(),
        pin=reader.pin,
        date=reader.date,
        version=reader.version,
        unread=tuple(Gap(path=path, cause=why.cause) for path, why in seen.unread.items()) if seen else (),
        coverage=seen.coverage.model_copy(update={"holes": ()}) if seen else None,
        notes=reader.notes,
        command=reader.command,
        installed=dict(sorted(reader.installed.items())),
    )
