"""The count behind `grep`: it lists the files that matter most, and their hits, rather than the first by name."""

import re
from dataclasses import dataclass, replace
from itertools import zip_longest

from vendorprobe import limits
from vendorprobe.audit.patterns import unmatched
from vendorprobe.corpora.evidence import Excerpt, Hit
from vendorprobe.probes.documents import Search
from vendorprobe.probes.interface import Steps
from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.scan.tally import Tallier
from vendorprobe.probes.scan.terms import Term
from vendorprobe.probes.text.count import CountClaim

# Files that have many hits and say little, the least telling first. Any other is source, and comes before them all.
_LESSER = (
    r"\.lock\w?$|-lock\.\w+$|(^|/)(go\.sum|npm-shrinkwrap\.json|third.party.\w+(\.\w+)?)$|\.map$|\.dist-info/",
    r"(^|/)(change(log|s)|history|news|release.?notes)[^/]*(/|$)(?<!\.py)(?<!\.[jt]s)(?<!\.go)(?<!\.rs)",
    r"\.min\.\w+$|(^|/)(assets|static|compiled|vendor)/|\.d\.ts$",
    r"(^|/)(_*tests?_*|spec|fixtures|examples?)/|(^|/)test_|[._](test|spec)\.",
    r"\.(mdx?|rst|txt|html)$",
)
_LINE_CHARACTERS = 200


def _place_in_order(path: str, hits: int) -> tuple[int, int, str]:
    lesser = next((index for index, pattern in enumerate(_LESSER) if re.search(pattern, path.lower())), len(_LESSER))
    return -lesser, -hits, path


@dataclass(frozen=True)
class _Lines:
    """The lines with these numbers."""

    numbers: tuple[int, ...]

    def examine(self, document: Document) -> dict[int, str]:
        lines = document.data.removesuffix(b"\n").split(b"\n", max(self.numbers))
        wanted = (number for number in self.numbers if 0 < number <= len(lines))
        return {number: lines[number - 1][:_LINE_CHARACTERS].decode(errors="ignore") for number in wanted}


class RankedCount(CountClaim):
    # Lines to show on either side of a hit, in place of the usual few.
    context: int | None = None

    def measure(self, inquiry: Search) -> Steps:
        survey, scope = inquiry.survey, inquiry.scope
        terms = tuple(Term(text, self.whole_word, self.case_sensitive, self.regex) for text in self.terms)
        counted = survey.ask(Tallier(survey.matcher, terms), scope)
        finding = yield from super().measure(inquiry)
        totals = {path: sum(tally.found for tally in tallies) for path, tallies in counted.found.items()}
        ranked = dict(sorted(totals.items(), key=lambda item: _place_in_order(*item)))
        first = set(list(ranked)[: limits.HITS])
        spotted = survey.ask(Tallier(survey.matcher, terms, limits.HITS), scope.where(lambda e: e.path in first))
        yield
        by_file = [
            sorted((spot.hit(path, t.term) for t in spotted.found[path] for spot in t.spots), key=lambda h: h.line or 0)
            for path in ranked
            if path in first
        ]
        # One of each file before a second of any.
        hits = [hit for turn in zip_longest(*by_file) for hit in turn if hit][: limits.HITS]
        if self.context is not None:
            files = {entry.path: replace(scope, entries=(entry,)) for entry in scope.files if entry.path in first}
            asked = [survey.ask(_Lines(self._around(hit)), files[hit.path]) for hit in hits]
            yield
            hits = [self._widened(hit, each.found.get(hit.path, {})) for hit, each in zip(hits, asked, strict=True)]
        names = [entry.path for entry in survey.whole.entries]
        idle = (*unmatched("paths", self.paths, names), *unmatched("exclude", self.exclude, names))
        return replace(finding, by_file=ranked, hits=tuple(hits), notes=idle)

    def _around(self, hit: Hit) -> tuple[int, ...]:
        first, reach = hit.line or 0, self.context or 0
        last = first + (hit.excerpt.match.count("\n") if hit.excerpt else 0)
        return (*range(first - reach, first + 1), *range(last + 1, last + reach + 1))

    def _widened(self, hit: Hit, lines: dict[int, str]) -> Hit:
        if not hit.line or not hit.excerpt:
            return hit
        before = [text for number, text in lines.items() if number < hit.line]
        after = [text for number, text in lines.items() if number > hit.line]
        before.append(hit.excerpt.before.rpartition("\n")[2])
        after.insert(0, hit.excerpt.after.partition("\n")[0])
        excerpt = Excerpt(before="\n".join(before), match=hit.excerpt.match, after="\n".join(after))
        return hit.model_copy(update={"excerpt": excerpt})
