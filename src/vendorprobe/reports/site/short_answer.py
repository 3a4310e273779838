"""The front page's answer to the audit's first question, worked out from the record."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vendorprobe.reports import glossary, wording
from vendorprobe.reports.escaping import isolated
from vendorprobe.reports.view import PartView, VendorView

_VENDORS_NAMED = 5
# Words that have a capital only because they open a sentence, as a name might not.
_PLAIN_OPENINGS = frozenset({"A", "An", "The", "It", "Its", "They", "There", "No", "Nothing", "Each", "Every", "Only"})


class Group(NamedTuple):
    """The parts of answers that share a verdict."""

    first: PartView
    members: list[tuple[VendorView, PartView]]


def groups(vendors: Iterable[VendorView], question: str) -> list[Group]:
    """In the order of the verdicts. What is contested stands apart from what holds."""
    grouped = defaultdict(list)
    for vendor in vendors:
        for part in vendor.cells[question].parts if question in vendor.cells else ():
            grouped[part.rank, _is_in_doubt(part), part.verdict].append((vendor, part))
    return [Group(grouped[key][0][1], grouped[key]) for key in sorted(grouped, key=lambda key: key[:2])]


def sentences(vendors: list[VendorView], question: str) -> list[str]:
    """Who has the first verdict that its rows bear out, what that means, and how the others divide."""
    asked = [vendor for vendor in vendors if question in vendor.cells or question in vendor.asked]
    shown = [group for group in groups(asked, question) if group.first.is_known and not _is_in_doubt(group.first)]
    if not shown:
        opening = "This run bears out no answer."
        return [opening, *_the_rest(asked, question, f"For {_all_of(asked)}")] if asked else []
    lead = shown[0]
    named = {vendor.id: vendor for vendor, _ in lead.members}
    who = _all_of(asked) if len(named) == len(asked) else f"{len(named)} of the {len(asked)} vendors"
    names = [_name(vendor, question, lead) for vendor in named.values()]
    others = [vendor for vendor in asked if vendor.id not in named]
    subject = f"For the other {len(others)}" if len(others) > 1 else "For the other one"
    return [*_opening(lead, who, names), *_the_rest(others, question, subject)]


def _opening(group: Group, who: str, names: list[str]) -> list[str]:
    """With the verdict's meaning in place of its name, where that can be made part of a sentence."""
    part = group.first
    verdict = wording.quoted(isolated(part.verdict))
    namely = wording.listed(names) if len(names) <= _VENDORS_NAMED else "those listed below"
    grades = {member.grade for _, member in group.members}
    basis = (
        f"It rests on {wording.listed((words for grade, words in glossary.BASES.items() if grade in grades), 'or')}."
    )
    if part.is_defined and part.means.split()[0] in _PLAIN_OPENINGS:
        return [
            f"For {who}, {part.means[0].lower()}{part.means[1:].rstrip('.')}.",
            f"That is the verdict {verdict}, given to {namely}.",
            basis,
        ]
    return [f"The answer is {verdict} for {who}: {namely}.", *filter(None, [isolated(part.means)]), basis]


def _is_in_doubt(part: PartView) -> bool:
    return part.tone == "contested" or (part.is_known and not part.grade)


def _all_of(vendors: list[VendorView]) -> str:
    return {1: "the one vendor", 2: "both vendors"}.get(len(vendors), f"all {len(vendors)} vendors")


def _name(vendor: VendorView, question: str, group: Group) -> str:
    """With what limits the verdict: the parts that have it, unless all do, and its conditions."""
    parts = [part for member, part in group.members if member is vendor]
    is_whole = len(parts) == len(vendor.cells[question].parts)
    limits = [] if is_whole else [isolated(part.of) for part in parts if part.of]
    if all(part.conditions for part in parts):
        limits += dict.fromkeys(isolated(part.conditions) for part in parts)
    if all(part.tone == "partial" for part in parts):
        limits.append("partly checked")
    return wording.with_aside(isolated(vendor.name), "; ".join(limits))


def _the_rest(vendors: list[VendorView], question: str, subject: str) -> Iterator[str]:
    """Each vendor once, under its headline."""
    headlines = [vendor.cells[question].headline for vendor in vendors if question in vendor.cells]
    ordered = sorted(headlines, key=lambda part: (_is_in_doubt(part), part.rank))
    counts = Counter(map(_as_counted, ordered))
    if unanswered := len(vendors) - len(headlines):
        counts["not given"] = unanswered
    if len(counts) > 1:
        yield f"{subject} it is {wording.listed((f'{words} ({n})' for words, n in counts.items()), 'or')}."
    elif counts:
        yield f"{subject} it is {next(iter(counts))}."


def _as_counted(part: PartView) -> str:
    if _is_in_doubt(part):
        return "in doubt"
    return "not checked" if part.kind == "unchecked" else wording.quoted(isolated(part.verdict))
