"""How far `trace` reaches on labelled repositories, beside two plain searches, and what it costs.

    python -m benchmarks.trace LABELS.tsv --mirrors FOLDER

With no table of labels, it measures only how the time grows with the code.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import VENDORPROBE, cost, report
from benchmarks.trace_labels import Entry, read_labels, set_aside
from benchmarks.trace_reach import Traced, mentions_a_counter, trace

MODULES, TIMES = 60, 10


def write_program(folder: Path, modules: int) -> None:
    """The entry reaches every module, and each has a class, a buffer and a statement of its own."""
    folder.mkdir()
    for number in range(modules):
        steps = "".join(
            f"    def step{step}(self, query):\n        self.seen{number}.append(query)\n"
            f"        return [row for row in self.step{step + 1}(query.strip()) if row]\n"
            for step in range(30)
        )
        (folder / f"part{number}.py").write_text(
            f"import sqlite3\nclass Part{number}:\n    def __init__(self):\n        self.seen{number} = []\n"
            f"        self.db = sqlite3.connect('a')\n{steps}    def step30(self, query):\n"
            f"        return self.db.execute('UPDATE notes{number} SET hits = 1')\n"
        )
    imports = "".join(f"from part{number} import Part{number}\n" for number in range(modules))
    calls = "".join(f"    Part{number}().step0(query)\n" for number in range(modules))
    (folder / "api.py").write_text(f"{imports}def search(query):\n{calls}")


def growth() -> bool:
    seconds = []
    with tempfile.TemporaryDirectory() as name:
        for modules in (MODULES, MODULES * TIMES):
            write_program(folder := Path(name, str(modules)), modules)
            command = [*VENDORPROBE, "trace", "--on", str(folder), "--from", "api.py:search"]
            seconds.append(cost(command, env={"VENDORPROBE_CACHE": f"{folder}.cache"}).seconds)
    return report(f"{TIMES} times the code ({seconds[0]:.1f} s, {seconds[1]:.1f} s)", seconds[1] / seconds[0], 12, "x")


def share(what: str, count: int, total: int, at_least: float | None = None) -> bool:
    met = at_least is None or count >= at_least * total
    target = "" if at_least is None else f"at least {at_least:.0%}  {'met' if met else 'MISSED'}"
    print(f"  {what:<62}{count:>3} of {total:<4}{target}")
    return met


def reach(title: str, traced: list[Traced], counters: dict[Entry, bool]) -> bool:
    changing = [each for each in traced if each.entry.changes]
    clean = [each for each in traced if each.entry.is_none]
    print(f"{title}: {len(changing)} entries that change a record or an edge")
    met = [
        share("never an exact empty list", sum(not each.is_empty for each in changing), len(changing), 1),
        share("a true sink among the first five leads", sum(each.finds_it for each in changing), len(changing), 0.9),
        share("the four words are in the repository", sum(each.entry.has_words for each in changing), len(changing)),
        share("`access_count` or its like is", sum(counters[each.entry] for each in changing), len(changing)),
    ]
    print(f"{title}: {len(clean)} entries labelled none")
    met += [
        share("at most two leads", sum(len(each.leads) <= 2 for each in clean), len(clean), 0.8),
        share("an exact empty list", sum(each.is_empty for each in clean), len(clean), 0.5),
        share("the four words are not in the repository", sum(not each.entry.has_words for each in clean), len(clean)),
        share("`access_count` and its like are not", sum(not counters[each.entry] for each in clean), len(clean)),
    ]
    return all(met)


def costs(traced: list[Traced]) -> bool:
    slowest: dict[str, float] = {}
    busiest: dict[str, float] = {}
    for each in traced:
        slowest[each.entry.repo] = max(slowest.get(each.entry.repo, 0), each.first.seconds)
        busiest[each.entry.repo] = max(busiest.get(each.entry.repo, 0), each.first_cpu)
    most, median, rerun = max(busiest.values()), statistics.median(busiest.values()), max(e.again_cpu for e in traced)
    print(f"Processor time: at most {most:.1f} s, median {median:.1f} s, rerun at most {rerun:.1f} s")
    return all(
        [
            report("The slowest repository", max(slowest.values()), 30, "s"),
            report("The median repository", statistics.median(slowest.values()), 5, "s"),
            report("The slowest rerun", max(each.again.seconds for each in traced), 2, "s"),
            report("The most memory", max(each.first.megabytes for each in traced), 1000, "MB"),
        ]
    )


def labelled(labels: Path, mirrors: Path, part: str) -> bool:
    entries = read_labels(labels)
    aside = set_aside(entries)
    parts = {"tuned": [each for each in entries if each.repo not in aside]}
    parts["aside"] = [each for each in entries if each.repo in aside]
    traced: dict[str, list[Traced]] = {name: [] for name in parts if part in (name, "all")}
    for name, found in traced.items():
        for entry in parts[name]:
            found.append(trace(entry, mirrors))
            print(found[-1], flush=True)
    everything = [each for found in traced.values() for each in found]
    counters = {each.entry: mentions_a_counter(each.entry, mirrors) for each in everything}
    if len(traced) > 1:
        for name, found in traced.items():
            reach(name, found, counters)
    return all([reach(part, everything, counters), costs(everything)])


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, nargs="?", help="A table with a row for each entry and sink.")
    parser.add_argument("--mirrors", type=Path, help="A folder that holds each repository as OWNER/NAME.")
    parser.add_argument("--part", choices=("all", "tuned", "aside"), default="all")
    given = parser.parse_args()
    if given.labels and not given.mirrors:
        parser.error("a table of labels needs --mirrors")
    reached = labelled(given.labels, given.mirrors, given.part) if given.labels else True
    return (given.part != "all" or growth()) and reached


if __name__ == "__main__":
    sys.exit(not main())
