"""When a claim stops holding because its file, function or quotation has moved: where to, and the corrected claim.

The row keeps its outcome. A correction is offered only after the corrected claim has itself been checked and holds.
"""

from dataclasses import replace
from typing import Any

from vendorprobe.audit.snippets import toml_tables
from vendorprobe.errors import Unavailable
from vendorprobe.probes.documents import ScopedClaim
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.probes.interface import Measuring, Probe
from vendorprobe.probes.measurement import Measurement
from vendorprobe.probes.whereabouts import other_paths
from vendorprobe.runs.judge.rows import judge

_TRIED = 8


def check_and_follow(name: str, claim: Probe, corpus: OpenCorpus) -> Measuring:
    measurement = yield from _attempt(claim, corpus)
    result = judge(name, corpus.visit.name, claim, measurement)
    # An absence that fails has found something where it looked, so nothing has gone missing.
    is_lost = result.reason in ("empty-scope", "control-failed") or (result.outcome == "fails" and not result.absence)
    if not is_lost or claim.expect is None:
        return measurement
    places = yield from claim.whereabouts(corpus)
    if isinstance(claim, ScopedClaim):
        places += yield from other_paths(claim, corpus)
    for keys in places[:_TRIED]:
        written = claim.model_dump(mode="json", exclude_defaults=True) | keys
        moved = type(claim).model_validate(written)
        if judge(name, corpus.visit.name, moved, (yield from _attempt(moved, corpus))).outcome == "holds":
            where = ", ".join(_words(value) for value in keys.values())
            note = f"It may have moved: the claim holds on {where}."
            written.pop("known", None)
            return replace(
                measurement, notes=(*measurement.notes, note), corrected=toml_tables({"claims": {name: written}})
            )
    return measurement


def _attempt(claim: Probe, corpus: OpenCorpus) -> Measuring:
    try:
        return (yield from claim.check(corpus))
    except Unavailable as error:
        return Measurement.failed(error)


def _words(value: Any) -> str:
    return ", ".join(value) if isinstance(value, list) else str(value)
