"""Checks an audit's rows, with their corpora side by side."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from typing import cast

from vendorprobe.audit.model import RowKey
from vendorprobe.corpora.access import Access
from vendorprobe.corpora.interface import CorpusKind
from vendorprobe.runs.check import Checked, check_corpus
from vendorprobe.runs.record.model import Record
from vendorprobe.runs.timeline.reading import with_timelines

# Most of a corpus's time is spent waiting for git, a registry or a host.
_WORKERS = 8
# The system may hand Ctrl-C to another thread, and Python then acts on it only when this one wakes.
_WAKE_SECONDS = 0.2


def check_rows(access: Access, rows: Sequence[RowKey], replayed: Record | None = None) -> dict[str, Checked]:
    """By corpus, in the audit's order. With a record to replay, each is read at its pin."""
    claims = defaultdict(list)
    for claim, corpus in rows:
        claims[corpus].append(claim)
    checked = {}
    pool = ThreadPoolExecutor(_WORKERS)
    try:
        futures = {pool.submit(_check, access, name, claims[name], replayed): name for name in claims}
        pending = set(futures)
        while pending:
            done, pending = wait(pending, _WAKE_SECONDS, FIRST_COMPLETED)
            for future in done:
                checked[futures[future]] = future.result()
                access.progress.say(f"[{len(checked)}/{len(futures)}] {futures[future]}")
    except BaseException:
        access.progress.cancelled.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
    return {name: checked[name] for name in access.audit.corpora if name in checked}


def _check(access: Access, name: str, claims: list[str], replayed: Record | None) -> Checked:
    kind = cast(CorpusKind, access.audit.corpora[name])
    recorded = replayed.corpora[name] if replayed else None
    visit = access.visit(name, recorded.as_pin(replayed.versions) if recorded and replayed else None)
    return with_timelines(kind, visit, check_corpus(kind, visit, claims), recorded)
