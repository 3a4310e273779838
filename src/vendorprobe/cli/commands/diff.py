"""`vendorprobe diff`."""

from pathlib import Path
from typing import Annotated

import typer

from vendorprobe.cli import output
from vendorprobe.cli.options import Json, Mirrors
from vendorprobe.corpora.access import find_mirrors
from vendorprobe.reports import changes as described
from vendorprobe.runs.drift.blame import with_commits
from vendorprobe.runs.drift.walk import between
from vendorprobe.runs.record.parser import StoredRun
from vendorprobe.runs.record.store import run_folder


def diff(
    before: Annotated[Path, typer.Argument(metavar="RUN", help="The earlier run's folder.")],
    after: Annotated[Path, typer.Argument(metavar="RUN", help="The later one's.")],
    mirrors: Mirrors = None,
    json: Json = False,
) -> None:
    """Show what changed between two runs. Exits 1 if anything did."""
    runs = StoredRun(before), StoredRun(after)
    old, new = (run.record() for run in runs)
    found = with_commits(between(*runs), run_folder(after), new, find_mirrors(mirrors))
    if json:
        output.show_json({"before": old.id, "after": new.id, "changes": [described.as_json(each) for each in found]})
    else:
        output.show_outline(described.outline(found) if found else [(0, "Nothing changed.")])
    raise typer.Exit(1 if found else 0)
