"""One run, from an audit to a folder."""

import datetime
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import cast

from vendorprobe import __version__, limits
from vendorprobe.audit.model import Audit
from vendorprobe.corpora.access import Session
from vendorprobe.corpora.interface import CorpusKind
from vendorprobe.errors import VendorprobeError
from vendorprobe.reports.markdown import render_report
from vendorprobe.runs.check import check_rows, unopened
from vendorprobe.runs.judge.answers import standings
from vendorprobe.runs.record import store
from vendorprobe.runs.record.model import FORMAT, Options, Record, without_excerpts
from vendorprobe.runs.selection import select

# Raise it with any change to scan/ that can change a result on the same content.
MATCHER_VERSION = "1"


def run_audit(
    audit: Audit,
    out: str | os.PathLike[str] = "reports",
    *,
    only: Iterable[str] = (),
    shard: tuple[int, int] | None = None,
    as_of: datetime.date | None = None,
    mirrors: str | os.PathLike[str] | None = None,
    timeout: float = limits.TIMEOUT_SECONDS,
    user_agent: str | None = None,
    excerpts: bool = True,
    experiments: bool = False,
    allow_unisolated: bool = False,
    progress: Callable[[str], None] = lambda message: None,
) -> Record:
    """Checks the claims of an audit from `load_audit`, and writes the run to `out/<record.id>`.

    The arguments are those of `vendorprobe run`. `progress` is called with a line of text, from any thread.
    """
    only = (only,) if isinstance(only, str) else tuple(only)
    options = Options(only=only, shard=shard, as_of=as_of, experiments=experiments, excerpts=excerpts)
    rows = select(audit, options)
    started = datetime.datetime.now(datetime.UTC)
    if as_of and as_of > started.date():
        raise VendorprobeError(f"--as-of {as_of} is in the future. Leave it out to check today.")
    if user_agent and not (user_agent.isascii() and user_agent.isprintable() and user_agent == user_agent.strip()):
        raise VendorprobeError("--user-agent must be one line of ASCII text, with no space at either end.")
    mirror_folder = find_mirrors(mirrors)
    with store.drafting(Path(out)) as draft:
        session = Session(
            audit=audit,
            evidence=draft.evidence,
            mirrors=mirror_folder,
            as_of=as_of,
            timeout=timeout,
            user_agent=user_agent,
            experiments=experiments,
            allow_unisolated=allow_unisolated,
            say=progress,
        )
        checked = check_rows(session, rows, {}, lambda name, done, total: progress(f"[{done}/{total}] {name}"))
        by_row = {result.key: result for each in checked.values() for result in each.results}
        results = tuple(by_row[row] if excerpts else without_excerpts(by_row[row]) for row in rows)
        extractors = dict(sorted(pair for each in checked.values() for pair in each.extractors))
        record = Record(
            format=FORMAT,
            id=store.run_id(started),
            started=started.replace(microsecond=0),
            finished=datetime.datetime.now(datetime.UTC).replace(microsecond=0),
            versions=dict(sorted({"vendorprobe": __version__, "matcher": MATCHER_VERSION, **extractors}.items())),
            options=options,
            home=_home(audit, Path(out)),
            corpora={
                name: checked[name].corpus if name in checked else unopened(cast(CorpusKind, corpus))
                for name, corpus in audit.corpora.items()
                if name in checked or corpus.kind == "unreadable"
            },
            results=results,
            answers=standings(audit, results),
            claim_hashes={name: claim.digest for name, claim in audit.claims.items()},
            places={name: audit.places[f"claims.{name}"] for name in audit.claims if f"claims.{name}" in audit.places},
            audit=audit,
        )
        # Read back, so that the caller and the report see exactly what a later reader will.
        text = record.to_json()
        record = Record.model_validate_json(text)
        draft.publish(record.id, {store.RECORD: text, store.REPORT: render_report(record)})
    return record


def find_mirrors(mirrors: str | os.PathLike[str] | None) -> Path | None:
    if not (chosen := mirrors or os.environ.get("VENDORPROBE_MIRRORS")):
        return None
    if not (folder := Path(chosen).expanduser()).is_dir():
        raise VendorprobeError(f"The mirrors folder {chosen} does not exist. It holds repositories as owner/name.")
    return folder.absolute()


def _home(audit: Audit, out: Path) -> str | None:
    """Any longer way from the run to the audit would spell out this machine's folders."""
    has_driver = any(str(getattr(claim, "driver", "")).endswith(".py") for claim in audit.claims.values())
    if not has_driver and not any(cast(CorpusKind, corpus).is_relative() for corpus in audit.corpora.values()):
        return None
    way = Path(os.path.relpath(audit.folder.resolve(), out.resolve() / "run"))
    return way.as_posix() if sum(part != ".." for part in way.parts) <= 1 else None
