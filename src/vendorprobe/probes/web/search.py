"""The `search` probe: files in GitHub's code search index."""

import hashlib
import math
import re
import shlex
from dataclasses import replace
from typing import Literal, cast
from urllib.parse import urlencode

from pydantic import BaseModel, StrictBool, ValidationError, field_validator

from vendorprobe.audit.fields import Count, Terms
from vendorprobe.corpora.evidence import ControlResult, Doubt, Hit
from vendorprobe.corpora.github.kind import GithubReader, malformed
from vendorprobe.errors import Unavailable
from vendorprobe.probes.controls.present import OwnControl, Pending, Presence
from vendorprobe.probes.inquiry import Inquiry, OpenCorpus
from vendorprobe.probes.interface import Probe, Steps
from vendorprobe.probes.measurement import Finding, Measurement

_PARTIAL = Doubt("incomplete", "GitHub's search timed out and gave partial results. Run again later.")
_PRIVATE = Doubt(
    "incomplete",
    "GitHub's total may include private files, so only the public ones that it listed are counted. "
    "Use a token that can read no private repository.",
)
_IGNORED = re.compile(r"[.,:;/`'=*!?#$&+^|~<>(){}\[\]@]")
_QUERY_CHARACTERS = 250


class _Repository(BaseModel):
    full_name: str = ""


class _Item(BaseModel):
    path: str = ""
    html_url: str | None = None
    repository: _Repository = _Repository()


class _Found(BaseModel):
    total_count: Count
    incomplete_results: StrictBool
    items: list[_Item] = []
    private_withheld: bool = False


def _unsearchable(term: str) -> str | None:
    if re.search(r'["\\\x00-\x1f]', term) or len(term) > _QUERY_CHARACTERS:
        return f"`{term}` can't be searched on GitHub: no double quote or backslash, and at most 250 characters."
    return None


class _IndexSearch(Inquiry):
    """A search that fails or is partial leaves a doubt, so that what the others found still counts."""

    def __init__(self, claim: Probe, corpus: OpenCorpus) -> None:
        super().__init__(claim, corpus)
        self.reader = cast(GithubReader, corpus.reader)
        self._doubts: list[Doubt] = []

    def ask(self, term: str, enough: float = math.inf) -> _Found | None:
        """A partial result is no doubt if it already has `enough`."""
        try:
            if cause := _unsearchable(term):
                raise Unavailable("error", cause)
            reply, _ = self.reader.get("/search/code?" + urlencode({"q": self.reader.query(term)}))
            found = _Found.model_validate(reply)
        except (Unavailable, ValidationError) as error:
            self._doubts.append(Doubt.of(error if isinstance(error, Unavailable) else malformed()))
            return None
        # Files past the first page may be private. That matters only if those listed are not enough.
        is_open = len(found.items) < min(found.total_count, enough)
        if is_open and (found.private_withheld or self.reader.may_see_private()):
            found = found.model_copy(update={"total_count": len(found.items)})
            self._doubts.append(_PRIVATE)
        elif found.private_withheld:
            found = found.model_copy(update={"total_count": len(found.items)})
        if found.incomplete_results and found.total_count < enough:
            self._doubts.append(_PARTIAL)
        return found

    def look_for(self, control: Presence) -> Pending:
        def result() -> ControlResult | None:
            found = self.ask(control.term, control.at_least)
            return control.result(found.total_count) if found else None

        return result

    def decoys(self) -> tuple[ControlResult, ...]:
        # Computed, so that no copy of this file can put it into the index.
        term = "zq" + hashlib.sha256(self.reader.qualifier.encode()).hexdigest()[:20]
        if (found := self.ask(term, enough=0)) is None:
            return ()
        detail = f"A search for nonsense found {found.total_count:,} files."
        return (ControlResult(kind="decoy", passed=not found.total_count, found=found.total_count, detail=detail),)

    def conclude(self, finding: Finding) -> Measurement:
        measurement = super().conclude(finding)
        return replace(measurement, doubts=(*self._doubts, *measurement.doubts), in_index=True)


class SearchClaim(Probe):
    needs = "github"
    counts_terms = True
    grid_title = "In GitHub’s search index"
    control_advice = "GitHub's index leaves some owners and repositories out. Search a `git` corpus instead."

    probe: Literal["search"]
    terms: Terms
    control: OwnControl | None = None

    @field_validator("terms")
    @classmethod
    def _stay_inside_their_quotes(cls, terms: tuple[str, ...]) -> tuple[str, ...]:
        if cause := next(filter(None, map(_unsearchable, terms)), None):
            raise ValueError(cause)
        return terms

    def inquire(self, corpus: OpenCorpus) -> Inquiry:
        return _IndexSearch(self, corpus)

    def measure(self, inquiry: _IndexSearch) -> Steps:
        yield
        found = {term: inquiry.ask(term) for term in self.terms}
        queries = [inquiry.reader.query(term) for term in self.terms]
        command = "; ".join(f"gh api -X GET search/code -f q={shlex.quote(q)} --jq .total_count" for q in queries)
        if not any(found.values()):
            return Finding(value=None, read=False, command=command)
        by_term = {term: each.total_count if each else 0 for term, each in found.items()}
        hits = [
            Hit(path=f"{item.repository.full_name}/{item.path}".lstrip("/"), line=None, url=item.html_url, term=term)
            for term, each in found.items()
            for item in (each.items if each else ())
        ]
        notes = [f"Files in GitHub's index for: {'; '.join(queries)}."]
        if sum(map(bool, by_term.values())) > 1:
            notes.append("A file with several of the terms counts once for each.")
        if any(map(_IGNORED.search, self.terms)):
            notes.append("GitHub ignores punctuation in a term.")
        return Finding(
            value=sum(by_term.values()),
            by_term=by_term,
            hits=tuple(sorted(hits, key=lambda hit: hit.path)),
            notes=tuple(notes),
            command=command,
        )
