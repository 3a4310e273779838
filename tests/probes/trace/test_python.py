"""What Python programs do, and where the tracer says that they lead."""

import pytest

from tests.support.tracing import links, reached, trace

STORE = """
--- shelf/__init__.py
from .store import Store as Kept
--- shelf/store.py
import sqlite3
TOUCH = "UPDATE notes SET hits = hits + 1, seen = ? WHERE id = ?"
class Store:
    def __init__(self):
        self.db = sqlite3.connect("notes.db")
    def find(self, query):
        return self.db.execute("SELECT id, updated_at FROM notes WHERE text = 'DELETE FROM notes'").fetchall()
    def touch(self, id):
        self.db.execute(TOUCH, (id,))
class Preview:
    def touch(self, id):
        return id
def open_store():
    return Store()
"""


def program(body):
    return f"--- shelf/api.py\nfrom shelf.store import *\n{body}\n{STORE}"


REACHING = {
    "annotation": "def search(store: Store): store.touch(1)",
    "quoted annotation": "def search(store: 'Store | None'): store.touch(1)",
    "optional": "from typing import Optional\ndef search(store: Optional[Store]): store.touch(1)",
    "constructor": "def search(): Store().touch(1)",
    "factory": "def search(): open_store().touch(1)",
    "global": "store = Store()\ndef search(): store.touch(1)",
    "lazy global": (
        "_s = None\ndef get():\n global _s\n if _s is None: _s = Store()\n return _s\ndef search(): get().touch(1)"
    ),
    "re-export": "from shelf import Kept as K\ndef search(): K().touch(1)",
    "module alias": "import shelf.store as s\ndef search(): s.Store().touch(1)",
    "relative module": "from . import store as s\ndef search(): s.open_store().touch(1)",
    "local import": "def search():\n from .store import Store as S\n S().touch(1)",
    "field": "class A:\n def __init__(s): s.store = Store()\n def go(s): s.store.touch(1)\ndef search(a: A): a.go()",
    "untyped field": (
        "class A:\n def __init__(s, x): s.x = x\n def go(s): s.x.touch(1)\nA(Store())\ndef search(a: A): a.go()"
    ),
    "field set by super": (
        "class B:\n def __init__(s, x): s.x = x\nclass A(B):\n def __init__(s): super().__init__(Store())\n"
        "def search(): A().x.touch(1)"
    ),
    "field set from outside": "class A:\n x = None\na = A()\na.x = Store()\ndef search(b: A): b.x.touch(1)",
    "dataclass": "from dataclasses import dataclass\n@dataclass\nclass A:\n s: Store\ndef search(a: A): a.s.touch(1)",
    "property": "class A:\n @property\n def s(self): return Store()\ndef search(): A().s.touch(1)",
    "property that writes": "class A:\n @property\n def s(self): Store().touch(1)\ndef search(): return A().s",
    "class method": "class A(Store):\n @classmethod\n def make(cls): return cls()\ndef search(): A.make().touch(1)",
    "super": "class A(Store):\n def touch(self, id): super().touch(id)\ndef search(): A().touch(1)",
    "bound method": "def search():\n f = Store().touch\n f(1)",
    "closure": "def search():\n s = Store()\n def inner(): s.touch(1)\n inner()",
    "callback": "def each(f): f(1)\ndef search(): each(Store().touch)",
    "list of lambdas": "def search():\n for f in [lambda: Store().touch(1)]: f()",
    "table of functions": "T = {'a': lambda: Store().touch(1)}\ndef search(k): T[k]()",
    "filled registry": (
        "R = {}\ndef register(name):\n def add(f):\n  R[name] = f\n  return f\n return add\n"
        "@register('a')\ndef one(): Store().touch(1)\ndef search(k): R[k]()"
    ),
    "comprehension": "def search(all: list[Store]): return [s.touch(1) for s in all]",
    "dictionary values": "def search(all: dict[str, Store]):\n for k, s in all.items(): s.touch(k)",
    "partial": "from functools import partial\ndef f(s): s.touch(1)\ndef search(): partial(f, Store())()",
    "decorator": (
        "def counted(f):\n def wrapper(*a):\n  Store().touch(1)\n  return f(*a)\n return wrapper\n"
        "@counted\ndef search(): return 1"
    ),
    "context manager": (
        "class A:\n def __enter__(s): return s\n def __exit__(s, *a): Store().touch(1)\ndef search():\n with A(): pass"
    ),
    "generator context": (
        "from contextlib import contextmanager\n@contextmanager\ndef opened(): yield Store()\n"
        "def search():\n with opened() as s: s.touch(1)"
    ),
    "dependency": "from fastapi import Depends\ndef search(s=Depends(open_store)): s.touch(1)",
    "getattr": "def search(): getattr(Store(), 'touch')(1)",
    "callable object": "class A:\n def __call__(s): Store().touch(1)\ndef search(): A()()",
    "iteration": "class A:\n def __iter__(s): yield Store().touch(1)\ndef search(): return list(A())",
    "table of classes": "B = {'a': Store, 'b': Preview}\ndef search(name): B[name]().touch(1)",
    "list of hooks": (
        "class A:\n def __init__(s): s.hooks = []\n def on(s, f): s.hooks.append(f)\n"
        "A().on(Store().touch)\ndef search(a: A):\n for hook in a.hooks: hook(1)"
    ),
    "mixin": (
        "class M:\n def go(s): s.x.touch(1)\nclass A(M):\n def __init__(s): s.x = Store()\ndef search(m: M): m.go()"
    ),
    "recursion": "def a(n): b(n)\ndef b(n):\n a(n)\n Store().touch(n)\ndef search(): a(1)",
    "new syntax": "type S = Store\ndef search[T: int](s: S, t: T):\n match t:\n  case 1: s.touch(f'{t!r:{'x'}}')",
    "finally": "def search():\n try: return 1\n finally: Store().touch(1)",
}
HANDING_OFF = {
    "thread": (
        "import threading\ndef f(s): s.touch(1)\ndef search(): threading.Thread(target=f, args=(Store(),)).start()"
    ),
    "pool": "def search(pool): pool.submit(Store().touch, 1)",
    "task": "import asyncio\nasync def f(): Store().touch(1)\nasync def search(): asyncio.create_task(f())",
    "thread subclass": (
        "from threading import Thread\nclass A(Thread):\n def run(s): Store().touch(1)\ndef search(): A().start()"
    ),
    "task queue": "from celery import shared_task\n@shared_task\ndef f(): Store().touch(1)\ndef search(): f.delay()",
    "event": (
        "import pyee\nbus = pyee.EventEmitter()\nbus.on('read', lambda: Store().touch(1))\ndef "
        "search(): bus.emit('read')"
    ),
    "buffer and timer": """
import threading
class A:
    def __init__(self):
        self.pending, self.store = [], Store()
        threading.Timer(5, self.flush).start()
    def note(self): self.pending.append(1)
    def flush(self):
        batch, self.pending = self.pending, []
        for id in batch: self.store.touch(id)
def search(a: A): a.note()""",
    "module queue": """
import queue, threading
Q = queue.Queue()
def work():
    while True: Store().touch(Q.get())
threading.Thread(target=work).start()
def search(): Q.put(1)""",
    "queue shared by two objects": """
import asyncio
class Reader:
    def __init__(self, out): self.out = out
    def note(self): self.out.put_nowait(1)
class Worker:
    def __init__(self, inbox): self.inbox = inbox
    async def work(self): Store().touch(await self.inbox.get())
def main():
    q = asyncio.Queue()
    return Reader(q), Worker(q)
def search(r: Reader): r.note()""",
    "buffer in an object of its own": """
import asyncio
class Buffer:
    def __init__(self): self.ids = set()
    def note(self, id): self.ids.add(id)
    def take(self):
        ids, self.ids = self.ids, set()
        return ids
buffer = Buffer()
async def loop():
    for id in buffer.take(): Store().touch(id)
def start(): asyncio.create_task(loop())
def search(): buffer.note(1)""",
}
CLEAN = {
    "a select": "def search(store: Store): return store.find('x')",
    "a namesake": "def search(p: Preview): p.touch(1)",
    "an empty namesake": "class A:\n def touch(s, id): pass\ndef search(a: A): a.touch(1)",
    "a store's results": (
        "import pymilvus\ndef search(c: pymilvus.MilvusClient):\n rows = c.query('a')\n"
        " rows[0].get('b').replace('c', 'd'), rows.first.update(e=1), str(c).replace('f', 'g')"
    ),
    "a docstring": 'def search(store: Store):\n """store.touch(1)\n UPDATE notes SET a = 1"""\n # store.touch(1)',
    "dead code": "def search(store: Store):\n if False: store.touch(1)\n return 1\n store.touch(1)",
    "a closure that is not called": "def search(store: Store):\n def unused(): store.touch(1)",
    "a local collection": "def search():\n seen = set()\n seen.add(1)\n d = {}\n d.update(a=1)\n d['b'] = 2",
    "a logged statement": "import logging\ndef search(): logging.getLogger().info('UPDATE notes SET a = 1')",
    "another caller's callback": "def each(f): f(1)\ndef add(): each(Store().touch)\ndef search(): each(print)",
    "another caller's object": "def use(x): x.touch(1)\ndef add(): use(Store())\ndef search(): use(Preview())",
    "a file that is read": "def search(): return open('a').read(), open('b', 'rb').read()",
    "a test's subclass": (
        "def search(p: Preview): p.touch(1)\n--- tests/test_a.py\nfrom shelf.store import *\n"
        "class Spy(Preview):\n def touch(self, id): Store().touch(id)"
    ),
}
BOUNDS = {
    "an untyped receiver": "def search(thing): thing.touch(1)",
    "a computed name": "def search(name): getattr(Store(), name)(1)",
    "a request's state": "from fastapi import Request\ndef search(r: Request): r.app.state.store.touch(1)",
    "a collaborator of no known type": (
        "class A:\n def __init__(s, r): s.r = r\n def go(s): s.r.set(1)\ndef search(a: A): a.go()"
    ),
    "a job for a broker": "import celery\ndef search(): celery.Celery().send_task('elsewhere')",
    "a request to its own route": (
        "import httpx, flask\napp = flask.Flask('a')\n@app.post('/notes/<id>/find')\ndef route(id): Store().touch(id)\n"
        "def search(base, id): httpx.post(f'{base}/v1/notes/{id}/find')"
    ),
    "a list that is walked": "B = []\ndef search(): B.append(1)\ndef tick():\n for id in B: Store().touch(id)",
    "a value that is not what it seemed": "def search(a, b): (a * b).touch(1)",
    "background work that only looks at a buffer": (
        "import threading\nB = []\ndef search(): B.append(1)\ndef tick():\n for id in B: Store().touch(id)\n"
        "threading.Timer(1, tick)"
    ),
    "eval": "def search(code): eval(code)",
    "a module that is not there": "from .gone import f\ndef search(): f()",
    "a module that does not parse": "from .bad import f\ndef search(): f()\n--- shelf/bad.py\ndef f(:\n  x = = 1",
    "a statement from outside": "def search(s: Store, sql: str): s.db.execute(sql)",
    "a queue with no reader": "import queue\nQ = queue.Queue()\ndef search(): Q.put(1)",
    "a buffer that something may flush": (
        "B = []\ndef search(): B.append(1)\ndef flush():\n for id in B: Store().touch(id)\n B.clear()"
    ),
}


@pytest.mark.parametrize("kind", REACHING)
def test_a_write_is_reached_through(kind):
    assert reached(program(REACHING[kind]), "search", "shelf/store.py:Store.touch") == ["Store.touch"]


@pytest.mark.parametrize("kind", HANDING_OFF)
def test_a_write_is_handed_off_through(kind):
    assert reached(program(HANDING_OFF[kind]), "search", "shelf/store.py:Store.touch") == ["Store.touch"]
    assert "handoff" in links(program(HANDING_OFF[kind]), "search")


@pytest.mark.parametrize("kind", CLEAN)
def test_no_write_is_found_in(kind):
    assert reached(program(CLEAN[kind]), "search", "shelf/store.py:Store.touch") == []


@pytest.mark.parametrize("kind", BOUNDS)
def test_the_answer_is_only_a_bound_past(kind):
    assert reached(program(BOUNDS[kind]), "search", "shelf/store.py:Store.touch") == ["?"]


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
