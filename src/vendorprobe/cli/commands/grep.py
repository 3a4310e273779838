"""`vendorprobe grep`."""

from typing import Annotated

import typer

from vendorprobe import limits
from vendorprobe.audit.snippets import toml_tables
from vendorprobe.cli import output
from vendorprobe.cli.authoring.grep import on_audit, on_targets
from vendorprobe.cli.authoring.targets import parse_targets
from vendorprobe.cli.options import AsClaim, AuditOption, Dependencies, Json, Mirrors, OnlyCorpora, Timeout
from vendorprobe.corpora.access import Settings, find_mirrors
from vendorprobe.errors import VendorprobeError
from vendorprobe.reports.terminal import grid
from vendorprobe.runs.load import load_audit


def grep(
    terms: Annotated[list[str], typer.Argument(metavar="TERM...", help="Matched as a `count` claim matches them.")],
    audit: AuditOption = None,
    on: Annotated[
        list[str] | None,
        typer.Option(metavar="TARGET", help="A repository, page, folder, pypi:NAME[==V] or npm:NAME[@V]. Repeatable."),
    ] = None,
    dependency: Dependencies = None,
    only: OnlyCorpora = None,
    control: Annotated[
        str | None, typer.Option(metavar="TERM", help="A term that must be found for a zero to count.")
    ] = None,
    paths: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Search only these paths. Repeatable.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Leave these paths out. Repeatable.")
    ] = None,
    whole_word: Annotated[bool, typer.Option("--whole-word", help="Not inside longer words.")] = False,
    case_sensitive: Annotated[bool, typer.Option("--case-sensitive", help="Tell upper case from lower.")] = False,
    regex: Annotated[bool, typer.Option("--regex", help="The terms are regular expressions.")] = False,
    values: Annotated[
        bool, typer.Option("--values", help="List the distinct texts of the first group. It implies --regex.")
    ] = False,
    releases: Annotated[bool, typer.Option("--releases", help="Bisect the releases for the last change.")] = False,
    every: Annotated[bool, typer.Option("--every", help="As --releases, but read all of them.")] = False,
    context: Annotated[
        int | None, typer.Option("--context", "-C", min=0, max=100, metavar="N", help="Lines to show around a hit.")
    ] = None,
    files: Annotated[int, typer.Option(min=0, metavar="N", help="Files to list per corpus.")] = 10,
    hits: Annotated[int, typer.Option(min=0, max=limits.HITS, metavar="N", help="Hits to show per corpus.")] = 5,
    as_claim: AsClaim = False,
    mirrors: Mirrors = None,
    timeout: Timeout = limits.TIMEOUT_SECONDS,
    json: Json = False,
) -> None:
    """Count terms in every corpus of an audit, or wherever --on points. Exits 3 if nothing could be read."""
    if on and (audit or only):
        raise VendorprobeError("--on takes the place of an audit. Leave out --audit and --only.")
    if dependency and not on:
        raise VendorprobeError("--dependency belongs to --on. In an audit, give the corpus `dependencies`.")
    terms, mirrors = list(dict.fromkeys(terms)), find_mirrors(mirrors)
    given = {
        "terms": terms,
        "paths": paths,
        "exclude": exclude,
        "whole_word": whole_word,
        "case_sensitive": case_sensitive,
        "regex": regex or values,
        "unit": "values" if values else None,
        "control": control,
        "timeline": {"every": every} if releases or every else None,
    }
    keys = {key: value for key, value in given.items() if value}
    if on:
        search = on_targets(keys, parse_targets(on, mirrors, dependency or ()))
    else:
        search = on_audit(keys, load_audit(audit), only or ())
    output.warn(f"warning: {line}" for line in search.warnings())
    with output.progress("Searching") as say:
        rows = search.run(Settings(mirrors=mirrors, timeout=timeout), say, context)
    results = [result for result, _ in rows]
    for result in results:
        # The last note of a timeline is shown with it.
        output.warn(
            f"warning: {result.corpus}: {note}" for note in (result.notes[:-1] if result.timeline else result.notes)
        )
    if json:
        output.show_json({"results": [result.model_dump(mode="json", exclude_defaults=True) for result in results]})
    elif as_claim:
        typer.echo(toml_tables(search.as_claims(results)), nl=False)
        for line in grid.doubts(results):
            output.console(stderr=True).print(line)
    else:
        output.show([grid.grid(terms, rows)])
        output.show([*grid.doubts(results), *grid.details(rows, files, hits)], wrap=False)
    if all(result.value is None for result in results):
        raise typer.Exit(3)
