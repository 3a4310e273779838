"""What GitHub Actions shows of a decision: annotations and the step summary."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from vendorprobe.reports.escaping import fenced, for_markdown, for_terminal
from vendorprobe.reports.gate import summary
from vendorprobe.reports.gate.decision import Decision

# GitHub drops annotations past ten per level, and rejects a summary past 1 MiB.
_PER_LEVEL = 10
_SUMMARY_BYTES = 900_000


def annotations(decision: Decision, audit_folder: Path) -> Iterator[str]:
    """`audit_folder` is relative to the workspace."""
    levels = {
        "error": ((s.result.claim, [s.claim.says, *summary.failure(decision, s)]) for s in decision.broken),
        "warning": (
            (rows[0].claim, [f"{len(rows)} inconclusive, {cause}"])
            for cause, rows in summary.inconclusive_causes(decision).items()
        ),
        "notice": ((claim, ["Its `known` no longer applies. Remove or update it."]) for claim in decision.outdated),
    }
    for level, notes in levels.items():
        for claim, lines in islice(notes, _PER_LEVEL):
            file, _, line = decision.place(claim).rpartition(":")
            properties = {"file": (audit_folder / file).as_posix(), "line": line or "1", "title": claim}
            written = ",".join(
                f"{k}={_escape(v).replace(':', '%3A').replace(',', '%2C')}" for k, v in properties.items()
            )
            yield f"::{level} {written}::{_escape(chr(10).join(lines)[:4000])}"


def _escape(text: str) -> str:
    return for_terminal(text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def step_summary(decision: Decision) -> str:
    body = "\n".join("  " * depth + line for depth, line in summary.outline(decision)).encode()
    cut = "\n(cut short: see the log)" if len(body) > _SUMMARY_BYTES else ""
    title = f"## {for_markdown(decision.run.audit.title[:500])}\n\n{for_markdown(summary.verdict(decision))}\n\n"
    return title + (fenced(body[:_SUMMARY_BYTES].decode(errors="ignore") + cut) + "\n" if body else "")
