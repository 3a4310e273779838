"""Reads the table of labels that the `trace` benchmark is measured against."""

import csv
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    """A read, with all that the table's rows say of it."""

    repo: str
    commit: str
    language: str
    read: str
    control: str
    verdicts: frozenset[str]
    # Where it changes a record or an edge.
    sinks: frozenset[str]
    has_words: bool

    @property
    def changes(self) -> bool:
        return bool(self.sinks)

    @property
    def is_none(self) -> bool:
        return self.verdicts == {"none"}


def _read(row: dict[str, str]) -> str:
    """The table names an anonymous handler by the function around it, and gives its line in the note."""
    line = re.search(r"\(line (\d+)\)", row["note"]) if "anonymous-handler" in row["hard_hops"] else None
    return f"{row['read_file']}:{line[1] if line else row['read_function']}"


def read_labels(table: Path) -> list[Entry]:
    groups: dict[tuple[str, str, str], list[dict[str, str]]] = {}
    with table.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            groups.setdefault((row["repo"], row["commit"], _read(row)), []).append(row)
    return [
        Entry(
            repo=repo,
            commit=commit,
            language=rows[0]["language"],
            read=read,
            control=f"{rows[0]['write_file']}:{rows[0]['write_function']}",
            verdicts=frozenset(row["verdict"] for row in rows),
            sinks=frozenset(
                f"{r['sink_file']}:{r['sink_function']}" for r in rows if r["verdict"] in ("record", "edge")
            ),
            has_words=rows[0]["four_terms"] != "0",
        )
        for (repo, commit, read), rows in groups.items()
    ]


def set_aside(entries: list[Entry]) -> set[str]:
    """Every third repository, in the order of their languages and then of a hash of their names."""
    languages = {entry.repo: entry.language for entry in reversed(entries)}
    ordered = sorted(languages, key=lambda repo: (languages[repo], hashlib.sha256(repo.encode()).hexdigest()))
    return set(ordered[2::3])
