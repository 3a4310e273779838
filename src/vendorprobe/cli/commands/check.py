"""`vendorprobe check`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from vendorprobe.cli import output
from vendorprobe.cli.options import Json, Mirrors, ReportsArgument
from vendorprobe.corpora.access import find_mirrors
from vendorprobe.errors import VendorprobeError
from vendorprobe.reports.gate import actions, summary
from vendorprobe.reports.gate.decision import Decision, decide
from vendorprobe.reports.gate.junit import junit as as_junit
from vendorprobe.runs.drift.blame import with_commits
from vendorprobe.runs.drift.history import History, collect_rarely
from vendorprobe.saving import save


def check(
    reports: ReportsArgument = Path("reports"),
    allow_inconclusive: Annotated[
        bool, typer.Option("--allow-inconclusive", help="Pass rows that could not be checked, unless they last failed.")
    ] = False,
    max_age: Annotated[
        float | None, typer.Option(min=0, metavar="DAYS", help="Exit 3 if the newest run is older than this.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    issues: Annotated[
        str | None, typer.Option(metavar="OWNER/REPO", help="Keep one GitHub issue per broken claim there.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="With --issues: only say what would be done.")] = False,
    audit: Annotated[
        Path | None, typer.Option(metavar="AUDIT", help="Where the audit is, for annotations. Default: beside REPORTS.")
    ] = None,
    mirrors: Mirrors = None,
    json: Json = False,
) -> None:
    """Gate on the newest run, and show what changed. Exits 1 on a failure or crash, else 3 if inconclusive."""
    collect_rarely()
    history = History(reports, listed=0)
    decision = decide(history, allow_inconclusive=allow_inconclusive, max_age=max_age)
    decision = replace(
        decision, changes=with_commits(decision.changes, history.folder, history.newest, find_mirrors(mirrors))
    )
    output.warn(f"Passed over {why}" for why in history.damaged.values())
    if json:
        output.show_json({**summary.as_json(decision), "damaged": list(history.damaged)})
    else:
        output.show_outline([*summary.outline(decision), (0, summary.verdict(decision))])
    try:
        if junit:
            save(junit, as_junit(decision, allow_inconclusive=allow_inconclusive))
        _tell_actions(decision, audit or (reports.parent if (reports.parent / "audit.toml").exists() else Path()), json)
    except OSError as error:
        raise VendorprobeError(f"{error.filename or junit}: {error.strerror}.") from None
    if issues:
        from vendorprobe.reports.gate.issues import sync_issues

        for done in sync_issues(decision, issues, dry_run=dry_run):
            if json:
                output.warn([f"Issue: {done}"])
            else:
                output.show_outline([(1, f"Issue: {done}")])
    raise typer.Exit(decision.exit_code)


def _tell_actions(decision: Decision, audit: Path, json: bool) -> None:
    if os.environ.get("GITHUB_ACTIONS") == "true":
        folder = os.path.relpath(audit.parent if audit.is_file() else audit, os.environ.get("GITHUB_WORKSPACE", "."))
        for annotation in actions.annotations(decision, Path(folder)):
            typer.echo(annotation, err=json)
    if file := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(file).open("a", encoding="utf-8") as stream:
            stream.write(actions.step_summary(decision))
