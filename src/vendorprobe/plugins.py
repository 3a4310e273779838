"""What another package needs to add a probe or a corpus kind. docs/plugins.md has an example of each.

A plug-in only finds passages, or lists documents. Coverage, controls, pins, replay and caching are done for it.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal, final

from vendorprobe import limits
from vendorprobe.audit.expect import Shape
from vendorprobe.audit.fields import Text
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.evidence import ControlResult
from vendorprobe.corpora.interface import CorpusKind, Reader
from vendorprobe.corpora.snapshot import snapshot
from vendorprobe.corpora.unread import Unread
from vendorprobe.errors import Unavailable
from vendorprobe.probes.documents import Search, SearchingClaim, first_hits
from vendorprobe.probes.interface import Steps
from vendorprobe.probes.measurement import Finding
from vendorprobe.probes.scan.document import Document, Spot, Unexaminable
from vendorprobe.probes.scan.findings_cache import code_digest

__all__ = ["DocumentCorpus", "PassageProbe", "Unreadable"]


class Unreadable(Unexaminable):
    """Says in a few words why something could not be read. Its rows are then lower bounds, or inconclusive."""


class DocumentCorpus(CorpusKind):
    """A kind of corpus. The fields of a subclass are its keys in the audit."""

    offers = frozenset({"documents"})

    @abstractmethod
    def documents(self, folder: Path) -> Iterable[tuple[str, bytes | Unreadable]]:
        """Each document's path and content, or why it can't be read. `folder` is the audit's.

        Raises `Unreadable` if the list itself can't be had, or can't be had whole.
        """

    def surface(self) -> str:
        keys = self.model_dump(exclude_defaults=True, exclude=set(CorpusKind.model_fields))
        return " ".join(map(str, (self.kind, *keys.values())))

    def needs_audit_folder(self) -> bool:
        return True

    @final
    def reader(self, visit: Visit) -> Reader:
        return snapshot(visit, self._listed(visit.audit.folder))

    def _listed(self, folder: Path) -> Iterator[tuple[str, bytes | Unread]]:
        try:
            for path, content in self.documents(folder):
                yield path, Unread(str(content)) if isinstance(content, Unreadable) else content
        except Unreadable as error:
            raise Unavailable("unreachable", f"{self.surface()} can't be read: {error}") from None


class PassageProbe(SearchingClaim):
    """A probe that counts passages, or lists their distinct texts. The fields of a subclass are its keys."""

    # In lower case, the endings of the only files that it reads. Empty for all.
    endings: ClassVar[tuple[str, ...]] = ()

    unit: Literal["occurrences", "values"] = "occurrences"
    specimen: Text | None = None

    @abstractmethod
    def find(self, text: str) -> Iterable[tuple[int, int]]:
        """The start and end of each passage in one document. It may depend only on the text and the claim's keys.

        Raises `Unreadable` for a document that it can't make sense of.
        """

    def suffixes(self) -> tuple[str, ...]:
        return self.endings

    def shape(self) -> Shape:
        return "list" if self.unit == "values" else "number"

    @final
    def measure(self, inquiry: Search) -> Steps:
        finder = _PassageFinder(self, self.probe, self.digest, code_digest(type(self).__module__))
        findings = inquiry.ask(finder)
        yield
        found = findings.in_order()
        values = sorted({text for _, passages in found for text in passages.texts})
        return Finding(
            value=values if self.unit == "values" else sum(passages.count for _, passages in found),
            hits=first_hits(spot.hit(path) for path, passages in found for spot in passages.spots),
            controls=self._planted(),
        )

    def _planted(self) -> tuple[ControlResult, ...]:
        if self.specimen is None:
            return ()
        passed = bool(list(self.find(self.specimen)))
        detail = "The probe finds the specimen." if passed else "The probe does not find the specimen."
        return (ControlResult(kind="planted", passed=passed, detail=detail),)


@dataclass(frozen=True)
class _Passages:
    count: int
    spots: tuple[Spot, ...]
    texts: tuple[str, ...]


@dataclass(frozen=True)
class _PassageFinder:
    is_plugged_in: ClassVar[bool] = True

    claim: PassageProbe = field(repr=False)
    # What its findings are cached under: the probe, the claim's keys and the plug-in's code.
    probe: str
    keys: str
    code: str

    def examine(self, document: Document) -> _Passages | None:
        text = document.data.decode(errors="surrogateescape")
        if not (spans := sorted(self.claim.find(text))):
            return None
        in_bytes = [tuple(len(text[:at].encode(errors="surrogateescape")) for at in s) for s in spans[: limits.HITS]]
        texts = {text[start:end] for start, end in spans} if self.claim.unit == "values" else set()
        printable = sorted(each.encode(errors="replace").decode() for each in texts)
        return _Passages(len(spans), tuple(document.spots((start, end) for start, end in in_bytes)), tuple(printable))
