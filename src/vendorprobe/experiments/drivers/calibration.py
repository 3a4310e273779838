"""A small graph memory of our own, with faults that can be planted. Every experiment must first read it rightly.

It stores typed triples with validity windows, lets a new fact supersede a conflicting one, retrieves over two hops,
and ranks by a confidence that decays by half-life.
"""

import datetime
import itertools
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from vendorprobe.experiments.facts import Fact
from vendorprobe.experiments.protocol import Engine, Row

PACKAGE = ""
# reads: "nothing", "stamp" a record, "strengthen" the link between results, or "defer" that to maintenance.
SETTINGS: dict[str, Any] = {"reads": "nothing", "supersedes": True, "leaks": False, "leftover": False}
EDGES = True
NOTE = "This is vendorprobe's own calibration engine, not a product."

_HOPS, _RESULTS = 2, 4
_HALF_LIFE = datetime.timedelta(days=365)
_STEP = 0.4
# A subject has one of these at a time.
_EXCLUSIVE = ("lives in", "works at")


@dataclass
class _Triple:
    tenant: str
    subject: str
    relation: str
    object: str
    valid_from: datetime.datetime
    valid_to: datetime.datetime | None = None

    def confidence(self, moment: datetime.datetime) -> float:
        is_valid = self.valid_from <= moment and (self.valid_to is None or moment < self.valid_to)
        return float(0.5 ** ((moment - self.valid_from) / _HALF_LIFE)) if is_valid else 0.0


class Driver(Engine):
    def start(self) -> None:
        if self.settings["reads"] not in ("nothing", "stamp", "strengthen", "defer"):
            raise ValueError("`reads` must be nothing, stamp, strengthen or defer.")
        self.triples: dict[str, _Triple] = {}
        self.records: dict[str, dict[str, Any]] = {}
        self.links: dict[tuple[str, str], float] = {}
        self.pending: list[list[str]] = []

    def write(self, fact: Fact, tenant: str) -> None:
        for triple in self.triples.values() if self.settings["supersedes"] and fact.relation in _EXCLUSIVE else ():
            if (triple.tenant, triple.subject, triple.relation, triple.valid_to) == (tenant, *fact[:2], None):
                triple.valid_to = fact.since
        key = f"{tenant}: {fact.text}"
        self.triples[key] = _Triple(tenant, *fact)
        self.records[key] = {"text": fact.text, "reads": 0}

    def read(self, query: str, tenant: str) -> list[str]:
        return self.read_as_of(query, tenant, datetime.datetime.now(datetime.UTC))

    def read_as_of(self, query: str, tenant: str, moment: datetime.datetime) -> list[str]:
        visible = {k: t for k, t in self.triples.items() if t.tenant == tenant or self.settings["leaks"]}
        reached = {name for triple in visible.values() for name in (triple.subject, triple.object) if name in query}
        scores: dict[str, float] = {}
        for hop in range(_HOPS):
            near = {k: t for k, t in visible.items() if reached & {t.subject, t.object} and t.confidence(moment)}
            for key, triple in near.items():
                scores.setdefault(key, (triple.relation[:4] in query) - hop + triple.confidence(moment))
                reached |= {triple.subject, triple.object}
        found = sorted(scores, key=lambda key: -scores[key])[:_RESULTS]
        if self.settings["reads"] == "stamp":
            for key in found:
                self.records[key]["reads"] += 1
        elif self.settings["reads"] != "nothing":
            self.pending.append(sorted(found))
            if self.settings["reads"] == "strengthen":
                self.maintain(tenant)
        return [self.records[key]["text"] for key in found]

    def maintain(self, tenant: str) -> None:
        while self.pending:
            for pair in itertools.combinations(self.pending.pop(), 2):
                self.links[pair] = min(1.0, self.links.get(pair, 0) + _STEP)

    def delete(self, fact: Fact, tenant: str) -> None:
        key = f"{tenant}: {fact.text}"
        del self.triples[key]
        self.links = {pair: weight for pair, weight in self.links.items() if key not in pair}
        if not self.settings["leftover"]:
            del self.records[key]

    def dump(self) -> Iterator[Row]:
        names = {f"{t.tenant}: {name}": name for t in self.triples.values() for name in (t.subject, t.object)}
        yield from (Row("node", "entities", key, {"name": name}) for key, name in names.items())
        yield from (Row("edge", "triples", key, asdict(triple)) for key, triple in self.triples.items())
        yield from (Row("record", "records", key, record) for key, record in self.records.items())
        yield from (Row("log", "pending", str(index), {"found": keys}) for index, keys in enumerate(self.pending))
        # Any two triples of a tenant are linked, with no weight until they are read together.
        for one, other in itertools.combinations(sorted(self.triples), 2):
            if self.triples[one].tenant == self.triples[other].tenant:
                yield Row("edge", "links", f"{one} {other}", {"weight": self.links.get((one, other), 0.0)})
