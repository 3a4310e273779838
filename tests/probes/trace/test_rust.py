"""What Rust programs do, and where the tracer says that they lead."""

import pytest

from tests.probes.trace.programs.rust import REACHING, program
from tests.support.tracing import links, reached, trace


def test_a_call_through_a_trait_is_a_dispatch():
    assert links(program(REACHING["trait object"]), "search") == ["dispatch", "call"]


@pytest.mark.parametrize(
    ("code", "store"),
    [
        ('async fn f(p: &sqlx::PgPool) { sqlx::query!("UPDATE a SET b = $1", 1).execute(p).await; }', "SQL"),
        (
            'fn f(c: &rusqlite::Connection) { let mut s = c.prepare(&format!("DELETE FROM {}", "a"))?; '
            "s.execute([]); }",
            "SQL",
        ),
        ('fn f(c: &mut redis::Connection) { redis::cmd("INCR").arg("a").query(c); }', "Redis"),
        ("fn f(db: &sled::Db) { db.insert(1, 2); }", "key-value store"),
        ('use std::fs::File; fn f() { File::create("a"); }', "file"),
    ],
)
def test_each_kind_of_store_is_known(code, store):
    assert [(lead.store, lead.sure) for lead in trace(f"--- src/lib.rs\n{code}\n", "f").leads] == [(store, True)]


def test_a_map_is_the_store_if_the_control_fills_it():
    text = """
    --- src/lib.rs
    use std::{collections::HashMap, sync::RwLock};
    struct Note { hits: u32 }
    struct Shelf { notes: RwLock<HashMap<u32, Note>> }
    impl Shelf {
        fn add(&self) { self.notes.write().unwrap().insert(1, Note { hits: 0 }); }
        fn get(&self) { if let Some(n) = self.notes.write().unwrap().get_mut(&1) { n.hits += 1; } }
        fn peek(&self) { let mut n = self.notes.read().unwrap().get(&1).cloned().unwrap(); n.hits += 1; }
    }
    """
    assert (reached(text, "Shelf::get", "Shelf.add"), reached(text, "Shelf.peek", "Shelf.add")) == (["Shelf.get"], [])
