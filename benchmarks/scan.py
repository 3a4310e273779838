"""Times whole runs on the article's seven repositories beside `git grep`, and `history` beside `git log -G`."""

import argparse
import itertools
import json
import os
import random
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.measure import VENDORPROBE, Cost, cost, report

REPOSITORIES = [
    *("mem0ai/mem0", "topoteretes/cognee", "topoteretes/cognee-rs", "supermemoryai/supermemory"),
    *("getzep/graphiti", "getzep/zep", "letta-ai/letta-code"),
]
TERMS = ["hebbian", "co-activation", "spreading activation", "co-retrieval"]
FIRST = "spreading lateral synaptic episodic temporal semantic recurrent sparse latent causal graph vector edge node"
SECOND = "activation inhibition plasticity replay decay priming weight trace binding drift cache index recall pruning"
MANY = (
    TERMS + [f"{a} {b}" for a, b in itertools.product(FIRST.split(), SECOND.split())][1:] + ["long-term potentiation"]
)
ROUNDS = 5


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def run(self, repositories: Sequence[Path], terms: Sequence[str], probe: str = "count", warm: bool = False) -> Cost:
        names = [f"r{index}" for index in range(len(repositories))]
        audit = 'title = "Scan"\n'
        for name, path in zip(names, repositories, strict=True):
            audit += f'[corpora.{name}]\nkind = "git"\nurl = {json.dumps(str(path))}\n'
        audit += f'[controls.known]\ncorpus = {names}\npresent = "memory"\n'
        audit += f'[claims.it]\nsays = "So."\nprobe = "{probe}"\ncorpus = {names}\nterms = {list(terms)}\n'
        (self.folder / "audit.toml").write_text(audit)
        if not warm:
            shutil.rmtree(self.folder / "cache", ignore_errors=True)
        command = [*VENDORPROBE, "run", self.folder, "--out", self.folder / "out"]
        return cost(command, env={"VENDORPROBE_CACHE": str(self.folder / "cache")})

    def one_large_file(self) -> Path:
        path = self.folder / "large"
        path.mkdir()
        with (path / "bundle.js").open("w") as stream:
            stream.writelines(f"var memory{number}=recall(memory);" for number in range(1_100_000))
        return committed(path)

    def one_large_binary(self) -> Path:
        """Names between random bytes, as in a compiled library."""
        path, noise = self.folder / "binary", random.Random(0)
        path.mkdir()
        with (path / "engine.so").open("wb") as stream:
            stream.writelines(b"\0\0memory_%07d\0%b" % (number, noise.randbytes(283)) for number in range(200_000))
        return committed(path)


def committed(path: Path) -> Path:
    git = ["git", "-C", str(path), "-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add"]):
        subprocess.run([*git, *step], check=True)
    return path


def every_blob(git: Sequence[str]) -> list[str]:
    """A command that only reads the files of HEAD."""
    listing = shlex.join([*git, "ls-tree", "-r", "--object-only", "HEAD"])
    return ["sh", "-c", f"{listing} | {shlex.join([*git, 'cat-file', '--batch', '--buffer'])} >/dev/null"]


def by_hand(commands: Sequence[Sequence[str]]) -> Cost:
    started = time.perf_counter()
    for command in commands:
        cost(command, exits=(0, 1))
    return Cost(time.perf_counter() - started, 0)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirrors", type=Path, default=os.environ.get("VENDORPROBE_MIRRORS"))
    if (mirrors := parser.parse_args().mirrors) is None:
        sys.exit("Give --mirrors DIR, which holds the repositories as owner/name.")
    paths = [(mirrors / name).resolve() for name in REPOSITORIES]
    git = [["git", f"--git-dir={path / '.git' if (path / '.git').exists() else path}"] for path in paths]
    spelled = [term.replace("-", " ").replace(" ", "[-_ ]?") for term in TERMS]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        large, binary = bench.one_large_file(), bench.one_large_binary()
        at_once = "|".join((*spelled, "memory"))
        cases: dict[str, Callable[[], Cost]] = {
            "git grep": lambda: by_hand([[*g, "grep", "-IicE", t, "HEAD"] for g in git for t in (*spelled, "memory")]),
            "one git grep -P": lambda: by_hand([[*g, "grep", "-IicP", at_once, "HEAD"] for g in git]),
            "git's reading": lambda: by_hand([every_blob(g) for g in git]),
            "empty cache": lambda: bench.run(paths, TERMS),
            "rerun": lambda: bench.run(paths, TERMS, warm=True),
            "200 terms": lambda: bench.run(paths, MANY),
            "git log": lambda: by_hand([[*git[2], "log", "-i", "-G", term, "HEAD"] for term in spelled]),
            "history": lambda: bench.run(paths[2:3], TERMS, "history"),
            "ten times": lambda: bench.run(
                [copy for n in range(10) for copy in aliases(paths, Path(folder), n)], TERMS
            ),
            "one 35 MB file": lambda: bench.run([large], [*TERMS, "memory"]),
            "a 60 MB binary": lambda: bench.run([binary], TERMS),
            "start-up": lambda: cost([*VENDORPROBE, "run", "--help"]),
        }
        rounds = [{name: case() for name, case in cases.items()} for _ in range(ROUNDS)]
    seconds = {name: statistics.median(each[name].seconds for each in rounds) for name in cases}
    megabytes = {name: max(each[name].megabytes for each in rounds) for name in cases}
    for name in cases:
        print(f"{name:<16}{seconds[name]:>7.2f} s{megabytes[name]:>6.0f} MB")
    for name in ("one git grep -P", "git's reading"):
        print(f"{name}, against git grep: {seconds[name] / seconds['git grep']:.2f}")
    worst = {}
    for name in ("empty cache", "rerun"):
        ratios = [each[name].seconds / each["git grep"].seconds for each in rounds]
        print(f"{name}, against git grep, in each round:", *(f"{ratio:.2f}" for ratio in ratios))
        worst[name] = max(ratios)
    return all(
        [
            report("empty cache, against git grep, in the worst round", worst["empty cache"], 0.35),
            report("rerun, against git grep, in the worst round", worst["rerun"], 0.15),
            report("200 terms, against 4", seconds["200 terms"] / seconds["empty cache"], 1.5),
            report("history, against git log -G", seconds["history"] / seconds["git log"], 0.35),
            report("ten times the content, time", seconds["ten times"] / seconds["empty cache"], 10),
            report("ten times the content, memory", megabytes["ten times"], 400, "MB"),
            report("one 35 MB file with 2.2 million hits, memory", megabytes["one 35 MB file"], 400, "MB"),
            report("a 60 MB binary, memory", megabytes["a 60 MB binary"], 400, "MB"),
        ]
    )


def aliases(paths: Sequence[Path], folder: Path, number: int) -> list[Path]:
    """The same repositories under other names, so that they share no cached findings."""
    links = [folder / f"alias-{number}-{index}" for index in range(len(paths))]
    for link, path in zip(links, paths, strict=True):
        if not link.exists():
            link.symlink_to(path)
    return links


if __name__ == "__main__":
    sys.exit(not main())
