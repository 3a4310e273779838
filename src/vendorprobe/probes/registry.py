"""Every probe, by the name that an audit gives it."""

from typing import Any

from pydantic import ConfigDict

from vendorprobe.audit.expect import Shape
from vendorprobe.audit.model import Corpus
from vendorprobe.audit.registry import Registry
from vendorprobe.errors import Unavailable
from vendorprobe.probes.interface import Probe, Steps


class _StandIn(Probe):
    model_config = ConfigDict(extra="allow")
    counts_terms = True

    def shape(self) -> Shape:
        return "any"

    def misfit(self, corpus: Corpus) -> None:
        return None

    def measure(self, inquiry: Any) -> Steps:
        if self.probe in PROBES.broken:
            raise Unavailable("crash", PROBES.broken[self.probe])
        raise Unavailable("error", f"The plug-in for the `{self.probe}` probe is not installed.")


PROBES: Registry[Probe] = Registry(
    "vendorprobe.probes",
    Probe,  # type: ignore[type-abstract]
    _StandIn,
    {
        "search": "web.search:SearchClaim",
        "count": "text.count:CountClaim",
        "quote": "text.quote:QuoteClaim",
        "links": "text.links:LinksClaim",
        "files": "listings.files:FilesClaim",
        "tree": "listings.tree:TreeClaim",
        "repo": "web.repo:RepoClaim",
        "http": "web.http:HttpClaim",
        "structure": "structure.probe:StructureClaim",
        "trace": "trace.probe:TraceClaim",
        "history": "history.probe:HistoryClaim",
        "experiment": "experiment.probe:ExperimentClaim",
    },
)
