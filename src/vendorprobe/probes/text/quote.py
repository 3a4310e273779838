"""The `quote` probe: whether a passage occurs, word for word."""

import re
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from vendorprobe import limits
from vendorprobe.audit.expect import Expect, Expectation
from vendorprobe.audit.fields import Text
from vendorprobe.corpora.evidence import Doubt, Hit
from vendorprobe.probes import commands
from vendorprobe.probes.documents import Search, SearchingClaim, first_hits
from vendorprobe.probes.inquiry import Inquiry, OpenCorpus
from vendorprobe.probes.interface import Steps
from vendorprobe.probes.measurement import Finding, Measurement
from vendorprobe.probes.scan.coverage import Account
from vendorprobe.probes.scan.document import Spot
from vendorprobe.probes.text.finder import QuoteFinder
from vendorprobe.probes.text.passages import NearestPassage, Resemblance
from vendorprobe.probes.text.prose import normalise

LOOSELY = "Matches only with Markdown emphasis, links' targets, backticks or comment markers left out."
INSIDE_A_WORD = "The text starts or ends inside a word or a number. If that is meant, add `partial = true`."
COMMENTED_OUT = "This code is only in a comment or a docstring, where it does not run, so it is not `source` evidence."
# How many documents are searched for the passage nearest to a quote that is missing.
_LIKELIEST = 10


class QuoteClaim(SearchingClaim):
    quotes = True

    probe: Literal["quote"]
    text: Annotated[Text, Field(max_length=limits.QUOTE_CHARACTERS)]
    strict: bool = False
    partial: bool = False
    expect: Expectation = Expect(at_least=1)

    def inquire(self, corpus: OpenCorpus) -> Inquiry:
        return _QuoteSearch(self, corpus)

    def remarks(self) -> Iterator[str]:
        if self.text.strip().isalpha() and self.text.isascii():
            yield "a one-word quote proves little. Quote the sentence, or use a `count`."

    @property
    def expects_none(self) -> bool:
        return self.expect.equals == 0 or self.expect.at_most == 0

    def measure(self, inquiry: Search) -> Steps:
        findings = inquiry.ask(QuoteFinder(self.text, self.strict, self.partial))
        yield
        found = findings.in_order()
        loosely = any(quoted.loosely for _, quoted in found)
        nearest = None if found or self.expects_none else (yield from self._nearest(inquiry))
        is_disabled = bool(found) and all(quoted.is_commented_out for _, quoted in found)
        notes = {LOOSELY: loosely, COMMENTED_OUT: is_disabled}
        return Finding(
            value=sum(quoted.found for _, quoted in found),
            hits=first_hits(spot.hit(path) for path, quoted in found for spot in quoted.spots),
            nearest=nearest,
            advice=INSIDE_A_WORD if nearest and nearest.note == INSIDE_A_WORD else None,
            demoted=("source", "documented") if is_disabled else None,
            notes=tuple(note for note, applies in notes.items() if applies),
            command=self._command(inquiry.corpus, loosely=loosely),
        )

    def _nearest(self, inquiry: Search) -> Generator[None, None, Hit | None]:
        """A second look, taken only after a miss: first for the same words elsewhere, then for similar ones."""
        survey, scope = inquiry.survey, inquiry.scope
        everywhere = survey.ask(QuoteFinder(self.text, self.strict, self.partial), survey.scope(view=scope.view))
        inside = survey.ask(QuoteFinder(self.text, self.strict, partial=True), scope)
        alike = survey.ask(Resemblance(self.text), scope)
        yield
        if inside.found:
            path, quoted = inside.in_order()[0]
            return _with_whole_words(quoted.spots[0]).hit(path, note=INSIDE_A_WORD)
        if everywhere.found:
            path, quoted = everywhere.in_order()[0]
            return quoted.spots[0].hit(path, note="The quote is here, outside the claim's scope.")
        likeliest = dict(sorted(alike.in_order(), key=lambda item: item[1], reverse=True)[:_LIKELIEST])
        similar = survey.ask(NearestPassage(self.text), scope.where(lambda entry: entry.path in likeliest))
        yield
        if not similar.found:
            return None
        path, near = max(similar.in_order(), key=lambda item: item[1].similarity)
        return near.spot.hit(path, note="The nearest passage.")

    def _command(self, corpus: OpenCorpus, *, loosely: bool) -> str | None:
        # grep can't see across markup or a line break, so for such a quote it shows the lines around one word.
        text = normalise(self.text)
        if loosely:
            return commands.grep(corpus, self, ["-InF", "-C2"], [max(text.split(), key=len)])
        return commands.grep(corpus, self, ["-InF"], [text])


def _with_whole_words(spot: Spot) -> Spot:
    """So that it shows how the passage differs from the quote."""
    before, after = re.sub(r"\S+$", "", spot.before), re.sub(r"^\S+", "", spot.after)
    match = spot.before[len(before) :] + spot.match + spot.after.removesuffix(after)
    return spot._replace(before=before, match=match, after=after)


class _QuoteSearch(Search):
    """A quote names its place. So when that place is known to be gone, that is a finding and no empty scope."""

    claim: QuoteClaim

    def account(self) -> Account:
        return self.seen() if self._names_nothing() else super().account()

    def conclude(self, finding: Finding) -> Measurement:
        seen = self.seen()
        causes = list(seen.unread.values())
        is_gone = causes and not seen.coverage.text and all(cause.reason == "gone" for cause in causes)
        if is_gone and not self.claim.expects_none:
            gone = Doubt("gone", causes[0].advice)
            return Measurement(value=0, needs_control=False, because=gone, coverage=seen.coverage)
        measurement = super().conclude(finding)
        if not self._names_nothing():
            return measurement
        # A missing file can't hold the claim's own control.
        notes = (f"No {seen.coverage.noun} matches `paths`.",)
        return replace(measurement, notes=notes, needs_control=self.claim.control is None)

    def _names_nothing(self) -> bool:
        """In a corpus that has something."""
        return bool(self.claim.paths and self.survey.whole.entries and not self.scope.entries)
