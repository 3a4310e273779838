"""What a driver provides. A driver's file defines `Driver`, a subclass of `Engine`."""

import datetime
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, Final, Literal, NamedTuple

from vendorprobe.experiments.facts import Fact

Target = Literal["edge", "node", "record", "log"]
# The target of a row that a generic dump can't place, and the key of one that stands for a file it can't read.
UNKNOWN: Final = "unknown"
UNREAD: Final = "(unread)"


class Row(NamedTuple):
    """One row of one of the engine's stores."""

    target: Target | Literal["unknown"]
    store: str
    # Unique in its store, and the same in every dump.
    key: str
    fields: Mapping[str, Any]


class Prompt(NamedTuple):
    """What the engine asked the model."""

    # The title of the JSON Schema that the reply must fit; "json" if any object will do, "" for plain text.
    schema: str
    # Every message, and the last one of the user's.
    text: str
    last: str

    def between(self, start: str, end: str) -> str:
        """Prompts repeat earlier facts, so a reply should look only at the part that is new."""
        return self.text.rpartition(start)[2].partition(end)[0] if start in self.text else ""


class NoSuchOperation(Exception):
    """The engine does not offer what the scenario needs."""


class ModelDecides(Exception):
    """The scripted model's reply, not the engine, would decide the outcome."""


class Engine(ABC):
    """A memory engine, as the scenarios use it."""

    def __init__(self, folder: Path, model_url: str, settings: Mapping[str, Any]) -> None:
        """`folder` is empty, for the engine's stores. `settings` are the driver's SETTINGS, with the claim's on top."""
        self.folder, self.model_url, self.settings = folder, model_url, settings

    @abstractmethod
    def start(self) -> None:
        """Imports and starts the engine. The model is already answering."""

    @abstractmethod
    def write(self, fact: Fact, tenant: str) -> None: ...

    @abstractmethod
    def read(self, query: str, tenant: str) -> list[str]:
        """The texts that one search returns."""

    @abstractmethod
    def dump(self) -> Iterable[Row]:
        """Every row of every store."""

    def reply(self, prompt: Prompt) -> object:
        """What the model says. None gives the smallest valid reply."""
        return None

    def settle(self) -> None:  # noqa: B027
        """Returns once the engine's background work is done."""

    def correct(self, fact: Fact, tenant: str) -> None:
        """Writes a fact that contradicts an earlier one."""
        self.write(fact, tenant)

    def read_as_of(self, query: str, tenant: str, moment: datetime.datetime) -> list[str]:
        raise NoSuchOperation("Its search takes no date.")

    def maintain(self, tenant: str) -> None:
        raise NoSuchOperation("It has no maintenance step.")

    def delete(self, fact: Fact, tenant: str) -> None:
        raise NoSuchOperation("It can't delete a fact.")

    def close(self) -> None:  # noqa: B027
        """Stops whatever has left the process group, such as a database server."""

    def row_notes(self) -> list[str]:
        """Sentences about this run, for the row. Asked for after `close`."""
        return []


def sqlite_rows(file: Path, targets: Mapping[str, Target], otherwise: Target = "record") -> Iterator[Row]:
    """Every table of a SQLite database, as rows of the target given for its name."""
    with closing(sqlite3.connect(file)) as database:
        database.row_factory = sqlite3.Row
        for (table,) in database.execute("select name from sqlite_master where type = 'table'").fetchall():
            columns = database.execute("select name from pragma_table_info(?) where pk order by pk", [table])
            key = [name for (name,) in columns]
            for index, row in enumerate(database.execute(f'select * from "{table}"')):
                name = "/".join(str(row[column]) for column in key) or str(index)
                yield Row(targets.get(table, otherwise), table, name, dict(row))
