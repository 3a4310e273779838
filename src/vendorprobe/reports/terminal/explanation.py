"""One claim in full, for the terminal: hits in context, controls, coverage, and the command that repeats it."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from vendorprobe.corpora.evidence import Hit
from vendorprobe.probes.measurement import Change
from vendorprobe.reports import wording
from vendorprobe.reports.escaping import for_terminal
from vendorprobe.reports.terminal.chains import chain
from vendorprobe.reports.terminal.style import STYLES, text
from vendorprobe.reports.terminal.summary import correction
from vendorprobe.reports.view import RowView


def explanation(rows: Sequence[RowView]) -> Iterator[Text]:
    first = rows[0]
    yield Text.assemble(text(first.result.claim, "bold"), ": ", text(first.claim.says))
    facts = {
        "quote": first.quotation,
        "terms": first.key("terms"),
        "fields": first.key("fields"),
        "paths": first.key("paths"),
        "expected": first.expected,
        "source": first.source and first.source.title,
        "published": first.published,
        "note": first.claim.note,
        "known": first.claim.known and first.claim.known.why,
    }
    yield from (_fact(label, fact) for label, fact in facts.items() if fact)
    for row in rows:
        yield Text()
        yield from _row(row)


def _fact(label: str, fact: str) -> Text:
    return Text.assemble((f"  {label + ':':<14}", "dim"), text(fact))


def _row(row: RowView) -> Iterator[Text]:
    result = row.result
    outcome = wording.with_aside(result.outcome, result.reason)
    yield Text.assemble(text(result.corpus, "bold"), ": ", (outcome, STYLES[result.outcome]), ", ", text(row.today))
    facts = [
        ("why", result.advice),
        ("by term", ", ".join(f"{term} {wording.term_count(result, term)}" for term in result.by_term)),
        ("searched", row.searched),
        ("not searched", "; ".join(row.not_searched)),
        ("pin", row.read.pin),
        ("releases", "; ".join(map(wording.span, result.timeline))),
        *(("note", note) for note in (row.corpus.note, *row.read.notes, *result.notes)),
        *(("control", f"{c.kind} {'passed' if c.passed else 'FAILED'}. {c.detail}") for c in result.controls),
        *((change.target, _change(change)) for change in result.changes),
    ]
    yield from (_fact(label, fact) for label, fact in facts if fact)
    for label, hits in (("hit", result.hits), ("set aside", result.set_aside), ("instead", [result.nearest])):
        for hit in filter(None, hits):
            yield from hit_in_context(label, hit)
    yield from correction(row)
    if commands := [command for command in (row.read.command, result.command) if command]:
        yield Text("  repeat it:", "dim")
        yield from (Text("    " + for_terminal(command).replace("\n", " ")) for command in commands)


def _change(change: Change) -> str:
    place = ", ".join(filter(None, (change.store, change.key, change.field)))
    return ": ".join(filter(None, (place, wording.change(change))))


def hit_in_context(label: str, hit: Hit) -> Iterator[Text]:
    yield _fact(label, " ".join(filter(None, (wording.location(hit), hit.date, hit.url, hit.note))))
    yield from chain(hit)
    if excerpt := hit.excerpt:
        passage = Text.assemble(
            for_terminal(excerpt.before), (for_terminal(excerpt.match), "bold reverse"), for_terminal(excerpt.after)
        )
        yield from (Text.assemble(("    | ", "dim"), line) for line in passage.split("\n") if line.plain.strip())
