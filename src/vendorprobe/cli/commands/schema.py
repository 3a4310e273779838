"""`vendorprobe schema`."""

from typing import Annotated

import typer

from vendorprobe.cli import output
from vendorprobe.cli.authoring.schema import audit_schema


def schema(
    included: Annotated[bool, typer.Option("--included", help="For an included file, which has no title.")] = False,
    json: Annotated[bool, typer.Option("--json", hidden=True)] = False,
) -> None:
    """Print the audit file's JSON Schema, which gives editors completion."""
    output.show_json(audit_schema(included=included))
