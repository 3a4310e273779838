"""How far a run got on each of a vendor's surfaces."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from vendorprobe.corpora.registry import KINDS
from vendorprobe.reports import glossary, wording
from vendorprobe.runs.record.model import Record
from vendorprobe.runs.record.result import Result

Reach = Literal["searched", "partly", "not reached", "closed"]


class Surface(NamedTuple):
    corpus: str
    name: str
    reach: Reach
    # Why it was not read whole, in a few words. Empty if it was, or if its name says why.
    cause: str

    @property
    def described(self) -> str:
        return wording.with_aside(f"part of {self.name}" if self.reach == "partly" else self.name, self.cause)


def surfaces(record: Record) -> dict[str | None, list[Surface]]:
    """By vendor."""
    results = defaultdict(list)
    for result in record.results:
        results[result.corpus].append(result)
    found = defaultdict(list)
    for name, corpus in record.audit.corpora.items():
        if name in record.corpora:
            found[corpus.vendor].append(_surface(record, name, results[name]))
        elif not record.options.is_partial:
            found[corpus.vendor].append(Surface(name, name, "not reached", "no claim is checked on it"))
    return found


def _surface(record: Record, corpus: str, results: list[Result]) -> Surface:
    read = record.corpora[corpus]
    name = read.surface.rstrip(".")
    if KINDS.built_in(record.audit.corpora[corpus].kind).is_closed:
        return Surface(corpus, name, "closed", "")
    tried = [result for result in results if result.outcome != "skipped"]
    blank = [result for result in tried if not result.exact and result.value is None]
    if len(blank) == len(tried):
        return Surface(corpus, name, "not reached", _causes(blank) or "its experiments were skipped")
    coverages = filter(None, (read.coverage, *(result.coverage for result in tried)))
    if worst := max((each for each in coverages if each.unread), key=lambda each: each.unread, default=None):
        return Surface(corpus, name, "partly", f"{wording.plural(worst.unread, worst.noun)} unread")
    if any(not control.passed for result in tried for control in result.controls):
        return Surface(corpus, name, "partly", glossary.cause("control-failed"))
    return Surface(corpus, name, "partly" if blank else "searched", _causes(blank))


def _causes(results: Iterable[Result]) -> str:
    return ", ".join(dict.fromkeys(glossary.cause(result.reason) for result in results))
