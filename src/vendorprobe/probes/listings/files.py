"""The `files` probe: how many files, lines or bytes a scope has."""

from dataclasses import dataclass
from typing import Literal

from vendorprobe.corpora.evidence import Doubt
from vendorprobe.probes import commands
from vendorprobe.probes.interface import Steps
from vendorprobe.probes.listings.inquiry import Listing, ListingClaim
from vendorprobe.probes.measurement import Finding
from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.scan.scope import Scope
from vendorprobe.probes.scan.status import LFS_POINTER
from vendorprobe.probes.scan.survey import Survey


@dataclass(frozen=True)
class LineCounter:
    def examine(self, document: Document) -> int:
        data = document.data
        return data.removesuffix(b"\n").count(b"\n") + 1 if data and document.text.has_lines else 0


class FilesClaim(ListingClaim):
    probe: Literal["files"]
    unit: Literal["files", "lines", "bytes"] = "files"

    def measure(self, inquiry: Listing) -> Steps:
        if self.unit == "lines":
            lines = inquiry.ask(LineCounter())
            yield
            return Finding(value=sum(lines.found.values()), command=commands.grep(inquiry.corpus, self, ["-Ic"], [""]))
        yield
        command = commands.files(inquiry.corpus, self)
        if self.unit == "bytes":
            size, doubts = _bytes(inquiry.survey, inquiry.scope)
            return Finding(value=size, doubts=doubts, command=command)
        listed = sum(entry.kind != "submodule" for entry in inquiry.scope.entries)
        return Finding(value=listed if inquiry.is_enough else listed - len(inquiry.seen().unread), command=command)


def _bytes(survey: Survey, scope: Scope) -> tuple[int, tuple[Doubt, ...]]:
    files = [entry for entry in scope.entries if entry.kind == "file"]
    sizes = [e.size for e in files if e.size is not None and survey.status(e, scope.view) != LFS_POINTER]
    advice = f"The size of {len(files) - len(sizes):,} in scope is unknown. Run again on a complete copy."
    return sum(sizes), (Doubt("incomplete", advice),) if len(sizes) < len(files) else ()
