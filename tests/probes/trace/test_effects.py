"""Which statements count as writes, which are set apart, and which only raise a doubt."""

import pytest

from tests.support.tracing import reached, trace

SQL = "--- a.py\nimport sqlite3\ndb = sqlite3.connect('a')\ndef add(): db.execute('INSERT INTO notes (a) VALUES (1)')\n"
KV = "--- a.py\nimport redis\nkv = redis.Redis()\n"
ORM = (
    "--- a.py\nfrom sqlalchemy import select\nfrom sqlalchemy.orm import DeclarativeBase, Session\n"
    "class Note(DeclarativeBase): pass\n"
)
GO = '--- a.go\npackage a\nimport ("context"; "database/sql"; "fmt"; "os")\n'
TS = '--- a.ts\nimport { Pool } from "pg"; const db = new Pool()\n'

WRITES = {
    "a statement filled in by %": SQL + "def f(t): db.execute('UPDATE %s SET a = 1' % t)",
    "a statement in adjacent strings": SQL + "def f(): db.execute('UPDATE notes ' 'SET a = 1')",
    "a statement that is added to": SQL + "def f():\n q = ''\n q += 'DELETE FROM notes'\n db.execute(q)",
    "a statement joined from lines": SQL + "def f(): db.execute('\\n'.join(['UPDATE notes', 'SET a = 1']))",
    "a statement through str": SQL + "def f(): db.execute(str('DELETE FROM notes'))",
    "a statement in an enumeration": (
        SQL + "import enum\nclass Q(enum.Enum):\n A = 'DELETE FROM notes'\ndef f(): db.execute(Q.A.value)"
    ),
    "a statement in a field": (
        SQL + "class Q:\n text: str\n def __init__(s): s.text = 'DELETE FROM notes'\ndef f(q: Q): db.execute(q.text)"
    ),
    "a statement made three calls down": SQL
    + "def c() -> str: return 'DELETE FROM notes'\ndef b() -> str: return c()\ndef a() -> str: return b()\n"
    "def f(): db.execute(a())",
    "a statement beside a name made three calls down": SQL
    + "from b import a\ndef f(): db.execute(f'DELETE FROM {a()}')\n--- b.py\n"
    "def c() -> str: return 'notes'\ndef b() -> str: return c()\ndef a() -> str: return b()",
    "a command to Redis": KV + "def f(): kv.execute_command('INCR', 'a')",
    "a subscript of a store": "--- a.py\nimport shelve\ndef f(): shelve.open('a')['b'] = 1",
    "a file opened with an encoding": "--- a.py\ndef f(): open('a', encoding='ascii', mode='w')",
    "a row added to any session": ORM + "def f(session): session.add(Note())",
    "rows added together": ORM + "def f(db: Session): db.add_all([Note()])",
    "a row's list that grows": ORM + "def f(db: Session):\n db.get(Note, 1).tags.append(1)\n db.commit()",
    "a row of a declared class": ORM + "def f(db: Session, n: Note):\n setattr(n, 'hits', 1)\n db.commit()",
    "a row of no known class": ORM + "def f(db: Session, n):\n n.hits = 1\n db.commit()",
    "a file opened by flags": GO + 'func f() { os.OpenFile("a", os.O_APPEND|os.O_WRONLY, 0) }',
    "a statement through Sprintf": GO + 'func f(db *sql.DB) { db.Exec(fmt.Sprintf("DELETE FROM %s", "a")) }',
    "a statement that is prepared": GO
    + 'type A struct { s *sql.Stmt }\nfunc New(db *sql.DB) A { s, _ := db.Prepare("DELETE FROM a"); return A{s} }\n'
    "func f(a A) { a.s.Exec() }",
    "a statement joined by +": TS + 'const f = (t) => db.query("DELETE FROM " + t)',
    "a statement joined from an array": TS + 'const f = () => db.query(["DELETE", "FROM a"].join(" "))',
    "a command to a bus": '--- a.ts\nconst f = (bus) => bus.trigger("state::set", {})',
    "a statement through concat!": (
        '--- a.rs\nfn f(c: &rusqlite::Connection) { c.execute(concat!("DELETE ", "FROM a"), []); }'
    ),
}
DOUBTS = {
    "a statement fetched from another module three calls down": SQL
    + "from b import a\ndef f(): db.execute(a())\n--- b.py\nfrom c import Q\n"
    "def c() -> str: return Q\ndef b() -> str: return c()\ndef a() -> str: return b()\n"
    "--- c.py\nQ = 'DELETE FROM notes'",
    "a statement read from a file": SQL + "def f(): db.execute(open('a.sql').read())",
    "a statement for a library that is not known": "--- a.py\nimport acme\ndef f(): acme.send('DELETE FROM notes')",
    "a store's method that is not listed": KV + "def f(): kv.delete_all()",
    "a statement for a connection of no known type": "--- a.py\ndef f(conn, sql): conn.execute(sql)",
    "a statement after a context": GO + "func f(ctx context.Context, db *sql.DB, q string) { db.ExecContext(ctx, q) }",
    "a counter of a row of no known class": ORM + "def g(n): n.hits += 1\ndef f(db: Session, n): g(n), db.commit()",
    "a request to change something": "--- a.py\nimport httpx\ndef f(url): httpx.request('PUT', url)",
    "a change to memory with no control": "--- a.py\nN = {}\ndef f(k): N[k].tags.append(1)",
    "a removal from memory with no control": "--- a.py\nN = {}\ndef f(k): del N[k]",
    "a removal from a map": "--- a.go\npackage a\nvar notes = map[int]int{}\nfunc f() { delete(notes, 1) }",
}
NOTHING = {
    "a read by command": KV + "def f(): kv.execute_command('GET', 'a')",
    "a mapper's select": ORM + "def f(db: Session): return db.execute(select(Note).where(Note.id == 1)).fetchall()",
    "an index's results": (
        "--- a.py\nimport lancedb\ndef f(): return lancedb.connect('a').search(1).first.update(b=1)"
    ),
    "a file opened by flags to read": GO + 'func f() { os.OpenFile("a", os.O_RDONLY, 0) }',
}
APART = {
    "a collection that is made": (
        "--- a.py\nimport chromadb\ndef f(): chromadb.Client().create_collection('a')",
        "setup",
    ),
    "a first row under a flag": (
        SQL + "ready = False\ndef seed(): db.execute('INSERT INTO users (a) VALUES (1)')\n"
        "def f():\n global ready\n if not ready:\n  seed()\n  ready = True",
        "setup",
    ),
    "an update beside a new table": (
        SQL + "def init():\n db.execute('CREATE TABLE a (b)')\n db.execute('UPDATE a SET b = 1')\ndef f(): init()",
        "setup",
    ),
    "a key named as a cache": (KV + "def f(q): kv.set(f'cache:{q}', 1)", "cache"),
    "a metric": ("--- a.py\nmetrics = {}\ndef f(k): metrics[k] = 1", "memory"),
}


@pytest.mark.parametrize("kind", WRITES)
def test_it_is_a_write_with(kind):
    assert reached(WRITES[kind] + "\n", "f") == ["f"]


@pytest.mark.parametrize("kind", DOUBTS)
def test_it_may_be_a_write_with(kind):
    assert reached(DOUBTS[kind] + "\n", "f") == ["?"]


@pytest.mark.parametrize("kind", NOTHING)
def test_it_is_no_write_with(kind):
    assert reached(NOTHING[kind] + "\n", "f") == []


@pytest.mark.parametrize("kind", APART)
def test_it_is_set_apart_with(kind):
    text, why = APART[kind]
    found = trace(text + "\n", "f")
    assert (found.leads, {lead.apart for lead in found.apart}) == ((), {why})


@pytest.mark.parametrize(
    "body",
    [
        "def init(): seed()\ndef on(): seed()\ndef later(): on()\ndef f(): init(), later()",
        "def f(rows):\n if not rows:\n  rows = 1\n  seed()",
    ],
)
def test_a_write_counts_if_any_chain_to_it_is_not_setting_up(body):
    assert reached(f"{SQL}def seed(): db.execute('INSERT INTO users (a) VALUES (1)')\n{body}\n", "f") == ["seed"]


def test_a_row_that_is_made_if_absent_counts_if_another_is_changed():
    text = SQL + (
        "def owner():\n if not db.execute('SELECT a FROM users'): db.execute('INSERT INTO users (a) VALUES (1)')\n"
        " return db.execute('UPDATE users SET a = 2')\ndef f(): owner()\n"
    )
    assert [lead.action for lead in trace(text, "f").leads] == ["insert"]
    assert not trace(text, "f").apart


def test_memory_that_the_control_fills_beside_its_store_counts_when_it_is_changed():
    text = SQL + "N = {}\ndef both(k):\n add()\n N[k] = {}\ndef f(k): N[k]['hits'] = 1\ndef g(k): add(), N.pop(k)\n"
    assert reached(text, "f", "both") == ["f"]
    assert reached(text, "g") == ["add"]


def test_an_exception_covers_the_statements_that_are_passed_to_it():
    text = SQL + "def run(sql): db.execute(sql)\ndef f(): run('DELETE FROM notes')\n--- b.py\ndef run(): pass\n"
    assert reached(text, "f", excepted=("b.py:run",)) == ["f"]
    assert reached(text, "f", excepted=("a.py:run",)) == []
