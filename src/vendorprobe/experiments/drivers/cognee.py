"""cognee, on its default embedded stores: SQLite, LanceDB and Ladybug."""

import asyncio
import datetime
import importlib.util
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vendorprobe.experiments.facts import Fact, facts_in, names_in
from vendorprobe.experiments.protocol import Engine, ModelDecides, Prompt, Row, Target, sqlite_rows

PACKAGE = "cognee"
BUILD = ["langdetect"]
ENVIRONMENT = {
    "TELEMETRY_DISABLED": "1",
    "LLM_API_KEY": "scripted",
    "LLM_MODEL": "openai/gpt-4o-mini",
    "EMBEDDING_PROVIDER": "openai",
    "EMBEDDING_MODEL": "openai/text-embedding-3-small",
    "EMBEDDING_DIMENSIONS": "1536",
    "EMBEDDING_API_KEY": "scripted",
}
# With `rated`, each search after the first opens with thanks, which the model takes for a rating of 5.
SETTINGS = {"rated": False}
EDGES = True
NOTE = "Stores: embedded SQLite, LanceDB and Ladybug. Searches are of the default type, in one session per user."

_THANKS = "Perfect, thanks. "
_LOGS: dict[str, Target] = {"queries": "log", "results": "log", "pipeline_runs": "log", "session_model_usage": "log"}


class Driver(Engine):
    def start(self) -> None:
        litellm = importlib.util.find_spec("litellm")
        assert litellm and litellm.origin
        os.environ |= {
            f"{name}_ROOT_DIRECTORY": str(self.folder / name.lower()) for name in ("DATA", "SYSTEM", "CACHE")
        }
        os.environ |= dict.fromkeys(("LLM_ENDPOINT", "EMBEDDING_ENDPOINT"), self.model_url)
        # Or cognee would download the tokeniser that litellm already ships.
        os.environ["TIKTOKEN_CACHE_DIR"] = str(next(Path(litellm.origin).parent.rglob("tokenizers")))
        import cognee
        from cognee.modules.engine.operations.setup import setup

        self.cognee, self.wait = cognee, asyncio.new_event_loop().run_until_complete
        self.wait(setup())
        self.users: dict[str, Any] = {}
        self.has_searched = False

    def reply(self, prompt: Prompt) -> object:
        if prompt.schema == "KnowledgeGraph":
            facts = facts_in(prompt.last)
            names = names_in(" ".join(fact.text for fact in facts))
            edges = [
                {"source_node_id": f.subject, "target_node_id": f.object, "relationship_name": f.relation}
                for f in facts
            ]
            return {"nodes": [{"id": n, "name": n, "type": "Thing", "description": n} for n in names], "edges": edges}
        if prompt.schema == "SessionTurnAnalysis":
            return {"previous_answer_rating": 5 if f"CURRENT USER MESSAGE:\n{_THANKS}" in prompt.last else None}
        if prompt.schema == "ReviewResponse":
            return {"reviewed": list(dict.fromkeys(re.findall(r"(?im)^\W*subject\W+(n\d+)", prompt.last)))}
        return None

    def _user(self, tenant: str) -> Any:
        from cognee.modules.users.methods import create_user

        if tenant not in self.users:
            self.users[tenant] = self.wait(create_user(f"{tenant}@example.com", "scripted"))
        return self.users[tenant]

    def write(self, fact: Fact, tenant: str) -> None:
        self.wait(self.cognee.add(fact.text, dataset_name=tenant, user=self._user(tenant)))
        self.wait(self.cognee.cognify([tenant], user=self._user(tenant)))

    def read(self, query: str, tenant: str) -> list[str]:
        if self.settings["rated"] and self.has_searched:
            query = _THANKS + query
        self.has_searched = True
        return [
            str(found) for found in self.wait(self.cognee.search(query, user=self._user(tenant), session_id=tenant))
        ]

    def read_as_of(self, query: str, tenant: str, moment: datetime.datetime) -> list[str]:
        raise ModelDecides("Its temporal search has the model date both the events and the question.")

    def maintain(self, tenant: str) -> None:
        result = self.wait(self.cognee.improve(tenant, session_ids=[tenant], user=self._user(tenant)))
        # improve() reports a stage's failure instead of raising it.
        if failed := [stage for stage in result.stages if stage.status == "errored"]:
            raise RuntimeError(f"improve() failed: {failed}")

    def delete(self, fact: Fact, tenant: str) -> None:
        user, datasets = self._user(tenant), self.cognee.datasets
        (dataset,) = self.wait(datasets.list_datasets(user))
        for data in self.wait(datasets.list_data(dataset.id, user)):
            if fact.is_in(Path(data.raw_data_location.removeprefix("file://")).read_text()):
                self.wait(self.cognee.forget(data_id=data.id, dataset_id=dataset.id, user=user))

    def settle(self) -> None:
        from cognee.infrastructure.background_tasks import wait_for_background_tasks

        self.wait(wait_for_background_tasks())

    def dump(self) -> Iterator[Row]:
        """From a copy, write-ahead logs included, because the engine holds its graphs locked."""
        with tempfile.TemporaryDirectory() as name:
            copy = Path(shutil.copytree(self.folder, Path(name) / "copy"))
            for file in sorted(copy.rglob("*")):
                place = file.relative_to(copy).as_posix()
                yield from (row._replace(key=f"{row.key} in {place}") for row in _rows(file))


def _rows(file: Path) -> Iterator[Row]:
    if file.is_dir():
        yield from _vectors(file) if file.suffix == ".lance" else ()
    elif file.suffix in (".lbug", ".pkl", ".kuzu"):
        yield from _graph(file)
    elif file.suffix == ".txt":
        yield Row("record", "files", file.name, {"text": file.read_text()})
    elif file.exists() and file.read_bytes().startswith(b"SQLite format 3"):
        yield from sqlite_rows(file, _LOGS)


def _vectors(folder: Path) -> Iterator[Row]:
    import lancedb

    for row in lancedb.connect(folder.parent).open_table(folder.stem).to_arrow().to_pylist():
        yield Row("record", folder.stem, row["id"], {**row.pop("payload", {}), **row})


def _graph(file: Path) -> Iterator[Row]:
    import ladybug

    def fields(element: dict[str, Any]) -> dict[str, Any]:
        own = {name: value for name, value in element.items() if not name.startswith("_") and value is not None}
        return {**json.loads(own.pop("properties", None) or "{}"), **own}

    with ladybug.Database(str(file), buffer_pool_size=256 << 20) as database, ladybug.Connection(database) as graph:
        for (node,) in graph.execute("MATCH (n:Node) RETURN n").get_all():
            yield Row("node", "graph nodes", f"{node['name'] or node['type']} {node['id']}", fields(node))
        for a, edge, b in graph.execute("MATCH (a:Node)-[r]->(b:Node) RETURN a, r, b").get_all():
            ends = f"{a['name'] or a['type']} {edge['relationship_name']} {b['name'] or b['type']}"
            yield Row("edge", "graph edges", f"{ends} {a['id']} {b['id']}", fields(edge))
