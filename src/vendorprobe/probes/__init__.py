"""The ways to measure a claim: one module per probe, holding its keys and its measuring."""

from vendorprobe.audit.registry import Registry
from vendorprobe.probes.interface import Probe

PROBES: Registry[type[Probe]] = Registry(
    __name__,
    {
        "count": "count:CountClaim",
        "quote": "quote:QuoteClaim",
        "files": "files:FilesClaim",
        "tree": "tree:TreeClaim",
        "links": "links:LinksClaim",
        "search": "search:SearchClaim",
        "repo": "repo:RepoClaim",
        "http": "http:HttpClaim",
        "structure": "structure:StructureClaim",
        "history": "history:HistoryClaim",
        "experiment": "experiment:ExperimentClaim",
    },
)
