"""`vendorprobe site`."""

from pathlib import Path
from typing import Annotated

import typer

from vendorprobe.cli import output
from vendorprobe.cli.options import Json, ReportsArgument
from vendorprobe.reports.site.build import build_site
from vendorprobe.reports.terminal.style import text
from vendorprobe.runs.drift.history import History, collect_rarely


def site(
    reports: ReportsArgument = Path("reports"),
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder, or an earlier site.")] = Path("site"),
    templates: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Templates that replace the shipped ones of the same name.")
    ] = None,
    url: Annotated[
        str, typer.Option("--url", metavar="URL", help="Where it will be published, for the feed and embedded tables.")
    ] = "",
    json: Json = False,
) -> None:
    """Build the comparison pages: a static site in which every cell opens onto its evidence."""
    front = publish(reports, out, templates, url)
    if json:
        output.show_json({"site": str(front)})
    else:
        output.show([text(f"Site: {front}")], wrap=False)


def publish(reports: Path, out: Path, templates: Path | None = None, url: str = "") -> Path:
    """Returns the front page."""
    collect_rarely()
    history = History(reports)
    build_site(history, out, overrides=templates, url=url)
    output.warn(f"Passed over {why}" for why in history.damaged.values())
    return out / "index.html"
