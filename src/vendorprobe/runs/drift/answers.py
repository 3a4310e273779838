"""Changes of verdict and of status. A status that only an outage has moved is kept apart."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from vendorprobe.audit.model import RowKey
from vendorprobe.runs.judge.answers import status_of
from vendorprobe.runs.record.stored import StoredAnswer, StoredPart, StoredRow

# In the report's order. `outage`: the status has moved only because a row can't be checked, or can again.
AnswerKind = Literal["verdict", "status", "added", "removed", "outage"]
# A vendor's id, and a question's.
AnswerKey = tuple[str, str]


@dataclass(frozen=True)
class AnswerChange:
    """One part of one answer, before and after."""

    kind: AnswerKind
    answer: StoredAnswer
    before: StoredPart | None
    after: StoredPart | None

    @property
    def subject(self) -> StoredPart:
        subject = self.after or self.before
        assert subject
        return subject


class Seen(NamedTuple):
    """An answer as one run recorded it, and its parts as they would stand with no outage."""

    answer: StoredAnswer
    settled: tuple[StoredPart, ...]


def seen(
    answer: StoredAnswer,
    during_outage: Mapping[RowKey, StoredRow],
    today: Mapping[RowKey, StoredRow],
    earlier: Seen | None,
) -> Seen:
    """`during_outage` has what each row that can't be checked today said when it last could be."""

    def settled(part: StoredPart) -> StoredPart:
        if during_outage.keys().isdisjoint(part.rows):
            return part
        rows = (during_outage.get(key) or today.get(key) for key in part.rows)
        status = status_of([row.state if row else None for row in rows])
        # A row that can't be checked shows nothing, so whether any does is taken from before the outage.
        alike = (each for each in (earlier.settled if earlier else ()) if each.verdict == part.verdict)
        was = next((each for each in alike if (each.rows, each.status) == (part.rows, status)), part)
        return part._replace(status=status, is_unshown=was.is_unshown and status in ("supported", "partial"))

    return Seen(answer, tuple(map(settled, answer.parts)))


def answer_changes(old: Mapping[AnswerKey, Seen], new: Mapping[AnswerKey, Seen]) -> Iterator[AnswerChange]:
    for key in {**new, **old}:
        before, after = old.get(key), new.get(key)
        if before and after:
            if before != after:
                yield from _with_headline(list(_of_parts(before, after)), before.answer, after.answer)
        elif after:
            yield from (AnswerChange("added", after.answer, None, part) for part in after.answer.parts)
        elif before:
            yield from (AnswerChange("removed", before.answer, part, None) for part in before.answer.parts)


def _with_headline(changes: list[AnswerChange], old: StoredAnswer, new: StoredAnswer) -> list[AnswerChange]:
    """The headline can pass from one part to another, or to or from the answer's own verdict, with no part changed."""
    was, is_now = old.headline, new.headline
    is_told = any(
        change.kind == "verdict"
        and (change.after == is_now or (change.before == was and _says_the_same(change.subject, is_now)))
        for change in changes
    )
    if is_told or _says_the_same(was, is_now):
        return changes
    # An own verdict that came or went is this very change.
    of_parts = [change for change in changes if change.subject.of]
    return [AnswerChange("verdict", new, was._replace(of=""), is_now._replace(of="")), *of_parts]


def _of_parts(old: Seen, new: Seen) -> Iterator[AnswerChange]:
    """The settled parts tell news from an outage. What is said of the new run is what it recorded."""
    left = dict(enumerate(old.settled))
    for is_now, after in zip(new.answer.parts, new.settled, strict=True):
        if (index := _predecessor(after, left, new.settled)) is None:
            yield AnswerChange("added", new.answer, None, is_now)
            continue
        before, was = left.pop(index), old.answer.parts[index]
        if not _says_the_same(before, after):
            yield AnswerChange("verdict", new.answer, was, is_now)
        elif before.status not in (after.status, is_now.status):
            yield AnswerChange("status", new.answer, before, is_now)
        elif was.status != is_now.status:
            yield AnswerChange("outage", new.answer, was, is_now)
    yield from (AnswerChange("removed", new.answer, old.answer.parts[index], None) for index in left)


def _predecessor(part: StoredPart, old: Mapping[int, StoredPart], new: tuple[StoredPart, ...]) -> int | None:
    """The part of the same name, or else one that was only renamed."""
    names = {each.of for each in new}
    namesakes = (index for index, each in old.items() if each.of == part.of)
    renamed = (index for index, each in old.items() if each.of not in names and _says_the_same(each, part))
    return next(namesakes, next(renamed, None))


def _says_the_same(one: StoredPart, other: StoredPart) -> bool:
    return one.verdict == other.verdict or one.label == other.label
