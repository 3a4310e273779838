"""What the pictures show. Their templates draw it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from vendorprobe.corpora.registry import KINDS
from vendorprobe.probes.registry import PROBES
from vendorprobe.reports.view import RowView, RunView, VendorView
from vendorprobe.reports.view.surfaces import Reach
from vendorprobe.reports.wording import plural
from vendorprobe.runs.drift.walk import Entry
from vendorprobe.runs.record.result import Outcome, Span

_TERMS_PER_GRID, _GRIDS = 6, 12
_STRIP_WIDTH, _RUN_WIDTH = 160, 10


class TermGrid(NamedTuple):
    title: str
    terms: Sequence[str]
    more_terms: int
    rows: list[RowView]


def term_grids(run: RunView) -> list[TermGrid]:
    """One for each instrument and set of terms that is named in the audit, or asked of several vendors."""
    named = {tuple(terms) for terms in run.audit.terms.values()}
    grouped = defaultdict(list)
    for row in (row for vendor in run.vendors for row in vendor.rows):
        if PROBES.built_in(row.claim.probe).grid_title and (terms := tuple(getattr(row.claim, "terms", None) or ())):
            grouped[row.claim.probe, terms].append(row)
    grids = [
        TermGrid(str(PROBES.built_in(probe).grid_title), terms[:_TERMS_PER_GRID], len(terms[_TERMS_PER_GRID:]), rows)
        for (probe, terms), rows in sorted(grouped.items(), key=lambda item: PROBES.rank(item[0][0]))
        if terms in named or (not named and len({row.corpus.vendor for row in rows}) > 1)
    ]
    return grids[:_GRIDS]


class CoverageMap(NamedTuple):
    columns: list[str]
    # For each vendor, each column's corpora and how far the run got in them.
    rows: list[tuple[VendorView, list[list[tuple[str, Reach]]]]]


def coverage_map(run: RunView) -> CoverageMap:
    kinds = {name: run.audit.corpora[name].kind for name in run.record.corpora}
    titles = {name: KINDS.built_in(kind).family for name, kind in kinds.items()}
    columns = list(dict.fromkeys(KINDS.built_in(kind).family for kind in sorted(kinds.values(), key=KINDS.rank)))
    rows = []
    for vendor in run.vendors:
        reached = reach(vendor).items()
        rows.append((vendor, [[each for each in reached if titles[each[0]] == title] for title in columns]))
    return CoverageMap(columns, rows)


def reach(vendor: VendorView) -> dict[str, Reach]:
    """Of the corpora that the run was to read."""
    return {surface.corpus: surface.reach for surface in vendor.surfaces if surface.corpus in vendor.corpora}


class Strip(NamedTuple):
    """A row's outcome over the runs, oldest first, one unit wide each."""

    width: int
    runs: int
    paths: dict[Outcome, str]
    label: str


def strip(outcomes: Sequence[Outcome | None], entries: Sequence[Entry]) -> Strip:
    paths: dict[Outcome, list[str]] = defaultdict(list)
    start, since = 0, 0
    for outcome, alike in groupby(outcomes):
        since, length = start, len(list(alike))
        if outcome:
            paths[outcome].append(f"M{start} 0h{length}")
        start += length
    counts = ", ".join(f"{outcome} in {count}" for outcome, count in Counter(filter(None, outcomes)).items())
    label = f"{outcomes[-1]} since {entries[since].date}; of {plural(len(entries), 'run')}, {counts}"
    width = min(_STRIP_WIDTH, _RUN_WIDTH * len(entries))
    return Strip(width, len(entries), {outcome: "".join(parts) for outcome, parts in paths.items()}, label)


def release_strip(row: RowView) -> list[tuple[Span | None, int]]:
    """Each span of a timeline with its number of releases, oldest first. None is a stretch that was not read."""
    order = {release: index for index, release in enumerate(row.read.releases)}
    stretches: list[tuple[Span | None, int]] = []
    end = 0
    for span in row.result.timeline:
        first = order.get(span.first, end)
        if first > end:
            stretches.append((None, first - end))
        end = order.get(span.last, first) + 1
        stretches.append((span, end - first))
    return stretches
