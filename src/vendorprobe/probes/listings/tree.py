"""The `tree` probe: the names in a folder."""

from pathlib import PurePosixPath
from typing import Annotated, Literal

from pydantic import AfterValidator

from vendorprobe.audit.expect import Shape
from vendorprobe.corpora.evidence import Hit, Measurement
from vendorprobe.probes import commands
from vendorprobe.probes.documents import ScopedClaim
from vendorprobe.probes.interface import Bench, Measure
from vendorprobe.probes.scan.coverage import account, beyond_links


def _folder(path: str) -> str:
    if any(char in path for char in "\\*") or ".." in path.split("/"):
        raise ValueError("must be one folder of the corpus, written with /: no pattern, backslash or `..`.")
    return "/".join(PurePosixPath(path.strip().strip("/")).parts)


class TreeClaim(ScopedClaim):
    probe: Literal["tree"]
    path: Annotated[str, AfterValidator(_folder)] = ""

    def shape(self) -> Shape:
        return "list"

    def prepare(self, bench: Bench) -> Measure:
        survey, scope = bench.survey, self.scope(bench)

        def measure() -> Measurement:
            prefix = f"{self.path}/" if self.path else ""
            paths = [entry.path.lstrip("/") for entry in scope.entries]
            names = sorted({path.removeprefix(prefix).partition("/")[0] for path in paths if path.startswith(prefix)})
            doubts = (*survey.reader.doubts(), *beyond_links(survey, (prefix,)))
            if survey.reader.noun != "file":  # a page is only known to exist once it has been read
                seen = account(survey, scope)
                seen.require_text()
                doubts = seen.doubts
            here = survey.reader.hit(Hit(path=self.path or ".", line=None, url=None), scope.view)
            return Measurement(
                value=[name for name in names if name],
                hits=(here,) if names else (),
                needs_control=False,
                controls=survey.reader.decoys(),
                doubts=doubts,
                notes=() if names else (f"There is no folder {self.path}.",),
                command=commands.listing(bench, self.path),
            )

        return measure
