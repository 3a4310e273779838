"""Small TypeScript and JavaScript programs around one store, by the answer that each should get."""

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
ENTRY = "search"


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
BOUNDS = {
    "an untyped receiver": "const search = (s: any) => s.touch(1)",
    "a computed name": "const search = (k: string) => open()[k](1)",
}
