"""Puts the tracer's answer into the record's terms: hits, controls, doubts and notes."""

from collections.abc import Iterator, Mapping, Sequence

from vendorprobe import limits
from vendorprobe.corpora.evidence import ControlResult, Doubt, Excerpt, Hit, Sink, Step
from vendorprobe.probes.trace.resolve.program import Source
from vendorprobe.probes.trace.result import Lead, Trace
from vendorprobe.probes.trace.tracer import Control, Gone

APART = {
    "setup": "Setting up.",
    "cache": "A cache.",
    "logging": "A diagnostic log.",
    "memory": "In the process's memory only.",
}
BY_NAME = "A step is a guess, by name alone."
LINES_SHOWN = 3
LONGEST_LINE = 200
CALLS_NAMED = 8
PLACES_NAMED = 5


def hits(leads: Sequence[Lead], source: Source, reasons: Mapping[str, str]) -> tuple[Hit, ...]:
    """`reasons` holds the claim's `why` for each function that it excepts."""
    shown = leads[: limits.HITS]
    contents = source.contents(sorted({lead.chain[-1].path for lead in shown}))
    return tuple(_hit(lead, contents.get(lead.chain[-1].path, b""), reasons) for lead in shown)


def _hit(lead: Lead, content: bytes, reasons: Mapping[str, str]) -> Hit:
    last = lead.chain[-1]
    lines = [line[:LONGEST_LINE] for line in content.split(b"\n")[last.line - 1 : last.line - 1 + LINES_SHOWN]]
    first, newline, after = b"\n".join(lines).decode(errors="replace").partition("\n")
    indent = first[: len(first) - len(first.lstrip())]
    note = reasons.get(lead.apart) or APART.get(lead.apart) or lead.doubt
    return Hit(
        path=last.path,
        line=last.line,
        url=None,
        # `diff` knows a hit by its file and its term, so a line that moves is no news.
        term=last.function,
        note=note or (None if lead.sure else BY_NAME),
        excerpt=Excerpt(before=indent, match=first.lstrip(), after=(newline + after).rstrip()),
        chain=tuple(Step(**step._asdict()) for step in lead.chain),
        sink=Sink(store=lead.store, action=lead.action, target=lead.target, fields=lead.fields),
    )


def gone(entry: Gone, key: str) -> str:
    if entry.damage:
        return f"`{entry.entry}` was not found, and its file {entry.damage}."
    if not entry.moved_to:
        return f"`{entry.entry}` was not found. Correct `{key}`; `vendorprobe trace` without --from lists entries."
    places = " or ".join(f"`{place}`" for place in entry.moved_to)
    return f"`{entry.entry}` was not found. It seems to have moved to {places}. Correct `{key}`."


def control(tried: Control, effect: str) -> ControlResult:
    lead = tried.lead
    if tried.gone:
        detail = gone(tried.gone, "control")
    elif lead is None:
        detail = f"`{tried.entry}` reaches no `{effect}` effect."
    elif not lead.sure:
        detail = f"`{tried.entry}` reaches only what may be a `{effect}` effect, in `{lead.sink}`."
    else:
        detail = f"`{tried.entry}` reaches `{lead.sink}`."
    return ControlResult(kind="own", passed=bool(tried.sinks), term=tried.entry, found=tried.sinks, detail=detail)


def doubts(trace: Trace) -> Iterator[Doubt]:
    if unsure := list(dict.fromkeys(lead.sink for lead in trace.unsure)):
        others = f" and {len(unsure) - 1:,} more" if unsure[1:] else ""
        advice = "Read the chains, and put those that are false under `except`."
        yield Doubt("incomplete", f"`{unsure[0]}`{others} may have the effect, by a guess. {advice}")
    if trace.exhausted:
        yield Doubt(
            "too-large", "The entry reaches more code than one search follows. Narrow it with `except` or `paths`."
        )
    for blind in trace.blind[:1]:
        if blind.line is None:
            yield Doubt("incomplete", f"{blind.path} is on the way, and {blind.why}.")
        else:
            advice = "If it has no such effect, put its function under `except`."
            yield Doubt("incomplete", f"{blind.path}:{blind.line} {blind.why}. {advice}")


def notes(trace: Trace, reasons: Mapping[str, str]) -> Iterator[str]:
    yield f"Followed {_counted(trace.functions, 'function')} in {_counted(len(trace.files), 'file')} with no guess."
    if trace.blind:
        places = [f"{each.path}{f':{each.line}' if each.line else ''} {each.why}" for each in trace.blind]
        yield f"Not followed: {'; '.join(_first(places, PLACES_NAMED))}."
    if trace.libraries:
        listed = (f"{library} ({', '.join(_first(calls, CALLS_NAMED))})" for library, calls in trace.libraries)
        yield f"Calls that leave the corpus, and were not followed: {'; '.join(listed)}."
    for through in reasons:
        if through not in trace.excepted:
            yield f"No chain goes through `{through}`, so that exception is not needed."


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _first(items: Sequence[str], most: int) -> Sequence[str]:
    return items if len(items) <= most else [*items[:most], f"and {len(items) - most:,} more"]
