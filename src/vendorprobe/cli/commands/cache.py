"""`vendorprobe cache`."""

from typing import Annotated

import typer
from rich.filesize import decimal

from vendorprobe.cli import output
from vendorprobe.cli.options import Json
from vendorprobe.corpora import cache as stored


def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Empty it first.")] = False,
    json: Json = False,
) -> None:
    """Show where the cache is and how large, or clear it. That never changes a result."""
    folder = stored.cache_folder()
    if clear:
        stored.clear(folder)
    sizes = stored.sizes(folder)
    if json:
        output.show_json({"folder": str(folder), "bytes": sizes})
    else:
        output.show_outline([(0, str(folder)), *((1, f"{part}: {decimal(size)}") for part, size in sizes.items())])
