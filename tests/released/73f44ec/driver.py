"""A driver as a user would write one: a list of facts, with a counter that each search raises."""

from collections.abc import Iterator

from vendorprobe.experiments.facts import Fact
from vendorprobe.experiments.protocol import Engine, Row

PACKAGE = ""


class Driver(Engine):
    def start(self) -> None:
        self.reads: dict[Fact, int] = {}

    def write(self, fact: Fact, tenant: str) -> None:
        self.reads[fact] = 0

    def read(self, query: str, tenant: str) -> list[str]:
        for fact in self.reads:
            self.reads[fact] += 1
        return [fact.text for fact in self.reads]

    def dump(self) -> Iterator[Row]:
        for fact, reads in self.reads.items():
            yield Row("record", "facts", fact.text, {"text": fact.text, "reads": reads})
            yield Row("edge", "links", fact.text, {"from": fact.subject, "to": fact.object})
