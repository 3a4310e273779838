"""A reports folder of many weekly runs, made from one real record."""

import datetime
import json
import random
from pathlib import Path

from vendorprobe.runs.record.store import RECORD, run_id


def write_weeks(run: Path, out: Path, weeks: int) -> None:
    """Each week, one row in a hundred fails and one in a hundred can't be checked."""
    record, chance = json.loads((run / RECORD).read_text()), random.Random(1)
    faults = [{"outcome": "fails", "value": 0}, {"outcome": "inconclusive", "reason": "unreachable", "exact": False}]
    for week in range(weeks):
        started = datetime.datetime.fromisoformat(record["started"]) - datetime.timedelta(weeks=week)
        results = [
            row | (chance.choice(faults) if row["outcome"] == "holds" and chance.random() < 0.02 else {})
            for row in record["results"]
        ]
        (folder := out / run_id(started)).mkdir(parents=True)
        stamp = {"id": folder.name, "started": started.isoformat()}
        (folder / RECORD).write_text(json.dumps(record | stamp | {"results": results}, indent=1))
