"""An answer as it is shown: no part of it says more than its own rows do."""

import datetime
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from vendorprobe.audit.answers import Answer, Part, Question
from vendorprobe.audit.verdicts import CLOSED
from vendorprobe.probes.measurement import Grade
from vendorprobe.reports import glossary, wording
from vendorprobe.reports.view.rows import RowView, by_claim
from vendorprobe.reports.view.surfaces import Surface
from vendorprobe.runs.record.result import PartStanding, Standing, is_unshown

# Only a finding says yes or no. The rest are three ways of not knowing.
Kind = Literal["finding", "nothing", "closed", "unchecked"]
# Content that is older than its run by more than this has its date beside the verdict.
_RECENT = datetime.timedelta(days=30)


@dataclass(frozen=True)
class PartView:
    """One verdict with its own rows: a part of an answer, or the whole of one that has no parts."""

    question: Question
    part: Part
    standing: PartStanding | Standing
    rows: tuple[RowView, ...]
    context: tuple[RowView, ...]
    checked: datetime.date

    @property
    def of(self) -> str:
        return self.part.of

    @cached_property
    def claims(self) -> dict[str, list[RowView]]:
        return by_claim(self.rows)

    @property
    def context_claims(self) -> dict[str, list[RowView]]:
        return by_claim(self.context)

    @cached_property
    def is_withheld(self) -> bool:
        """A verdict that no row bears out is not shown. One that is defined as unknown asserts nothing to bear out."""
        defined = self.question.verdicts.get(self.part.verdict)
        if self.standing.status != "unverified":
            return False
        if not defined or defined.kind != "unknown":
            return True
        # Why an experiment gave no verdict is for the experiment to say.
        label, said = self.question.label_of(self.part.verdict), self._without_verdict or ""
        return any(row.runs_code for row in self.rows) and label.casefold() not in said.casefold()

    @cached_property
    def verdict(self) -> str:
        if not self.is_withheld:
            return self.question.label_of(self.part.verdict)
        if self.rows and all(row.is_closed for row in self.rows):
            return CLOSED
        return self._without_verdict or "not checked"

    @cached_property
    def _without_verdict(self) -> str | None:
        """What an experiment said in place of a verdict, such as "no such operation"."""
        said = {row.today for row in self.rows if row.runs_code and row.result.outcome == "measured"}
        return said.pop() if len(said) == 1 and all(row.result.outcome == "measured" for row in self.rows) else None

    @cached_property
    def kind(self) -> Kind:
        if self.is_withheld:
            return "closed" if self.verdict == CLOSED else "unchecked"
        kinds: dict[str, Kind] = {"finding": "finding", "absence": "nothing", "unknown": "closed"}
        return kinds[self.question.kind_of(self.part.verdict)]

    @property
    def is_known(self) -> bool:
        """Whether it says anything of the vendor."""
        return self.kind in ("finding", "nothing")

    @property
    def is_defined(self) -> bool:
        return not self.is_withheld and self.part.verdict in self.question.verdicts

    @property
    def means(self) -> str:
        if self.is_defined:
            return self.question.verdicts[self.part.verdict].means
        return glossary.KINDS.get(self.kind, "")

    @property
    def rank(self) -> tuple[int, int]:
        """Verdicts go in the order of their definitions, or else from findings to what was not checked."""
        if self.is_defined:
            return 0, list(self.question.verdicts).index(self.part.verdict)
        return 1, get_args(Kind).index(self.kind)

    @property
    def conditions(self) -> str:
        return "" if self.is_withheld else ", ".join(filter(None, (self.part.conditions, self.since)))

    @cached_property
    def since(self) -> str:
        """The first release in which all of its timelines hold, on each surface that has some."""
        starts: dict[str, list[tuple[int, str]]] = {}
        for row in self.rows:
            if row.result.outcome == "holds" and (release := row.result.since) in row.read.releases:
                starts.setdefault(row.result.corpus, []).append((row.read.releases.index(release), release))
        latest = {corpus: max(releases)[1] for corpus, releases in starts.items()}
        if len(set(latest.values())) > 1:
            return f"since {wording.listed(f'{release} of {corpus}' for corpus, release in latest.items())}"
        return f"since {next(iter(latest.values()))}" if latest else ""

    @property
    def grade(self) -> Grade | None:
        return self.standing.grade if self.is_known else None

    @property
    def is_unshown(self) -> bool:
        """Whether its rows hold without showing it."""
        kind = self.question.kind_of(self.part.verdict)
        return is_unshown(kind, self.standing.status, has_grade=bool(self.standing.grade))

    @cached_property
    def tone(self) -> str:
        """Its status, where that may be drawn as a tick, a cross or a doubt."""
        status = self.standing.status
        return status if status == "contested" or self.grade else "unverified"

    @cached_property
    def strength(self) -> str:
        status = self.standing.status
        if self._without_verdict:
            return "no verdict"
        if self.kind == "closed" and status != "contested":
            words = "not known"
        elif self.is_unshown:
            words = "no check shows it"
        else:
            words = ", ".join(filter(None, (status, self.grade)))
        was_skipped = any(row.result.outcome == "skipped" for row in self.rows)
        return wording.with_aside(words, "experiment skipped" if was_skipped else None)

    @cached_property
    def dated(self) -> str:
        """The date of the newest content that it rests on, if that is well before the run."""
        dates = [row.read.date for row in self.rows if row.result.outcome in ("holds", "fails")]
        if not dates or not all(dates):
            return ""
        newest = max(date[:10] for date in dates if date)
        return newest if newest < (self.checked - _RECENT).isoformat() else ""

    @property
    def in_words(self) -> str:
        verdict = f"{wording.with_aside(self.verdict, self.conditions)}: {self.strength}"
        return f"{self.of}: {verdict}" if self.of else verdict


@dataclass(frozen=True)
class Cell:
    """One vendor's answer to one question. Its verdict and strength are those of its headline."""

    vendor: str
    question: str
    asks: str
    answer: Answer
    standing: Standing
    rows: tuple[RowView, ...]
    # The headline first. An answer that is not in parts has one, which is `of` nothing.
    parts: tuple[PartView, ...]
    # The context of the answer as a whole.
    context: tuple[RowView, ...]
    # The vendor's surfaces that were not read whole.
    unread: tuple[Surface, ...]

    @property
    def headline(self) -> PartView:
        return self.parts[0]

    @property
    def claims(self) -> dict[str, list[RowView]]:
        return by_claim(self.rows)

    @property
    def context_claims(self) -> dict[str, list[RowView]]:
        return by_claim(self.context)

    @property
    def verdict(self) -> str:
        return self.headline.verdict

    @property
    def kind(self) -> Kind:
        return self.headline.kind

    @property
    def conditions(self) -> str:
        return self.headline.conditions

    @property
    def strength(self) -> str:
        return self.headline.strength

    @property
    def tone(self) -> str:
        return self.headline.tone

    @property
    def caveat(self) -> str:
        """What must stand before the answer's text, which was written for all of its parts to hold."""
        doubtful = [part for part in self.parts if part.is_withheld or part.tone == "contested"]
        if not doubtful:
            return ""
        return f"Not {'wholly ' if len(doubtful) < len(self.parts) else ''}confirmed by this run:"

    @property
    def surfaces(self) -> list[RowView]:
        """One row for each surface that the answer was read on."""
        read = (row for row in self.rows if row.result.exact or row.result.value is not None)
        return list({row.result.corpus: row for row in read}.values())
