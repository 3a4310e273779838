"""Loads an audit against the registered corpus kinds and probes."""

import os
from pathlib import Path

from vendorprobe import shipped
from vendorprobe.audit.files import Written, read_files
from vendorprobe.audit.load import Kinds, validate
from vendorprobe.audit.model import Audit
from vendorprobe.audit.shorthand import expand
from vendorprobe.corpora.registry import KINDS
from vendorprobe.probes.registry import PROBES

REGISTERED = Kinds(KINDS, PROBES)


def load_audit(path: str | os.PathLike[str] | None = None) -> Audit:
    """`path` is a file, or a folder holding audit.toml. Left out, it is ./audit.toml, else the shipped audit.

    Raises `AuditError`, with every problem. Uses no network.
    """
    if path is None:
        path = Path("audit.toml") if Path("audit.toml").exists() else shipped.AUDIT
    file = Path(path) / "audit.toml" if Path(path).is_dir() else Path(path)
    expand(written := read_files(file))
    return validate(written, REGISTERED)


def revive(audit: Audit, file: Path) -> Audit:
    """An audit from a record, ready to run again as if it had been loaded from `file`.

    A plug-in that is not installed gets a stand-in.
    """
    kinds = {each.kind: KINDS.get(each.kind, KINDS.stand_in) for each in audit.corpora.values()}
    probes = {each.probe: PROBES.get(each.probe, PROBES.stand_in) for each in audit.claims.values()}
    return validate(Written(file, audit.model_dump(mode="json", exclude_defaults=True)), Kinds(kinds, probes))
