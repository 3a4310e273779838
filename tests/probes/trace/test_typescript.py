"""What TypeScript and JavaScript programs do, and where the tracer says that they lead."""

import pytest

from tests.probes.trace.programs.typescript import CONTROL, REACHING, program
from tests.support.tracing import links, reached, trace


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


@pytest.mark.parametrize(
    ("body", "entry", "value"),
    [
        ("const q = { s: open(), go() { this.s.touch(1) } }", "q.go", ["Store.touch"]),
        ("const make = () => ({ s: open(), go() { this.s.touch(1) } })", "make.go", ["Store.touch"]),
        ("function A() {}\nA.prototype.go = function () { this.s.touch(1) }", "A.go", ["?"]),
    ],
)
def test_an_entry_that_is_an_objects_method_knows_its_object(body, entry, value):
    assert reached(program(body), entry, CONTROL) == value


def test_the_fields_of_a_document_are_shown():
    text = "--- a.ts\nconst f = (notes) => notes.updateOne({}, { $set: { hits: 1 } })\n"
    typed = text.replace("const f = (notes)", 'import { Collection } from "mongodb"; const f = (notes: Collection)')
    assert [(lead.store, lead.fields) for lead in trace(typed, "f").leads] == [("MongoDB", ("hits",))]
    assert [(lead.store, lead.sure) for lead in trace(text, "f").leads] == [("a store", True)]
