"""Reads again what a recorded run read, from its pins and evidence."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import cast

from vendorprobe.corpora.access import Access, Pin, Progress, Settings
from vendorprobe.corpora.interface import CorpusKind
from vendorprobe.errors import Altered, DamagedCopy, RecordError, Unavailable, VendorprobeError
from vendorprobe.probes.documents import ScopedClaim, Search
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.runs.load import revive
from vendorprobe.runs.record import store
from vendorprobe.runs.record.model import Record


def replay(
    run: Path,
    record: Record,
    settings: Settings,
    *,
    audit_folder: Path | None = None,
    say: Callable[[str], None] = lambda message: None,
) -> Access:
    """`audit_folder` is where the audit's relative paths start, if the record does not say."""
    folder = audit_folder or (run.resolve() / record.home if record.home else Path())
    audit = revive(record.audit, run / store.RECORD).model_copy(update={"folder": folder.absolute()})
    return Access(audit=audit, evidence=run / store.EVIDENCE, replay=True, settings=settings, progress=Progress(say))


def pins_of(record: Record) -> dict[str, Pin]:
    """Of the corpora that the run could read."""
    return {name: pin for name, corpus in record.corpora.items() if (pin := corpus.as_pin(record.versions))}


def searched_text(access: Access, record: Record, name: str) -> Iterator[tuple[str, str, str]]:
    """The corpus, path and text of each document in a claim's scope."""
    claim, pins = access.audit.claims[name], pins_of(record)
    if not isinstance(claim, ScopedClaim) or not pins.keys() & claim.corpus:
        raise VendorprobeError(f"`{name}` searched no text in this run.")
    try:
        for corpus in (corpus for corpus in claim.corpus if corpus in pins):
            kind = cast(CorpusKind, access.audit.corpora[corpus])
            search = Search(claim, OpenCorpus(kind, access.visit(corpus, pins[corpus])))
            for entry, content in search.survey.reader.read(search.scope.files, search.scope.view):
                if isinstance(content, bytes) and (text := search.survey.text_of(entry, content)) is not None:
                    yield corpus, entry.path, text
    except (Unavailable, Altered) as error:
        raise RecordError(f"The text can't be had: {error}") from None
    except DamagedCopy:
        raise RecordError("The cached copy was damaged, and has been dropped. Run this again.") from None
