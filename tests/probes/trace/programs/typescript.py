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
    "switch": ("function search(s: Store, k) { switch (k) { case 1: s.touch(1); break; default: return } }"),
    "catch": ("function search(s: Store) { try { s.find('a') } catch (e) { s.touch(1) } }"),
    "else": ("function search(s: Store, k) { if (k) { return } else { s.touch(1) } }"),
    "default by ??": "function search(s) { (s ?? new Store()).touch(1) }",
    "guard by &&": "function search(s: Store, k) { k > 1 && !k.off && void s.touch(1) }",
    "assigned when first needed": "let s; function search() { (s ??= new Store()).touch(1) }",
    "cast": "function search(s: unknown) { (s as Store).touch(1) }",
    "angle-bracket cast": "function search(s: unknown) { (<Store>s).touch(1) }",
    "as const": ("const T = { go: () => open().touch(1) } as const\nconst search = () => T.go()"),
    "satisfies": ("const T = { go: () => open().touch(1) } satisfies object\nconst search = () => T.go()"),
    "wrapped function": """
import pino from "pino"
const traced = (f) => (...a) => f(...a)
const go = traced(() => open().touch(1))
const search = () => go()""",
    "spread array": ("function search(all: Store[]) { for (const s of [new Preview(), ...all]) s.touch(1) }"),
    "spread object": ("const base = { s: open() }; const all = { ...base, n: 1 }\nconst search = () => all.s.touch(1)"),
    "spread over a default": (
        "function f(given) { ({ s: new Preview(), ...given }).s.touch(1) }\nconst search = () => f({ s: open() })"
    ),
    "shorthand property": ("function search() { const s = open(); const deps = { s }; deps.s.touch(1) }"),
    "rest of an object": ("function search() { const { n, ...rest } = { n: 1, s: open() }; rest.s.touch(1) }"),
    "rest of an array": ("function search(all: Store[]) { const [, ...rest] = all; rest[0].touch(1) }"),
    "rest parameter": ("const f = (...all) => all[0].touch(1); const search = () => f(open())"),
    "default in a pattern": "function search({ s = open() } = {}) { s.touch(1) }",
    "annotated pattern": "function search(x) { const { s }: { s: Store } = x; s.touch(1) }",
    "this parameter": ("function f(this: void, s) { s.touch(1) }\nconst search = () => f(open())"),
    "call": ("function f(s) { s.touch(1) }\nconst search = () => f.call(null, open())"),
    "apply": ("function f(s) { s.touch(1) }\nconst search = () => f.apply(null, [open()])"),
    "bound argument": ("function f(s) { s.touch(1) }\nconst search = () => f.bind(null, open())()"),
    "generator": ("function* all() { yield open() }\nfunction search() { for (const s of all()) s.touch(1) }"),
    "delegating generator": (
        "function* all(a: Store[]) { yield* a }\nfunction search(a: Store[]) { for (const s of all(a)) s.touch(1) }"
    ),
    "type alias": ("type Kept = Store | undefined; function search(s: Kept) { s!.touch(1) }"),
    "object type": "type Deps = { s: Store }; function search(d: Deps) { d.s.touch(1) }",
    "type parameter": "function search<T extends Marks>(s: T) { s.touch(1) }",
    "qualified type": ('import * as all from "./store"; function search(s: all.Store) { s.touch(1) }'),
    "overload": ("function f(a: string): void; function f(a) { open().touch(a) }\nconst search = () => f('a')"),
    "enum as a key": """
enum Kind { Disk = "disk" }
const T = { disk: Store, other: Preview }
const search = () => new T[Kind.Disk]().touch(1)""",
    "computed key": ('const k = "a"; const T = { [k]: () => open().touch(1) }\nconst search = () => T.a()'),
    "constructor of a base": """
class A { constructor(s) { s.touch(1) } }
class B extends A { constructor() { super(open()) } }
const search = () => new B()""",
    "decorated method": """
import { Get } from "@nestjs/common"
class A { @Get("a") go() { open().touch(1) } }
const search = (a: A) => a.go()""",
    "decorator that replaces a method": """
function counted(target, key, d) { const f = d.value; d.value = function () { open().touch(1); return f() } }
class A { @counted go() {} }
const search = (a: A) => a.go()""",
    "field initialiser": "class A { n = open().touch(1) }\nconst search = () => new A()",
    "property added later": ("const q = {}; q.go = () => open().touch(1)\nconst search = () => q.go()"),
    "assigned objects": ("const q = Object.assign({}, { go: () => open().touch(1) })\nconst search = () => q.go()"),
    "map made from pairs": ('const T = new Map([["a", () => open().touch(1)]])\nconst search = (k) => T.get(k)()'),
    "entries": ("function search(all: Record<string, Store>) { for (const [k, s] of Object.entries(all)) s.touch(1) }"),
    "awaited together": (
        "async function search() { const [p, s] = await Promise.all([new Preview(), open()]); s.touch(1) }"
    ),
    "this in a returned object": (
        "const make = () => ({ s: open(), go() { this.s.touch(1) } })\nconst search = () => make().go()"
    ),
    "this in an object's getter": ("const q = { get s() { return open() } }\nconst search = () => q.s.touch(1)"),
    "getter of an object that writes": ("const q = { get n() { return open().touch(1) } }\nconst search = () => q.n"),
    "import by require": ('import all = require("./store"); const search = () => new all.Store().touch(1)'),
    "renamed export": """
import { mark } from "./b"; const search = () => mark()
--- src/b.ts
import open from "./store"; const go = () => open().touch(1); export { go as mark }""",
    "module that is a function": """
const mark = require("./b"); const search = () => mark()
--- src/b.js
module.exports = function () { require("./store").default().touch(1) }""",
    "default import of named exports": """
import b from "./b"; const search = () => b.mark()
--- src/b.js
exports.mark = () => require("./store").default().touch(1)""",
    "base URL": ('import { Store as S } from "src/store"; const search = () => new S().touch(1)'),
    "customary alias": ('import { Store as S } from "@/store"; const search = () => new S().touch(1)'),
    "workspace package": """
import { mark } from "@shelf/marks"; const search = () => mark()
--- marks/package.json
{ "name": "@shelf/marks", "main": "./dist/main.js" }
--- marks/src/main.ts
import open from "../../src/store"; export const mark = () => open().touch(1)""",
    "classes registered by a decorator": """
const R = new Map()
const register = (name) => (found) => { R.set(name, found) }
@register("a") class A extends Store {}
const search = (k) => new (R.get(k))().touch(1)""",
    "exported classes registered by a decorator": """
const R = []
function register(found) { R.push(found) }
@register export class A extends Store {}
const search = () => R.forEach((found) => new found().touch(1))""",
    "method put under a computed key": (
        'const T = {}; for (const k of ["a"]) T[k] = () => open().touch(1)\nconst search = () => T.a()'
    ),
    "method that is replaced": ("const q = { go() {} }; q.go = () => open().touch(1)\nconst search = () => q.go()"),
    "borrowed method": "const search = () => Store.prototype.touch.call(open(), 1)",
    "object made from pairs": (
        'const T = Object.fromEntries([["a", () => open().touch(1)]])\nconst search = (k) => T[k]()'
    ),
    "client known by one method": """
interface Client { execute(query: string): void }
const counting = { execute(sql) { open().touch(1) } }
const search = (c: Client) => c.execute("SELECT 1")""",
    "subclass under its base's name": """
class A extends Preview { touch(id: number) { return open().touch(id) } }
const use = (p: Preview) => p.touch(1); const search = () => use(new A())""",
    "plain export list": """
import { go } from "./b"; const search = () => go()
--- src/b.ts
import open from "./store"; const go = () => open().touch(1); export { go }""",
    "index signature": """
interface Deps { [key: string]: unknown; s: Store }
class A { [key: string]: unknown; go(d: Deps) { d.s.touch(1) } }
const search = (d: Deps) => new A().go(d)""",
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
    "event named by a constant": """
import { EventEmitter } from "events"
const READ = "read", bus = new EventEmitter()
bus.on(READ, () => open().touch(1))
const search = () => bus.emit(READ)""",
    "event named in another module": """
import { bus, Events } from "./bus"
const search = () => bus.emit(Events.Read)
--- src/bus.ts
import { EventEmitter } from "events"
export const bus = new EventEmitter()
export enum Events { Read = "read" }
--- src/listen.ts
import { bus, Events } from "./bus"; import open from "./store"
bus.on(Events.Read, () => open().touch(1))""",
}
CLEAN = {
    "a select": "const search = (s: Marks) => s.find('a')",
    "a namesake": "const search = (p: Preview) => p.touch(1)",
    "a comment": "function search(s: Store) { /* s.touch(1) */ console.log('UPDATE notes SET a = 1') }",
    "a local set": "function search() { const s = new Set(); s.add(1); s.delete(1); new Map().set(1, 2) }",
    "a shadowed name": "const s = open(); function search() { const s = new Preview(); s.touch(1) }",
    "a promise's own callbacks": "const search = () => new Promise((resolve) => resolve(1))",
    "imported data": ('import words from "./words.json"; const search = () => words.includes("a")'),
    "a counter": "let n = 0; function search() { n += 1 }",
    "a declaration": ('declare const VERSION: string; function search(k: "a" | 1) { return VERSION + k }'),
    "a tool with a client's one method": """
interface Client { execute(query: string): void }
const tool = { execute(callId: string) { open().touch(1) } }
class Job { execute(payload) { open().touch(1) } }
const search = (c: Client) => c.execute("SELECT 1")""",
    "dead code": "function search(s: Store) { return 1; s.touch(1) }",
    "an object with only some of an interface's methods": """
interface Both { mark(): void; name(): string }
const half = { mark() { open().touch(1) } }
class Quiet implements Both { mark() {} name() { return "" } }
const search = (b: Both) => b.mark()""",
    "a broken type": "interface A { a: @@ }\nconst search = () => 1",
}
BOUNDS = {
    "an untyped receiver": "const search = (s: any) => s.touch(1)",
    "a computed name": "const search = (k: string) => open()[k](1)",
    "an alias that leads nowhere": 'import { f } from "@/gone"; const search = () => f()',
    "a workspace package with no source": (
        'import { f } from "marks"; const search = () => f()\n--- marks/package.json\n{ "name": "marks" }'
    ),
    "a module's computed name": """
import * as all from "./b"; const search = (k) => all[k]()
--- src/b.ts
import open from "./store"; export const mark = () => open().touch(1)""",
    "a module imported by name": "const search = async (k) => (await import(k)).default()",
    "prototype": (
        "function A() {}\nA.prototype.go = function () { open().touch(1) }\nconst search = () => new A().go()"
    ),
    "a counter that an interval walks": """
const hits: Record<string, number> = {}
setInterval(() => { for (const id of Object.keys(hits)) { open().touch(1); delete hits[id] } }, 5)
function search(id: string) { hits[id]++ }""",
    "a collection that is called": ("const all = [[() => open().touch(1)]].flat()\nconst search = () => all[0]()"),
}
