"""A run's changes as news: the changed verdict first, and every sentence with its vendor's name."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from vendorprobe.reports import changes, glossary, wording
from vendorprobe.reports.escaping import isolated
from vendorprobe.runs.drift.answers import AnswerChange, AnswerKind
from vendorprobe.runs.drift.walk import Entry, Outage
from vendorprobe.runs.record.stored import StoredPart

TITLES: dict[AnswerKind, str] = {
    "verdict": "A verdict changed",
    "status": "An answer’s status changed",
    "added": "A new answer",
    "removed": "An answer was withdrawn",
    "outage": "A status moved with an outage",
}
_VENDORS_NAMED = 5


def whose(change: AnswerChange) -> str:
    return wording.with_aside(isolated(change.answer.name), isolated(change.subject.of))


def what_changed(change: AnswerChange) -> str:
    before, after = change.before, change.after
    verdict = wording.quoted(isolated(change.subject.label))
    if after is None:
        return f"{verdict} is withdrawn."
    if before is None:
        return f"{verdict}, which is {_status(after)}."
    if change.kind == "verdict":
        return f"Now {verdict}, which is {_status(after)}. It was {wording.quoted(isolated(before.label))}."
    return f"{verdict} is now {_status(after)}. It was {_status(before)}."


def _status(part: StoredPart) -> str:
    if not part.is_unshown:
        return part.status
    return "shown by no check" if part.status == "supported" else f"{part.status}, and shown by no check"


def sentence(change: AnswerChange) -> str:
    return f"{whose(change)}: {isolated(change.answer.asks)} {what_changed(change)}"


def headline(entry: Entry) -> str:
    """The gravest thing that a run changed."""
    news = entry.news
    if news.answers:
        first, others = sentence(news.answers[0]), [change.answer.name for change in news.answers[1:]]
        return first + _and_more(others, "answer")
    if rows := news.changes:
        subject = rows[0].subject
        about = ": ".join(isolated(each) for each in (subject.vendor, subject.claim.says) if each)
        left = sum(news.counts.values()) - 1
        vendors = [change.subject.vendor for change in rows[1:]]
        return f"{changes.title(rows[0])}. {about}" + _and_more(vendors, "change", left)
    return ""


def _and_more(vendors: list[str | None] | list[str], noun: str, count: int | None = None) -> str:
    if not vendors:
        return ""
    names = [isolated(name) for name in dict.fromkeys(vendors) if name]
    if len(names) > _VENDORS_NAMED:
        names = [wording.plural(len(names), "vendor")]
    more = wording.plural(count or len(vendors), f"more {noun}")
    return f" And {more}, for {wording.listed(names)}." if names else f" And {more}."


def outages(counted: Mapping[Outage, int]) -> str:
    """Each vendor's surfaces, with their causes."""
    by_vendor = defaultdict(list)
    for outage, count in counted.items():
        cause = glossary.cause(outage.reason) if outage.reason else None
        aside = ", ".join(filter(None, (wording.plural(count, "check"), cause)))
        by_vendor[outage.vendor].append(wording.with_aside(outage.surface.rstrip("."), aside))
    return "; ".join(
        f"{isolated(vendor)}: {', '.join(surfaces)}" if vendor else ", ".join(surfaces)
        for vendor, surfaces in by_vendor.items()
    )


def outline(answers: list[AnswerChange]) -> Iterator[tuple[int, str]]:
    """Depth and text, as `changes.outline` gives them for rows. The terminal keeps no marks of direction."""
    for kind, title in TITLES.items():
        if group := [change for change in answers if change.kind == kind]:
            yield 0, f"{title} ({len(group)})"
            yield from ((1, sentence(change).replace("\u2068", "").replace("\u2069", "")) for change in group)


def as_json(change: AnswerChange) -> dict[str, object]:
    before, after = (
        part and {"verdict": part.verdict, "status": part.status, "unshown": part.is_unshown}
        for part in (change.before, change.after)
    )
    ids = {"vendor": change.answer.vendor, "question": change.answer.question, "of": change.subject.of or None}
    return {"kind": change.kind, **ids, "before": before, "after": after}
