"""Changes and findings in plain sentences, for the terminal, CI summaries, issues and the site alike."""

from collections.abc import Iterator

from vendorprobe.corpora.evidence import Hit
from vendorprobe.probes.registry import PROBES
from vendorprobe.reports import wording
from vendorprobe.reports.escaping import one_line
from vendorprobe.runs.drift.changes import Kind, RowChange, word_difference
from vendorprobe.runs.record.stored import Observation

TITLES: dict[Kind, str] = {
    "broke": "Broke",
    "recovered": "Recovered",
    "skipped": "Skipped, and so no longer checked",
    "moved": "A value moved",
    "unchecked": "Could not be checked",
    "checked": "Checked for the first time",
    "edited": "Edited by the author",
    "added": "Added by the author",
    "removed": "Removed by the author",
    "extractor": "Our own extractor changed",
}
_HITS_SHOWN = 5
_MARKS = {"same": "{}", "old": "[-{}-]", "new": "{{+{}+}}"}


def title(change: RowChange) -> str:
    """An edit, an addition or a first check says nothing by itself, so its result is added."""
    if change.kind in ("broke", "recovered", "skipped", "moved") or change.after is None:
        return TITLES[change.kind]
    return f"{TITLES[change.kind]}, and now {change.after.result.outcome}"


def state(seen: Observation) -> str:
    result = seen.result
    if result.outcome in ("inconclusive", "skipped"):
        return wording.with_aside(result.outcome, result.reason)
    return f"{result.outcome}, {wording.found(result, quotes=PROBES.built_in(seen.claim.probe).quotes)}"


def marked_difference(old: str, new: str) -> str:
    return one_line(" ".join(_MARKS[side].format(text) for side, text in word_difference(old, new)))


def headline(change: RowChange) -> str:
    result = change.subject.result
    states = [state(seen) for seen in (change.before, change.after) if seen]
    row = wording.with_aside(f"{result.claim} on {result.corpus}", change.subject.vendor)
    return f"{row}: {' -> '.join(dict.fromkeys(states))}"


def details(change: RowChange) -> Iterator[str]:
    """One line each. They hold vendors' text, so whoever shows them escapes them."""
    if change.edits:
        yield f"edited by the author: {', '.join(change.edits)}"
    if change.kind not in ("broke", "recovered", "moved", "extractor") or not (change.before and change.after):
        return
    near = change.after.result.nearest
    if change.words and near:
        was, now = str(getattr(change.subject.claim, "text", "")), near.excerpt.match if near.excerpt else ""
        yield f"was: {one_line(was)}"
        yield f"now: {one_line(now)}"
        yield f"difference: {marked_difference(was, now)}"
        yield f"at: {_hit(near, passage=False)}"
    else:
        if near:
            yield f"{near.note} {_hit(near)}"
        for label, hits in (("new", change.new_hits), ("vanished", change.vanished_hits)):
            yield from (f"{label}: {_hit(hit)}" for hit in hits[:_HITS_SHOWN])
            if len(hits) > _HITS_SHOWN:
                yield f"{label}: {len(hits) - _HITS_SHOWN} more"
    if change.pins:
        noun = "release" if change.after.read.version else "content"
        yield f"{noun}: {wording.pin(change.before.read)} -> {wording.pin(change.after.read)}"
    extras = {"compare": change.compare_link, "commit": change.commit, "our versions": ", ".join(change.extractors)}
    yield from (f"{label}: {one_line(fact)}" for label, fact in extras.items() if fact)


def finding(seen: Observation) -> Iterator[str]:
    """What a failing row shows, in words that stay the same for as long as the finding does."""
    result, quoted = seen.result, getattr(seen.claim, "text", None)
    yield f"{result.corpus}: found {wording.today(result)}, expected {wording.expected_of(seen.claim, 'present')}"
    if quoted:
        yield f"quoted: {one_line(quoted)}"
    if near := result.nearest:
        yield f"{near.note} {one_line(near.path)}" + (f": {one_line(near.excerpt.match)}" if near.excerpt else "")
    if paths := list(dict.fromkeys(hit.path for hit in result.hits)):
        yield one_line(f"in: {wording.value(paths)}")


def as_json(change: RowChange) -> dict[str, object]:
    def side(seen: Observation | None) -> object:
        fields = {"outcome", "reason", "value", "exact"}
        return seen and {"run": seen.run, "pin": seen.read.pin, **seen.result.model_dump(mode="json", include=fields)}

    return {
        "kind": change.kind,
        "claim": change.subject.result.claim,
        "corpus": change.subject.result.corpus,
        "before": side(change.before),
        "after": side(change.after),
        "words": change.words,
        "new_hits": [hit.model_dump(mode="json", exclude_defaults=True) for hit in change.new_hits],
        "vanished_hits": [hit.model_dump(mode="json", exclude_defaults=True) for hit in change.vanished_hits],
        "compare": change.compare_link,
        "commit": change.commit,
        "vendor": change.subject.corpus.vendor,
        "edits": change.edits,
    }


def outline(changes: list[RowChange]) -> Iterator[tuple[int, str]]:
    """Depth and text: a title per kind, a line per row, then its details. An outage is one line per cause."""
    for kind, title in TITLES.items():
        if not (group := [change for change in changes if change.kind == kind]):
            continue
        yield 0, f"{title} ({len(group)})"
        if kind == "unchecked":
            causes: dict[str, list[str]] = {}
            for result in (change.subject.result for change in group):
                causes.setdefault(f"{result.reason or 'a bound'}: {result.advice}", []).append(result.claim)
            yield from ((1, f"{wording.value(list(dict.fromkeys(ids)))}: {cause}") for cause, ids in causes.items())
            continue
        for change in group:
            yield 1, headline(change)
            yield from ((2, line) for line in details(change))


def _hit(hit: Hit, *, passage: bool = True) -> str:
    excerpt = hit.excerpt if passage else None
    line = excerpt and excerpt.before.rpartition("\n")[2][-60:] + excerpt.match + excerpt.after.partition("\n")[0][:60]
    return one_line(" ".join(filter(None, (wording.location(hit), f"“{line.strip()}”" if line else None, hit.url))))
