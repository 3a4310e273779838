"""What Python programs do, and where the tracer says that they lead."""

import pytest

from tests.probes.trace.programs.python import program
from tests.support.tracing import links, reached, trace


@pytest.mark.parametrize("base", ["ABC", "Protocol"])
def test_a_call_through_an_interface_is_a_dispatch(base):
    implements = "(Backend)" if base == "ABC" else ""
    text = program(
        f"from abc import ABC\nfrom typing import Protocol\nclass Backend({base}):\n def mark(self): ...\n"
        f"class Real{implements}:\n def mark(self): Store().touch(1)\ndef search(b: Backend): b.mark()"
    )
    assert links(text, "search") == ["dispatch", "call"]


def test_a_chain_has_its_lines_conditions_table_and_fields():
    text = program("def search(s: Store, c):\n if not c.enabled: return\n if c.decay > 0:\n  s.touch(1)")
    (lead,) = trace(text, "search").leads
    assert [(step.function, step.line, step.guards) for step in lead.chain] == [
        ("search", 5, ("c.enabled", "c.decay > 0")),
        ("Store.touch", 9, ()),
    ]
    assert (lead.store, lead.action, lead.target, lead.fields) == ("SQL", "update", "notes", ("hits", "seen"))


def test_a_statement_passed_to_a_general_execute_belongs_to_who_wrote_it():
    text = """
    --- a.py
    import sqlite3
    class Db:
        def run(self, sql, *values): return self._go(sql, values)
        def _go(self, sql, values): return sqlite3.connect("a").execute(sql, values)
        def find(self): return self.run("SELECT * FROM notes")
        def touch(self, table): self.run(f"UPDATE {table} SET hits = 1")
        def forget(self): self.run("DELETE FROM notes")
        def both(self): self.find(), self.touch("notes"), self.forget()
    """
    assert reached(text, "Db.find") == []
    assert reached(text, "Db.both") == ["Db.forget", "Db.touch"]


ORM = """
--- a.py
from sqlalchemy import select, update
from sqlalchemy.orm import DeclarativeBase, Session
class Base(DeclarativeBase): pass
class Note(Base):
    __tablename__ = "notes"
    def bump(self): self.hits += 1
class User(Base):
    __tablename__ = "users"
def changed(db: Session):
    for note in db.query(Note).all(): note.hits += 1
    db.commit()
def by_method(db: Session):
    db.scalars(select(Note)).first().bump()
    db.commit()
def untyped(db):
    note = db.get(Note, 1)
    note.hits = 2
    db.commit()
def built(db: Session): db.execute(update(Note).values(hits=1))
def uncommitted(db: Session): db.get(Note, 1).hits = 2
def only_committed(db: Session):
    found = db.execute(select(Note)).scalars().all()
    db.commit()
    return found
def owner(db: Session):
    user = db.query(User).first()
    if not user:
        user = User()
        db.add(user)
        db.commit()
    return user
def with_owner(db: Session): return owner(db)
"""


@pytest.mark.parametrize(
    ("entry", "value"),
    [
        ("changed", ["changed"]),
        ("by_method", ["Note.bump"]),
        ("untyped", ["untyped"]),
        ("built", ["built"]),
        ("uncommitted", ["?"]),
        ("only_committed", []),
        ("with_owner", []),
    ],
)
def test_an_object_changed_and_committed_is_a_write(entry, value):
    assert reached(ORM, entry) == value


@pytest.mark.parametrize(
    ("code", "store"),
    [
        ("import redis\ndef f(): redis.Redis().pipeline().hincrby('a', 'b')", "Redis"),
        ("import redis\nL = \"redis.call('INCR', KEYS[1])\"\ndef f(): redis.Redis().eval(L, 1, 'a')", "Redis"),
        ("import redis\ns = redis.Redis().register_script(\"redis.call('SET', 1, 2)\")\ndef f(): s(keys=[1])", "Redis"),
        ("def f(session): session.run('MATCH (a)-[r:SEEN]->(b) SET r.weight = r.weight + 1')", "Cypher"),
        ("import pymongo\ndef f(): pymongo.MongoClient()['a']['b'].update_one({}, {})", "MongoDB"),
        ("import chromadb\ndef f(): chromadb.Client().get_collection('a').update(ids=[1])", "vector store"),
        ("from pathlib import Path\ndef f(): (Path('a') / 'b').write_text('c')", "file"),
        ("def f():\n with open('a', mode='a') as out: print(1, file=out)", "file"),
        ("from django.db import models\nclass N(models.Model): pass\ndef f(): N.objects.get(id=1).save()", "SQL"),
    ],
)
def test_each_kind_of_store_is_known(code, store):
    assert [(lead.store, lead.sure) for lead in trace(f"--- a.py\n{code}\n", "f").leads] == [(store, True)]


APART = """
--- a.py
import sqlite3, redis
db, kv = sqlite3.connect("a"), redis.Redis()
_cache = {}
def add(): db.execute("INSERT INTO notes (text) VALUES (?)")
def tables(): db.execute("CREATE TABLE IF NOT EXISTS notes (text)")
def migrate(): db.execute("UPDATE notes SET version = 2")
def get_or_create_user(): db.execute("INSERT INTO users (id) VALUES (1)")
def remember(q):
    _cache[q] = 1
    db.execute("INSERT INTO embedding_cache (q) VALUES (?)")
def recent(q): return kv.get(q) or kv.setex(q, 60, 1)
def search(q): tables(), migrate(), get_or_create_user(), remember(q), recent(q)
def ensure_fresh(): db.execute("UPDATE notes SET seen = 1")
def link(): db.execute("INSERT OR IGNORE INTO edges (a, b) VALUES (1, 2)")
def connect_results(): db.execute("INSERT INTO together (a, b) VALUES (1, 2)")
def migrate_to_archive(): db.execute("DELETE FROM recent")
def recall(): ensure_fresh(), link(), connect_results(), migrate_to_archive()
"""


def test_setting_up_and_caches_are_listed_apart():
    found = trace(APART, "search", "add")
    assert not found.leads
    assert {(lead.chain[-1].function, lead.apart) for lead in found.apart} == {
        ("tables", "setup"),
        ("migrate", "setup"),
        ("get_or_create_user", "setup"),
        ("remember", "cache"),
        ("recent", "cache"),
    }


def test_a_write_that_only_looks_like_setting_up_counts_and_the_controls_table_comes_first():
    assert [lead.chain[-1].function for lead in trace(APART, "recall", "add").leads] == [
        "ensure_fresh",
        "link",
        "connect_results",
        "migrate_to_archive",
    ]


IN_MEMORY = """
--- a.py
class Shelf:
    def __init__(self): self.notes, self.searches = {}, 0
    def add(self, id, note): self.notes[id] = note
    def search(self):
        hits = [note for note in self.notes.values()]
        for note in sorted(hits): note["hits"] += 1
    def peek(self):
        self.searches += 1
        copies = [dict(note) for note in self.notes.values()]
        for copy in copies: copy["score"] = 1
"""


def test_memory_is_the_store_if_the_control_fills_it():
    assert reached(IN_MEMORY, "Shelf.search", "Shelf.add") == ["Shelf.search"]
    assert reached(IN_MEMORY, "Shelf.peek", "Shelf.add") == []


def test_a_route_is_named_by_its_string_or_its_line():
    text = program("import flask\napp = flask.Flask('a')\n@app.post('/find')\ndef f(): Store().touch(1)")
    assert reached(text, "/find") == reached(text, "POST /find") == reached(text, "5") == ["Store.touch"]


@pytest.mark.parametrize(
    ("effect", "code"),
    [
        ("network", "import httpx\ndef f(): httpx.Client().post('a')"),
        ("processes", "import subprocess\ndef f(): subprocess.run('a')"),
    ],
)
def test_other_effects_are_not_writes(effect, code):
    assert reached(f"--- a.py\n{code}\n", "f", effect=effect) == ["f"]
    assert reached(f"--- a.py\n{code}\n", "f") == []
