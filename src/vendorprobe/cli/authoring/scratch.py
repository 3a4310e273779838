"""Audits made on the spot, and runs that leave no record."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from vendorprobe.audit.files import Written
from vendorprobe.audit.load import validate
from vendorprobe.audit.model import Audit
from vendorprobe.corpora.access import Access, Progress, Settings
from vendorprobe.errors import AuditError, VendorprobeError
from vendorprobe.runs.load import REGISTERED


def scratch_audit(tables: dict[str, Any], folder: Path) -> Audit:
    """Validated like any audit. Its problems come from the command line, so they have no file and line."""
    try:
        return validate(Written(folder / "audit.toml", {"title": "Scratch", **tables}), REGISTERED)
    except AuditError as error:
        causes = (problem.cause.removeprefix("claims.").removeprefix("corpora.") for problem in error.problems)
        raise VendorprobeError("\n".join(causes)) from None


@contextmanager
def scratch_access(audit: Audit, settings: Settings, say: Callable[[str], None]) -> Iterator[Access]:
    with (
        tempfile.TemporaryDirectory(prefix="vendorprobe-") as evidence,
        Access(audit=audit, evidence=Path(evidence), settings=settings, progress=Progress(say)) as access,
    ):
        yield access
