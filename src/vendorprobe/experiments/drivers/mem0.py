"""mem0ai, on embedded Qdrant. It has no graph database: its edges are the lists of memories on its entities."""

import datetime
import inspect
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from vendorprobe.experiments.facts import Fact, facts_in, names_in
from vendorprobe.experiments.protocol import Engine, NoSuchOperation, Prompt, Row, sqlite_rows

PACKAGE = "mem0ai"
ENVIRONMENT = {"MEM0_TELEMETRY": "False"}
EDGES = True
NOTE = "Stores: embedded Qdrant and SQLite. Entity extraction, a spaCy model's job, is scripted too; BM25 is off."


def _entities(text: str) -> list[tuple[str, str]]:
    return [("PROPER", name) for name in names_in(text)]


class Driver(Engine):
    def start(self) -> None:
        from mem0.memory import main

        # Without spaCy's model, which is not on PyPI, mem0 links nothing. "The graph has edges" checks this swap.
        main.extract_entities = _entities
        main.extract_entities_batch = lambda texts: [_entities(text) for text in texts]
        store = {"provider": "qdrant", "config": {"path": str(self.folder / "qdrant"), "on_disk": True}}
        self.memory = main.Memory.from_config({"vector_store": store, "history_db_path": str(self.folder / "history")})
        self.ids: dict[Fact, list[str]] = {}

    def reply(self, prompt: Prompt) -> object:
        return {"memory": [{"text": fact.text} for fact in facts_in(prompt.between("## New Messages", "## "))]}

    def write(self, fact: Fact, tenant: str) -> None:
        self.ids[fact] = [added["id"] for added in self.memory.add(fact.text, user_id=tenant)["results"]]

    def read(self, query: str, tenant: str, **options: Any) -> list[str]:
        return [
            found["memory"] for found in self.memory.search(query, filters={"user_id": tenant}, **options)["results"]
        ]

    def read_as_of(self, query: str, tenant: str, moment: datetime.datetime) -> list[str]:
        if "reference_date" not in inspect.signature(self.memory.search).parameters:
            return super().read_as_of(query, tenant, moment)
        try:
            return self.read(query, tenant, reference_date=moment)
        except ValueError as error:
            if "not supported" not in str(error):
                raise
            raise NoSuchOperation("The library refuses a reference date, which is for the hosted platform.") from None

    def delete(self, fact: Fact, tenant: str) -> None:
        for memory in self.ids[fact]:
            self.memory.delete(memory)

    def dump(self) -> Iterator[Row]:
        """From a copy of the files: a search normalises the live client's vectors in memory, which stores nothing."""
        from qdrant_client import QdrantClient

        with tempfile.TemporaryDirectory() as name:
            copy = shutil.copytree(self.folder / "qdrant", f"{name}/qdrant")
            with closing(QdrantClient(path=copy)) as qdrant:
                for collection in qdrant.get_collections().collections:
                    yield from _points(qdrant, collection.name)
        yield from sqlite_rows(self.folder / "history", {}, "log")


def _points(qdrant: Any, name: str) -> Iterator[Row]:
    for point in qdrant.scroll(name, limit=10_000, with_vectors=True)[0]:
        vectors = point.vector if isinstance(point.vector, dict) else {"": point.vector}
        fields = {**point.payload, **{f"vector {key}".strip(): each for key, each in vectors.items()}}
        for memory in fields.pop("linked_memory_ids", ()):
            yield Row("edge", "linked_memory_ids", f"{point.id} {memory}", {})
        yield Row("node" if "entit" in name else "record", name, point.id, fields)
