"""`vendorprobe diff`."""

from pathlib import Path
from typing import Annotated

import typer

from vendorprobe.cli import output
from vendorprobe.cli.options import Json, Mirrors
from vendorprobe.reports import changes as described
from vendorprobe.runs.drift.blame import with_commits
from vendorprobe.runs.drift.changes import changes
from vendorprobe.runs.drift.observation import observations
from vendorprobe.runs.record.store import read_record, run_folder


def diff(
    before: Annotated[Path, typer.Argument(metavar="RUN", help="The earlier run's folder.")],
    after: Annotated[Path, typer.Argument(metavar="RUN", help="The later one's.")],
    mirrors: Mirrors = None,
    json: Json = False,
) -> None:
    """Show what changed between two runs. Exits 1 if anything did."""
    old, new = read_record(before), read_record(after)
    same_rows = (old.options.only, old.options.shard) == (new.options.only, new.options.shard)
    found = changes(observations(old), observations(new), whole=same_rows)
    found = with_commits(found, run_folder(after), new, mirrors)
    if json:
        output.show_json({"before": old.id, "after": new.id, "changes": [described.as_json(each) for each in found]})
    else:
        output.show_outline(described.outline(found) if found else [(0, "Nothing changed.")])
    raise typer.Exit(1 if found else 0)
