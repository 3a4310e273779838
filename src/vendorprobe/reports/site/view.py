"""What the site's templates are given, beyond the view of the newest run."""

import shlex
import textwrap
import uuid
from collections import defaultdict
from functools import cached_property
from itertools import islice

from vendorprobe.corpora.evidence import Excerpt, Hit
from vendorprobe.reports.escaping import printable
from vendorprobe.reports.site import names, pictures, short_answer
from vendorprobe.reports.site.badge import badge
from vendorprobe.reports.site.short_answer import Group
from vendorprobe.reports.view import Cell, PartView, RowView, RunView, VendorView
from vendorprobe.reports.view.surfaces import Reach
from vendorprobe.runs.drift.answers import AnswerChange
from vendorprobe.runs.drift.changes import RowChange
from vendorprobe.runs.drift.history import History
from vendorprobe.runs.drift.walk import Entry
from vendorprobe.runs.record.stored import Observation

_FEED_ENTRIES = 50


class SiteView:
    """A user's templates get this as `site`, so its attributes stay."""

    def __init__(self, run: RunView, walk: History, url: str) -> None:
        self._run, self._walk = run, walk
        # Where the site is published, with a final slash. Empty if that is not known.
        self.url = url
        self.vendors = [vendor for vendor in run.vendors if vendor.id]
        self.runs = walk.entries
        self.term_grids, self.coverage_map = pictures.term_grids(run), pictures.coverage_map(run)
        self.first_question = next(iter(run.questions), "")
        self.badge, self.badge_tone = badge(walk)
        self._strips: dict[tuple[str, str], pictures.Strip] = {}
        self._names = {vendor.id: vendor.name for vendor in run.vendors}
        self._homes = {row.result.key: row.corpus.vendor for row in run.rows}

    @cached_property
    def short_answer(self) -> list[tuple[Cell, list[Cell]]]:
        """The first question's cells, grouped by verdict. Findings come first, and a contested one stands apart."""
        first, grouped = self.first_question, defaultdict(list)
        for cell in (vendor.cells[first] for vendor in self.vendors if first in vendor.cells):
            grouped[cell.verdict, cell.standing.status == "contested"].append(cell)
        order = ("finding", "nothing", "closed", "unchecked")
        return sorted(((cells[0], cells) for cells in grouped.values()), key=lambda group: order.index(group[0].kind))

    @property
    def lead(self) -> list[str]:
        """The answer to the first question, in a few sentences."""
        return short_answer.sentences(self.vendors, self.first_question)

    @property
    def groups(self) -> list[Group]:
        return short_answer.groups(self.vendors, self.first_question)

    @cached_property
    def log(self) -> list[Entry]:
        """The runs that changed something, newest first."""
        return [entry for entry in reversed(self.runs) if entry.counts or entry.answers]

    @cached_property
    def news(self) -> list[Entry]:
        """The newest of them that changed a finding or an answer, with nothing else that they changed."""
        found = (entry.news for entry in self.log)
        return list(islice((entry for entry in found if not entry.is_empty), _FEED_ENTRIES))

    def name(self, vendor: str | None) -> str:
        return self._names[vendor]

    def reach(self, vendor: VendorView) -> dict[str, Reach]:
        return pictures.reach(vendor)

    release_strip = staticmethod(pictures.release_strip)

    def strip(self, row: RowView) -> pictures.Strip:
        key = row.result.key
        if key not in self._strips:
            self._strips[key] = pictures.strip(self._walk.outcomes[key], self.runs)
        return self._strips[key]

    def last_conclusive(self, row: RowView) -> Observation | None:
        """Only for a row that today's run could not settle."""
        unsettled = row.result.outcome in ("inconclusive", "skipped")
        return self._walk.last_conclusive(row.result.key) if unsettled else None

    def link(self, change: RowChange) -> str | None:
        """To its claim, if the audit still has that row."""
        key = change.subject.result.key
        return names.claim_link(self._homes[key], key[0]) if key in self._homes else None

    def answer_link(self, change: AnswerChange) -> str | None:
        """If the audit still has that answer."""
        vendor, question = change.answer.vendor, change.answer.question
        return names.answer_link(vendor, question) if question in self._run.audit.answers.get(vendor, {}) else None

    @staticmethod
    def passage(row: RowView, hit: Hit) -> Excerpt | None:
        """A run with no excerpts still has the words of a quote that it found."""
        is_quoted = row.quotation and hit is not row.result.nearest
        return hit.excerpt or (Excerpt(match=row.quotation or "") if is_quoted else None)

    @staticmethod
    def unindented(excerpt: Excerpt) -> list[str]:
        parts = (printable(part) for part in (excerpt.before, excerpt.match, excerpt.after))
        return textwrap.dedent("\0".join(parts)).lstrip("\n").rstrip().split("\0")

    @staticmethod
    def commands(row: RowView) -> str:
        own = shlex.join(["vendorprobe", "run", "--only", row.result.claim])
        return "\n".join(filter(None, (row.read.command, row.result.command or own)))

    @staticmethod
    def contrast(one: Cell | None, other: Cell | None) -> str:
        """Free text can put one thing in two ways, so only defined verdicts differ."""
        ours, theirs = _settled(one), _settled(other)
        if not (one and other and ours and theirs):
            return "can’t be compared"
        is_whole = len(ours) == len(one.parts) and len(theirs) == len(other.parts)
        mine, yours = ({part.verdict.casefold() for part in parts} for parts in (ours, theirs))
        if mine == yours:
            return "same verdict" if is_whole else "same verdict, where it is known"
        # A part that is not known may be the very one that would match.
        is_shown = (mine - yours and len(theirs) == len(other.parts)) or (yours - mine and len(ours) == len(one.parts))
        is_defined = all(part.is_defined for part in (*ours, *theirs))
        return "differs" if is_defined and (is_shown or mine.isdisjoint(yours)) else "can’t be compared"

    @staticmethod
    def urn(name: str) -> str:
        """A feed's id: it depends on nothing but the name."""
        return uuid.uuid5(uuid.NAMESPACE_URL, f"vendorprobe:{name}").urn


def _settled(cell: Cell | None) -> list[PartView]:
    return [part for part in cell.parts if part.grade and part.tone != "contested"] if cell else []
