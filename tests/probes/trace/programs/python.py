"""Small Python programs around one store, by the answer that each should get."""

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
CONTROL = "shelf/store.py:Store.touch"
ENTRY = "search"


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
