"""The ways to measure a claim: one module per probe, holding its keys and its measuring."""

from vendorprobe.audit.registry import Registry
from vendorprobe.probes.interface import Probe

PROBES: Registry[type[Probe]] = Registry(
    __name__,
    {
        "count": "text.count:CountClaim",
        "quote": "text.quote:QuoteClaim",
        "files": "listings.files:FilesClaim",
        "tree": "listings.tree:TreeClaim",
        "links": "text.links:LinksClaim",
        "search": "web.search:SearchClaim",
        "repo": "web.repo:RepoClaim",
        "http": "web.http:HttpClaim",
        "structure": "structure.probe:StructureClaim",
        "history": "history.probe:HistoryClaim",
        "experiment": "experiment.probe:ExperimentClaim",
    },
)
