"""The `count` probe: how often terms occur, in how many files, or in which."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from vendorprobe import limits
from vendorprobe.audit.expect import Shape
from vendorprobe.audit.fields import Pattern, Table, Terms, Text, path_patterns
from vendorprobe.corpora.evidence import Hit, Measurement
from vendorprobe.corpora.interface import Entry
from vendorprobe.probes import commands
from vendorprobe.probes.controls.planted import plant_terms
from vendorprobe.probes.documents import Search, SearchingClaim
from vendorprobe.probes.interface import Bench, Measure
from vendorprobe.probes.scan.tally import Tallier, Tally
from vendorprobe.probes.scan.terms import Term, compile_regex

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

    probe: Literal["count"]
    unit: Literal["occurrences", "files", "paths"] = "occurrences"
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

    def shape(self) -> Shape:
        return "list" if self.unit == "paths" else "number"

    def prepare(self, bench: Bench) -> Measure:
        search, survey = Search(self, bench), bench.survey
        terms = tuple(Term(text, self.whole_word, self.case_sensitive, self.regex) for text in self.terms)
        asked = [
            survey.ask(
                Tallier(survey.matcher, terms, _FIRST_SPOTS, unless), replace(search.scope, entries=tuple(entries))
            )
            for unless, entries in self._by_exceptions(search.scope.entries).items()
        ]

        def measure() -> Measurement:
            account = search.account({path: why for each in asked for path, why in each.unexamined.items()})
            account.require_text()
            tallies = sorted(item for findings in asked for item in findings.found.items())
            planted = plant_terms(survey.matcher, terms, self.specimen)
            measurement = replace(
                self._sum(tallies),
                hits=search.hits(_hits(self._listed(search, terms, tallies))),
                set_aside=search.hits(self._set_aside(tallies)),
                controls=(planted,) if planted else (),
                notes=() if planted else ("No `specimen` shows that the regular expression can match.",),
                command=commands.grep(bench, self, self._grep_options(), [term.for_grep() for term in terms]),
            )
            return search.complete(measurement, account)

        return measure

    def _listed(self, search: Search, terms: tuple[Term, ...], tallies: Tallies) -> Tallies:
        """The documents whose hits are listed, with all the spots that takes."""
        listed, room = {}, limits.HITS
        for path, each in tallies:
            if room > 0:
                listed[path], room = each, room - sum(tally.found for tally in each)
        short = {path for path, each in listed.items() if any(tally.found > len(tally.spots) for tally in each)}
        survey, again = search.survey, tuple(entry for entry in search.scope.entries if entry.path in short)
        asked = [
            survey.ask(
                Tallier(survey.matcher, terms, limits.HITS, unless), replace(search.scope, entries=tuple(entries))
            )
            for unless, entries in self._by_exceptions(again).items()
        ]
        survey.run()
        return list((listed | {path: each for findings in asked for path, each in findings.found.items()}).items())

    def _by_exceptions(self, entries: tuple[Entry, ...]) -> dict[tuple[str, ...], list[Entry]]:
        if not self.exceptions:
            return {(): list(entries)}
        groups = defaultdict(list)
        for entry in entries:
            groups[tuple(each.text for each in self.exceptions if each.covers(entry.path))].append(entry)
        return groups

    def _sum(self, tallies: Tallies) -> Measurement:
        by_term = dict.fromkeys(self.terms, 0)
        for _, each in tallies:
            for tally in each:
                by_term[tally.term] += tally.found if self.unit == "occurrences" else bool(tally.found)
        paths = [path for path, each in tallies if any(tally.found for tally in each)]
        number = sum(by_term.values()) if self.unit == "occurrences" else len(paths)
        return Measurement(value=paths if self.unit == "paths" else number, by_term=by_term)

    def _set_aside(self, tallies: Tallies) -> Iterator[Hit]:
        for path, each in tallies:
            for tally in each:
                for text, spot in tally.set_aside:
                    why = next(e.why for e in self.exceptions if e.text == text and e.covers(path))
                    yield spot.hit(path, tally.term, why)

    def _grep_options(self) -> list[str]:
        return ["-IP" + "i" * (not self.case_sensitive) + ("no" if self.unit == "occurrences" else "l")]


def _hits(tallies: Tallies) -> Iterator[Hit]:
    for path, each in tallies:
        spots = [(spot, tally.term) for tally in each for spot in tally.spots]
        yield from (spot.hit(path, term) for spot, term in sorted(spots, key=lambda pair: pair[0].line))
