"""Terms by corpora, for the terminal."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from vendorprobe.judge.result import Result
from vendorprobe.record.model import CorpusRecord
from vendorprobe.reports import wording
from vendorprobe.reports.explanation import hit_in_context
from vendorprobe.reports.terminal import text


def grid(terms: Sequence[str], rows: Sequence[tuple[Result, CorpusRecord]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Corpus", overflow="fold")
    for term in terms:
        table.add_column(text(term), justify="right", overflow="fold")
    for title in ("Controls", "Searched", "Read at"):
        table.add_column(title)
    for result, corpus in rows:
        coverage = result.coverage
        searched = (
            wording.searched(coverage) + f", {coverage.unread:,} unread" * bool(coverage.unread) if coverage else ""
        )
        counts = (_count(result, term) for term in terms)
        table.add_row(text(result.corpus), *counts, _controls(result), text(searched), text(wording.pin(corpus)))
    return table


def is_vouched(result: Result) -> bool:
    return any(control.kind in ("present", "own") for control in result.controls)


def _count(result: Result, term: str) -> Text:
    """Each cell is a finding of its own, so a zero needs a control even beside another term's hits."""
    if term not in result.by_term:
        return Text("?", "yellow")
    count = result.by_term[term]
    if result.exact and (count or is_vouched(result)):
        return Text(f"{count:,}", "bold" if count else "")
    return Text(f"≥ {count:,}", "yellow")


def _controls(result: Result) -> Text:
    if result.value is None:
        return Text(result.reason or "", "yellow")
    if not all(control.passed for control in result.controls):
        return Text("FAILED", "red")
    found = [f"{c.term} ×{c.found:,}" for c in result.controls if c.kind in ("present", "own") and c.found]
    return text(", ".join(found), "green") if found else Text("none", "yellow")


def details(results: Sequence[Result], hits: int) -> Iterator[Text]:
    """Why any cell is a bound, then the first hits of each corpus."""
    causes: dict[str, list[str]] = {}
    for result in results:
        if result.value is not None and not is_vouched(result) and not all(result.by_term.values()):
            causes.setdefault("A zero needs a control: pass --control with a term it is sure to have.", []).append(
                result.corpus
            )
        elif result.advice:
            causes.setdefault(result.advice, []).append(result.corpus)
    yield from (text(f"{', '.join(corpora)}: {advice}", "yellow") for advice, corpora in causes.items())
    for result in results:
        if shown := result.hits[:hits]:
            yield Text()
            yield text(f"{result.corpus}: {len(shown):,} of {wording.today(result)}", "bold")
            for hit in shown:
                yield from hit_in_context("hit", hit)
