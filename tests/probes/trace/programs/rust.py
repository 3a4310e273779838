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
    "if and else": """
fn search(s: &Store, k: i64) { if k > 1 && !done() { s.find() } else { s.touch(k + 1) } }
fn done() -> bool { true }""",
    "value of an else": ("fn search(s: Store, k: bool) { let t = if k { return } else { s }; t.touch(1) }"),
    "while let": ("fn search(mut all: Vec<Store>) { while let Some(s) = all.pop() { s.touch(1) } }"),
    "early return": ("fn get(s: Store) -> impl Sized { return s; }\nfn search(s: Store) { get(s).touch(1) }"),
    "index": "fn search(all: &[Store]) { all[1..][0].touch(1) }",
    "array": "fn search(s: Store) { for t in [s] { t.touch(1) } }",
    "vec": "fn search(s: Store) { for t in vec![s] { t.touch(1) } }",
    "named closure": "fn search(s: &Store) { let mark = |_, id| s.touch(id); mark(0, 1) }",
    "function pointer": """
fn mark(s: &Store) { s.touch(1) }
fn with(f: fn(&Store), s: &Store) { f(s) }
fn search(s: &Store) { with(mark, s) }""",
    "struct pattern": ("struct A { s: Store, n: i64 }\nfn search(a: A) { let A { s, .. } = a; s.touch(1) }"),
    "tuple pattern": ("fn search(x: X) { let (_, ref s): (Preview, Store) = x.into(); s.touch(1) }"),
    "slice pattern": "fn search(all: &[Store]) { if let [s, ..] = all { s.touch(1) } }",
    "error arm": ("fn search(s: &Store) { match Store::open() { Ok(_) => {} Err(e) => s.touch(1) } }"),
    "struct update": """
struct A { s: Box<dyn Fn()>, n: i64 }
fn search(s: Store) { let a = A { s: Box::new(|| s.touch(1)), n: 1 }; (A { #[allow(a)] n: 2, ..a }.s)() }""",
    "turbofish": """
struct A<T>(T);
impl<T> A<T> { fn go(s: &Store) { s.touch(1) } }
fn search(s: &Store) { A::<i64>::go(s) }""",
    "qualified trait call": "fn search(s: &Store) { <Store as Marks>::mark(s) }",
    "call by the trait's name": "fn search(s: &Store) { Marks::mark(s) }",
    "lifetime": "fn search<'a, M: Marks + 'a>(m: &'a M) { m.mark() }",
    "associated constant": (
        "struct A; impl A { const F: fn(&Store, i64) = Store::touch; }\nfn search(s: &Store) { (A::F)(s, 1) }"
    ),
    "associated function through an alias": "type Kept = Store;\nfn search() { Kept::open().unwrap().touch(1) }",
    "lazy static": """
static S: once_cell::sync::Lazy<Store> = once_cell::sync::Lazy::new(|| Store::open().unwrap());
fn search() { S.touch(1) }""",
    "enumerate": ("fn search(all: Vec<Store>) { for (i, s) in all.iter().enumerate() { s.touch(1) } }"),
    "renamed import": (
        "use shelf_core::store::{self, Store as Kept};\nfn search(s: &Kept) { store::Store::touch(s, 1) }"
    ),
    "crate path": """
fn search(s: &Store) { crate::marks::go(s) }
--- app/src/marks.rs
pub fn go(s: &shelf_core::Store) { s.touch(1) }""",
    "child module": """
mod marks;
fn search(s: &Store) { self::marks::go(s) }
--- app/src/api/marks.rs
pub fn go(s: &::shelf_core::Store) { super::super::last::go(s) }
--- app/src/last.rs
pub fn go(s: &shelf_core::Store) { s.touch(1) }""",
    "wildcard of an inline module": (
        "mod inner { pub fn go(s: &super::Store) { s.touch(1) } }\nuse inner::*;\nfn search(s: &Store) { go(s) }"
    ),
    "macro with syntax of its own": "fn search(s: &Store) { dsl::run!(when ready then { s.touch(1) }); }",
    "own iterator": """
struct A(Store); impl Iterator for A { type Item = i64; fn next(&mut self) -> Option<i64> { self.0.touch(1); None } }
fn search(a: A) { for id in a {} }""",
    "trait implemented for a wrapper": """
trait Go { fn go(&self); }
impl Go for Arc<Store> { fn go(&self) { self.touch(1) } }
fn search(g: &dyn Go) { g.go() }""",
    "trait implemented for a library's type": """
trait Go { fn go(&self); }
impl Go for tokio::runtime::Handle { fn go(&self) { Store::open().unwrap().touch(1) } }
fn search(g: Arc<dyn Go>) { g.go() }""",
    "trait implemented for every type of a kind": """
trait Go { fn go(&self); }
impl<T: Marks> Go for T { fn go(&self) { self.mark() } }
fn search(g: &dyn Go) { g.go() }""",
    "default method of an extension": """
trait Go: Marks { fn go(&self) { self.mark() } }
impl<T: Marks + ?Sized> Go for T {}
fn search(g: &dyn Go) { g.go() }""",
    "pattern after a gap": ("fn search(s: Store) { let (.., last) = (Preview, Preview, s); last.touch(1) }"),
    "variable named as a module": (
        "use shelf_core::store;\nfn search(store: i64) { store::Store::open().unwrap().touch(store) }"
    ),
    "macro named as its crate": (
        'use anyhow::anyhow; use shelf_core;\nfn search(s: &Store) { anyhow!("a", /* why */ s.touch(1)); }'
    ),
    "variant built and matched": """
enum B { Disk(Store), Nowhere }
fn search(s: Store) { match B::Disk(s) { #[cfg(a)] Nowhere => {} B::Disk(t) => t.touch(1) } }""",
    "loop that is left": "fn search(s: &Store) { 'all: loop { s.touch(1); break 'all; } }",
    "option that is walked": "fn search(s: Option<Store>) { for t in s { t.touch(1) } }",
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
    "a test beside it": """
#[cfg(test)] use shelf_core::Store as Preview;
/// Marks nothing.
#[cfg(test)] impl Marks for Preview { fn mark(&self) { Store::open().unwrap().touch(1) } }
#[test] fn search() { Store::open().unwrap().touch(1) }
fn search(p: &Preview) { p.touch(1) }""",
    "a local counter": 'fn search(n: &mut i64) { *n += 1; let text = concat!("a", "b"); }',
}
BOUNDS = {
    "a module that is not there": "use crate::gone::deeper::f;\nfn search() { f() }",
    "a channel with no reader": ("struct A { tx: mpsc::Sender<i64> }\nfn search(a: &A) { a.tx.try_send(1); }"),
    "blanket implementation": """
trait Twice { fn again(&self); }
impl<T: Marks> Twice for T { fn again(&self) { self.mark() } }
fn search(s: &Store) { s.again() }""",
}
