"""The phrases for values, expectations, coverage and pins, the same in every format."""

import re
from collections.abc import Iterable

from vendorprobe.audit.expect import Expect, Value
from vendorprobe.audit.model import Claim
from vendorprobe.corpora.evidence import Coverage, Hit
from vendorprobe.probes.measurement import Change
from vendorprobe.reports import glossary
from vendorprobe.runs.record.model import CorpusRecord, Options
from vendorprobe.runs.record.result import Result, Span

_ITEMS_SHOWN = 12


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def with_aside(text: str, aside: str | None) -> str:
    return f"{text} ({aside})" if aside else text


def quoted(text: str) -> str:
    return f"“{text}”"


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def value(found: Value | None) -> str:
    if isinstance(found, list):
        more = f" and {len(found) - _ITEMS_SHOWN:,} more" if len(found) > _ITEMS_SHOWN else ""
        return ", ".join(found[:_ITEMS_SHOWN]) + more if found else "none"
    if isinstance(found, bool):
        return str(found).lower()
    if isinstance(found, int):
        return f"{found:,}"
    return "none" if found is None else str(found)


def today(result: Result) -> str:
    """A bound never looks like an exact value, nor a failure like a zero."""
    return f"{_measured(result)}, since {result.since}" if result.since else _measured(result)


def _measured(result: Result) -> str:
    where = " (in an index)" if result.in_index else ""
    if result.exact:
        return value(result.value) + where
    if result.value is None:
        return "not checked"
    if isinstance(result.value, bool | str):
        return "unknown"
    if result.value == []:
        return "none so far"
    return f"at least {value(result.value)}" + where


def found(result: Result, *, quotes: bool) -> str:
    """A quotation is there or it is not. Anything else is its value."""
    if type(result.value) is int and not result.value and not result.exact:
        return "none in what was read"
    if not quotes or not isinstance(result.value, int):
        return today(result)
    since = f", since {result.since}" if result.since else ""
    if result.value:
        return f"present, in {'' if result.exact else 'at least '}{plural(result.value, 'place')}{since}"
    return f"not there{since}"


def span(releases: Span) -> str:
    ends = " to ".join(dict.fromkeys((releases.first, releases.last)))
    if releases.reason:
        return f"{ends}: {releases.outcome} ({glossary.cause(releases.reason)})"
    return f"{ends}: {releases.outcome if releases.value is None else value(releases.value)}"


def what_happened(result: Result | CorpusRecord) -> str:
    """Advice says what happened, and then what to do about it. Only the first is for a reader."""
    return re.split(r"(?<=\.)\s+(?=[A-Z])", result.advice or "", maxsplit=1)[0]


def change(seen: Change) -> str:
    """Of one field in an experiment. The same text before and after is what a deletion left behind."""
    if not seen.before and not seen.after:
        return ""
    if seen.before == seen.after:
        return f"the text remains in it: “{seen.after}”"
    return f"was {seen.before or 'not set'}, is {seen.after or 'not set'}"


def term_count(result: Result, term: str) -> str:
    """Each cell of a grid is a finding of its own, so a zero needs a control even beside another term's hits."""
    if (count := result.by_term.get(term)) is None:
        return "?"
    return f"{count:,}" if result.exact and (count or result.is_vouched) else f"≥ {count:,}"


def controls(result: Result) -> str:
    if result.value is None:
        return glossary.cause(result.reason) if result.reason else ""
    if not all(control.passed for control in result.controls):
        return "FAILED"
    found = [f"{c.term} ×{c.found:,}" for c in result.controls if c.kind in ("present", "own") and c.found]
    return ", ".join(found) or ("passed" if result.is_vouched else "none")


def expected(expect: Expect | None) -> str:
    if expect is None:
        return ""
    parts = [
        expect.equals is not None and value(expect.equals),
        expect.at_least is not None and f"at least {value(expect.at_least)}",
        expect.at_most is not None and f"at most {value(expect.at_most)}",
        expect.each and f"{expected(expect.each)} of each term",
        expect.absent and "no value",
        expect.contains and f"to include {listed(map(quoted, expect.contains))}",
        expect.lacks and f"anything but {listed(map(quoted, expect.lacks), 'or')}",
        expect.only and f"only {listed(map(quoted, expect.only), 'or')}",
    ]
    return "; ".join(part for part in parts if isinstance(part, str))


def expected_of(claim: Claim, default: str = "") -> str:
    """With the release since which it is to have held. A record keeps a probe's own keys as plain JSON."""
    timeline = dict(getattr(claim, "timeline", None) or {})
    words = expected(claim.expect) or default
    return f"{words}, since {timeline['holds_since']}" if timeline.get("holds_since") else words


def searched(coverage: Coverage) -> str:
    if coverage.noun != "file":
        return f"{coverage.text:,} of {plural(coverage.text + coverage.unread, coverage.noun)}"
    return plural(coverage.text, "text file")


def not_searched(coverage: Coverage) -> list[str]:
    kinds = [
        (coverage.unread_media, "unread media file"),
        (coverage.symlinks, "symlink"),
        (coverage.submodules, "submodule"),
    ]
    parts = [plural(count, noun) for count, noun in kinds if count]
    if coverage.binary:
        parts.insert(0, f"{plural(coverage.binary, 'binary file')} (strings at most)")
    if coverage.set_aside:
        parts.append(f"{plural(coverage.set_aside, coverage.noun)} set aside")
    if coverage.unread:
        named = [f"{gap.path}: {gap.cause}" for gap in coverage.holes[:3]]
        if 0 < len(named) < coverage.unread:
            named.append("…")
        parts.append(with_aside(plural(coverage.unread, f"unread {coverage.noun}"), "; ".join(named)))
    return parts


def pin(corpus: CorpusRecord) -> str:
    """Short: "8d5b7865, 2026-08-22" or "2.2.1"."""
    if corpus.pin is None:
        return "not read"
    name = corpus.version or re.sub(r"([0-9a-f]{8})[0-9a-f]{32,}", r"\1", corpus.pin)
    return ", ".join(dict.fromkeys(filter(None, (name, corpus.date and corpus.date[:10]))))


def location(hit: Hit) -> str:
    place = f"{hit.path}:{hit.line}" if hit.line else hit.path
    if hit.part:
        place += f", {hit.part}"
    if hit.commit:
        place += f" in {hit.commit[:8]}"
    # A hit in code needs no remark. One in a comment or a test is easily taken for it.
    stands = f"in a {hit.stands}" if hit.stands and hit.stands != "code" else None
    return with_aside(place, ", ".join(filter(None, (hit.page, stands, "in a test" if hit.in_test else None))))


def scope_of_run(options: Options) -> str:
    """Empty for a whole run of today's content."""
    parts = [
        options.only and f"only {', '.join(options.only)}",
        options.shard and f"shard {options.shard[0]} of {options.shard[1]}",
        options.as_of and f"as of {options.as_of}",
    ]
    return "; ".join(part for part in parts if isinstance(part, str))


def correction(result: Result) -> list[str]:
    """For a claim whose file has moved: where to, and the TOML that follows it there."""
    return [*result.notes[-1:], *result.corrected.splitlines()] if result.corrected else []
