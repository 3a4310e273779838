"""Checks the claims on one corpus, which is opened and read once for all of them."""

import logging
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import cast

from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.evidence import Gap
from vendorprobe.corpora.interface import CorpusKind
from vendorprobe.corpora.registry import KINDS
from vendorprobe.errors import Altered, Cancelled, DamagedCopy, Unavailable
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.probes.interface import Measuring, Probe
from vendorprobe.probes.measurement import Measurement
from vendorprobe.probes.registry import PROBES
from vendorprobe.probes.scan.coverage import account
from vendorprobe.runs.judge.rows import judge
from vendorprobe.runs.moves import check_and_follow
from vendorprobe.runs.record.model import CorpusRecord
from vendorprobe.runs.record.result import Result

# Raise it with any change to the probes that can change a result on the same content.
MATCHER_VERSION = "7"
SKIPPED = replace(
    Measurement.failed(Unavailable("error", "It runs the vendor's code. Pass --experiments.")), skipped=True
)
# A survey keeps the interpreter busy, so more of them at once would only take turns, and hold more in memory.
_surveying = threading.BoundedSemaphore(3)


@dataclass(frozen=True)
class Checked:
    """One corpus, and the rows on it."""

    corpus: CorpusRecord
    results: tuple[Result, ...] = ()
    # Of our own parts that read it, and of the plug-ins.
    versions: dict[str, str] = field(default_factory=dict)


def check_corpus(kind: CorpusKind, visit: Visit, claims: Sequence[str], *, follow_moves: bool = True) -> Checked:
    """`kind` need not be the audit's own: it may be the same corpus at another release."""
    probes = {name: cast(Probe, visit.audit.claims[name]) for name in claims}
    may_run = visit.settings.experiments or visit.replay
    due = {name: probe for name, probe in probes.items() if may_run or not probe.runs_code}
    record, versions = unopened(kind), {"matcher": MATCHER_VERSION}
    measurements: dict[str, Measurement] = {}
    try:
        if due:
            corpus, record, measurements = _read(kind, visit, due, follow_moves)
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
    kind: CorpusKind, visit: Visit, claims: Mapping[str, Probe], follow_moves: bool
) -> tuple[OpenCorpus, CorpusRecord, dict[str, Measurement]]:
    for _ in range(2):
        with suppress(DamagedCopy), contained():
            corpus = OpenCorpus(kind, visit)
            working = {
                name: check_and_follow(name, claim, corpus) if follow_moves else claim.check(corpus)
                for name, claim in claims.items()
            }
            measurements = _measure(corpus, working)
            return corpus, _describe(corpus), measurements
    raise Unavailable("error", "A copy that was just fetched is damaged again. Check the disk that holds the cache.")


def _measure(corpus: OpenCorpus, working: Mapping[str, Measuring]) -> dict[str, Measurement]:
    """Every claim takes one step, then the corpus is read for all that they asked, until all are done."""
    done = {}
    while working:
        for name, steps in working.items():
            try:
                if measurement := _advance(steps):
                    done[name] = measurement
            except Unavailable as error:
                done[name] = Measurement.failed(error)
        working = {name: steps for name, steps in working.items() if name not in done}
        if corpus.is_surveyed:
            with _surveying:
                corpus.survey.run()
    if corpus.is_surveyed:
        corpus.survey.save()
    return done


def _advance(steps: Measuring) -> Measurement | None:
    with contained():
        try:
            next(steps)
        except StopIteration as end:
            return cast(Measurement, end.value)
    return None


@contextmanager
def contained() -> Iterator[None]:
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
