"""The rows of one record. Most say what they said in the run before, so a row is only made when it is asked for."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, get_args

import msgspec

from vendorprobe.audit.model import RowKey
from vendorprobe.errors import Reason
from vendorprobe.runs.record.result import Outcome, Span, since
from vendorprobe.runs.record.stored import RowJson, RunHeading, State, StoredRow


class _Finding(msgspec.Struct, gc=False):
    """The keys of a result that tell whether it has changed."""

    claim: str
    corpus: str
    outcome: Outcome
    exact: bool
    value: Any
    reason: str | None
    in_index: bool = False
    timeline: Any = ()


class _Corpus(NamedTuple):
    """What all the rows on one corpus share."""

    written: Any
    read: Any
    # What it points at.
    target: object
    surface: str
    pin: str | None
    vendor: str | None


_REASONS = {reason: reason for reason in get_args(Reason)}
_FINDING = msgspec.json.Decoder(_Finding)


class StoredRows(Mapping[RowKey, StoredRow]):
    """Whatever is wrong with the record is raised when this is made, and never when a row is."""

    def __init__(
        self, run: RunHeading, audit: Any, hashes: Mapping[str, str], corpora: Any, results: Sequence[msgspec.Raw]
    ) -> None:
        self._run, self._audit, self._hashes = run, audit, dict(hashes)
        self._corpora = {name: _corpus(audit, name, read) for name, read in corpora.items()}
        findings = [_FINDING.decode(written) for written in results]
        keys = [(finding.claim, finding.corpus) for finding in findings]
        self._findings, self._written = dict(zip(keys, findings, strict=True)), dict(zip(keys, results, strict=True))
        self._since = {
            key: since([Span.model_validate(span) for span in finding.timeline])
            for key, finding in self._findings.items()
            if finding.timeline
        }
        for claim, corpus in keys:
            if corpus not in self._corpora:
                raise KeyError(corpus)
            if not isinstance(audit["claims"][claim], dict):
                raise ValueError("a claim is not a table")

    def __iter__(self) -> Iterator[RowKey]:
        return iter(self._findings)

    def __len__(self) -> int:
        return len(self._findings)

    def __contains__(self, key: object) -> bool:
        return key in self._findings

    def __getitem__(self, key: RowKey) -> StoredRow:
        finding, corpus = self._findings[key], self._corpora[key[1]]
        state = State(
            (self._hashes.get(finding.claim, ""), corpus.target),
            finding.outcome,
            finding.exact,
            finding.outcome in ("holds", "fails") or (finding.outcome == "measured" and finding.exact),
            finding.value,
            corpus.pin,
            self._run.versions,
            _REASONS.get(finding.reason),
            finding.in_index,
            self._since.get(key),
        )
        parts = RowJson(self._written[key].copy(), self._audit["claims"][finding.claim], corpus.written, corpus.read)
        return StoredRow(state, self._run, corpus.vendor, corpus.surface, parts)

    def outcomes(self) -> list[tuple[RowKey, Outcome]]:
        return [(key, finding.outcome) for key, finding in self._findings.items()]

    def unchanged_since(self, earlier: "StoredRows") -> set[RowKey]:
        """Rows that ask what they asked then, and have found the same. If the audit was edited, none is taken to."""
        if self._audit is not earlier._audit or self._hashes != earlier._hashes:
            return set()
        before = earlier._findings
        return {key for key, finding in self._findings.items() if finding == before.get(key)}


def _corpus(audit: Any, name: str, read: Any) -> _Corpus:
    written = audit["corpora"][name]
    target = {key: value for key, value in written.items() if key not in ("note", "vendor")}
    vendor = str(audit["vendors"][written["vendor"]]["name"]) if "vendor" in written else None
    pin = None if read["pin"] == read["date"] else read["pin"]
    return _Corpus(written, read, target, str(read["surface"]), pin, vendor)
