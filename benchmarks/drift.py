"""`check` on five years of weekly runs of the shipped audit. Its never-reached rows make it read every one."""

import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import VENDORPROBE, cost, report
from benchmarks.weeks import write_weeks
from vendorprobe import shipped
from vendorprobe.runs.drift.history import History


def main() -> bool:
    with tempfile.TemporaryDirectory() as reports:
        write_weeks(History(shipped.ROOT / "reports").folder, Path(reports), 260)
        seconds = [cost([*VENDORPROBE, "check", reports], exits=(0, 1, 3)).seconds for _ in range(5)]
    return report("check, 260 runs", statistics.median(seconds), 3, "s")


if __name__ == "__main__":
    sys.exit(not main())
