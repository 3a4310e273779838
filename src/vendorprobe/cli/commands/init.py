"""`vendorprobe init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from vendorprobe.cli import output
from vendorprobe.cli.authoring.starter import start_audit
from vendorprobe.cli.options import Json
from vendorprobe.reports.terminal.style import text


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to start the audit.")],
    repo: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Start from this repository, not the samples. Repeatable.")
    ] = None,
    json: Json = False,
) -> None:
    """Start an audit that runs at once, with a scheduled workflow beside it. Overwrites nothing."""
    written = [str(folder / name) for name in start_audit(folder, repo or ())]
    if json:
        output.show_json({"written": written})
    else:
        lines = [*(f"Wrote {name}" for name in written), f"Next: cd {shlex.quote(str(folder))} && vendorprobe run"]
        output.show(map(text, lines), wrap=False)
