"""`vendorprobe trace`."""

from typing import Annotated

import typer

from vendorprobe import limits
from vendorprobe.audit.snippets import toml_tables
from vendorprobe.cli import output
from vendorprobe.cli.authoring import trace as tracing
from vendorprobe.cli.authoring.targets import Target, parse_target
from vendorprobe.cli.options import AsClaim, Json, Mirrors, Timeout
from vendorprobe.corpora.access import Settings, find_mirrors
from vendorprobe.errors import Unavailable, VendorprobeError
from vendorprobe.reports.terminal import chains

HEADINGS = {"read": "Reads, for --from:", "write": "Writes, for --control:", "handler": "Other routes and tools:"}
ENTRIES_PER_HIT = 4


def trace(
    on: Annotated[str, typer.Option(metavar="TARGET", help="A repository, folder, pypi:NAME or npm:NAME.")],
    entries: Annotated[
        list[str] | None,
        typer.Option(
            "--from", metavar="PATH:NAME", help="An entry point. Repeatable. With none, likely ones are listed."
        ),
    ] = None,
    to: Annotated[str, typer.Option(metavar="EFFECT", help="writes, network or processes.")] = "writes",
    control: Annotated[
        str | None,
        typer.Option(metavar="PATH:NAME", help="An entry that must reach the effect for an absence to count."),
    ] = None,
    ref: Annotated[str | None, typer.Option(metavar="REF", help="The repository's branch, tag or commit.")] = None,
    paths: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Read only these paths. Repeatable.")
    ] = None,
    hits: Annotated[int, typer.Option(min=0, max=limits.HITS, metavar="N", help="Chains to show.")] = 10,
    as_claim: AsClaim = False,
    mirrors: Mirrors = None,
    timeout: Timeout = limits.TIMEOUT_SECONDS,
    json: Json = False,
) -> None:
    """Show the chains of calls from an entry point to a write, from source. Exits 3 if nothing could be traced."""
    settings = Settings(mirrors=find_mirrors(mirrors), timeout=timeout)
    target = parse_target(on, settings.mirrors)
    if ref:
        target = Target({**target.corpus, "ref": ref}, target.name)
    if not entries:
        if control or as_claim:
            raise VendorprobeError("--control and --as-claim need --from. Leave them out to list the likely entries.")
        _list_entries(target, tuple(paths or ()), settings, ENTRIES_PER_HIT * hits, json)
        return
    given = {"from": entries[0] if len(entries) == 1 else entries, "to": to, "control": control, "paths": paths}
    keys = {key: value for key, value in given.items() if value is not None}
    with output.progress("Tracing") as say:
        result = tracing.run_trace(target, keys, settings, say)
    if json:
        output.show_json({"results": [result.model_dump(mode="json", exclude_defaults=True)]})
    elif as_claim and result.value is not None:
        typer.echo(toml_tables(tracing.as_claim(target, keys, result)), nl=False)
        output.warn(filter(None, [result.advice]))
    elif as_claim:
        output.warn(filter(None, [result.advice]))
    else:
        output.show(chains.traced(result, hits), wrap=False)
    if result.value is None:
        raise typer.Exit(3)


def _list_entries(target: Target, paths: tuple[str, ...], settings: Settings, most: int, json: bool) -> None:
    try:
        with output.progress("Reading") as say:
            found = tracing.likely_entries(target, paths, settings, say)
    except Unavailable as error:
        output.warn([f"{error.reason}: {error.advice}"])
        raise typer.Exit(3) from None
    if json:
        output.show_json({"entries": [each._asdict() for each in found]})
        return
    for kind, heading in HEADINGS.items():
        if listed := [each.entry for each in found if each.kind == kind]:
            more = [f"and {len(listed) - most:,} more. Narrow them with --paths."] if len(listed) > most else []
            output.show_outline([(0, heading), *((1, entry) for entry in (*listed[:most], *more))])
    if not found:
        output.warn(["No function is named or registered as an entry usually is. Any PATH:NAME will do for --from."])
