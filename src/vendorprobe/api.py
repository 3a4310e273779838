"""A whole run in one call: it joins the stages from the audit to the report."""

import datetime
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from vendorprobe import limits, shipped
from vendorprobe.audit.model import Audit
from vendorprobe.corpora.access import Access, Progress, Settings, find_mirrors
from vendorprobe.errors import VendorprobeError
from vendorprobe.lazy import preloading
from vendorprobe.runs.record import store
from vendorprobe.runs.record.model import Options, Record
from vendorprobe.runs.run import make_record
from vendorprobe.runs.selection import select


def run_audit(
    audit: Audit,
    out: str | os.PathLike[str] = "reports",
    *,
    only: Iterable[str] = (),
    shard: tuple[int, int] | None = None,
    as_of: datetime.date | None = None,
    archive: bool = False,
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
    if as_of and as_of > datetime.datetime.now(datetime.UTC).date():
        raise VendorprobeError(f"--as-of {as_of} is in the future. Leave it out to check today.")
    if archive and not as_of:
        raise VendorprobeError("--archive reads pages as they were on a day. Name that day with --as-of.")
    if user_agent and not (user_agent.isascii() and user_agent.isprintable() and user_agent == user_agent.strip()):
        raise VendorprobeError("--user-agent must be one line of ASCII text, with no space at either end.")
    settings = Settings(
        mirrors=find_mirrors(mirrors),
        as_of=as_of,
        archive=archive,
        timeout=timeout,
        user_agent=user_agent,
        experiments=experiments,
        allow_unisolated=allow_unisolated,
    )
    select(audit, options)  # a wrong --only or --shard is refused before any folder is made
    shipped.build()  # before any other thread, behind which each of its many small reads would wait
    with store.drafting(Path(out)) as draft:
        access = Access(audit=audit, evidence=draft.evidence, settings=settings, progress=Progress(progress))
        with preloading("vendorprobe.reports.markdown"), access:
            record = make_record(access, options, Path(out))
        from vendorprobe.reports.markdown import render_report

        draft.publish(record, render_report(record))
    return record
