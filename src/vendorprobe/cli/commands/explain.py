"""`vendorprobe explain`."""

from typing import Annotated

import typer

from vendorprobe.cli import output
from vendorprobe.cli.options import Json, Mirrors, RunArgument
from vendorprobe.corpora.access import Settings, find_mirrors
from vendorprobe.errors import VendorprobeError, suggest
from vendorprobe.reports.escaping import for_terminal, one_line
from vendorprobe.reports.terminal.explanation import explanation
from vendorprobe.reports.view import RunView
from vendorprobe.runs.record.parser import read_record
from vendorprobe.runs.record.store import run_folder
from vendorprobe.runs.replay import replay, searched_text


def explain(
    run: RunArgument,
    claim: Annotated[str, typer.Argument(help="A claim's id.", metavar="CLAIM")],
    text: Annotated[bool, typer.Option("--text", help="Print the exact text that was searched instead.")] = False,
    mirrors: Mirrors = None,
    json: Json = False,
) -> None:
    """Show one claim's hits in context, its controls and coverage, and the plain command that repeats it."""
    view = RunView(read_record(run))
    rows = [row for row in view.rows if row.result.claim == claim]
    if not rows:
        raise VendorprobeError(
            f"This run has no claim `{claim}`. {suggest(claim, {r.result.claim for r in view.rows})}"
        )
    if text:
        with replay(run_folder(run), view.record, Settings(mirrors=find_mirrors(mirrors))) as access:
            documents = searched_text(access, view.record, claim)
            if json:
                output.show_json([{"corpus": name, "path": path, "text": words} for name, path, words in documents])
            for name, path, words in documents:
                typer.echo(for_terminal(f"==> {name}: {one_line(path)} <==\n{words}"))
    elif json:
        output.show_json([row.result.model_dump(mode="json") for row in rows])
    else:
        output.show(explanation(rows), wrap=False)
