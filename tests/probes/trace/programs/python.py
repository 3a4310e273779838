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
    "lines joined by backslashes": (
        "def search(a):\n store = Store() \\\n  if a \\\n  else None\n store \\\n  .touch(1)"
    ),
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
    "elif": ("def search(s: Store, m):\n if m == 1: pass\n elif m == 2: s.touch(1)\n else: return"),
    "else": "def search(s: Store, m):\n if m: pass\n else: s.touch(1)",
    "except": ("def search(s: Store):\n try: s.find(1)\n except (KeyError, OSError) as e: s.touch(str(e))"),
    "conditional expression": "def search(m): (Preview() if m else Store()).touch(1)",
    "default by or": "def search(s=None): (s or Store()).touch(1)",
    "walrus": "def search():\n if s := open_store(): s.touch(1)",
    "cast": "from typing import cast\ndef search(s): cast(Store, s).touch(1)",
    "annotated field": ("class A:\n def __init__(s, x): s.x: Store = x\ndef search(a: A): a.x.touch(1)"),
    "qualified generic": (
        "import typing as t\nfrom shelf import store\ndef search(a: t.List[store.Store]): a[0].touch(1)"
    ),
    "union": ("from typing import Union\ndef search(s: Union[Preview, Store]): s.touch(1)"),
    "module's type alias": (
        "from typing import Annotated\nDb = Annotated[Store, 'kept']\ndef search(s: Db): s.touch(1)"
    ),
    "tuple annotation": "def search(all: tuple[Store, ...]): all[0].touch(1)",
    "starred target": ("def search():\n first, *rest = Preview(), Store()\n for s in rest: s.touch(1)"),
    "target after a star": ("def search():\n *rest, last = Preview(), Preview(), Store()\n last.touch(1)"),
    "slice": "def search(all: list[Store]):\n for s in all[:3]: s.touch(1)",
    "joined lists": "def search():\n for s in [Preview()] + [Store()]: s.touch(1)",
    "spread into a tuple": ("def search(all: list[Store]):\n for s in (Preview(), *all): s.touch(1)"),
    "filtered comprehension": "def search(all: list[Store]): return [s for s in all if s.touch(1)]",
    "keyword argument": "def f(id, *, s): s.touch(id)\ndef search(): f(1, s=Store())",
    "spread keywords": ("def f(id, s): s.touch(id)\ndef g(**more): f(1, **more)\ndef search(): g(s=Store())"),
    "spread arguments": "def f(s): s.touch(1)\ndef g(*a): f(*a)\ndef search(): g(Store())",
    "default argument": "def f(s=Store()): s.touch(1)\ndef search(): f()",
    "partial with a keyword": (
        "from functools import partial\ndef f(s=None): s.touch(1)\ndef search(): partial(f, s=Store())()"
    ),
    "merged dictionaries": ("A = {'a': Store}\nB = {**A, 'b': Preview}\ndef search(): B['a']().touch(1)"),
    "overridden entry": ("A = {'a': Store}\nB = {'a': Preview, **A}\ndef search(): B['a']().touch(1)"),
    "table made by dict": "T = dict(a=Store)\ndef search(k): T[k]().touch(1)",
    "table updated": ("T = {'a': Preview}\nT.update({'b': Store})\ndef search(k): T[k]().touch(1)"),
    "own class": ("class A(Store):\n def go(s): type(s)().touch(1)\ndef search(): A().go()"),
    "name held in a variable": "def f(name): getattr(Store(), name)(1)\ndef search(): f('touch')",
    "method under a second name": ("class A:\n def go(s): Store().touch(1)\n run = go\ndef search(): A().run()"),
    "nested class": ("class A:\n class Inner(Store): pass\ndef search(): A.Inner().touch(1)"),
    "method under a condition": (
        "import sys\nclass A:\n if sys.platform:\n  def go(s): Store().touch(1)\ndef search(): A().go()"
    ),
    "overload": (
        "from typing import overload\n@overload\ndef f(x: int): ...\ndef f(x): Store().touch(x)\ndef search(): f(1)"
    ),
    "generic class": """
from typing import Generic, TypeVar
T = TypeVar('T')
class A(Store, Generic[T]): pass
def search(): A[int]().touch(1)""",
    "enumerate": ("def search(all: list[Store]):\n for i, s in enumerate(all): s.touch(i)"),
    "zip": ("def search(ids, all: list[Store]):\n for i, s in zip(ids, all): s.touch(i)"),
    "next": "def search(all: list[Store]): next(iter(all)).touch(1)",
    "deep copy": "import copy\ndef search(s: Store): copy.deepcopy(s).touch(1)",
    "gather": """
import asyncio
async def f(): return Store()
async def g(): return Preview()
async def search():
 p, s = await asyncio.gather(g(), f())
 s.touch(1)""",
    "dictionary of lists": """
from collections import defaultdict
H = defaultdict(list)
H['read'].append(Store().touch)
def search():
 for h in H['read']: h(1)""",
    "dictionary of made objects": (
        "from collections import defaultdict\nS = defaultdict(Store)\ndef search(user): S[user].touch(1)"
    ),
    "default factory": """
from dataclasses import dataclass, field
@dataclass
class A:
 s: object = field(default_factory=lambda: Store())
def search(): A().s.touch(1)""",
    "class as a default factory": """
from pydantic import BaseModel, Field
class A(BaseModel):
 s: object = Field(default_factory=Store)
def search(): A().s.touch(1)""",
    "field given by position": """
from dataclasses import dataclass
@dataclass
class A:
 n: int
 s: object
def search(): A(1, Store()).s.touch(1)""",
    "class attribute set later": "class A:\n s: Store\ndef search(): A.s.touch(1)",
    "callable property": ("class A:\n @property\n def mark(s): return Store().touch\ndef search(): A().mark(1)"),
    "setter": """
class A:
 @property
 def n(s): return 1
 @n.setter
 def n(s, v): Store().touch(v)
def search(a: A): a.n = 2""",
    "item assignment": ("class A:\n def __setitem__(s, k, v): Store().touch(k)\ndef search(a: A): a[1] = 2"),
    "item deletion": ("class A:\n def __delitem__(s, k): Store().touch(k)\ndef search(a: A): del a[1]"),
    "item of an object": ("class A:\n def __getitem__(s, k): return Store()\ndef search(a: A, k): a[k].touch(1)"),
    "membership test": ("class A:\n def __contains__(s, k): Store().touch(k)\ndef search(a: A): return 1 in a"),
    "entered object": ("class A:\n def __enter__(s): return Store()\ndef search():\n with A() as s: s.touch(1)"),
    "second base": (
        "class A:\n def touch(s, id): super().touch(id)\nclass B(A, Store): pass\ndef search(): B().touch(1)"
    ),
    "class given to map": (
        "class A:\n def __init__(s, id): Store().touch(id)\ndef search(ids): return list(map(A, ids))"
    ),
    "callable object given to a library": (
        "class A:\n def __call__(s, id): Store().touch(id)\ndef search(ids): return sorted(ids, key=A())"
    ),
    "class as a decorator": """
class counted:
 def __init__(s, f): s.f = f
 def __call__(s): return Store().touch(s.f())
@counted
def find(): return 1
def search(): find()""",
    "registry filled by another module": """
from .plugins import R
def search(k): R[k]().touch(1)
--- shelf/plugins.py
R = {}
--- shelf/disk.py
from .plugins import R
from .store import Store
R['disk'] = Store""",
    "registry with a default, filled by another module": """
from .plugins import R
def search(k): R[k]().touch(1)
--- shelf/plugins.py
from .store import Preview
R = {'preview': Preview}
--- shelf/disk.py
from .plugins import R
from .store import Store
R['disk'] = Store""",
    "classes registered by a decorator": """
R = {}
def register(name):
 def add(cls):
  R[name] = cls
  return cls
 return add
@register('a')
class A(Store): pass
def make(name): return R[name]()
def search(k): make(k).touch(1)""",
    "classes registered under a test": """
from typing import Any, Callable
class Registry:
 _adapters: dict[Callable[[Any], bool], type[Any]] = {}
 @classmethod
 def register(cls, test):
  def add(found: type[Any]):
   cls._adapters[test] = found
   return found
  return add
 def make(self, x):
  for test, found in self._adapters.items():
   if test(x): return found()
@Registry.register(lambda x: True)
class A(Store): pass
def search(k): Registry().make(k).touch(1)""",
    "classes registered in an object": """
class Registry:
 def __init__(self): self.all = {}
 def register(self, found):
  self.all[found.__name__] = found
  return found
backends = Registry()
@backends.register
class A(Store): pass
def search(k): backends.all.get(k)().touch(1)""",
    "namespace package": """
from extras.marks import mark
def search(): mark()
--- extras/marks.py
from shelf.store import Store
def mark(): Store().touch(1)""",
    "module patched from outside": """
from . import hooks
hooks.after = Store().touch
def search(): hooks.run()
--- shelf/hooks.py
def after(id): pass
def run(): after(1)""",
    "registry filled through a package": """
from .plugins import R
def search(k): R[k]().touch(1)
--- shelf/plugins/__init__.py
from .table import R
--- shelf/plugins/table.py
R = {}
--- shelf/disk.py
from . import plugins, store
plugins.R.update({'disk': store.Store})""",
    "class as a dependency": ("from fastapi import Depends\ndef search(s=Depends(Store)): s.touch(1)"),
    "callable object as a decorator": (
        "class Counted:\n def __call__(s, f): return lambda: Store().touch(f())\n@Counted()\ndef search(): return 1"
    ),
    "classes registered in a class": """
class Registry:
 _all: dict[str, type] = {}
 @classmethod
 def register(cls, name):
  def add(found):
   cls._all[name] = found
   return found
  return add
 def make(self, name): return self._all[name]()
class Other:
 def touch(self, id): open('a', 'w')
@Registry.register('a')
class A(Store): pass
def search(r: Registry, k): r.make(k).touch(1)""",
    "merged by an operator": "T = {'a': Preview} | {'b': Store}\ndef search(k): T[k]().touch(1)",
    "variable of the function around": (
        "def search():\n s = None\n def connect():\n  nonlocal s\n  s = Store()\n connect()\n s.touch(1)\n del s"
    ),
    "base that skips a generation": (
        "class A(Store): pass\nclass B(A):\n def touch(s, id): super().touch(id)\ndef search(): B().touch(1)"
    ),
    "field with a description": """
from pydantic import BaseModel, Field
class A(BaseModel):
 s: Store | object = Field(description='kept')
def search(a: A): a.s.touch(1)""",
    "class method that registers": """
class A:
 @classmethod
 def connect(cls): cls.s = cls.make()
 @staticmethod
 def make(): return Store()
def search(): A.s.touch(1)""",
    "element of a slice": ("def search():\n first, second = [Store(), Store(), Store()][1:]\n second.touch(1)"),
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
    "thread given keywords": """
from threading import Thread
def f(s=None): s.touch(1)
def search(): Thread(target=f, kwargs={'s': Store()}).start()""",
    "queue in a dataclass": """
import asyncio, dataclasses
@dataclasses.dataclass
class A:
    q: asyncio.Queue = dataclasses.field(default_factory=asyncio.Queue)
    async def work(self): Store().touch(await self.q.get())
def search(a: A): a.q.put_nowait(1)""",
    "buffer that a thread's subclass drains": """
import threading
B = []
class Worker(threading.Thread):
    def run(self):
        while B: Store().touch(B.pop())
def search(): B.append(1)""",
    "buffer given to two objects": """
import threading
class Reader:
    def __init__(self, out): self.out = out
    def note(self): self.out.append(1)
def work(inbox):
    while inbox: Store().touch(inbox.pop())
def main():
    shared = []
    threading.Thread(target=work, args=(shared,)).start()
    return Reader(shared)
def search(r: Reader): r.note()""",
    "pool given keywords": ("def f(after=None): after(1)\ndef search(pool): pool.submit(f, after=Store().touch)"),
    "buffer of another module": """
from . import pending
def search(): pending.ids.append(1)
--- shelf/pending.py
ids = []
--- shelf/worker.py
import threading
from . import pending, store
def work():
 while len(pending.ids): store.Store().touch(pending.ids.pop())
def start(): threading.Thread(target=work).start()""",
}
CLEAN = {
    "a cache that drops its oldest entry": """
import collections
class Embedder:
    def __init__(self): self._cache = collections.OrderedDict()
    def embed(self, text):
        if text in self._cache:
            self._cache.move_to_end(text)
        self._cache[text] = vector = [text]
        if len(self._cache) > 9:
            self._cache.popitem(last=False)
        return Preview()
embedder = Embedder()
def add(text): Store().touch(embedder.embed(text))
def search(text): embedder.embed(text)""",
    "a change to a document that was found": """
import pymongo
def search():
    for note in pymongo.MongoClient().db.notes.find().limit(5):
        note["seen"].replace(tzinfo=None)
        note.update(score=1)""",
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
    "keywords that are popped": """
class Options:
 def pop(self, key, default=None): Store().touch(key)
def search(**options): return options.pop('a', None)""",
    "a computed name that fits no write": "def search(kind): return getattr(Store(), f'fi{kind}')('a')",
    "a library's base class": """
import pydantic
class A(pydantic.BaseModel):
 def __init__(s): super().__init__()
def search(): return A().model_dump()""",
    "a library's wildcard": (
        "from .maths import floor\ndef search(): floor(1)\n--- shelf/maths.py\nfrom math import *"
    ),
    "a module's template": "T = {'a': {'n': 1}}\ndef search():\n row = T['a']\n row['n'] = 2",
    "a flag": "ready = False\ndef search():\n global ready\n ready = True",
    "an untyped dictionary's pop": """
class NoteRepository:
 def pop(self, key, default=None): Store().touch(key)
def search(session): return session.pop('a', None)""",
    "a store's settings that are popped": """
class NoteRepository:
 def pop(self, key): Store().touch(key)
def search(db_config): return db_config.pop('url')""",
    "a cursor's execute": """
class Job:
 def execute(self, payload: dict): Store().touch(1)
def search(conn): conn.cursor().execute('SELECT 1')""",
    "a function named as a wrapper's method": """
from contextvars import ContextVar
current: ContextVar[Preview] = ContextVar('a')
def reset(token): Store().touch(1)
def search(): current.reset(1)""",
    "another module's namesake of a registry": """
R = {'a': Preview}
def search(k): R[k]().touch(1)
--- shelf/other.py
from .store import Store
from .third import R
R['b'] = Store
--- shelf/third.py
R = {}""",
    "a class that is only looked at": (
        "class A:\n def __init__(s): Store().touch(1)\ndef search(x): return issubclass(x, A)"
    ),
    "a cursor's execute of no statement": """
class Job:
 def execute(self, payload: dict): Store().touch(1)
def search(conn): conn.cursor().execute(None)""",
    "a dictionary of data": (
        "from typing import Any\nclass A:\n extra: dict[str, Any] = {}\ndef search(a: A): return a.extra.get('b')"
    ),
    "a string's attribute": "def search(q: str): return q.__len__",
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
    "a module's own names": "def mark(): Store().touch(1)\ndef search(name): globals()[name]()",
    "a module looked up by itself": (
        "import sys\ndef mark(): Store().touch(1)\ndef search(name): getattr(sys.modules[__name__], name)()"
    ),
    "a module imported by name": (
        "import importlib\ndef mark(): Store().touch(1)\ndef search(name): importlib.import_module(name).mark()"
    ),
    "a name that nothing declares": (
        "def search(): mark()\n--- shelf/other.py\nfrom .store import Store\ndef mark(): Store().touch(1)"
    ),
    "a missing module of the package": "from shelf.gone import f\ndef search(): f()",
    "a field that holds any function": (
        "import json\nclass A:\n def __init__(s): s.hook = json.loads('a')\ndef search(a: A): a.hook()"
    ),
    "a store of no known type": "def search(repo): repo.save(1)",
    "a namesake of a store's everyday method": (
        "class NoteStore:\n def update(self, id): Store().touch(id)\ndef search(db): db.update(1)"
    ),
    "an annotation that is no type": "def search(s: 'the store, if any!'): s.touch(1)",
    "delegation by __getattr__": """
class A:
 def __init__(s): s.inner = Store()
 def __getattr__(s, name): return getattr(s.inner, name)
def search(): A().touch(1)""",
    "captured by a pattern": "def search(x):\n match x:\n  case Store() as s: s.touch(1)",
    "subclasses that register themselves": """
class Base:
 all = {}
 def __init_subclass__(cls): Base.all[cls.__name__] = cls
class A(Base, Store): pass
def search(k): Base.all[k]().touch(1)""",
    "a wrapper's execute": (
        "class Pool:\n def execute(self, sql): Store().touch(1)\ndef search(thing): thing.execute('SELECT 1')"
    ),
    "a command's execute": """
class Job:
 def execute(self, payload): Store().touch(1)
def search(thing, payload): thing.execute(payload)""",
    "a repository's pop": (
        "class NoteRepository:\n def pop(self, key): Store().touch(key)\ndef search(repo): return repo.pop('a')"
    ),
    "a method of a variable that may be a module": "def mark(): Store().touch(1)\ndef search(backend): backend.mark()",
    "two guesses in a row": (
        "class A:\n def first(s, x): x.second(x)\n def second(s, x): x.touch(1)\ndef search(a): a.first(a)"
    ),
    "a namesake that takes anything": (
        "class A:\n def mark(s, *more): Store().touch(1)\ndef search(a): a.mark(1, 2, 3)"
    ),
    "an object that may be callable": "import acme\nclass A(acme.Base): pass\ndef search(): A()()",
    "an unknown container's entry": "import json\nT = json.loads('a')\ndef search(k): T.get(k).touch(1)",
}
