"""Effects that are reached through a library: it is given a function, keeps an object, or writes to a file."""

import pytest

from tests.support.tracing import reached

PY = """--- a.py
import asyncio, sqlite3
db = sqlite3.connect('a')
def touch(*given): db.execute('UPDATE notes SET hits = 1')
class Memory:
    def recall(self, q): touch()
    def search(self, q): touch()
"""
TS = """--- a.ts
import Database from "better-sqlite3"
const db = new Database("a")
function touch() { db.prepare("UPDATE notes SET hits = 1").run() }
class Memory { get(q) { touch() } search(q) { touch() } }
"""
GO = """--- a.go
package a
import ("bufio"; "database/sql"; "encoding/json"; "fmt"; "io"; "iter"; "net/http"; "os"; "strings"; "sync")
var db *sql.DB
func touch() error { _, err := db.Exec("UPDATE notes SET hits = 1"); return err }
"""
RS = "--- a.rs\nuse std::{fs::File, io::BufWriter, sync::RwLock};\n"
DJANGO = "--- a.py\nfrom django.db import models\nclass Note(models.Model):\n def seen(self): self.save()\n"
WEB = PY + "from typing import Annotated\nfrom fastapi import Depends, FastAPI\napp = FastAPI()\n"
# So many that the decorator's own frames are merged.
DECORATED = "".join(f"class C{n}:\n @timed\n def go(self): pass\n" for n in range(30))
CALLED = "".join(f" C{n}().go()\n" for n in range(30))

OWN = {
    "a statement run in a thread": PY + "def f(): asyncio.to_thread(db.execute, 'DELETE FROM notes')",
    "a removal run by an executor": PY
    + "import os\ndef f(pool): asyncio.get_event_loop().run_in_executor(pool, os.remove)",
    "a partial call run in a thread": PY + "from functools import partial\n"
    "def f(): asyncio.to_thread(partial(db.execute, 'DELETE FROM notes'))",
    "a stream piped to a file": '--- a.ts\nimport fs from "fs"\nconst out = fs.createWriteStream("a")\n'
    "const f = (body) => body.pipe(out)",
    "a thread's target": "--- a.py\nimport os, threading\ndef f(q): threading.Thread(target=os.remove, args=[q])",
    "a save made asynchronous": DJANGO + "import asgiref\ndef f(n: Note): asgiref.sync.sync_to_async(n.save)()",
    "a removal mapped over a list": '--- a.ts\nimport { rm } from "fs"\nconst f = (all: string[]) => all.map(rm)',
    "a removal mapped over an iterator": RS + "fn f(all: Vec<String>) { all.iter().map(std::fs::remove_file); }",
    "a print to a file": "--- a.py\nlog = open('a', 'a')\ndef f(q): print(q, file=log)",
    "a writer of rows": "--- a.py\nimport csv\nrows = csv.writer(open('a', 'a'))\ndef f(q): rows.writerow([q])",
    "a formatter": GO + 'func f(log *os.File) { fmt.Fprintf(log, "a") }',
    "an encoder": GO + "func f(log *os.File) { json.NewEncoder(log).Encode(1) }",
    "a buffer in a field": GO + "type S struct { w *bufio.Writer }\nfunc f(s *S) { s.w.WriteString(``) }\n"
    'func New() *S { log, _ := os.Create("a"); return &S{w: bufio.NewWriter(log)} }',
    "a macro": RS + 'fn f(log: &mut File) { writeln!(log, "a"); }',
    "a buffered file": RS + 'fn f(log: &mut BufWriter<File>) { log.write_all(b"a"); }',
    "a statement in a builder": GO
    + 'func f() { var b strings.Builder; b.WriteString("DELETE FROM a"); db.Exec(b.String()) }',
    "a subscript of Redis": "--- a.py\nimport redis\nkv = redis.Redis()\ndef f(q): kv[q] = 1",
    "a table as CSV": "--- a.py\nimport pandas\ndef f(): pandas.read_csv('a').to_csv('a')",
    "a worker's store": '--- a.ts\ninterface Env { NOTES: KVNamespace }\nconst f = (env: Env) => env.NOTES.put("a")',
    "a row that is assigned or created": '--- a.go\npackage a\nimport "gorm.io/gorm"\n'
    "func f(db *gorm.DB, n any) { db.Assign(n).FirstOrCreate(n) }",
}
TOUCHING = {
    "a wrapper in a variable": PY + "import tenacity\nsafe = tenacity.retry(stop=3)(touch)\ndef f(): safe()",
    "a wrapper in a field": TS + 'import { debounce } from "lodash"\nclass S { soon = debounce(() => touch(), 1) }\n'
    "const f = (s: S) => s.soon()",
    "the second of two wrappers": TS + 'import { debounce } from "lodash"\nconst log = () => 1\n'
    "const jobs = [debounce(log), debounce(touch)]\nfunction f() { for (const job of jobs) job() }",
    "a task's signature": PY + "import celery\ndef f(): celery.chain(touch.s(1))()",
    "a transaction": TS + "const all = db.transaction(() => touch())\nconst f = () => all()",
    "a function made to run once": GO + "var mark = sync.OnceFunc(func() { touch() })\nfunc f() { mark() }",
    "a container": TS + 'import { container } from "tsyringe"\nconst f = () => container.resolve(Memory).get(1)',
    "a dependency in an alias": WEB + "User = Annotated[str, Depends(touch)]\ndef f(user: User): pass",
    "a dependency in a decorator": WEB + "@app.get('/', dependencies=[Depends(touch)])\ndef f(): pass",
    "a library's interface": GO + "type W struct{}\nfunc (w W) Close() error { return touch() }\n"
    "type S struct { c io.Closer }\nfunc New() S { return S{c: W{}} }\nfunc f(s S) { s.c.Close() }",
    "a loop over a function": GO + "func rows() iter.Seq[int] { return func(yield func(int) bool) { touch() } }\n"
    "func f() { for range rows() {} }",
}
BOUNDS = {
    "an unknown method run in a thread": PY + "def f(given): asyncio.to_thread(given.recall, 1)",
    "a search of an unknown receiver": PY + "def f(cube): cube.text_memory.search('a')",
    "an object on a framework's own": PY + "from flask import g\ng.memory = Memory()\ndef f(): g.memory.recall(1)",
    "an object under a key": PY + "from aiohttp import web\ndef boot(app): app['m'] = Memory()\n"
    "def f(request: web.Request): request.app['m'].recall(1)",
    "an object in a library's map": PY + "import cachetools\nall = cachetools.TTLCache()\nall[1] = Memory()\n"
    "def f(): all[1].recall(1)",
    "a graph of steps": PY + "from langgraph.graph import StateGraph\ng = StateGraph()\ng.add_node('a', touch)\n"
    "graph = g.compile()\ndef f(): graph.invoke(1)",
    "an agent's tools": PY + "import agents\nagent = agents.Agent(tools=[touch])\ndef f(): agents.Runner.run(agent)",
    "a model's tools": TS + 'import { generateText, tool } from "ai"\nconst tools = { a: tool({ execute: touch }) }\n'
    "const f = () => generateText({ tools })",
    "a signal received in another file": "--- a.py\nfrom django.dispatch import Signal\nviewed = Signal()\n"
    "def f(): viewed.send(1)\n--- b.py\nimport os\nfrom a import viewed\nfrom django.dispatch import receiver\n"
    "@receiver(viewed)\ndef seen(sender): os.remove(sender)",
    "a subject": TS + 'import { Subject } from "rxjs"\nconst reads = new Subject()\nreads.subscribe(touch)\n'
    "const f = () => reads.next(1)",
    "a base class's hook": PY + "import chains\nclass R(chains.Base):\n def _get(self): touch()\ndef f(): R().invoke()",
    "a view's hook": PY + "import views\nclass V(views.Base):\n def perform_create(self): touch()\n"
    " def create(self): super().create()\ndef f(): V().create()",
    "what a generic function gives back": '--- a.go\npackage a\nimport ("os"; "github.com/samber/lo")\n'
    'type N struct{}\nfunc (n N) Seen() { os.Remove("a") }\nfunc f(all []N) { lo.Uniq(all)[0].Seen() }',
    "an object that is read from JSON": RS + 'struct N;\nimpl N { fn seen(&self) { std::fs::write("a", ""); } }\n'
    "fn f(text: &str) { serde_json::from_str::<N>(text).unwrap().seen() }",
    "a schema's method": TS + 'import mongoose from "mongoose"\nconst s = new mongoose.Schema({})\n'
    's.methods.seen = function () { touch() }\nconst f = () => mongoose.model("A", s).findById(1).seen()',
    "a related row": DJANGO + "class Hit(models.Model): pass\ndef f(): Hit.objects.get(pk=1).note.seen()",
    "a changed row of no known class": "--- a.py\ndef f(request):\n p = request.user\n p.hits += 1\n p.save()",
    "a statement that a library rewrote": PY + "import re\ndef f(sql): db.execute(re.sub('a', 'b', sql))",
    "a prepared file": '--- a.rs\nfn f(c: &rusqlite::Connection) { c.prepare(include_str!("a.sql")); }',
    "a stored procedure": "--- a.py\nimport supabase\ndef f(): supabase.create_client().rpc('count')",
    "a command": '--- a.ts\nimport { CommandBus } from "@nestjs/cqrs"\nconst f = (b: CommandBus) => b.execute(1)',
    "an update under a get-or-create": PY + "def get_or_create_user(): touch()\ndef f(): get_or_create_user()",
}
NOTHING = {
    "a read run in a thread": PY + "def f(): asyncio.to_thread(db.execute, 'SELECT a FROM notes')",
    "a search with a pattern": PY + "def f(given): given.pattern.search('a')",
    "a graph that is only looked at": PY + "import flows\ng = flows.Graph(touch)\ndef f(): g.describe()",
    "another object's listener": PY + "import blinker\nb = blinker.signal()\nc = blinker.signal()\n"
    "b.connect(touch)\ndef f(): c.send(1)",
    "a print to the terminal": "--- a.py\nimport sys\ndef f(q): print(q, file=sys.stderr)",
    "a print of a file": "--- a.py\ndef f(): print(open('a'))",
    "a reply": GO + "func f(w http.ResponseWriter) { json.NewEncoder(w).Encode(1); fmt.Fprintln(os.Stderr) }",
    "a query in a builder": GO
    + 'func f() { var b strings.Builder; b.WriteString("SELECT a FROM b"); db.Query(b.String()) }',
    "a row's string": DJANGO + "def f(): Note.objects.get(pk=1).title.replace('a', 'b')",
    "a view's context": "--- a.py\nfrom django.views import View\ndef f(v: View): v.get_context_data().update(a=1)",
    "a file that is only served": "--- a.py\nimport sys\ndef f(): sys.stdout.write(open('a').read())",
    "a file that is the terminal": GO + "func show(out *os.File) { fmt.Fprintln(out) }\nfunc f() { show(os.Stdout) }",
    "a table as text": "--- a.py\nimport pandas\ndef f(): return pandas.read_csv('a').to_csv(index=False)",
    "a reply from Redis": "--- a.py\nimport redis\ndef f(): redis.Redis().info()['a'] = 1",
    "a way to stop": TS + 'import { onExit } from "a"\nconst stop = onExit(() => touch())\nconst f = () => stop()',
    "a message to a client": PY + "import mcp\ns = mcp.Server()\ns.add_tool(touch)\ndef f(): s.send_log_message()",
    "a removal that is only offered": "--- a.py\nimport functools, os\ndef f(): return functools.partial(os.remove)",
    "a lock around a file": RS + "fn f(log: &RwLock<File>) { log.write().unwrap().metadata(); }",
    "a decorator with optional arguments": "--- a.py\ndef timed(func=None):\n def decorator(fn):\n"
    "  def wrapper(*args): return fn(*args)\n  return wrapper\n return decorator(func) if func else decorator\n"
    f"{DECORATED}def f():\n{CALLED} first()\ndef first(): last()\n@timed()\ndef last(): pass",
}
REQUESTS = {
    "the global fetch": ("--- a.ts\nconst fetch = 1\nconst f = () => globalThis.fetch('a')", ["f"]),
    "a request run in a thread": (PY + "import requests\ndef f(): asyncio.to_thread(requests.post, 'a')", ["f"]),
    "a client that is given": ("--- a.py\ndef f(client): client.post('/a')", ["?"]),
    "an interface that is given": (GO + "type D interface { Do(*http.Request) }\nfunc f(d D) { d.Do(nil) }", ["?"]),
    "a reply's header": ("--- a.py\nimport httpx\ndef f(r: httpx.Response): r.headers.get('a')", []),
    "a reply's data": ("--- a.py\nimport httpx\ndef g(): return httpx.get('a').json()\ndef f(): g().get('a')", ["g"]),
}


@pytest.mark.parametrize("kind", OWN)
def test_the_entry_itself_writes_with(kind):
    assert reached(OWN[kind], "f") == ["f"]


@pytest.mark.parametrize("kind", TOUCHING)
def test_a_write_is_reached_through(kind):
    assert reached(TOUCHING[kind], "f") == ["touch"]


@pytest.mark.parametrize("kind", BOUNDS)
def test_the_answer_is_only_a_bound_past(kind):
    assert reached(BOUNDS[kind], "f") == ["?"]


@pytest.mark.parametrize("kind", NOTHING)
def test_no_write_is_found_in(kind):
    assert reached(NOTHING[kind], "f") == []


@pytest.mark.parametrize("kind", REQUESTS)
def test_the_network_is_told_from_what_it_gave(kind):
    text, expected = REQUESTS[kind]
    assert reached(text, "f", effect="network") == expected


def test_two_objects_of_one_type_are_told_apart_in_either_order():
    text = (
        "--- a.py\nimport csv, sys\nshown, kept = csv.writer(sys.stdout), csv.writer(open('a', 'a'))\n"
        "def row(rows): rows.writerow([1])\ndef f(): row(shown), row(kept)\ndef g(): row(kept), row(shown)\n"
        "def h(): row(shown)"
    )
    assert [reached(text, entry) for entry in "fgh"] == [["row"], ["row"], []]
