"""A corpus as a person would look through it: its listing, one document's text, or its releases."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import cast

from vendorprobe.audit.model import Audit
from vendorprobe.cli.authoring.scratch import scratch_access
from vendorprobe.corpora.access import Settings, Visit
from vendorprobe.corpora.interface import CorpusKind, Entry
from vendorprobe.errors import Unavailable, VendorprobeError, suggest
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.scan.scope import Scope


@dataclass(frozen=True)
class _Text:
    reads_binaries = True

    def examine(self, document: Document) -> str:
        return document.shown()


@contextmanager
def visiting(
    audit: Audit, name: str, settings: Settings, say: Callable[[str], None]
) -> Iterator[tuple[CorpusKind, Visit]]:
    kind = cast(CorpusKind, audit.corpora[name])
    if "documents" not in kind.offers:
        raise VendorprobeError(f"A `{kind.kind}` corpus has no documents to show.")
    with scratch_access(audit, settings, say) as access:
        yield kind, access.visit(name)


def chosen(corpus: OpenCorpus, path: str | None) -> tuple[Entry, ...]:
    """The one entry at that path, or else those that it matches as a pattern."""
    entries = corpus.survey.whole.entries
    if path is None:
        return entries
    if exact := tuple(entry for entry in entries if entry.path.lstrip("/") == path.removeprefix("./").lstrip("/")):
        return exact
    try:
        if matched := corpus.survey.scope((path,)).entries:
            return matched
    except ValueError:
        pass
    raise VendorprobeError(f"Nothing here is at `{path}`. {suggest(path, (entry.path for entry in entries))}")


def text_of(corpus: OpenCorpus, entry: Entry) -> str:
    """Raises `Unavailable` where the probes see none."""
    scope = Scope((entry,))
    findings = corpus.survey.ask(_Text(), scope)
    corpus.survey.run()
    if entry.path in findings.found:
        return findings.found[entry.path]
    status = corpus.survey.status(entry, scope.view) if entry.kind == "file" else f"a {entry.kind}"
    cause = status if isinstance(status, str) else f"not read ({status.cause}). {status.advice}".strip()
    raise Unavailable("incomplete", f"{entry.path} has no text to show: it is {cause}")
