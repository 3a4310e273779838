"""`vendorprobe run`."""

import datetime
import re
from pathlib import Path
from typing import Annotated

import typer

from vendorprobe import limits, shipped
from vendorprobe.api import run_audit
from vendorprobe.cli import output
from vendorprobe.cli.options import AuditArgument, Json, Mirrors, Timeout
from vendorprobe.lazy import preloading
from vendorprobe.reports.site.names import site_address
from vendorprobe.runs.load import load_audit
from vendorprobe.runs.record.model import Record
from vendorprobe.runs.record.store import REPORT


def run(
    audit: AuditArgument = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the run's folder goes.")] = Path("reports"),
    only: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Claim, corpus or vendor ids to check. Repeatable.")
    ] = None,
    shard: Annotated[str | None, typer.Option(metavar="I/N", help="Check part I of N, split by corpus.")] = None,
    as_of: Annotated[
        datetime.datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="Read what there was at the end of that day (UTC)."),
    ] = None,
    archive: Annotated[
        bool,
        typer.Option(
            "--archive", help="With --as-of, read pages from the Wayback Machine, or from $VENDORPROBE_ARCHIVE."
        ),
    ] = False,
    mirrors: Mirrors = None,
    timeout: Timeout = limits.TIMEOUT_SECONDS,
    user_agent: Annotated[
        str | None, typer.Option(envvar="VENDORPROBE_USER_AGENT", help="The User-Agent header of web requests.")
    ] = None,
    experiments: Annotated[
        bool, typer.Option("--experiments", help="Install and run the vendors' engines, cut off from the network.")
    ] = False,
    allow_unisolated: Annotated[
        bool, typer.Option("--allow-unisolated", help="Run experiments even where no network namespace can be made.")
    ] = False,
    no_excerpts: Annotated[bool, typer.Option("--no-excerpts", help="Record locations only, no vendor text.")] = False,
    site: Annotated[Path | None, typer.Option(metavar="DIR", help="Then build the comparison pages there.")] = None,
    url: Annotated[
        str, typer.Option("--url", metavar="URL", help="With --site: where it will be published, for links back to it.")
    ] = "",
    json: Json = False,
) -> None:
    """Check an audit's claims, record the run, and print the tables. Exits 3 if nothing could be checked."""
    if url and not site:
        raise typer.BadParameter("it says where the site will be, so it needs --site.", param_hint="--url")
    site_address(url)  # a wrong one is refused before the run, not after it
    loaded = load_audit(audit)
    shipped.build()  # as `run_audit` does, before any other thread
    with output.progress("Checking") as say, preloading("vendorprobe.reports.terminal.summary"):
        record = run_audit(
            loaded,
            out,
            only=only or (),
            shard=_shard(shard),
            as_of=as_of.date() if as_of else None,
            archive=archive,
            mirrors=mirrors,
            timeout=timeout,
            user_agent=user_agent,
            excerpts=not no_excerpts,
            experiments=experiments,
            allow_unisolated=allow_unisolated,
            progress=say,
        )
    from vendorprobe.reports.terminal.style import text

    if json:
        output.show_json(record.model_dump(mode="json", exclude_defaults=True))
    else:
        _summarise(record)
        output.show([text(f"Report: {out / record.id / REPORT}")], wrap=False)
    if site and record.options.is_partial:
        output.warn(["The site is left as it was: a run made with --only, --shard or --as-of is not published."])
    elif site:
        from vendorprobe.cli.commands.site import publish

        front = publish(out, site, url=url)
        output.show([] if json else [text(f"Site: {front}")], wrap=False)
    # A shard may well have no rows; a whole run that has none checked nothing.
    if all(row.outcome in ("inconclusive", "skipped") for row in record.results) and (record.results or not shard):
        raise typer.Exit(3)


def _summarise(record: Record) -> None:
    from rich.text import Text

    from vendorprobe.reports.terminal.summary import summary
    from vendorprobe.reports.view import RunView

    for part in summary(RunView(record), output.console().width):
        output.show([part], wrap=not (isinstance(part, Text) and part.no_wrap))


def _shard(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (parts := re.fullmatch(r"(\d{1,6})/(\d{1,6})", text)):
        raise typer.BadParameter("write it as I/N, such as 1/4.", param_hint="--shard")
    return int(parts[1]), int(parts[2])
