"""Traces one labelled entry with the real command, from an empty cache and again."""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import VENDORPROBE, Cost, cost
from benchmarks.trace_labels import Entry

COUNTERS = "(access|retrieval|recall|visit|hit|usage)_?count|last_?(access|visit|retrieved|recalled)"


@dataclass(frozen=True)
class Traced:
    entry: Entry
    leads: list[str]
    # Whether `expect = []` would hold.
    is_empty: bool
    reason: str
    first: Cost
    again: Cost
    # Seconds of processor time, which a busy machine inflates less.
    first_cpu: float
    again_cpu: float

    @property
    def finds_it(self) -> bool:
        return not self.entry.sinks.isdisjoint(self.leads[:5])

    def __str__(self) -> str:
        name = f"{self.entry.repo} {self.entry.read.partition(':')[2]}"
        found = "exactly empty" if self.is_empty else f"{len(self.leads)} leads {self.reason}"
        missed = "MISSED" if self.entry.changes and not self.finds_it else ""
        labels = "+".join(sorted(self.entry.verdicts))
        return (
            f"{name:<68.68}{labels:<22}{found:<16}{self.first.seconds:>5.1f} s ({self.first_cpu:.1f} of CPU) {missed}"
        )


def _timed(command: list[str], env: dict[str, str]) -> tuple[Cost, float]:
    before = os.times()
    taken = cost(command, env=env, exits=(0, 3))
    after = os.times()
    return taken, after.children_user + after.children_system - before.children_user - before.children_system


def trace(entry: Entry, mirrors: Path) -> Traced:
    place = ["--on", f"https://github.com/{entry.repo}", "--ref", entry.commit, "--mirrors", str(mirrors)]
    command = [*VENDORPROBE, "trace", *place, "--from", entry.read, "--control", entry.control, "--json"]
    with tempfile.TemporaryDirectory() as cache:
        env = {"VENDORPROBE_CACHE": cache}
        (first, first_cpu), (again, again_cpu) = _timed(command, env), _timed(command, env)
        printed = subprocess.run(command, env={**os.environ, **env}, capture_output=True, check=False).stdout
    (result,) = json.loads(printed)["results"]
    leads = [f"{hit['path']}:{hit['term']}" for hit in result["hits"]]
    return Traced(
        entry,
        leads,
        result["exact"] and result["value"] == [],
        result["reason"] or "",
        first,
        again,
        first_cpu,
        again_cpu,
    )


def mentions_a_counter(entry: Entry, mirrors: Path) -> bool:
    """What a reader with grep would look for, in the source files of the whole repository."""
    sources = ["*.py", "*.ts", "*.js", "*.go", "*.rs"]
    command = ["git", "-C", str(mirrors / entry.repo), "grep", "-liE", COUNTERS, entry.commit, "--", *sources]
    return bool(subprocess.run(command, capture_output=True, check=False).stdout)
