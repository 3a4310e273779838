"""Which rows a run checks: `--only` and `--shard`."""

from fnmatch import fnmatchcase

from vendorprobe.audit.model import Audit, RowKey
from vendorprobe.corpora.registry import KINDS
from vendorprobe.errors import VendorprobeError, suggest
from vendorprobe.runs.record.model import Options


def select(audit: Audit, options: Options) -> list[RowKey]:
    rows = list(audit.rows())
    if options.only:
        names = {row: {*row, audit.corpora[row[1]].vendor or row[0]} for row in rows}
        known = set().union(*names.values())
        chosen: set[str] = set()
        for pattern in options.only:
            if not (matching := {name for name in known if fnmatchcase(name, pattern)}):
                raise VendorprobeError(
                    f"--only {pattern} matches no claim, corpus or vendor. {suggest(pattern, known)}"
                )
            chosen |= matching
        rows = [row for row in rows if names[row] & chosen]
    if options.shard:
        index, count = options.shard
        if not 1 <= index <= count:
            raise VendorprobeError(f"--shard {index}/{count} is out of range. Shards count from 1.")
        groups = {corpus: _group(audit, corpus) for _, corpus in rows}
        mine = set(sorted(set(groups.values()))[index - 1 :: count])
        rows = [row for row in rows if groups[row[1]] in mine]
    return rows


def _group(audit: Audit, corpus: str) -> tuple[str, str]:
    shared = KINDS.built_in(audit.corpora[corpus].kind).shard_group
    return (shared, "") if shared else ("", corpus)
