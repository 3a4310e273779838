"""graphiti-core, on embedded Kuzu."""

import asyncio
import datetime
import re
from collections.abc import Iterator
from typing import Any

from vendorprobe.experiments.facts import NEW, OLD, Fact, facts_in, names_in
from vendorprobe.experiments.protocol import Engine, Prompt, Row, Target

PACKAGE = "graphiti-core"
EXTRAS = ["kuzu"]
# It imports httpx, which newer releases of openai no longer bring.
REQUIREMENTS = ["httpx"]
ENVIRONMENT = {"GRAPHITI_TELEMETRY_ENABLED": "false"}
# The name of a recipe for search_(), such as "COMBINED_HYBRID_SEARCH_CROSS_ENCODER". Empty: plain search().
SETTINGS = {"recipe": ""}
EDGES = True
NOTE = "Store: embedded Kuzu, which Graphiti has deprecated. The scripted model reports a contradiction when asked."

# Kuzu has no index on relationships, so Graphiti stores a fact's edge as a node.
_TARGETS: dict[str, Target] = {"RelatesToNode_": "edge", "Episodic": "record"}


class Driver(Engine):
    def start(self) -> None:
        from graphiti_core import Graphiti
        from graphiti_core.driver.kuzu_driver import KuzuDriver
        from graphiti_core.graph_queries import get_fulltext_indices

        self.wait = asyncio.new_event_loop().run_until_complete
        self.kuzu = KuzuDriver(str(self.folder / "graph"))
        # build_indices_and_constraints does nothing on Kuzu.
        for statement in get_fulltext_indices(self.kuzu.provider):
            self._query(statement)
        self.graphiti = Graphiti(graph_driver=self.kuzu)
        self.episodes: dict[Fact, str] = {}

    def reply(self, prompt: Prompt) -> object:
        message = prompt.between("<CURRENT MESSAGE>", "</CURRENT") + prompt.between("<CURRENT_MESSAGE>", "</CURRENT")
        if prompt.schema == "ExtractedEntities":
            return {"extracted_entities": [{"name": name, "entity_type_id": 0} for name in names_in(message)]}
        if prompt.schema == "ExtractedEdges":
            return {"edges": [_edge(fact) for fact in facts_in(message)]}
        if prompt.schema == "EdgeDuplicate" and NEW.is_in(prompt.between("<NEW FACT>", "</NEW FACT>")):
            listed = re.findall(r"idx\W+(\d+)\W+fact\W+([^'\"]+)", prompt.text)
            return {"duplicate_facts": [], "contradicted_facts": [int(n) for n, text in listed if OLD.is_in(text)]}
        return None

    def write(self, fact: Fact, tenant: str) -> None:
        self.kuzu._database = tenant  # add_episode reads it, and the Kuzu driver never sets it
        added = self.wait(self.graphiti.add_episode("fact", fact.text, "experiment", fact.since, group_id=tenant))
        self.episodes[fact] = added.episode.uuid

    def read(self, query: str, tenant: str, only: Any = None) -> list[str]:
        from graphiti_core.search import search_config_recipes

        self.kuzu._database = tenant
        if name := self.settings["recipe"]:
            recipe = getattr(search_config_recipes, name)
            edges = self.wait(self.graphiti.search_(query, recipe, group_ids=[tenant], search_filter=only)).edges
        else:
            edges = self.wait(self.graphiti.search(query, group_ids=[tenant], search_filter=only))
        return [edge.fact for edge in edges]

    def read_as_of(self, query: str, tenant: str, moment: datetime.datetime) -> list[str]:
        from graphiti_core.search.search_filters import ComparisonOperator, DateFilter, SearchFilters

        begun = DateFilter(date=moment, comparison_operator=ComparisonOperator.less_than_equal)
        ended_later = DateFilter(date=moment, comparison_operator=ComparisonOperator.greater_than)
        not_ended = DateFilter(comparison_operator=ComparisonOperator.is_null)
        return self.read(query, tenant, SearchFilters(valid_at=[[begun]], invalid_at=[[ended_later], [not_ended]]))

    def delete(self, fact: Fact, tenant: str) -> None:
        self.wait(self.graphiti.remove_episode(self.episodes[fact]))

    def dump(self) -> Iterator[Row]:
        for found in self._query("MATCH (n) RETURN n"):
            label = found["n"]["_label"]
            yield Row(_TARGETS.get(label, "node"), label, found["n"]["uuid"], _fields(found["n"]))
        for found in self._query("MATCH (a)-[r]->(b) RETURN a.uuid AS a, r, b.uuid AS b"):
            key = f"{found['a']} {found['b']} {found['r'].get('uuid')}"
            yield Row("edge", found["r"]["_label"], key, _fields(found["r"]))

    def _query(self, statement: str) -> Any:
        return self.wait(self.kuzu.execute_query(statement))[0]


def _edge(fact: Fact) -> dict[str, str]:
    return {
        "source_entity_name": fact.subject,
        "target_entity_name": fact.object,
        "relation_type": fact.relation.upper().replace(" ", "_"),
        "fact": fact.text,
        "valid_at": fact.since.isoformat(),
    }


def _fields(element: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in element.items() if not name.startswith("_") and value is not None}
