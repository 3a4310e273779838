"""The `search` probe: files in GitHub's code search index."""

import hashlib
import re
import shlex
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlencode

from pydantic import BaseModel, StrictBool, ValidationError, field_validator

from vendorprobe import limits
from vendorprobe.audit.fields import Count, Terms
from vendorprobe.corpora.evidence import ControlResult, Doubt, Hit, Measurement
from vendorprobe.corpora.github.kind import GithubReader, malformed
from vendorprobe.errors import Unavailable
from vendorprobe.probes.controls.present import OwnControl, presence
from vendorprobe.probes.interface import Bench, Measure, Probe

_ADVICE = "GitHub's index leaves some owners and repositories out. Search a `git` corpus instead."
_PARTIAL = Doubt("incomplete", "GitHub's search timed out and gave partial results. Run again later.")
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


def _unsearchable(term: str) -> str | None:
    if re.search(r'["\\\x00-\x1f]', term) or len(term) > _QUERY_CHARACTERS:
        return f"`{term}` can't be searched on GitHub: no double quote or backslash, and at most 250 characters."
    return None


@dataclass
class _Searches:
    """A search that fails or is partial leaves a doubt, so that what the others found still counts."""

    reader: GithubReader
    doubts: list[Doubt]

    def ask(self, term: str) -> _Found | None:
        try:
            if cause := _unsearchable(term):
                raise Unavailable("error", cause)
            reply, _ = self.reader.get("/search/code?" + urlencode({"q": self.reader.query(term)}))
            found = _Found.model_validate(reply)
        except (Unavailable, ValidationError) as error:
            failure = error if isinstance(error, Unavailable) else malformed()
            self.doubts.append(Doubt(failure.reason, failure.advice))
            return None
        self.doubts += [_PARTIAL] * found.incomplete_results
        return found

    def control(self, kind: Literal["present", "own"], name: str | None, term: str, least: int) -> list[ControlResult]:
        # A control that timed out has still shown the index to answer, if it found enough.
        own = _Searches(self.reader, [])
        found = own.ask(term)
        if found is None or found.total_count < least:
            self.doubts += own.doubts
        return [presence(kind, name, term, least, found.total_count)] if found else []

    def decoy(self) -> list[ControlResult]:
        # Computed, so that no copy of this file can put it into the index.
        term = "zq" + hashlib.sha256(self.reader.qualifier.encode()).hexdigest()[:20]
        own = _Searches(self.reader, [])
        if (found := own.ask(term)) is None:
            self.doubts += own.doubts
            return []
        detail = f"A search for nonsense found {found.total_count:,} files."
        return [ControlResult(kind="decoy", passed=not found.total_count, found=found.total_count, detail=detail)]


class SearchClaim(Probe):
    needs = "github"
    counts_terms = True

    probe: Literal["search"]
    terms: Terms
    control: OwnControl | None = None

    @field_validator("terms")
    @classmethod
    def _stay_inside_their_quotes(cls, terms: tuple[str, ...]) -> tuple[str, ...]:
        if cause := next(filter(None, map(_unsearchable, terms)), None):
            raise ValueError(cause)
        return terms

    def prepare(self, bench: Bench) -> Measure:
        assert isinstance(bench.reader, GithubReader)
        searches = _Searches(bench.reader, [])
        return lambda: self._measure(searches, bench)

    def _measure(self, searches: _Searches, bench: Bench) -> Measurement:
        found = {term: searches.ask(term) for term in self.terms}
        gh = ["gh", "api", "-X", "GET", "search/code", "-f"]
        command = "; ".join(
            f"{shlex.join(gh)} q={shlex.quote(searches.reader.query(t))} --jq .total_count" for t in found
        )
        if not any(found.values()):
            return Measurement(value=None, read=False, doubts=tuple(searches.doubts), command=command, in_index=True)
        controls = [c for n, e in bench.controls.items() for c in searches.control("present", n, e.present, e.at_least)]
        controls += searches.control("own", None, self.control.present, self.control.at_least) if self.control else []
        controls += searches.decoy()
        by_term = {term: each.total_count if each else 0 for term, each in found.items()}
        hits = [
            Hit(path=f"{item.repository.full_name}/{item.path}".lstrip("/"), line=None, url=item.html_url, term=term)
            for term, each in found.items()
            for item in (each.items if each else ())
        ]
        notes = [f"Files in GitHub's index for: {'; '.join(map(searches.reader.query, found))}."]
        notes += ["A file with several of the terms counts once for each."] * (sum(map(bool, by_term.values())) > 1)
        notes += ["GitHub ignores punctuation in a term."] * any(map(_IGNORED.search, self.terms))
        return Measurement(
            value=sum(by_term.values()),
            by_term=by_term,
            hits=tuple(sorted(hits, key=lambda hit: hit.path)[: limits.HITS]),
            controls=tuple(controls),
            doubts=tuple(searches.doubts),
            control_advice=_ADVICE,
            in_index=True,
            notes=tuple(notes),
            command=command,
        )
