"""A count that is not yet a claim: the same probe, controls and judge, and no record."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from vendorprobe.audit.model import Audit
from vendorprobe.audit.patterns import pointless
from vendorprobe.audit.snippets import Tables, fresh_id
from vendorprobe.cli.authoring.ranking import RankedCount
from vendorprobe.cli.authoring.scratch import scratch_access, scratch_audit
from vendorprobe.cli.authoring.targets import Target
from vendorprobe.corpora.access import Settings
from vendorprobe.corpora.registry import KINDS
from vendorprobe.errors import VendorprobeError
from vendorprobe.runs.record.model import CorpusRecord
from vendorprobe.runs.record.result import Result
from vendorprobe.runs.rows import check_rows


@dataclass(frozen=True)
class Grep:
    """`keys` are the count claim's own: `terms`, and whichever options were given."""

    keys: dict[str, Any]
    # The corpora and controls to search with, as an audit's tables.
    tables: dict[str, dict[str, Any]]
    folder: Path
    # The audit that already defines those tables, if one does.
    base: Audit | None = None

    def run(
        self, settings: Settings, say: Callable[[str], None], context: int | None = None
    ) -> list[tuple[Result, CorpusRecord]]:
        keys = {"says": "Searched.", "probe": "count", "corpus": list(self.tables["corpora"]), **self.keys}
        if "timeline" in keys and "unit" not in keys:
            keys["expect"] = {"at_least": 1}
        audit = scratch_audit({**self.tables, "claims": {"grep": keys}}, self.folder)
        audit = audit.model_copy(update={"claims": {"grep": RankedCount.model_validate({**keys, "context": context})}})
        with scratch_access(audit, settings, say) as access:
            checked = check_rows(access, list(audit.rows()))
        return [(each.results[0], each.corpus) for each in checked.values()]

    def warnings(self) -> Iterator[str]:
        for key in ("paths", "exclude"):
            yield from pointless(key, tuple(self.keys.get(key, ())))

    def as_claims(self, results: Sequence[Result]) -> Tables:
        """One claim for each thing that was found, on the corpora where it was. Unread corpora are in none."""
        taken, claims = set(self.base.claims if self.base else ()), {}
        found: dict[str, tuple[str, dict[str, Any]]] = {}
        for result in (result for result in results if result.value is not None):
            word, keys = self._claim(result)
            found.setdefault(repr(keys), (word, keys))[1]["corpus"].append(result.corpus)
        for word, keys in sorted(found.values(), key=lambda each: each[0]):
            taken.add(name := fresh_id(f"{word} {self.keys['terms'][0]}", taken))
            claims[name] = keys
        return {**({} if self.base else self.tables), "claims": claims}

    def _claim(self, result: Result) -> tuple[str, dict[str, Any]]:
        """The first word of its id, and its keys."""
        named = " or ".join(f"“{term}”" for term in self.keys["terms"])
        keys = {"says": f"There is a mention of {named}.", "probe": "count", "corpus": [], **self.keys}
        if {span.outcome for span in result.timeline[-2:]} == {"holds", "fails"}:
            keys["timeline"] = {"holds_since": result.timeline[-1].first}
        if isinstance(result.value, list):
            return "values", {**keys, "says": f"These are the values of {named}.", "expect": result.value}
        if result.value:
            return "has", {**keys, "expect": {"at_least": 1}}
        return "no", {**keys, "says": f"There is no mention of {named}.", "expect": 0}


def on_targets(keys: dict[str, Any], targets: Sequence[Target]) -> Grep:
    corpora: dict[str, Any] = {}
    controls = {}
    for target in targets:
        name = target.label(corpora)
        corpora[name] = target.corpus
        if target.control and "control" not in keys:
            controls[f"{name}-named"] = {"corpus": name, "present": target.control}
    return Grep(keys, {"corpora": corpora, "controls": controls}, Path())


def on_audit(keys: dict[str, Any], audit: Audit, only: Sequence[str]) -> Grep:
    names = searchable(audit, only)
    corpora = {n: audit.corpora[n].model_dump(mode="json", exclude_defaults=True, exclude={"vendor"}) for n in names}
    controls = {
        name: {**control.model_dump(mode="json"), "corpus": shared}
        for name, control in audit.controls.items()
        if (shared := [corpus for corpus in control.corpus if corpus in corpora])
    }
    return Grep(keys, {"corpora": corpora, "controls": controls}, audit.folder, audit)


def searchable(audit: Audit, only: Sequence[str]) -> list[str]:
    """The corpora that have documents, narrowed by corpus or vendor id."""
    names = [
        name
        for name, corpus in audit.corpora.items()
        if "documents" in corpus.offers and not KINDS[corpus.kind].is_closed
        if not only or any(fnmatchcase(known, pattern) for pattern in only for known in (name, corpus.vendor or name))
    ]
    if not names:
        narrowed = " that --only matches" if only else ""
        raise VendorprobeError(f"The audit has no corpus with documents{narrowed}.")
    return names
