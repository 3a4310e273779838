"""Small Rust programs around one store, by the answer that each should get."""

STORE = """
--- app/src/main.rs
mod api;
--- core/Cargo.toml
[package]
name = "shelf-core"
--- core/src/lib.rs
pub mod store;
pub use store::{Marks, Preview, Store};
--- core/src/store/mod.rs
mod methods;
use rusqlite::Connection;
pub struct Store { conn: Connection }
pub struct Preview;
impl Preview { pub fn touch(&self, id: i64) {} }
pub trait Marks { fn mark(&self); fn twice(&self) { self.mark() } }
--- core/src/store/methods.rs
use super::*;
const TOUCH: &str = r#"UPDATE notes SET hits = hits + 1 WHERE id = ?1"#;
impl Store {
    pub fn open() -> Result<Self, Error> { Ok(Self { conn: Connection::open("a")? }) }
    pub fn find(&self) { self.conn.prepare("SELECT 1").unwrap().query_map([], |row| row.get(0)); }
    pub fn touch(&self, id: i64) { self.conn.execute(TOUCH, params![id]).unwrap(); }
}
impl Marks for Store { fn mark(&self) { self.touch(1) } }
#[cfg(test)]
mod tests { impl Marks for Preview { fn mark(&self) { std::fs::write("a", "b"); } } }
"""
CONTROL = "core/src/store/methods.rs:Store.touch"
ENTRY = "search"


def program(body):
    uses = "use shelf_core::{Marks, Preview, Store}; use std::sync::{Arc, Mutex}; use tokio::sync::mpsc;"
    return f"--- app/src/api.rs\n{uses}\n{body}\n{STORE}"


REACHING = {
    "reference": "fn search(s: &Store) { s.touch(1) }",
    "constructor": "fn search() -> Result<(), E> { let s = Store::open()?; s.touch(1); Ok(()) }",
    "full path": "fn search() { shelf_core::store::Store::open().unwrap().touch(1); }",
    "lock guard": "async fn search(s: &Arc<Mutex<Store>>) { let s = s.lock().await; s.touch(1); }",
    "option": "struct A { s: Option<Arc<Store>> }\nfn search(a: &A) { if let Some(s) = &a.s { s.touch(1) } }",
    "option map": "fn search(s: Option<Store>) { s.as_ref().map(|s| s.touch(1)); }",
    "trait object": "fn search(m: Box<dyn Marks + Send>) { m.mark() }",
    "default method": "fn search(m: &impl Marks) { m.twice() }",
    "bound": (
        "struct A<M> { m: M }\nimpl<M> A<M> where M: Marks { fn go(&self) { self.m.mark() } }\nfn "
        "search(a: A<Store>) { a.go() }"
    ),
    "qualified call": "fn search(s: &Store) { Store::touch(s, 1) }",
    "iterator": "fn search(all: Vec<Store>) { all.iter().for_each(|s| s.touch(1)) }",
    "closure argument": "fn with(f: impl Fn(i64)) { f(1) }\nfn search(s: &Store) { with(|id| s.touch(id)) }",
    "enum": "enum B { Disk(Store), None }\nfn search(b: &B) { match b { B::Disk(s) => s.touch(1), B::None => {} } }",
    "destructor": "struct G(Store);\nimpl Drop for G { fn drop(&mut self) { self.0.touch(1) } }\nfn search() { G(x); }",
    "boxed closure": (
        "struct A { f: Box<dyn Fn(i64)> }\nfn make(s: Store) -> A { A { f: Box::new(move |i| s.touch(i)) } }\n"
        "fn search(a: &A) { (a.f)(1) }"
    ),
    "newtype": "struct A(Store);\nfn search(a: A) { a.0.touch(1) }",
    "deref": "struct A(Store);\nimpl std::ops::Deref for A { type Target = Store; }\nfn search(a: A) { a.touch(1) }",
    "extractor": "struct App { s: Store }\nasync fn search(State(app): State<Arc<App>>) { app.s.touch(1) }",
    "alias": "type Shared = Arc<Mutex<Store>>;\nfn search(s: Shared) { s.lock().unwrap().touch(1) }",
    "macro argument": "async fn search(s: &Store) { tokio::join!(s.find(), s.touch(1)); }",
    "own macro": "macro_rules! mark { () => { Store::open().unwrap().touch(1) }; }\nfn search() { mark!(); }",
    "inline module": (
        "mod inner { use super::*; pub fn go(s: &Store) { s.touch(1) } }\nfn search(s: &Store) { inner::go(s) }"
    ),
}
HANDING_OFF = {
    "thread": "fn search(s: Arc<Store>) { let s = Arc::clone(&s); std::thread::spawn(move || s.touch(1)); }",
    "task": "fn search(s: Arc<Store>) { let s = s.clone(); tokio::spawn(async move { s.touch(1); }); }",
    "channel": """
struct A { tx: mpsc::Sender<i64> }
impl A {
    fn new(s: Store) -> Self {
        let (tx, mut rx) = mpsc::channel(8);
        tokio::spawn(async move { loop { tokio::select! { Some(id) = rx.recv() => { s.touch(id); } } } });
        Self { tx }
    }
}
fn search(a: &A) { let _ = a.tx.try_send(1); }""",
    "buffer and timer": """
struct A { pending: Mutex<Vec<i64>>, s: Store }
impl A {
    fn start(self: Arc<Self>) { std::thread::spawn(move || loop { self.flush() }); }
    fn flush(&self) { for id in self.pending.lock().unwrap().drain(..) { self.s.touch(id) } }
}
fn search(a: &A) { a.pending.lock().unwrap().push(1); }""",
    "buffer shared with a task": """
struct A { pending: Arc<Mutex<Vec<i64>>> }
impl A {
    fn new(s: Store) -> Self {
        let pending = Arc::new(Mutex::new(Vec::new()));
        let shared = pending.clone();
        std::thread::spawn(move || loop { for id in std::mem::take(&mut *shared.lock().unwrap()) { s.touch(id) } });
        A { pending }
    }
}
fn search(a: &A) { a.pending.lock().unwrap().push(1); }""",
}
CLEAN = {
    "a select": "fn search(s: &Store) { s.find() }",
    "a namesake": "fn search(s: &Store) { let s = Preview; s.touch(1) }",
    "a local map": "fn search() { let mut m = std::collections::HashMap::new(); m.insert(1, 2); }",
}
BOUNDS = {}
