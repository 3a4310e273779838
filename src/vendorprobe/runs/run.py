"""One run, from an audit to its record."""

import datetime
from pathlib import Path
from typing import cast

from vendorprobe import __version__, shipped
from vendorprobe.audit.model import Audit
from vendorprobe.corpora.access import Access
from vendorprobe.corpora.interface import CorpusKind
from vendorprobe.probes.interface import Probe
from vendorprobe.runs.check import MATCHER_VERSION, unopened
from vendorprobe.runs.judge.answers import standings
from vendorprobe.runs.record import store
from vendorprobe.runs.record.model import FORMAT, Options, Record, without_excerpts
from vendorprobe.runs.rows import check_rows
from vendorprobe.runs.selection import select


def make_record(access: Access, options: Options, out: Path) -> Record:
    """Checks the rows that `options` select. `out` is where the run's folder will go."""
    audit, started = access.audit, datetime.datetime.now(datetime.UTC)
    rows = select(audit, options)
    build = shipped.build()  # before the threads, which would each work it out
    checked = check_rows(access, rows)
    by_row = {result.key: result for each in checked.values() for result in each.results}
    results = tuple(by_row[row] if options.excerpts else without_excerpts(by_row[row]) for row in rows)
    versions = {name: version for each in checked.values() for name, version in each.versions.items()}
    record = Record(
        format=FORMAT,
        id=store.run_id(started),
        started=started.replace(microsecond=0),
        finished=datetime.datetime.now(datetime.UTC).replace(microsecond=0),
        versions=dict(sorted({**versions, "vendorprobe": __version__, "matcher": MATCHER_VERSION}.items())),
        build=build,
        options=options,
        home=_home(audit, out),
        corpora={
            name: checked[name].corpus if name in checked else unopened(kind)
            for name, kind in cast(dict[str, CorpusKind], audit.corpora).items()
            if name in checked or kind.is_closed
        },
        results=results,
        answers=standings(audit, results),
        claim_hashes={name: claim.digest for name, claim in audit.claims.items()},
        places={name: audit.places[f"claims.{name}"] for name in audit.claims if f"claims.{name}" in audit.places},
        audit=audit,
    )
    # Read back, so that the caller and the report see exactly what a later reader will.
    return Record.model_validate_json(record.to_json())


def _home(audit: Audit, out: Path) -> str | None:
    tables = cast(list[CorpusKind | Probe], [*audit.corpora.values(), *audit.claims.values()])
    if not any(table.needs_audit_folder() for table in tables):
        return None
    return store.way_home(audit.folder, out)
