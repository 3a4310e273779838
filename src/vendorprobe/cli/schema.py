"""`vendorprobe schema`."""

from typing import Annotated

import typer

from vendorprobe.authoring.schema import audit_schema
from vendorprobe.cli import output


def schema(
    included: Annotated[bool, typer.Option("--included", help="For an included file, which has no title.")] = False,
    json: Annotated[bool, typer.Option("--json", hidden=True)] = False,
) -> None:
    """Print the audit file's JSON Schema, which gives editors completion."""
    output.show_json(audit_schema(included=included))
