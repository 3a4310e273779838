"""What TypeScript and JavaScript programs do, and where the tracer says that they lead."""

import pytest

from tests.support.tracing import links, reached, trace

STORE = """
--- src/index.ts
export * from "./store.js";
export { Store as Kept } from "./store";
--- src/store.ts
import Database from "better-sqlite3";
const TOUCH = `UPDATE notes SET hits = hits + 1 WHERE id = ?`;
export interface Marks { touch(id: number): void; find(q: string): unknown[] }
export class Store implements Marks {
  db = new Database("notes.db");
  find(q: string) { return this.db.prepare("SELECT * FROM notes").all(q); }
  touch(id: number) { this.db.prepare(TOUCH).run(id); }
}
export class Preview { touch(id: number) { return id; } }
export default function open() { return new Store(); }
--- tsconfig.json
{ "compilerOptions": { "baseUrl": ".", /* why */ "paths": { "@lib/*": ["src/*"] } } }
"""
CONTROL = "src/store.ts:Store.touch"


def program(body):
    return f'--- src/api.ts\nimport open, {{ Store, Preview, type Marks }} from "./store";\n{body}\n{STORE}'


REACHING = {
    "annotation": "function search(s?: Store | null) { s?.touch(1) }",
    "interface": "function search(s: Marks) { s.touch(1) }",
    "default import": "const search = async () => (await open()).touch(1)",
    "re-export": 'import { Kept } from "."; function search() { new Kept().touch(1) }',
    "namespace import": 'import * as all from "./index"; function search() { new all.Store().touch(1) }',
    "path alias": 'import { Store as S } from "@lib/store"; function search() { new S().touch(1) }',
    "require": 'const { Store: S } = require("./store"); function search() { new S().touch(1) }',
    "dynamic import": 'async function search() { const m = await import("./store"); new m.Store().touch(1) }',
    "parameter property": (
        "class A { constructor(private s: Store) {} go() { this.s.touch(1) } }\nconst search = (a: A) => a.go()"
    ),
    "private field": "class A { #s = new Store(); go = () => this.#s.touch(1) }\nconst search = () => new A().go()",
    "getter": "class A { get s() { return new Store() } }\nconst search = () => new A().s.touch(1)",
    "singleton": (
        "class A { static i: A; static get() { return (this.i ??= new A()) } s = open() }\nconst "
        "search = () => A.get().s.touch(1)"
    ),
    "abstract class": (
        "abstract class B { abstract m(): void; go() { this.m() } }\nclass A extends B { m() { open().touch(1) } }\n"
        "const search = (b: B) => b.go()"
    ),
    "super": "class A extends Store { touch(i: number) { super.touch(i) } }\nconst search = () => new A().touch(1)",
    "destructured options": "function search({ s }: { s: Store }) { s.touch(1) }",
    "object of functions": "const q = { a: { go: () => open().touch(1) } }\nconst search = () => q.a.go()",
    "this in an object": "const q = { s: open(), go() { this.s.touch(1) } }\nconst search = () => q.go()",
    "factory of closures": (
        "function make(s) { return { go: () => s.touch(1) } }\nconst search = () => make(open()).go()"
    ),
    "injected function": (
        "type Deps = { mark: (id: number) => void }\nfunction search(d: Deps) { d.mark(1) }\n"
        "search({ mark: (id) => open().touch(id) })"
    ),
    "map of objects": "function search(all: Map<string, Store>) { for (const [k, s] of all) s.touch(1) }",
    "forEach": "function search(all: Store[]) { all.filter(Boolean).forEach((s) => s.touch(1)) }",
    "promise": (
        "async function get(): Promise<Store> { return open() }\nconst search = () => get().then((s) => s.touch(1))"
    ),
    "bind": "function search() { const s = open(); const f = s.touch.bind(s); f(1) }",
    "hoisting": "function search() { return go(); function go() { open().touch(1) } }",
    "namespace": "namespace N { export function go() { open().touch(1) } }\nconst search = () => N.go()",
}
HANDING_OFF = {
    "timeout": "function search() { setTimeout(() => open().touch(1), 5) }",
    "event": (
        'import { EventEmitter } from "node:events"; const bus = new EventEmitter();\n'
        'bus.on("read", () => open().touch(1)); function search() { bus.emit("read") }'
    ),
    "buffer and interval": """
class A {
  private pending: number[] = [];
  constructor(private s: Store) { setInterval(() => this.flush(), 5) }
  note() { this.pending.push(1) }
  private flush() { for (const id of this.pending.splice(0)) this.s.touch(id) }
}
const search = (a: A) => a.note()""",
    "module's map": """
const counts = new Map<string, number>();
setInterval(() => { for (const [id] of counts) open().touch(id); counts.clear() }, 5);
function search() { counts.set("a", 1) }""",
}
CLEAN = {
    "a select": "const search = (s: Marks) => s.find('a')",
    "a namesake": "const search = (p: Preview) => p.touch(1)",
    "a comment": "function search(s: Store) { /* s.touch(1) */ console.log('UPDATE notes SET a = 1') }",
    "a local set": "function search() { const s = new Set(); s.add(1); s.delete(1); new Map().set(1, 2) }",
    "a shadowed name": "const s = open(); function search() { const s = new Preview(); s.touch(1) }",
    "a promise's own callbacks": "const search = () => new Promise((resolve) => resolve(1))",
}


@pytest.mark.parametrize("kind", REACHING)
def test_a_write_is_reached_through(kind):
    assert reached(program(REACHING[kind]), "search", CONTROL) == ["Store.touch"]


@pytest.mark.parametrize("kind", HANDING_OFF)
def test_a_write_is_handed_off_through(kind):
    assert reached(program(HANDING_OFF[kind]), "search", CONTROL) == ["Store.touch"]
    assert "handoff" in links(program(HANDING_OFF[kind]), "search")


@pytest.mark.parametrize("kind", CLEAN)
def test_no_write_is_found_in(kind):
    assert reached(program(CLEAN[kind]), "search", CONTROL) == []


@pytest.mark.parametrize(
    "body", ["const search = (s: any) => s.touch(1)", "const search = (k: string) => open()[k](1)"]
)
def test_a_write_by_name_alone_is_a_bound(body):
    assert reached(program(body), "search", CONTROL) == ["?"]


def test_a_call_through_an_interface_is_a_dispatch():
    assert links(program(REACHING["interface"]), "search") == ["dispatch"]


HANDLERS = """
--- server.js
const express = require("express"), fs = require("fs"), { McpServer } = require("@modelcontextprotocol/sdk");
const app = express(), server = new McpServer();
app.get("/notes", (req, res) => res.json(fs.readFileSync("a")));
app.post("/notes", async (req, res) => { fs.writeFileSync("a", req.body) });
server.registerTool(
  "find_notes",
  { description: "Finds." },
  async ({ query }) => fs.readFileSync("a"),
);
server.tool("add_note", {}, async ({ text }) => require("./disk").save(text));
--- disk.js
const { promises: fs } = require("node:fs");
module.exports = { async save(text) { await fs.appendFile("a", text) } };
"""


@pytest.mark.parametrize(
    ("entry", "value"),
    [
        ("GET /notes", []),
        ("3", []),
        ("4", ["/notes"]),
        ("find_notes", []),
        ("5", []),
        ("8", []),
        ("add_note", ["save"]),
    ],
)
def test_handlers_with_no_name_are_kept_apart(entry, value):
    assert reached(HANDLERS, entry) == value


def test_a_statement_prepared_earlier_is_written_where_it_runs():
    text = """
    --- a.ts
    import Database from "better-sqlite3";
    class A {
      private bump; private pick;
      constructor(db: Database) { this.bump = db.prepare("UPDATE a SET b = 1"); this.pick = db.prepare("SELECT 1") }
      find() { return this.pick.all() }
      recall() { this.bump.run() }
    }
    """
    assert (reached(text, "A.find"), reached(text, "A.recall")) == ([], ["A.recall"])


@pytest.mark.parametrize(
    ("code", "store"),
    [
        ('import { PrismaClient } from "@prisma/client"; const f = () => new PrismaClient().note.update({})', "SQL"),
        ('import { Pool } from "pg"; const f = (p: Pool) => p.query({ text: "DELETE FROM a" })', "SQL"),
        ('import postgres from "postgres"; const sql = postgres(); const f = (a) => sql`UPDATE a SET b = ${a}`', "SQL"),
        ('import Redis from "ioredis"; const f = () => new Redis().multi().incr("a").exec()', "Redis"),
        (
            'import { drizzle } from "drizzle-orm/d1"; const f = () => drizzle().transaction((tx) => tx.update(1))',
            "SQL",
        ),
    ],
)
def test_each_kind_of_store_is_known(code, store):
    assert [(lead.store, lead.sure) for lead in trace(f"--- a.ts\n{code}\n", "f").leads] == [(store, True)]


def test_a_package_that_ships_only_its_build_is_searched():
    text = """
    --- dist/a.js
    class Base { mark() {} search() { this.mark() } }
    exports.Base = Base;
    --- dist/b.js
    const a_1 = require("./a"), fs_1 = require("fs");
    class Real extends a_1.Base { mark() { (0, fs_1.writeFileSync)("a", "b") } }
    """
    assert reached(text, "Base.search") == ["Real.mark"]


def test_fetch_is_the_network():
    assert reached("--- a.js\nconst f = () => fetch('https://example.invalid')\n", "f", effect="network") == ["f"]


def test_an_object_literal_implements_an_interface():
    text = program('const disk: Marks = { touch() { require("fs").rmSync("a") }, find() {} }\n' + REACHING["interface"])
    assert reached(text, "search") == ["Store.touch", "disk.touch"]


def test_a_tool_is_named_by_the_object_that_describes_it():
    text = program('[{ name: "recall", run: () => open().touch(1) }, { name: "find", run: () => open().find("") }]')
    assert (reached(text, "recall"), reached(text, "find")) == (["Store.touch"], [])


@pytest.mark.parametrize(("method", "value"), [("PATCH", ["?"]), ("POST", [])])
def test_a_request_that_asks_for_a_change_is_a_bound(method, value):
    assert reached(f"--- a.js\nconst f = (url) => fetch(url, {{ method: '{method}' }})\n", "f") == value


def test_a_logger_is_listed_apart():
    text = 'class Logger { warn() { require("fs").appendFileSync("a") } }\nconst f = () => new Logger().warn()'
    assert [lead.apart for lead in trace(f"--- a.js\n{text}\n", "f").apart] == ["logging"]


def test_a_minified_file_on_the_way_is_a_bound():
    text = program('import { a } from "./made"; const search = () => a()\n--- src/made.js\n' + "var b=1;" * 999)
    assert reached(text, "search", CONTROL) == ["?"]
