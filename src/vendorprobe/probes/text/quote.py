"""The `quote` probe: whether a passage occurs, word for word."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from vendorprobe import limits
from vendorprobe.audit.expect import Expect, Expectation
from vendorprobe.audit.fields import Text
from vendorprobe.corpora.evidence import Doubt, Hit, Measurement
from vendorprobe.probes import commands
from vendorprobe.probes.documents import Search, SearchingClaim
from vendorprobe.probes.interface import Bench, Measure
from vendorprobe.probes.scan.coverage import Account
from vendorprobe.probes.text.passages import NearestPassage, QuoteFinder
from vendorprobe.probes.text.prose import normalise

LOOSELY = "Matches only with Markdown emphasis, links' targets, backticks or comment markers left out."


class QuoteClaim(SearchingClaim):
    probe: Literal["quote"]
    text: Annotated[Text, Field(max_length=limits.QUOTE_CHARACTERS)]
    strict: bool = False
    expect: Expectation = Expect(at_least=1)

    def prepare(self, bench: Bench) -> Measure:
        search = Search(self, bench)
        findings = bench.survey.ask(QuoteFinder(self.text, self.strict), search.scope)

        def measure() -> Measurement:
            account = search.account()
            if (gone := _gone(account)) and not self._expects_none():
                return Measurement(value=0, needs_control=False, because=gone, coverage=account.coverage)
            # That `paths` names nothing is a finding, in a corpus that has something.
            missing_file = not search.scope.entries and bool(self.paths) and bool(bench.survey.whole.entries)
            if not missing_file:
                account.require_text()
            found = findings.in_order()
            hits = search.hits(spot.hit(path) for path, quoted in found for spot in quoted.spots)
            notes = [LOOSELY] if any(quoted.loosely for _, quoted in found) else []
            notes += [f"No {account.coverage.noun} matches `paths`."] if missing_file else []
            measurement = Measurement(
                value=sum(quoted.found for _, quoted in found),
                hits=hits,
                nearest=None if found or self._expects_none() else self._nearest(search),
                # A missing file can't hold the claim's own control.
                needs_control=not (missing_file and self.control),
                notes=tuple(notes),
                command=self._command(bench, loosely=LOOSELY in notes),
            )
            return search.complete(measurement, account)

        return measure

    def _expects_none(self) -> bool:
        return self.expect.equals == 0 or self.expect.at_most == 0

    def _nearest(self, search: Search) -> Hit | None:
        """A second look, taken only after a miss: first for the same words elsewhere, then for similar ones."""
        survey, scope = search.survey, search.scope
        inside = {entry.path for entry in scope.entries}
        outside = replace(scope, entries=tuple(e for e in survey.whole.entries if e.path not in inside))
        elsewhere = survey.ask(QuoteFinder(self.text, self.strict), outside)
        similar = survey.ask(NearestPassage(self.text), scope)
        survey.run()
        if elsewhere.found:
            path, quoted = elsewhere.in_order()[0]
            return search.hits([quoted.spots[0].hit(path, note="The quote is here, outside the claim's scope.")])[0]
        if similar.found:
            path, near = max(similar.in_order(), key=lambda item: item[1].similarity)
            return search.hits([near.spot.hit(path, note="The nearest passage.")])[0]
        return None

    def _command(self, bench: Bench, *, loosely: bool) -> str | None:
        # grep can't see across markup or a line break, so for such a quote it shows the lines around one word.
        text = normalise(self.text)
        if loosely:
            return commands.grep(bench, self, ["-InF", "-C2"], [max(text.split(), key=len)])
        return commands.grep(bench, self, ["-InF"], [text])


def _gone(account: Account) -> Doubt | None:
    """When every page in scope answers 404 or 410, the quote is known not to be there."""
    causes = list(account.unread.values())
    if causes and not account.coverage.text and all(cause.reason == "gone" for cause in causes):
        return Doubt("gone", causes[0].advice)
    return None
