"""The `files` probe: how many files, lines or bytes a scope has."""

from dataclasses import dataclass
from typing import Literal

from vendorprobe.corpora.evidence import Doubt, Measurement
from vendorprobe.probes import commands
from vendorprobe.probes.documents import ScopedClaim
from vendorprobe.probes.interface import Bench, Measure
from vendorprobe.probes.scan.coverage import account, beyond_links
from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.scan.survey import LFS_POINTER, Scope, Survey


@dataclass(frozen=True)
class LineCounter:
    def examine(self, document: Document) -> int:
        data = document.data
        return data.count(b"\n") + (data[-1:] not in (b"", b"\n"))


class FilesClaim(ScopedClaim):
    probe: Literal["files"]
    unit: Literal["files", "lines", "bytes"] = "files"

    def prepare(self, bench: Bench) -> Measure:
        survey, scope = bench.survey, self.scope(bench)
        lines = survey.ask(LineCounter(), scope) if self.unit == "lines" else None

        def measure() -> Measurement:
            seen = account(survey, scope)
            # A page is only known to exist once it has been read. A file is known from the listing.
            listed = survey.reader.noun == "file" and lines is None
            if seen.coverage.unread and not listed:
                seen.require_text()
            doubts = (*survey.reader.doubts(), *beyond_links(survey, scope.paths)) if listed else seen.doubts
            if lines:
                value = sum(lines.found.values())
            elif self.unit == "bytes":
                value, unsized = _bytes(survey, scope)
                doubts += unsized
            else:
                value = sum(entry.kind != "submodule" for entry in scope.entries) - (0 if listed else len(seen.unread))
            return Measurement(
                value=value,
                needs_control=False,
                controls=survey.reader.decoys(),
                doubts=doubts,
                coverage=seen.coverage,
                command=commands.grep(bench, self, ["-Ic"], [""]) if lines else commands.files(bench, self),
            )

        return measure


def _bytes(survey: Survey, scope: Scope) -> tuple[int, tuple[Doubt, ...]]:
    files = [entry for entry in scope.entries if entry.kind == "file"]
    sizes = [e.size for e in files if e.size is not None and survey.status(e, scope.view) != LFS_POINTER]
    advice = f"The size of {len(files) - len(sizes):,} in scope is unknown. Run again on a complete copy."
    return sum(sizes), (Doubt("incomplete", advice),) if len(sizes) < len(files) else ()
