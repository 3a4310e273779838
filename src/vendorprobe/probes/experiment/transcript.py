"""Reads an experiment's transcript, whether it was just written or is a stored run's evidence."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, get_args

from vendorprobe import limits
from vendorprobe.corpora.evidence import ControlResult
from vendorprobe.experiments.lab import Difference, Playback
from vendorprobe.experiments.protocol import UNKNOWN, Target
from vendorprobe.experiments.scenarios import HAS_EDGES, SCENARIOS, Observation, targets
from vendorprobe.probes.measurement import Change, Finding

# In format 1, which has no number, every engine needed edges and a failed control showed nothing of its own.
# Up to format 2, a key was shown without a last " in …", which stored records still need in order to verify.
FORMAT = 3
_SHOWN_CHARACTERS = 100


def parsed(text: str) -> dict[str, Any]:
    """JSON can spell half of a surrogate pair, which no record can hold. Each is left as the text of its escape."""
    plain = json.dumps(json.loads(text), ensure_ascii=False)
    transcript: dict[str, Any] = json.loads(re.sub(r"[\ud800-\udfff]", lambda half: rf"\\u{ord(half[0]):x}", plain))
    return transcript


def interpret(transcript: dict[str, Any], name: str, fields: Sequence[str], *, needs_edges: bool) -> Finding:
    """Raises what the driver raised if the engine lacks an operation, and LookupError for another scenario's steps."""
    scenario = SCENARIOS[name]
    seen = scenario.run(Playback(transcript["steps"]))
    if transcript.get("format", 1) == 1:
        seen = replace(seen, witnesses={})
    elif not needs_edges and not transcript["edges"]:
        seen = _edges_optional(seen)
    seen = _classified(_attributed(_narrowed(seen, fields)))
    calibrated = [scenario.run(Playback(steps)).value for steps in transcript["calibration"]]
    controls = [_planted(calibrated == [value for _, value in scenario.calibration])]
    controls += [
        ControlResult(kind="own", passed=passed, detail=f"{what}: {'yes' if passed else 'no'}.")
        for what, passed in seen.controls.items()
    ]
    # With a control failed, even a change that was seen may not be the read's doing.
    is_sound = all(control.passed for control in controls)
    changes, notes = seen.changes, seen.notes
    if failed := next((what for what in seen.witnesses if not seen.controls[what]), None):
        changes = seen.witnesses[failed]
        notes = [f"The changes shown are those of the failed control “{failed}”.", *notes]
    return Finding(
        value=seen.value if is_sound else None,
        read=is_sound,
        changes=tuple(_changes(changes, cuts_keys=transcript.get("format", 1) <= 2))[: limits.HITS],
        controls=tuple(controls),
        notes=tuple(notes),
    )


def _planted(passed: bool) -> ControlResult:
    detail = f"The calibration engine's planted behaviour was {'' if passed else 'not '}read rightly."
    return ControlResult(kind="planted", passed=passed, detail=detail)


def _edges_optional(seen: Observation) -> Observation:
    if seen.controls.get(HAS_EDGES, True):
        return seen
    controls = {what: passed for what, passed in seen.controls.items() if what != HAS_EDGES}
    note = "No row was known to be an edge before the searches, so this does not say what a read would do to one."
    return replace(seen, controls=controls, notes=[*seen.notes, note])


def _narrowed(seen: Observation, fields: Sequence[str]) -> Observation:
    if not fields:
        return seen
    changes = [change for change in seen.changes if any(_is_within(change.field, name) for name in fields)]
    controls = {**seen.controls, "The stores have the named fields": seen.fields >= set(fields)}
    # The named fields may be inside a file that could not be read.
    unread = [change for change in seen.changes if change.is_unread()]
    alone = [change for change in seen.by_maintenance if any(_is_within(change.field, name) for name in fields)]
    return replace(seen, value=targets(changes), changes=[*changes, *unread], controls=controls, by_maintenance=alone)


def _attributed(seen: Observation) -> Observation:
    """Where maintenance alone changes a target, only a change to another store or field of it shows the read's hand."""
    usual = {(change.store, change.field) for change in seen.by_maintenance}
    shown_anyway = targets(change for change in seen.changes if (change.store, change.field) not in usual)
    doubtful = [change for change in seen.by_maintenance if change.target not in (*shown_anyway, UNKNOWN)]
    if not doubtful or not all(seen.controls.values()):
        return seen
    what = "What is counted can be told from what maintenance changes with no read before it"
    return replace(seen, controls={**seen.controls, what: False}, witnesses={**seen.witnesses, what: doubtful})


def _is_within(field: str | None, name: str) -> bool:
    """A change to `metadata.access_count` is a change to `metadata`."""
    return field is not None and (field == name or field.startswith(f"{name}."))


def _classified(seen: Observation) -> Observation:
    """A store that nobody has named could hold edges or a log alike, so no word can be given for it."""
    unknown = [change for change in seen.changes if change.target == UNKNOWN]
    if not unknown:
        return seen
    what = "Every store that bears on the result was read, and has a target"
    notes = list(seen.notes)
    if unread := sorted({change.store for change in unknown if change.is_unread()}):
        notes.append(f"Not SQLite, JSON or text: {_few(unread)}. Write a driver, or `ignore` what is no store.")
    if unnamed := sorted({change.store for change in unknown if not change.is_unread()}):
        notes.append(f"Say in `stores` what these hold: {_few(unnamed)}.")
    return replace(seen, controls={**seen.controls, what: False}, notes=notes)


def _few(names: Sequence[str]) -> str:
    listed = ", ".join(names[:8])
    return f"{listed} and {len(names) - 8} more" if len(names) > 8 else listed


def _changes(differences: list[Difference], *, cuts_keys: bool) -> Iterator[Change]:
    """Edges first. Rows that came or went are counted, and a field that changed on many rows shows the first few."""
    rows = Counter((d.target, d.store, "added" if d.before is None else "removed") for d in differences if not d.field)
    fields = Counter((d.target, d.store, d.field) for d in differences if d.field)
    for target in (UNKNOWN, *get_args(Target)):
        for _, store, field in (key for key in fields if key[0] == target):
            alike = [d for d in differences if (d.store, d.field) == (store, field)]
            for each in alike[:3]:
                before, after = (None if value is None else shown(value) for value in (each.before, each.after))
                key = re.sub(r"([0-9a-f]{8})[0-9a-f-]{24,28}\b", r"\1", each.key)
                key = re.sub(r" in \S+$", "", key) if cuts_keys else key
                yield Change(target=target, store=store, key=shown(key), field=field, before=before, after=after)
            if len(alike) > 3:
                yield Change(target=target, store=store, key=f"and {len(alike) - 3} more", field=field)
        for (_, store, verb), count in (item for item in rows.items() if item[0][0] == target):
            yield Change(target=target, store=store, key=f"1 row {verb}" if count == 1 else f"{count} rows {verb}")


def shown(value: object, most: int | None = _SHOWN_CHARACTERS) -> str:
    """A value as a row gives it."""
    text = value if isinstance(value, str) else json.dumps(value)
    return text if most is None or len(text) <= most else f"{text[:most]}…"
