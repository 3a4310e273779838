"""Checks rows: each corpus is opened and read once for all its claims, and corpora run side by side."""

import logging
from collections import defaultdict
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import cast

from vendorprobe.audit.model import RowKey
from vendorprobe.corpora.access import Access, Pin, Visit
from vendorprobe.corpora.evidence import Gap
from vendorprobe.corpora.interface import CorpusKind
from vendorprobe.corpora.registry import KINDS
from vendorprobe.errors import Altered, Cancelled, DamagedCopy, Unavailable
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.probes.interface import Probe
from vendorprobe.probes.measurement import Measurement
from vendorprobe.probes.registry import PROBES
from vendorprobe.probes.scan.coverage import account
from vendorprobe.runs.judge.rows import judge
from vendorprobe.runs.record.model import CorpusRecord
from vendorprobe.runs.record.result import Result

# Raise it with any change to the probes that can change a result on the same content.
MATCHER_VERSION = "1"
SKIPPED = replace(
    Measurement.failed(Unavailable("error", "It runs the vendor's code. Pass --experiments.")), skipped=True
)
# Most of a corpus's time is spent waiting for git, a registry or a host.
_WORKERS = 8


@dataclass(frozen=True)
class Checked:
    """One corpus, and the rows on it."""

    corpus: CorpusRecord
    results: tuple[Result, ...] = ()
    # Of our own parts that read it, and of the plug-ins.
    versions: dict[str, str] = field(default_factory=dict)


def check_rows(access: Access, rows: Sequence[RowKey], pins: Mapping[str, Pin]) -> dict[str, Checked]:
    """By corpus, in the audit's order."""
    claims = defaultdict(list)
    for claim, corpus in rows:
        claims[corpus].append(claim)
    kinds, checked = cast(dict[str, CorpusKind], access.audit.corpora), {}
    pool = ThreadPoolExecutor(_WORKERS)
    try:
        futures = {
            pool.submit(check_corpus, kinds[name], access.visit(name, pins.get(name)), claims[name]): name
            for name in claims
        }
        for future in as_completed(futures):
            checked[futures[future]] = future.result()
            access.progress.say(f"[{len(checked)}/{len(futures)}] {futures[future]}")
    except BaseException:
        access.progress.cancelled.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
    return {name: checked[name] for name in kinds if name in checked}


def check_corpus(kind: CorpusKind, visit: Visit, claims: Sequence[str]) -> Checked:
    """`kind` need not be the audit's own: it may be the same corpus at another release."""
    probes = {name: cast(Probe, visit.audit.claims[name]) for name in claims}
    may_run = visit.settings.experiments or visit.replay
    due = {name: probe for name, probe in probes.items() if may_run or not probe.runs_code}
    record, versions = unopened(kind), {"matcher": MATCHER_VERSION}
    measurements: dict[str, Measurement] = {}
    try:
        if due:
            corpus, record, measurements = _read(kind, visit, due)
            versions.update(corpus.reader.extractors)
    except Unavailable as error:
        record, measurements = unopened(kind, error), dict.fromkeys(due, Measurement.failed(error))
    packages = [KINDS.packages.get(kind.kind), *(PROBES.packages.get(probe.probe) for probe in due.values())]
    versions.update(filter(None, packages))
    results = (judge(name, visit.name, probe, measurements.get(name, SKIPPED)) for name, probe in probes.items())
    return Checked(record, tuple(results), versions)


def unopened(kind: CorpusKind, error: Unavailable | None = None) -> CorpusRecord:
    reason, advice = (error.reason, error.advice) if error else (None, None)
    return CorpusRecord(surface=kind.surface(), pin=None, date=None, unread=(), reason=reason, advice=advice)


def _read(
    kind: CorpusKind, visit: Visit, claims: Mapping[str, Probe]
) -> tuple[OpenCorpus, CorpusRecord, dict[str, Measurement]]:
    for _ in range(2):
        with suppress(DamagedCopy), _contained():
            corpus = OpenCorpus(kind, visit)
            measurements = _measure(corpus, claims)
            return corpus, _describe(corpus), measurements
    raise Unavailable("error", "A copy that was just fetched is damaged again. Check the disk that holds the cache.")


def _measure(corpus: OpenCorpus, claims: Mapping[str, Probe]) -> dict[str, Measurement]:
    """Every claim takes one step, then the corpus is read for all that they asked, until all are done."""
    working, done = {name: claim.check(corpus) for name, claim in claims.items()}, {}
    while working:
        for name, steps in working.items():
            try:
                if measurement := _advance(steps):
                    done[name] = measurement
            except Unavailable as error:
                done[name] = Measurement.failed(error)
        working = {name: steps for name, steps in working.items() if name not in done}
        if corpus.is_surveyed:
            corpus.survey.run()
    if corpus.is_surveyed:
        corpus.survey.save()
    return done


def _advance(steps: Generator[None, None, Measurement]) -> Measurement | None:
    with _contained():
        try:
            next(steps)
        except StopIteration as end:
            return cast(Measurement, end.value)
    return None


@contextmanager
def _contained() -> Iterator[None]:
    """Keeps whatever goes wrong to the rows that it happened in. Our own fault is a `crash`, never an outage."""
    try:
        yield
    except (Unavailable, Altered, DamagedCopy, Cancelled, KeyboardInterrupt):
        raise
    except OSError as error:
        raise Unavailable("error", f"A file could not be read or written: {error.strerror}.") from error
    except BaseException as error:  # a compiled library's panic is no Exception
        # The message may hold paths or credentials, so it goes to the log and not into the record.
        logging.getLogger("vendorprobe").error("vendorprobe met an unexpected error", exc_info=True)
        advice = f"vendorprobe or a plug-in crashed with {type(error).__name__}. Please report it, with the log."
        raise Unavailable("crash", advice) from error


def _describe(corpus: OpenCorpus) -> CorpusRecord:
    reader = corpus.reader
    seen = account(corpus.survey, corpus.survey.whole) if corpus.is_surveyed else None
    return CorpusRecord(
        surface=corpus.kind.surface(),
        pin=reader.pin,
        date=reader.date,
        version=reader.version,
        unread=tuple(Gap(path=path, cause=why.cause) for path, why in seen.unread.items()) if seen else (),
        coverage=seen.coverage.model_copy(update={"holes": ()}) if seen else None,
        notes=reader.notes,
        command=reader.command,
        installed=dict(sorted(reader.installed.items())),
    )
