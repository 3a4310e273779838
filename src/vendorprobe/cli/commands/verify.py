"""`vendorprobe verify`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from vendorprobe import limits
from vendorprobe.cli import output
from vendorprobe.cli.options import Json, Mirrors, RunArgument, Timeout
from vendorprobe.reports.terminal.summary import text
from vendorprobe.reports.wording import plural
from vendorprobe.runs import verify as verification
from vendorprobe.runs.record.store import read_record, run_folder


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
    with output.progress("Verifying") as say:
        session, pins = verification.replay_session(
            run_folder(run),
            record,
            audit_folder=folder,
            mirrors=mirrors,
            timeout=timeout,
            experiments=experiments,
            progress=say,
        )
        found = verification.verify(record, session, pins)
    if json:
        output.show_json(asdict(found))
    else:
        lines = [text(f"differs: {line}", "red") for line in found.differences]
        lines += [text(f"can't be had: {line}", "yellow") for line in found.unavailable]
        unread = f"; {found.unread:,} had read nothing" if found.unread else ""
        output.show(
            [*lines, text(f"{found.same:,} of {plural(len(record.results), 'row')} the same{unread}.")], wrap=False
        )
    raise typer.Exit(1 if found.differences else 3 if found.unavailable else 0)
