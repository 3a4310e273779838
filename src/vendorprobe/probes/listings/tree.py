"""The `tree` probe: the names in a folder."""

from dataclasses import replace
from pathlib import PurePosixPath
from typing import Annotated, Literal

from pydantic import AfterValidator

from vendorprobe.audit.expect import Shape
from vendorprobe.corpora.evidence import Hit
from vendorprobe.probes import commands
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.probes.interface import Steps
from vendorprobe.probes.listings.inquiry import Listing, ListingClaim
from vendorprobe.probes.measurement import Finding, Measurement
from vendorprobe.probes.scan.coverage import beyond_links


def _folder(path: str) -> str:
    if any(char in path for char in "\\*") or ".." in path.split("/"):
        raise ValueError("must be one folder of the corpus, written with /: no pattern, backslash or `..`.")
    return "/".join(PurePosixPath(path.strip().strip("/")).parts)


class _Names(Listing):
    def conclude(self, finding: Finding) -> Measurement:
        """No content was searched, so there is no coverage to show."""
        return replace(super().conclude(finding), coverage=None)


class TreeClaim(ListingClaim):
    hits_are_findings = False

    probe: Literal["tree"]
    path: Annotated[str, AfterValidator(_folder)] = ""

    def inquire(self, corpus: OpenCorpus) -> Listing:
        return _Names(self, corpus)

    def shape(self) -> Shape:
        return "list"

    def measure(self, inquiry: Listing) -> Steps:
        yield
        if not inquiry.is_enough:
            inquiry.seen().require_text()
        prefix = f"{self.path}/" if self.path else ""
        paths = [entry.path.lstrip("/") for entry in inquiry.scope.entries]
        names = sorted({path.removeprefix(prefix).partition("/")[0] for path in paths if path.startswith(prefix)})
        return Finding(
            value=[name for name in names if name],
            hits=(Hit(path=self.path or ".", line=None, url=None),) if names else (),
            doubts=beyond_links(inquiry.survey, (prefix,)),
            notes=() if names else (f"There is no folder {self.path}.",),
            command=commands.listing(inquiry.corpus, self.path),
        )
