"""Audit claims about vendors, in six stages: audit, corpora, probes, runs, reports, cli.

The public API is the names in `__all__`, those of `plugins`, and `experiments.protocol` and `.facts`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vendorprobe.api import run_audit
    from vendorprobe.audit.model import Audit
    from vendorprobe.errors import AuditError, RecordError, VendorprobeError
    from vendorprobe.runs.load import load_audit
    from vendorprobe.runs.record.model import Record
    from vendorprobe.runs.record.parser import read_record

__all__ = ["Audit", "AuditError", "Record", "RecordError", "VendorprobeError", "load_audit", "read_record", "run_audit"]
__version__ = "0.2.0"

# Resolved on first use, so that a command loads only the libraries it needs.
_HOMES = {
    "Audit": "audit.model",
    "AuditError": "errors",
    "Record": "runs.record.model",
    "RecordError": "errors",
    "VendorprobeError": "errors",
    "load_audit": "runs.load",
    "read_record": "runs.record.parser",
    "run_audit": "api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
