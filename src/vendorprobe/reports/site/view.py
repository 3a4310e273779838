"""What the site's templates are given, beyond the view of the newest run."""

import shlex
import textwrap
import uuid
from collections import defaultdict
from functools import cached_property

from vendorprobe.corpora.evidence import Excerpt, Hit
from vendorprobe.reports.escaping import printable
from vendorprobe.reports.site import names, pictures
from vendorprobe.reports.view import Cell, RowView, RunView, VendorView
from vendorprobe.runs.drift.changes import RowChange
from vendorprobe.runs.drift.walk import Entry, Walk
from vendorprobe.runs.record.parser import Observation
from vendorprobe.runs.record.result import Outcome

_FEED_ENTRIES = 50


class SiteView:
    """A user's templates get this as `site`, so its attributes stay."""

    def __init__(self, run: RunView, walk: Walk, url: str) -> None:
        self._run, self._walk = run, walk
        # Where the site is published, with a final slash. Empty if that is not known.
        self.url = url
        self.vendors = [vendor for vendor in run.vendors if vendor.id]
        self.runs = walk.entries
        self.term_grids, self.coverage_map = pictures.term_grids(run), pictures.coverage_map(run)
        self._strips: dict[tuple[str, str], pictures.Strip] = {}
        self._names = {vendor.id: vendor.name for vendor in run.vendors}
        self._homes = {row.result.key: row.corpus.vendor for row in run.rows}

    @cached_property
    def short_answer(self) -> list[tuple[Cell, list[Cell]]]:
        """The first question's cells, grouped by verdict. Findings come first, and a contested one stands apart."""
        first = next(iter(self._run.questions), "")
        grouped = defaultdict(list)
        for cell in (vendor.cells[first] for vendor in self.vendors if first in vendor.cells):
            grouped[cell.verdict, cell.standing.status == "contested"].append(cell)
        order = ("finding", "nothing", "closed", "unchecked")
        return sorted(((cells[0], cells) for cells in grouped.values()), key=lambda group: order.index(group[0].kind))

    @cached_property
    def log(self) -> list[Entry]:
        """The runs that changed something, newest first."""
        return [entry for entry in reversed(self.runs) if entry.counts]

    @cached_property
    def news(self) -> list[Entry]:
        """An outage is none."""
        return [entry for entry in self.log if entry.counts.keys() - {"unchecked"}][:_FEED_ENTRIES]

    @property
    def badge(self) -> str:
        counts = self._run.tally
        words: dict[Outcome, str] = {"holds": "hold", "fails": "fail", "inconclusive": "inconclusive"}
        return ", ".join(f"{counts[key]:,} {word}" for key, word in words.items() if key in counts) or "none checked"

    def name(self, vendor: str | None) -> str:
        return self._names[vendor]

    def reach(self, vendor: VendorView) -> dict[str, pictures.Reach]:
        return pictures.reach(self._run, vendor)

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
        if one is None or other is None or {one.kind, other.kind} & {"closed", "unchecked"}:
            return "can’t be compared"
        if one.verdict.casefold() != other.verdict.casefold():
            return "differs"
        if one.conditions != other.conditions:
            return "conditions differ"
        return "same" if one.strength == other.strength else "evidence differs"

    @staticmethod
    def urn(name: str) -> str:
        """A feed's id: it depends on nothing but the name."""
        return uuid.uuid5(uuid.NAMESPACE_URL, f"vendorprobe:{name}").urn
