"""Terms by corpora, for the terminal."""

from collections.abc import Iterator, Sequence
from itertools import islice

from rich import box
from rich.table import Table
from rich.text import Text

from vendorprobe.reports import wording
from vendorprobe.reports.terminal.explanation import hit_in_context
from vendorprobe.reports.terminal.style import text
from vendorprobe.runs.record.model import CorpusRecord
from vendorprobe.runs.record.result import Result


def grid(terms: Sequence[str], rows: Sequence[tuple[Result, CorpusRecord]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Corpus", overflow="fold")
    for term in terms:
        table.add_column(text(term), justify="right", overflow="fold")
    for title in ("Controls", "Searched", "Read at"):
        table.add_column(title)
    for result, corpus in rows:
        coverage = result.coverage
        searched = wording.searched(coverage) if coverage else ""
        if coverage and coverage.unread:
            searched += f", {coverage.unread:,} unread"
        counts = (_count(result, term) for term in terms)
        table.add_row(text(result.corpus), *counts, _controls(result), text(searched), text(wording.pin(corpus)))
    return table


def _count(result: Result, term: str) -> Text:
    count = wording.term_count(result, term)
    if not count[0].isdigit():
        return Text(count, "yellow")
    return Text(count, "" if count == "0" else "bold")


def _controls(result: Result) -> Text:
    summary = wording.controls(result)
    if not all(control.passed for control in result.controls):
        return text(summary, "red")
    return text(summary, "green" if result.is_vouched else "yellow")


def doubts(results: Sequence[Result]) -> Iterator[Text]:
    """Why any cell is a bound."""
    causes: dict[str, list[str]] = {}
    for result in results:
        if result.value is not None and not result.is_vouched and not all(result.by_term.values()):
            causes.setdefault("A zero needs a control: pass --control with a term it is sure to have.", []).append(
                result.corpus
            )
        elif result.advice:
            causes.setdefault(result.advice, []).append(result.corpus)
    yield from (text(f"{', '.join(corpora)}: {advice}", "yellow") for advice, corpora in causes.items())


def details(rows: Sequence[tuple[Result, CorpusRecord]], files: int, hits: int) -> Iterator[Text]:
    """For each corpus: its releases, its values, that many of its files, and that many of its hits."""
    for result, corpus in rows:
        if not (result.hits or result.timeline or corpus.notes):
            continue
        yield Text()
        found = wording.plural(sum(result.by_file.values()), "hit")
        yield text(f"{result.corpus}: {found} in {wording.plural(len(result.by_file), 'file')}", "bold")
        lines = [*corpus.notes, *_timeline(result), *(result.value if isinstance(result.value, list) else ())]
        yield from (Text("  ") + text(line) for line in lines)
        for path, count in islice(result.by_file.items(), files):
            yield Text(f"  {count:>7,}  ") + text(path)
        if 0 < files < len(result.by_file):
            yield Text(f"  {'':>7}  and {len(result.by_file) - files:,} more; see --files", "dim")
        for hit in result.hits[:hits]:
            yield from hit_in_context("hit", hit)


def _timeline(result: Result) -> Iterator[str]:
    words = {"holds": "found", "fails": "not found"}
    for span in result.timeline:
        releases = span.first if span.first == span.last else f"{span.first} to {span.last}"
        if span.outcome == "inconclusive":
            yield f"{releases}: {wording.with_aside('unknown', span.reason)}"
        else:
            yield f"{releases}: {words.get(span.outcome) or wording.value(span.value)}"
    if result.timeline:
        yield result.notes[-1]
