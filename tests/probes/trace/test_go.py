"""What Go programs do, and where the tracer says that they lead."""

import pytest

from tests.support.tracing import links, reached

STORE = """
--- go.mod
module example.invalid/shelf
--- store/store.go
package store
import "database/sql"
const touch = `UPDATE notes SET hits = hits + 1 WHERE id = ?`
type Store struct { db *sql.DB }
type Preview struct{}
func Open() (*Store, error) { return &Store{}, nil }
func (p Preview) Touch(id int, more int) {}
--- store/methods.go
package store
func (s *Store) Find(q string) { s.db.Query("SELECT updated_at FROM notes") }
func (s *Store) Touch(id int) error { return s.exec(touch, id) }
func (s *Store) exec(query string, args ...any) error { _, err := s.db.Exec(query, args...); return err }
"""
CONTROL = "store/methods.go:Store.Touch"


def program(body):
    return f'--- api/api.go\npackage api\nimport ("example.invalid/shelf/store"; "time"; "sync")\n{body}\n{STORE}'


REACHING = {
    "parameter": "func Search(store *store.Store) { store.Touch(1) }",
    "factory": "func Search() { s, err := store.Open(); if err != nil { return }; s.Touch(1) }",
    "field": "type A struct { s *store.Store }\nfunc Search(a A) { a.s.Touch(1) }",
    "embedding": "type A struct { *store.Store }\nfunc Search(a *A) { a.Touch(1) }",
    "interface": "type T interface { Touch(id int) error }\nfunc Search(t T) { t.Touch(1) }",
    "embedded interface": (
        "type T interface { Touch(id int) error }\ntype U interface { T }\nfunc Search(u U) { u.Touch(1) }"
    ),
    "method value": "func Search(s *store.Store) { f := s.Touch; f(1) }",
    "function field": (
        "type A struct { mark func(int) error }\nfunc New(s *store.Store) *A { return &A{mark: s.Touch} }\n"
        "func Search(a *A) { a.mark(1) }"
    ),
    "named function type": (
        "type F func()\nfunc run(f F) { f() }\nfunc Search(s *store.Store) { run(func() { s.Touch(1) }) }"
    ),
    "defer": "func Search(s *store.Store) { defer func() { s.Touch(1) }() }",
    "range": "func Search(all map[string]*store.Store) { for _, s := range all { s.Touch(1) } }",
    "assertion": "func Search(x any) { if s, ok := x.(*store.Store); ok { s.Touch(1) } }",
    "type switch": "func Search(x any) { switch s := x.(type) { case *store.Store: s.Touch(1) } }",
    "generic function": (
        "func each[T any](x T, f func(T)) { f(x) }\nfunc Search(s *store.Store) { each[int](1, "
        "func(i int) { s.Touch(i) }) }"
    ),
    "package variable": "var s *store.Store\nfunc Search() { s.Touch(1) }",
    "returned handler": "func Search(s *store.Store) func() { return func() { s.Touch(1) } }",
}
HANDING_OFF = {
    "goroutine": "func Search(s *store.Store) { go s.Touch(1) }",
    "timer": "func Search(s *store.Store) { time.AfterFunc(1, func() { s.Touch(1) }) }",
    "channel": """
type A struct { seen chan int; s *store.Store }
func New() *A { a := &A{seen: make(chan int)}; go a.work(); return a }
func (a *A) work() { for id := range a.seen { a.s.Touch(id) } }
func Search(a *A) { select { case a.seen <- 1: default: } }""",
    "channel given to a worker": """
type A struct { out chan<- int }
func work(in <-chan int, s *store.Store) { for { s.Touch(<-in) } }
func New(s *store.Store) *A { c := make(chan int); go work(c, s); return &A{out: c} }
func Search(a *A) { a.out <- 1 }""",
    "buffer and ticker": """
type A struct { mu sync.Mutex; pending []int; s *store.Store }
func (a *A) Start() { go func() { for range time.Tick(1) { a.flush() } }() }
func (a *A) flush() { batch := a.pending; a.pending = nil; for _, id := range batch { a.s.Touch(id) } }
func Search(a *A) { a.mu.Lock(); a.pending = append(a.pending, 1); a.mu.Unlock() }""",
}
WORKERS = """
type Worker[T any] struct { in chan T; process func(T) }
func NewWorker[T any](f func(T)) *Worker[T] { w := &Worker[T]{in: make(chan T), process: f}; go w.run(); return w }
func (w *Worker[T]) Submit(x T) { w.in <- x }
func (w *Worker[T]) run() { for x := range w.in { w.process(x) } }
type A struct { marks *Worker[int]; prints *Worker[string] }
func New(s *store.Store) *A {
    return &A{marks: NewWorker(func(id int) { s.Touch(id) }), prints: NewWorker(func(text string) {})}
}
func (a *A) Recall() { a.marks.Submit(1) }
func (a *A) Search() { a.prints.Submit("a") }
"""


@pytest.mark.parametrize("kind", REACHING)
def test_a_write_is_reached_through(kind):
    assert reached(program(REACHING[kind]), "Search", CONTROL) == ["Store.Touch"]


@pytest.mark.parametrize("kind", HANDING_OFF)
def test_a_write_is_handed_off_through(kind):
    assert reached(program(HANDING_OFF[kind]), "Search", CONTROL) == ["Store.Touch"]
    assert "handoff" in links(program(HANDING_OFF[kind]), "Search")


@pytest.mark.parametrize(
    "body", ['func Search(s *store.Store) { s.Find("a") }', "func Search(p store.Preview) { p.Touch(1, 2) }"]
)
def test_reads_and_namesakes_are_no_writes(body):
    assert reached(program(body), "Search", CONTROL) == []


def test_options_that_only_a_caller_outside_can_pass_are_no_blind_spot():
    body = "type Option func()\nfunc Search(options ...Option) { for _, apply := range options { apply() } }"
    assert reached(program(body), "Search", CONTROL) == []


def test_a_call_through_an_interface_is_a_dispatch():
    assert links(program(REACHING["interface"]), "Search") == ["dispatch"]


def test_workers_of_one_type_are_told_apart():
    assert reached(program(WORKERS), "(*A).Recall", CONTROL) == ["Store.Touch"]
    assert reached(program(WORKERS), "A.Search", CONTROL) == []


def test_a_handler_is_named_by_its_route():
    text = """
    --- main.go
    package main
    import ("net/http"; "os"; "os/exec")
    func main() {
        http.HandleFunc("GET /notes", func(w http.ResponseWriter, r *http.Request) { os.ReadFile("a"); w.Write(nil) })
        http.HandleFunc("/add", func(w http.ResponseWriter, r *http.Request) { os.WriteFile("a", nil, 0) })
        http.HandleFunc("/run", run)
    }
    func run(w http.ResponseWriter, r *http.Request) { exec.Command("ls").Run() }
    """
    assert (reached(text, "/notes"), reached(text, "/add")) == ([], ["/add"])
    assert reached(text, "/run", effect="processes") == ["run"]


def test_a_map_is_the_store_if_the_control_fills_it():
    text = """
    --- a.go
    package a
    type Note struct { Hits int }
    type Shelf struct { notes map[string]*Note }
    func (s *Shelf) Add(id string) { s.notes[id] = &Note{} }
    func (s *Shelf) Get(id string) { if n, ok := s.notes[id]; ok { n.Hits++ } }
    func (s *Shelf) List() (all []*Note) { for _, n := range s.notes { all = append(all, n) }; return }
    """
    assert (reached(text, "Shelf.Get", "Shelf.Add"), reached(text, "Shelf.List", "Shelf.Add")) == (["Shelf.Get"], [])
