"""hindsight-api-slim: its HTTP server, on the PostgreSQL that pg0 bundles."""

import json
import os
import re
import socket
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from typing import Any

from vendorprobe.experiments.facts import EVERY, Fact, facts_in
from vendorprobe.experiments.protocol import Engine, ModelDecides, Prompt, Row, Target

PACKAGE = "hindsight-api-slim"
EXTRAS = ["embedded-db"]
# With openai 3 the server dies at start.
REQUIREMENTS = ["openai<3"]
ENVIRONMENT = {
    "HINDSIGHT_API_HOST": "127.0.0.1",
    "HINDSIGHT_API_LLM_PROVIDER": "openai",
    "HINDSIGHT_API_LLM_API_KEY": "scripted",
    "HINDSIGHT_API_LLM_MODEL": "gpt-4o-mini",
    "HINDSIGHT_API_LLM_STRICT_SCHEMA": "true",
    "HINDSIGHT_API_EMBEDDINGS_PROVIDER": "openai",
    "HINDSIGHT_API_EMBEDDINGS_OPENAI_API_KEY": "scripted",
    "HINDSIGHT_API_RERANKER_PROVIDER": "rrf",
}
EDGES = True
NOTE = "Store: embedded PostgreSQL. Rank fusion replaces the default local reranker. A read is a recall."

_TARGETS: dict[str, Target] = {
    "memory_links": "edge",
    "unit_entities": "edge",
    "entity_cooccurrences": "edge",
    "memory_units": "node",
    "entities": "node",
    "llm_requests": "log",
    "audit_log": "log",
    "async_operations": "log",
}
_TABLES = """select json_object_agg(tablename, (
    select coalesce(json_agg(attname), '[]') from pg_index join pg_attribute on attrelid = indrelid
    where indrelid = quote_ident(tablename)::regclass and indisprimary and attnum = any(indkey)))
    from pg_tables where schemaname = 'public'"""


class Driver(Engine):
    def start(self) -> None:
        import pg0

        self.postgres = pg0.Pg0(data_dir=str(self.folder / "postgres"), port=_free_port())
        self.address = self.postgres.start().uri
        self.port = _free_port()
        own = {"DATABASE_URL": self.address, "PORT": str(self.port)}
        own |= dict.fromkeys(("LLM_BASE_URL", "EMBEDDINGS_OPENAI_BASE_URL"), self.model_url)
        variables = {**os.environ, **{f"HINDSIGHT_API_{name}": value for name, value in own.items()}}
        server = subprocess.Popen(["hindsight-api"], env=variables)
        while not _is_listening(self.port):
            if server.poll() is not None:
                raise RuntimeError("The server ended while starting.")
            time.sleep(0.2)

    def close(self) -> None:
        if hasattr(self, "postgres"):
            self.postgres.stop()

    def reply(self, prompt: Prompt) -> object:
        if prompt.schema == "FactExtractionResponse":
            unknown = dict.fromkeys(("when", "where", "who", "why"), "N/A")
            facts = facts_in(prompt.last)
            return {
                "facts": [{"what": f.text, **unknown, "fact_type": "world", "entities": [f[0], f[2]]} for f in facts]
            }
        if prompt.schema == "_Constrained":
            lines = re.findall(r"\b(F\d+)\b(.*)", prompt.last)
            new = {name: [fact.text for fact in facts_in(line)] for name, line in lines if facts_in(line)}
            return {
                "facts": [{"fact_id": n, "kind": "lasting", "adds": "yes", "new": texts} for n, texts in new.items()]
            }
        return None

    def write(self, fact: Fact, tenant: str) -> None:
        item = {"content": fact.text, "timestamp": fact.since.isoformat(), "document_id": f"d{EVERY.index(fact)}"}
        self._call("POST", f"{tenant}/memories", {"items": [item]})

    def correct(self, fact: Fact, tenant: str) -> None:
        raise ModelDecides("During consolidation the model says whether a new fact changes or ends an observation.")

    def read(self, query: str, tenant: str) -> list[str]:
        # Writes succeed even when the model's reply to consolidation is no longer understood.
        if not self._sql("select count(*) from memory_units where fact_type = 'observation'"):
            raise RuntimeError("Consolidation made no observation, so its prompt has probably changed.")
        return [found["text"] for found in self._call("POST", f"{tenant}/memories/recall", {"query": query})["results"]]

    def maintain(self, tenant: str) -> None:
        self._call("POST", f"{tenant}/consolidate", {})

    def delete(self, fact: Fact, tenant: str) -> None:
        self._call("DELETE", f"{tenant}/documents/d{EVERY.index(fact)}", None)

    def settle(self) -> None:
        """Its log is written after the reply, so quiet has to last."""
        quiet = 0
        while quiet < 4:
            busy = self._sql("select count(*) from async_operations where status in ('pending', 'processing')")
            quiet = 0 if busy else quiet + 1
            time.sleep(0.25)

    def dump(self) -> Iterator[Row]:
        keys = self._sql(_TABLES)
        parts = (f"""select '{table}' as name, to_json(t) as row from "{table}" t""" for table in keys)
        for found in self._sql(f"select json_agg(r) from ({' union all '.join(parts)}) r"):
            table, row = found["name"], found["row"]
            ends = [name for name in row if name.endswith(("_id", "_type"))] or list(row)
            yield Row(
                _TARGETS.get(table, "record"), table, " ".join(str(row[name]) for name in keys[table] or ends), row
            )

    def _call(self, method: str, path: str, body: object) -> Any:
        url, data = f"http://127.0.0.1:{self.port}/v1/default/banks/{path}", None if body is None else json.dumps(body)
        request = urllib.request.Request(url, data.encode() if data else None, {"Content-Type": "application/json"})
        request.method = method
        with urllib.request.urlopen(request) as reply:
            return json.load(reply)

    def _sql(self, query: str) -> Any:
        import psycopg2

        connection = psycopg2.connect(self.address)
        try:
            cursor = connection.cursor()
            cursor.execute(query)
            return cursor.fetchone()[0]
        finally:
            connection.close()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _is_listening(port: int) -> bool:
    with socket.socket() as attempt:
        return attempt.connect_ex(("127.0.0.1", port)) == 0
