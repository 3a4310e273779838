"""A large audit, 400 claims on 10,000 files, from an empty cache and again."""

import random
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import VENDORPROBE, cost, report

FILES, CLAIMS = 10_000, 400


def write_audit(folder: Path) -> None:
    """Half of the claims count a term and half quote a sentence. Each is found in about 25 files."""
    chance = random.Random(1)
    words = [f"word{number}" for number in range(2000)]
    for number in range(FILES):
        file = folder / "docs" / f"part{number % 100}" / f"{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        filler = " ".join(chance.choices(words, k=200))
        file.write_text(f"A memory guide. {filler}\nThe setting feature{number % CLAIMS}x is off by default.\n")
    tables = ['title = "Large"\n[corpora.docs]\nkind = "folder"\npath = "docs"']
    tables.append('[controls.known]\ncorpus = "docs"\npresent = "memory"')
    for number in range(CLAIMS):
        count = f'probe = "count"\nterms = ["feature{number}x"]'
        quote = f'probe = "quote"\ntext = "feature{number}x is off by default"'
        tables.append(f'[claims.c{number}]\nsays = "So."\ncorpus = "docs"\n{count if number % 2 else quote}')
    (folder / "audit.toml").write_text("\n".join(tables))


def main() -> bool:
    with tempfile.TemporaryDirectory() as name:
        write_audit(Path(name))
        command, env = [*VENDORPROBE, "run", name, "--out", f"{name}/out"], {"VENDORPROBE_CACHE": f"{name}/cache"}
        first, again = cost(command, env=env), cost(command, env=env)
    print(f"first {first}\nagain {again}")
    return report("400 claims on 10,000 files, again", again.seconds / first.seconds, 0.25)


if __name__ == "__main__":
    sys.exit(not main())
