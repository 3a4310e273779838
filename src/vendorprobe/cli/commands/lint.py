"""`vendorprobe lint`."""

import os
from dataclasses import asdict, replace
from typing import Annotated

import typer

from vendorprobe.cli import output
from vendorprobe.cli.authoring.lint import lint_audit
from vendorprobe.cli.options import AuditArgument, Json
from vendorprobe.reports.terminal.style import text
from vendorprobe.reports.wording import plural
from vendorprobe.runs.load import load_audit


def lint(
    audit: AuditArgument = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 if there is a warning.")] = False,
    json: Json = False,
) -> None:
    """Check an audit without the network: its errors, and what is valid but probably not meant."""
    loaded = load_audit(audit)
    warnings = [replace(each, file=os.path.relpath(loaded.folder / each.file)) for each in lint_audit(loaded)]
    if json:
        output.show_json({"warnings": [asdict(each) for each in warnings]})
    else:
        lines = [f"{each.file}:{each.line}: warning: {each.cause}" for each in warnings]
        lines.append(f"{plural(len(loaded.claims), 'claim')}, no errors, {plural(len(warnings), 'warning')}.")
        output.show(map(text, lines), wrap=False)
    if strict and warnings:
        raise typer.Exit(1)
