"""What the releases that were read say about a claim's `timeline`. A hole is shown, and never guessed over."""

from collections.abc import Sequence

from vendorprobe.audit.timeline import Timeline
from vendorprobe.corpora.evidence import Doubt
from vendorprobe.runs.record.result import Result, Span
from vendorprobe.runs.timeline.choice import Samples, is_hole, place_of, state_of


def with_timeline(result: Result, timeline: Timeline, releases: Sequence[str], samples: Samples) -> Result:
    """`result` is the claim's own, on the corpus as it is now."""
    spans, read = _spans(releases, samples), tuple(releases[place] for place in sorted(samples))
    note = f"All {len(read):,} releases were read."
    if len(read) < len(releases):
        note = (
            f"{len(read)} of {len(releases):,} releases were read: {', '.join(read)}. A bisection assumes one change, "
            "so it can miss something that came and went between two of them."
        )
    result = result.model_copy(update={"timeline": spans, "releases_read": read, "notes": (*result.notes, note)})
    if timeline.holds_since is None or result.outcome != "holds":
        return result
    claimed = place_of(timeline.holds_since, releases)
    assert claimed is not None
    if why := _refutation(result, claimed, releases, samples):
        return result.model_copy(update={"outcome": "fails", "evidence": None, "advice": why})
    if holes := [place for place in sorted(samples) if place >= claimed - 1 and is_hole(samples[place])]:
        hole = samples[holes[0]]
        return undecided(result, Doubt(hole.reason or "error", f"At release {releases[holes[0]]}: {hole.advice}"))
    return result


def undecided(result: Result, doubt: Doubt) -> Result:
    """Of a row whose timeline could not be had. One that fails today has failed all the same."""
    if result.outcome in ("fails", "inconclusive") and doubt.reason != "crash":
        return result
    update = {"outcome": "inconclusive", "evidence": None, "reason": doubt.reason, "advice": doubt.advice}
    return result.model_copy(update=update)


def _refutation(result: Result, claimed: int, releases: Sequence[str], samples: Samples) -> str | None:
    failing = [place for place in sorted(samples) if place >= claimed and samples[place].outcome == "fails"]
    held_before = claimed > 0 and samples[claimed - 1].outcome == "holds"
    if not failing and not held_before:
        return None
    if result.since or len(result.timeline) == 1:
        return f"It holds since {result.timeline[-1].first}, not since {releases[claimed]}."
    if failing:
        return f"It does not hold at {releases[failing[-1]]}."
    return f"It already holds at {releases[claimed - 1]}."


def _spans(releases: Sequence[str], samples: Samples) -> tuple[Span, ...]:
    spans: list[Span] = []
    previous = None
    for place in sorted(samples):
        result, release = samples[place], releases[place]
        if previous is not None and _continues(samples[previous], result, is_next=place == previous + 1):
            spans[-1] = spans[-1].model_copy(update={"last": release})
        elif is_hole(result):
            spans.append(Span(first=release, last=release, outcome="inconclusive", reason=result.reason))
        else:
            value = result.value if result.outcome == "measured" else None
            spans.append(Span(first=release, last=release, outcome=result.outcome, value=value))
        previous = place
    return tuple(spans)


def _continues(before: Result, after: Result, *, is_next: bool) -> bool:
    if is_hole(before) or is_hole(after):
        return is_next and is_hole(before) and is_hole(after) and before.reason == after.reason
    return state_of(before) == state_of(after)
