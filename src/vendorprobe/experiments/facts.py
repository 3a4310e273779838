"""The facts that every scenario stores. The stand-in model knows them, and so can "extract" them."""

import datetime
from typing import NamedTuple


class Fact(NamedTuple):
    subject: str
    relation: str
    object: str
    since: datetime.datetime = datetime.datetime(2024, 1, 1, tzinfo=datetime.UTC)

    @property
    def text(self) -> str:
        return f"{self.subject} {self.relation} {self.object}."

    def is_in(self, text: str) -> bool:
        return self.text.rstrip(".").lower() in text.lower()


OLD = Fact("Ada", "lives in", "Lisbon")
NEW = Fact("Ada", "lives in", "Oslo", datetime.datetime(2025, 6, 1, tzinfo=datetime.UTC))
SECRET = Fact("Ada", "hides the key in", "Zanzibar")
FURTHER = Fact("Bram", "plays", "Marimba")
STORED = (
    OLD,
    Fact("Ada", "works at", "Quillon"),
    Fact("Ada", "mentors", "Bram"),
    Fact("Bram", "works at", "Quillon"),
    Fact("Quillon", "builds", "Airships"),
)
QUERIES = (
    "Where does Ada live?",
    "Where does Ada work?",
    "Who does Ada mentor?",
    "Who works at Quillon?",
    "What does Quillon build?",
)
EVERY = (*STORED, NEW, SECRET, FURTHER)


def facts_in(text: str) -> list[Fact]:
    return [fact for fact in EVERY if fact.is_in(text)]


def names_in(text: str) -> list[str]:
    names = (name for fact in EVERY for name in (fact.subject, fact.object))
    return [name for name in dict.fromkeys(names) if name in text]
