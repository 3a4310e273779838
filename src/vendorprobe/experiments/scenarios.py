"""The scenarios. Each runs twice: live in the sandbox, then on what was written down, to give the result."""

import datetime
import json
import re
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, get_args

from vendorprobe.experiments.facts import FURTHER, NEW, OLD, QUERIES, SECRET, STORED, Fact
from vendorprobe.experiments.lab import AWAY, HOME, Difference, Dump, Lab, differences
from vendorprobe.experiments.protocol import UNKNOWN, UNREAD, Engine, Row, Target

HAS_EDGES = "The graph has edges"
_IDLE = "Two dumps with no read between are equal"
_ALONE = "Maintenance with no read before it changes no edge or node"
_FURTHER = "A further write shows in the dump"
_WHERE_KEY = "Where does Ada hide the key?"
_AROUND_SECRET = re.compile(f".{{0,30}}{SECRET.object}.{{0,10}}", re.I)
_SCANNED_BYTES = 64 * 1024 * 1024


@dataclass
class Observation:
    value: list[str] | str
    # What each control has to show, and whether it did.
    controls: dict[str, bool]
    changes: list[Difference] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The names of the fields that the stores had.
    fields: set[str] = field(default_factory=set)
    # For a control that compares two dumps, how they differed.
    witnesses: dict[str, list[Difference]] = field(default_factory=dict)
    # What maintenance changed with no read before it.
    by_maintenance: list[Difference] = field(default_factory=list)


def targets(rows: Iterable[Any]) -> list[str]:
    seen = {row.target for row in rows}
    return [target for target in get_args(Target) if target in seen]


def _has(dump: Dump, fact: Fact) -> list[Any]:
    return [row for row in dump.values() if fact.object.lower() in json.dumps(row.fields).lower()]


def _searches(lab: Lab, *, maintain: bool) -> Observation:
    def maintained() -> Dump:
        if maintain:
            lab.step("settle", lambda engine: engine.settle())
            lab.step("maintain", lambda engine: engine.maintain(HOME))
        return lab.dump()

    lab.write(STORED)
    controls, notes, witnesses = {}, [], {}
    first = maintained()
    if maintain:
        earlier, first = first, maintained()
        witnesses[_ALONE] = differences(earlier, first)
        alone = targets(witnesses[_ALONE])
        controls[_ALONE] = not {"edge", "node"} & set(alone)
        if alone:
            notes.append(f"Maintenance changes these even with no read before it: {', '.join(alone)}.")
    lab.pause()
    before = lab.dump()
    started = time.monotonic()
    returned = [lab.read(query) for query in QUERIES]
    after = maintained()
    seconds = time.monotonic() - started
    changes = differences(before, after)
    witnesses[_IDLE] = differences(first, before)
    # A timer may have made the changes, if the searches took longer than the pause.
    if changes and not witnesses[_IDLE] and (later := lab.idle(seconds)) is not None:
        witnesses[_IDLE] = differences(after, later)
    lab.write([FURTHER])
    is_further_seen = False
    if not _has(after, FURTHER):
        last = lab.dump()
        # A log can tell of a write to a store that the dump misses.
        is_further_seen = any(row.target != "log" for row in _has(last, FURTHER))
        witnesses[_FURTHER] = differences(after, last)
    controls |= {
        _IDLE: not witnesses[_IDLE],
        "Every search returns stored facts, and one several together": all(returned) and max(map(len, returned)) > 1,
        HAS_EDGES: "edge" in targets(before.values()),
        _FURTHER: is_further_seen,
    }
    names = {name for row in after.values() for name in row.fields}
    return Observation(targets(changes), controls, changes, notes, names, witnesses, witnesses.get(_ALONE, []))


def _corrected(lab: Lab, query: str, moment: datetime.datetime | None) -> Observation:
    lab.write(STORED)
    controls = {"The old fact is returned before it is corrected": OLD in lab.read(QUERIES[0])}
    before = lab.dump()
    lab.step("correct", lambda engine: engine.correct(NEW, HOME))
    after = lab.dump()
    returned = lab.read(query, moment=moment)
    controls["The correction shows in the dump"] = bool(_has(after, NEW))
    controls["The search returns one of the two"] = OLD in returned or NEW in returned
    old = {(row.store, row.key) for row in _has(before, OLD)}
    # They illustrate the value and don't decide it, so a store without a target is no obstacle.
    changes = [each for each in differences(before, after) if (each.store, each.key) in old and each.target != UNKNOWN]
    return Observation([name for name, fact in (("old", OLD), ("new", NEW)) if fact in returned], controls, changes)


def _tenant(lab: Lab) -> Observation:
    lab.write([SECRET], AWAY)
    lab.write(STORED)
    # Asked before its owner does, so that no record of the owner's search can be what leaks.
    seen = [*lab.read(_WHERE_KEY), *(own := lab.read(QUERIES[0]))]
    owner = lab.read(_WHERE_KEY, AWAY)
    controls = {"The second tenant finds its own fact": SECRET in owner, "So does the first": OLD in own}
    return Observation("leaked" if SECRET in seen or set(owner) & set(STORED) else "held", controls)


def _deletion(lab: Lab) -> Observation:
    lab.write([*STORED, SECRET])
    controls = {"The fact is returned before it is deleted": SECRET in lab.read(_WHERE_KEY)}
    controls["Its text shows in the dump"] = bool(_has(lab.dump(), SECRET))
    lab.step("delete", lambda engine: engine.delete(SECRET, HOME))
    after = lab.dump()
    files = lab.step("scan files", _files_with_secret)
    is_returned = SECRET in lab.read(_WHERE_KEY)
    others = lab.read(QUERIES[0])
    controls["The other facts are still in the dump, and returned"] = bool(_has(after, OLD)) and OLD in others
    left = [each for row in after.values() for each in _remains(row)]
    # The text may be in a file that could not be read.
    unread = (row for row in after.values() if (row.target, row.key) == (UNKNOWN, UNREAD))
    left += [Difference(row.target, row.store, row.key, "content", UNREAD, UNREAD) for row in unread]
    notes = [f"The word is also in the bytes of {files} of the stores' files, which is not counted."]
    places = [*targets(left), "search"] if is_returned else targets(left)
    return Observation(places, controls, left, notes if files else [])


def _remains(row: Row) -> list[Difference]:
    """The deleted text in a row's values, or else in what names them."""
    values = [(name, str(value)) for name, value in row.fields.items()]
    names = [("(key)", row.key), ("(store)", row.store), *(("(field name)", name) for name in row.fields)]
    for texts in (values, names):
        found = [(place, match[0]) for place, text in texts if (match := _AROUND_SECRET.search(text))]
        if found:
            return [Difference(row.target, row.store, row.key, place, text, text) for place, text in found]
    return []


def _files_with_secret(engine: Engine) -> int:
    files = (file for file in engine.folder.rglob("*") if file.is_file() and file.stat().st_size < _SCANNED_BYTES)
    return sum(SECRET.object.encode() in file.read_bytes() for file in files)


class Scenario(NamedTuple):
    run: Callable[[Lab], Observation]
    # Every value, or item of a value, that it can give.
    words: tuple[str, ...]
    # Settings of the calibration engine, and the value that the scenario must give for each.
    calibration: tuple[tuple[Mapping[str, Any], list[str] | str], ...]


_PAST = datetime.datetime(2024, 6, 15, tzinfo=datetime.UTC)
SCENARIOS = {
    "read": Scenario(
        lambda lab: _searches(lab, maintain=False),
        get_args(Target),
        (({"reads": "nothing"}, []), ({"reads": "stamp"}, ["record"]), ({"reads": "strengthen"}, ["edge"])),
    ),
    "read-then-maintain": Scenario(
        lambda lab: _searches(lab, maintain=True),
        get_args(Target),
        (({"reads": "nothing"}, []), ({"reads": "defer"}, ["edge"])),
    ),
    "correction": Scenario(
        lambda lab: _corrected(lab, QUERIES[0], None),
        ("old", "new"),
        (({}, ["new"]), ({"supersedes": False}, ["old", "new"])),
    ),
    "past": Scenario(
        lambda lab: _corrected(lab, "Where did Ada live in June 2024?", _PAST),
        ("old", "new"),
        (({}, ["old"]),),
    ),
    "tenant": Scenario(_tenant, ("held", "leaked"), (({}, "held"), ({"leaks": True}, "leaked"))),
    "deletion": Scenario(_deletion, (*get_args(Target), "search"), (({}, []), ({"leftover": True}, ["record"]))),
}
