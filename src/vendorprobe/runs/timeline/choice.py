"""Which releases a timeline reads. A release is known by its place in the list of all, from the oldest."""

import re
from collections.abc import Mapping, Sequence

from packaging.version import InvalidVersion, Version

from vendorprobe.runs.record.result import Result

# What each release that has been read gave.
Samples = Mapping[int, Result]

# How many unreadable releases a bisection steps over, looking for a readable one beside them.
_DETOURS = 5
_EIGHTHS = (4, 6, 2, 7, 5, 3, 1)


def place_of(release: str, releases: Sequence[str]) -> int | None:
    """The name 1.4 also finds 1.4.0, and the tag v1.4.0."""
    if release in releases:
        return releases.index(release)
    versions = [_version(each) for each in releases]
    wanted = _version(release)
    return versions.index(wanted) if wanted and wanted in versions else None


def _version(release: str) -> Version | None:
    try:
        return Version(re.sub(r"^(.*[/@=]|\D+)", "", release))
    except InvalidVersion:
        return None


def state_of(result: Result) -> object:
    """Releases with the same one belong to one span."""
    return result.value if result.outcome == "measured" else result.outcome


def is_hole(result: Result) -> bool:
    return result.outcome == "inconclusive" or (result.outcome == "measured" and not result.exact)


def next_to_read(samples: Samples, count: int, claimed: int | None) -> list[int]:
    """A bisection for the last change. It starts at both ends, and on both sides of the change that is claimed."""
    ends = [0, count - 1] if claimed is None else [0, claimed - 1, claimed, count - 1]
    if unread := sorted({place for place in ends if place >= 0 and place not in samples}):
        return unread
    if is_hole(samples[count - 1]):
        return []
    now = state_of(samples[count - 1])
    before = max((p for p, result in samples.items() if not is_hole(result) and state_of(result) != now), default=-1)
    between = [place for eighth in _EIGHTHS if (place := count * eighth // 8) not in samples]
    if before < 0 and between:  # both ends agree, and yet something may have come and gone
        return between[:1]
    since = min(p for p, result in samples.items() if p > before and not is_hole(result))
    holes = [place for place in samples if before < place < since]
    low = max([before, *holes])
    # The change may lie on either side of a hole, and a readable release just before it would tell which.
    detours = sum(is_hole(result) and place + 1 in samples for place, result in samples.items())
    if holes and detours < _DETOURS:
        for place in range(low - 1, max(before, low - 3), -1):
            if place not in samples:
                return [place]
    return [(low + since) // 2] if since - low > 1 else []
