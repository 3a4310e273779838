"""`vendorprobe show`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from vendorprobe import limits
from vendorprobe.audit.model import Audit
from vendorprobe.cli import output
from vendorprobe.cli.authoring.scratch import scratch_audit
from vendorprobe.cli.authoring.show import chosen, text_of, visiting
from vendorprobe.cli.authoring.targets import parse_targets
from vendorprobe.cli.options import Dependencies, Json, Mirrors, Timeout
from vendorprobe.corpora.access import Settings, find_mirrors
from vendorprobe.corpora.interface import Entry
from vendorprobe.errors import DamagedCopy, Unavailable, VendorprobeError, suggest
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.reports.escaping import for_terminal, one_line
from vendorprobe.reports.wording import plural
from vendorprobe.runs.load import load_audit


def show(
    target: Annotated[str, typer.Argument(metavar="TARGET", help="As for `grep --on`, or a corpus of --audit.")],
    path: Annotated[
        str | None, typer.Argument(metavar="[PATH]", help="A document to print, or a folder or pattern to list.")
    ] = None,
    lines: Annotated[str | None, typer.Option(metavar="FIRST:LAST", help="Print only these lines, numbered.")] = None,
    releases: Annotated[bool, typer.Option("--releases", help="List its releases instead, oldest first.")] = False,
    dependency: Dependencies = None,
    audit: Annotated[Path | None, typer.Option(metavar="AUDIT", help="The audit whose corpus TARGET is.")] = None,
    mirrors: Mirrors = None,
    timeout: Timeout = limits.TIMEOUT_SECONDS,
    json: Json = False,
) -> None:
    """List a corpus, or print one document as the probes see it. Exits 3 if it can't be read."""
    settings, span = Settings(mirrors=find_mirrors(mirrors), timeout=timeout), _span(lines)
    loaded, name = _corpus(target, audit, settings, dependency or [])
    try:
        with visiting(loaded, name, settings, lambda message: output.warn([message])) as (kind, visit):
            if releases:
                listed = kind.releases(visit)
                _print({"releases": listed}, "\n".join(listed), json)
                return
            corpus = OpenCorpus(kind, visit)
            entries, reader = chosen(corpus, path), corpus.survey.reader
            facts = {"surface": kind.surface(), "version": reader.version, "pin": reader.pin}
            if path and len(entries) == 1 and _is_named(entries[0], path):
                text = _numbered(text_of(corpus, entries[0]), span)
                _print({**facts, "path": entries[0].path, "text": text}, text, json)
            else:
                if span:
                    output.warn(["warning: --lines was ignored. It is for one document, so give its PATH."])
                _print({**facts, "entries": [_facts(entry) for entry in entries]}, "\n".join(map(_line, entries)), json)
            doubts = [doubt.advice for doubt in reader.doubts()]
            output.warn([f"{kind.surface()}, at {reader.version or reader.pin}", *reader.notes, *doubts])
    except Unavailable as error:
        output.warn([f"{error.reason}: {error.advice}"])
        raise typer.Exit(3) from None
    except DamagedCopy:
        raise VendorprobeError("The cached copy was damaged, and has been dropped. Run this again.") from None


def _corpus(target: str, audit: Path | None, settings: Settings, dependencies: list[str]) -> tuple[Audit, str]:
    if audit is None:
        (parsed,) = parse_targets([target], settings.mirrors, dependencies)
        name = parsed.label(())
        return scratch_audit({"corpora": {name: parsed.corpus}}, Path()), name
    if dependencies:
        output.warn(["warning: --dependency was ignored. In an audit, give the corpus `dependencies`."])
    if target not in (loaded := load_audit(audit)).corpora:
        raise VendorprobeError(f"The audit has no corpus `{target}`. {suggest(target, loaded.corpora)}")
    return loaded, target


def _is_named(entry: Entry, path: str) -> bool:
    """By its own name, not by that of its folder or by a pattern."""
    return entry.path.rpartition("/")[2] == path.rpartition("/")[2]


def _span(lines: str | None) -> slice | None:
    if lines is None:
        return None
    found = re.fullmatch(r"([1-9]\d{0,9})[:,-]([1-9]\d{0,9})", lines)
    if not found or int(found[1]) > int(found[2]):
        raise typer.BadParameter("write it as FIRST:LAST, such as 10:40.", param_hint="--lines")
    return slice(int(found[1]) - 1, int(found[2]))


def _numbered(text: str, span: slice | None) -> str:
    if span is None:
        return text
    lines = text.removesuffix("\n").split("\n")
    if not lines[span]:
        raise VendorprobeError(f"--lines starts past the end: the document has {plural(len(lines), 'line')}.")
    return "".join(f"{number:>6}  {line}\n" for number, line in enumerate(lines[span], span.start + 1))


def _facts(entry: Entry) -> dict[str, object]:
    return {"path": entry.path, "kind": entry.kind, "size": entry.size, "unread": entry.unread and entry.unread.cause}


def _line(entry: Entry) -> str:
    size = entry.kind if entry.size is None else f"{entry.size:,}"
    line = f"{size:>12}  {one_line(entry.path)}"
    return f"{line}  (not read: {entry.unread.cause})" if entry.unread else line


def _print(facts: dict[str, object], text: str, json: bool) -> None:
    if json:
        output.show_json(facts)
    else:
        typer.echo(for_terminal(text.removesuffix("\n")))
