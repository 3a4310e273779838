"""`vendorprobe explain`."""

from typing import Annotated

import typer

from vendorprobe.cli import output
from vendorprobe.cli.options import Json, RunArgument
from vendorprobe.errors import VendorprobeError, suggest
from vendorprobe.record.store import read_record
from vendorprobe.reports.explanation import explanation
from vendorprobe.reports.view import RunView


def explain(
    run: RunArgument, claim: Annotated[str, typer.Argument(help="A claim's id.", metavar="CLAIM")], json: Json = False
) -> None:
    """Show one claim's hits in context, its controls and coverage, and the plain command that repeats it."""
    view = RunView(read_record(run))
    rows = [row for row in view.rows if row.result.claim == claim]
    if not rows:
        raise VendorprobeError(
            f"This run has no claim `{claim}`. {suggest(claim, {r.result.claim for r in view.rows})}"
        )
    if json:
        output.show_json([row.result.model_dump(mode="json") for row in rows])
    else:
        output.show(explanation(rows), wrap=False)
