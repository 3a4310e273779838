"""`vendorprobe explain`."""

from typing import Annotated

import typer

from vendorprobe.cli import output
from vendorprobe.cli.options import Json, Mirrors, RunArgument
from vendorprobe.errors import VendorprobeError, suggest
from vendorprobe.reports.escaping import for_terminal, one_line
from vendorprobe.reports.terminal.explanation import explanation
from vendorprobe.reports.view import RunView
from vendorprobe.runs.record.store import read_record, run_folder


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
        from vendorprobe.runs.verify import replay_session, searched_text

        documents = searched_text(*replay_session(run_folder(run), view.record, mirrors=mirrors), claim)
        if json:
            output.show_json([{"corpus": corpus, "path": path, "text": content} for corpus, path, content in documents])
        for corpus, path, content in documents:
            typer.echo(for_terminal(f"==> {corpus}: {one_line(path)} <==\n{content}"))
    elif json:
        output.show_json([row.result.model_dump(mode="json") for row in rows])
    else:
        output.show(explanation(rows), wrap=False)
