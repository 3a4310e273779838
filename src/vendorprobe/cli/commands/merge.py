"""`vendorprobe merge`."""

from pathlib import Path
from typing import Annotated

import typer

from vendorprobe.cli import output
from vendorprobe.cli.options import Json
from vendorprobe.reports.markdown import render_report
from vendorprobe.reports.terminal.style import text
from vendorprobe.reports.wording import plural
from vendorprobe.runs.merge import merge_shards


def merge(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Every shard of one run.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the merged run's folder goes.")] = Path("reports"),
    json: Json = False,
) -> None:
    """Join the shards of one run, evidence included."""
    record = merge_shards(runs, out, render_report)
    if json:
        output.show_json(record.model_dump(mode="json", exclude_defaults=True))
    else:
        output.show([text(f"Merged {plural(len(record.results), 'row')} into {out / record.id}")], wrap=False)
