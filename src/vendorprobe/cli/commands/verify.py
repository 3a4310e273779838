"""`vendorprobe verify`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from vendorprobe import limits
from vendorprobe.cli import output
from vendorprobe.cli.options import Json, Mirrors, RunArgument, Timeout
from vendorprobe.corpora.access import Settings, find_mirrors
from vendorprobe.reports.markdown import render_report
from vendorprobe.reports.terminal.style import text
from vendorprobe.reports.wording import plural
from vendorprobe.runs import verify as verification
from vendorprobe.runs.record.parser import read_record
from vendorprobe.runs.record.store import run_folder
from vendorprobe.runs.replay import replay


def verify(
    run: RunArgument,
    mirrors: Mirrors = None,
    audit: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the audit's relative paths start, if the run has moved.")
    ] = None,
    timeout: Timeout = limits.TIMEOUT_SECONDS,
    experiments: Annotated[
        bool, typer.Option("--experiments", help="Run the engines again, instead of reading their stored dumps.")
    ] = False,
    json: Json = False,
) -> None:
    """Compute a run's results again from its evidence and pins. Exits 1 if one differs, 3 if one can't be had."""
    record = read_record(run)
    folder = audit.parent if audit and audit.is_file() else audit
    settings = Settings(mirrors=find_mirrors(mirrors), timeout=timeout, experiments=experiments)
    run = run_folder(run)
    with output.progress("Verifying") as say, replay(run, record, settings, audit_folder=folder, say=say) as access:
        found = verification.verify(run, record, access, render_report)
    if json:
        output.show_json(asdict(found))
    else:
        output.show(_lines(found, len(record.results)), wrap=False)
    if not found.wording_compared:
        output.warn(["Another build of vendorprobe made this run, so its wording and report.md were not compared."])
    output.warn(found.notes)
    if found.differences:
        raise typer.Exit(1)
    raise typer.Exit(3 if found.unavailable or found.ours else 0)


def _lines(found: verification.Verification, rows: int) -> Iterator[Text]:
    yield from (text(f"differs: {line}", "red") for line in found.differences)
    yield from (text(f"can't be had: {line}", "yellow") for line in found.unavailable)
    yield from (text(f"our own extractor changed: {line}", "yellow") for line in found.ours)
    unread = f"; {found.unread:,} had read nothing" if found.unread else ""
    yield text(f"{found.same:,} of {plural(rows, 'row')} the same{unread}.")
