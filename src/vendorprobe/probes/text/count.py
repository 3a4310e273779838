"""The `count` probe: how often terms occur, in how many files, or in which."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from vendorprobe import limits
from vendorprobe.audit.expect import Shape
from vendorprobe.audit.fields import Pattern, Table, Terms, Text
from vendorprobe.audit.patterns import path_patterns
from vendorprobe.corpora.evidence import Hit
from vendorprobe.probes import commands
from vendorprobe.probes.controls.planted import plant_terms
from vendorprobe.probes.documents import Search, SearchingClaim, first_hits
from vendorprobe.probes.interface import Steps
from vendorprobe.probes.measurement import Finding
from vendorprobe.probes.scan.findings import Findings
from vendorprobe.probes.scan.regexes import compile_regex
from vendorprobe.probes.scan.scope import Scope
from vendorprobe.probes.scan.standing import is_code
from vendorprobe.probes.scan.tally import Tallier, Tally
from vendorprobe.probes.scan.terms import Term

Tallies = list[tuple[str, tuple[Tally, ...]]]


# Keeping every hit's context would take memory in proportion to the hits. The few that are listed get a second look.
_FIRST_SPOTS = 3


class Excepted(Table):
    """Hits that were looked at and found to be something else."""

    path: Pattern
    text: Text
    why: Text

    def covers(self, path: str) -> bool:
        return bool(path_patterns((self.path,)).match_file(path))


class CountClaim(SearchingClaim):
    counts_terms = True
    grid_title = "In what is published"

    probe: Literal["count"]
    unit: Literal["occurrences", "files", "paths", "values"] = "occurrences"
    whole_word: bool = False
    case_sensitive: bool = False
    regex: bool = False
    terms: Terms
    specimen: Text | None = None
    exceptions: tuple[Excepted, ...] = Field((), alias="except")

    @field_validator("terms")
    @classmethod
    def _regexes_compile(cls, terms: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        for term in terms if info.data.get("regex") else ():
            compile_regex(term, info.data.get("case_sensitive", False))
        return terms

    @model_validator(mode="after")
    def _values_are_captured(self) -> Self:
        if self.unit == "values" and not self.regex:
            raise ValueError('`unit = "values"` lists what a regular expression captures. Add `regex = true`.')
        return self

    def shape(self) -> Shape:
        return "list" if self.unit in ("paths", "values") else "number"

    def remarks(self) -> Iterator[str]:
        if self.regex and self.specimen is None:
            yield "a mistyped regular expression finds nothing. Add a `specimen` that it must match."

    def measure(self, inquiry: Search) -> Steps:
        terms = tuple(Term(text, self.whole_word, self.case_sensitive, self.regex) for text in self.terms)
        asked = self._ask(inquiry, inquiry.scope, terms, _FIRST_SPOTS)
        yield
        tallies = _in_order(asked)
        listed = _listed(tallies)
        short = {path for path, each in listed.items() if any(tally.found > len(tally.spots) for tally in each)}
        if again := short.union(filter(is_code, listed)):
            asked = self._ask(inquiry, inquiry.scope.where(lambda entry: entry.path in again), terms, limits.HITS)
            yield
            listed.update(_in_order(asked))
        planted = plant_terms(inquiry.survey.matcher, terms, self.specimen)
        return replace(
            self._sum(tallies),
            hits=first_hits(_hits(list(listed.items()))),
            set_aside=first_hits(self._set_aside(tallies)),
            controls=(planted,) if planted else (),
            notes=() if planted else ("No `specimen` shows that the regular expression can match.",),
            command=commands.grep(inquiry.corpus, self, self._grep_options(), [term.for_grep() for term in terms]),
        )

    def _ask(self, inquiry: Search, scope: Scope, terms: tuple[Term, ...], spots: int) -> list[Findings[Any]]:
        """Once for each set of exceptions that some file has."""
        parts = self._by_exceptions(scope) if self.exceptions else {(): scope}
        is_second_look = spots > _FIRST_SPOTS and inquiry.survey.has_files
        tallier = Tallier(inquiry.survey.matcher, terms, spots, places=is_second_look, values=self.unit == "values")
        return [inquiry.ask(replace(tallier, unless=unless), part) for unless, part in parts.items()]

    def _by_exceptions(self, scope: Scope) -> dict[tuple[str, ...], Scope]:
        groups = defaultdict(list)
        for entry in scope.entries:
            groups[tuple(each.text for each in self.exceptions if each.covers(entry.path))].append(entry)
        return {unless: replace(scope, entries=tuple(entries)) for unless, entries in groups.items()}

    def _sum(self, tallies: Tallies) -> Finding:
        by_term = dict.fromkeys(self.terms, 0)
        for _, each in tallies:
            for tally in each:
                by_term[tally.term] += tally.found if self.unit in ("occurrences", "values") else bool(tally.found)
        if self.unit == "values":
            values = {value for _, each in tallies for tally in each for value in tally.values}
            return Finding(value=sorted(values), by_term=by_term)
        paths = [path for path, each in tallies if any(tally.found for tally in each)]
        number = sum(by_term.values()) if self.unit == "occurrences" else len(paths)
        return Finding(value=paths if self.unit == "paths" else number, by_term=by_term)

    def _set_aside(self, tallies: Tallies) -> Iterator[Hit]:
        for path, each in tallies:
            for tally in each:
                for text, spot in tally.set_aside:
                    why = next(e.why for e in self.exceptions if e.text == text and e.covers(path))
                    yield spot.hit(path, tally.term, why)

    def _grep_options(self) -> list[str]:
        caseless = "" if self.case_sensitive else "i"
        return [f"-IP{caseless}no" if self.unit in ("occurrences", "values") else f"-IP{caseless}l"]


def _in_order(asked: list[Findings[Any]]) -> Tallies:
    return sorted((item for findings in asked for item in findings.found.items()), key=lambda item: item[0])


def _listed(tallies: Tallies) -> dict[str, tuple[Tally, ...]]:
    """The documents whose hits are listed."""
    listed, room = {}, limits.HITS
    for path, each in tallies:
        if room > 0:
            listed[path], room = each, room - sum(tally.found for tally in each)
    return listed


def _hits(tallies: Tallies) -> Iterator[Hit]:
    for path, each in tallies:
        spots = [(spot, tally.term) for tally in each for spot in tally.spots]
        yield from (spot.hit(path, term) for spot, term in sorted(spots, key=lambda pair: pair[0].line or 0))
