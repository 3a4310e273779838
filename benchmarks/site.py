"""`site` on 50 vendors, 5,000 rows and 100 runs, and on 1,000 runs of the shipped audit."""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import VENDORPROBE, cost, report
from benchmarks.weeks import write_weeks
from vendorprobe import shipped
from vendorprobe.runs.drift.history import History

VENDORS, CLAIMS, QUESTIONS, RUNS = 50, 100, 10, 100
LONG_HISTORY = 1_000


def write_audit(folder: Path) -> None:
    vendors = [f"v{number}" for number in range(VENDORS)]
    (folder / "docs").mkdir()
    sentences = [f"Feature {number} is opt-in, and it is off by default." for number in range(CLAIMS)]
    (folder / "docs" / "guide.md").write_text("\n".join(sentences))
    tables = [f'title = "Large"\n[controls.known]\ncorpus = {vendors}\npresent = "feature"']
    tables += [f'[questions.q{number}]\nasks = "Is feature {number} on?"' for number in range(QUESTIONS)]
    for vendor in vendors:
        tables.append(f'[vendors.{vendor}]\nname = "Vendor {vendor}"')
        tables.append(f'[corpora.{vendor}]\nkind = "folder"\nvendor = "{vendor}"\npath = "docs"')
        for number, text in enumerate(sentences):
            keys = f'says = "Feature {number} is off."\nprobe = "quote"\ncorpus = "{vendor}"\ntext = "{text}"'
            tables.append(f"[claims.{vendor}-{number}]\n{keys}")
        for question in range(QUESTIONS):
            claims = [f"{vendor}-{number}" for number in range(question, CLAIMS, QUESTIONS)]
            tables.append(f'[answers.{vendor}.q{question}]\nverdict = "no"\nrests_on = {claims}')
    (folder / "audit.toml").write_text("\n".join(tables))


def large_audit() -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_audit(folder)
        cost([*VENDORPROBE, "run", folder, "--out", folder / "first"], env={"VENDORPROBE_CACHE": f"{name}/cache"})
        write_weeks(next((folder / "first").iterdir()), folder / "reports", RUNS)
        built = cost([*VENDORPROBE, "site", folder / "reports", "--out", folder / "site"])
    return all([report("site, time", built.seconds, 20, "s"), report("site, memory", built.megabytes, 500, "MB")])


def long_history() -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_weeks(History(shipped.ROOT / "reports").folder, folder / "reports", LONG_HISTORY)
        built = cost([*VENDORPROBE, "site", folder / "reports", "--out", folder / "site"])
    return report("site, 1,000 runs of the shipped audit, memory", built.megabytes, 400, "MB")


def main() -> bool:
    return all([large_audit(), long_history()])


if __name__ == "__main__":
    sys.exit(not main())
