"""`vendorprobe diff`."""

from pathlib import Path
from typing import Annotated

import typer

from vendorprobe.cli import output
from vendorprobe.cli.options import Json, Mirrors
from vendorprobe.corpora.access import find_mirrors
from vendorprobe.reports import changes, news
from vendorprobe.runs.drift.blame import with_commits
from vendorprobe.runs.drift.walk import walk_between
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
    walk = walk_between(*runs)
    rows, answers = with_commits(walk.changes(), run_folder(after), new, find_mirrors(mirrors)), walk.answer_changes()
    if json:
        found = {"changes": list(map(changes.as_json, rows)), "answers": list(map(news.as_json, answers))}
        output.show_json({"before": old.id, "after": new.id, **found})
    else:
        output.show_outline([*news.outline(answers), *changes.outline(rows)] or [(0, "Nothing changed.")])
    raise typer.Exit(1 if rows or answers else 0)
