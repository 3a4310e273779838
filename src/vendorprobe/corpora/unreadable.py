"""The `unreadable` corpus: a surface that exists but can't be searched, named beside every absence of its vendor."""

from typing import Literal

from vendorprobe.audit.fields import Text
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.interface import EVERYTHING, CorpusKind, Reader
from vendorprobe.errors import Unavailable


class UnreadableCorpus(CorpusKind):
    # Any claim may name it, and is then inconclusive.
    offers = EVERYTHING - {"markup"}
    family = "Closed"
    is_closed = True

    kind: Literal["unreadable"]
    why: Text

    def surface(self) -> str:
        return self.why

    def reader(self, visit: Visit) -> Reader:
        raise Unavailable("blocked", f"This surface can't be read: {self.why}")
