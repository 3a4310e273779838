"""Counts every term in one version of a file."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from vendorprobe.corpora.reading.files import Opened, open_file
from vendorprobe.corpora.unread import Unread
from vendorprobe.probes.scan.document import UNKNOWN_ENCODING, Document
from vendorprobe.probes.scan.sightings import count
from vendorprobe.probes.scan.status import Classifier, EntryStatus
from vendorprobe.probes.scan.terms import Matcher, Term


class Counted(NamedTuple):
    status: EntryStatus
    counts: tuple[tuple[Term, int], ...] = ()


@dataclass(frozen=True)
class BlobCounter:
    terms: tuple[Term, ...]
    matcher: Matcher = field(repr=False, default_factory=Matcher)

    def __post_init__(self) -> None:
        self.matcher.add(self.terms)

    def examine(self, opened: Opened) -> Counted | None:
        """None for text that has none of the terms."""
        status = Classifier().examine(opened) or "text"
        counts: Counter[Term] = Counter()
        for part in Document(opened).parts:
            for term in self.matcher.scan(part).candidates:
                if found := count(self.matcher, part, term):
                    counts[term] += found
            if part.text.is_guessed and any(not term.text.isascii() and term not in counts for term in self.terms):
                status = Unread(UNKNOWN_ENCODING, is_unreadable=True)
        return Counted(status, tuple(counts.items())) if counts or status != "text" else None

    def of_file(self, content: bytes, ending: str) -> Counted | None:
        return self.examine(open_file(content, ending))
