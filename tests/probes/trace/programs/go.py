"""Small Go programs around one store, by the answer that each should get."""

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
ENTRY = "Search"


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
    "switch": ("func Search(s *store.Store, k int) { switch k { case 1: s.Touch(1); default: } }"),
    "slice": "func Search(all []*store.Store) { all[1:][0].Touch(1) }",
    "new": "func Search() { new(store.Store).Touch(1) }",
    "table of functions": """
var table = map[string]func(*store.Store){"a": func(s *store.Store) { s.Touch(1) }}
func Search(s *store.Store, k string) { table[k](s) }""",
    "table with constant keys": """
const disk = 1
var table = map[int]func(*store.Store){disk: func(s *store.Store) { s.Touch(1) }}
func Search(s *store.Store, k int) { table[k](s) }""",
    "slice of structs": """
type Step struct { run func() }
func Search(s *store.Store) { for _, x := range []Step{{run: func() { s.Touch(1) }}} { x.run() } }""",
    "named closure": ("func Search(s *store.Store) { mark := func() { s.Touch(1) }; mark() }"),
    "type alias": "type Kept = store.Store\nfunc Search(s *Kept) { s.Touch(1) }",
    "named slice": """
type All []*store.Store
func (a All) mark() { for _, s := range a { s.Touch(1) } }
func Search(a All) { a.mark() }""",
    "conversion to a function type": (
        "type F func()\nfunc (f F) Run() { f() }\nfunc Search(s *store.Store) { F(func() { s.Touch(1) }).Run() }"
    ),
    "empty interface": (
        "func use(x interface{}) { x.(*store.Store).Touch(1) }\nfunc Search(s *store.Store) { use(s) }"
    ),
    "named result": """
func get() (s *store.Store, err error) { s, err = store.Open(); return }
func Search() { s, _ := get(); s.Touch(1) }""",
    "spread arguments": """
func all(fs ...func(int) error) { for _, f := range fs { f(1) } }
func Search(s *store.Store) { all([]func(int) error{s.Touch}...) }""",
    "dot import": """
func Search() { mark() }
--- api/b.go
package api
import . "example.invalid/shelf/store"
func mark() { s, _ := Open(); s.Touch(1) }""",
    "interface met by embedding": """
type T interface { Touch(id int) error; Name() string }
type A struct { *store.Store }
func (a A) Name() string { return "a" }
func Search(t T) { t.Touch(1) }""",
    "interface in a struct": (
        "type T interface { Touch(id int) error }\ntype A struct { T }\nfunc Search(a A) { a.Touch(1) }"
    ),
    "once": ("var once sync.Once\nfunc Search(s *store.Store) { once.Do(func() { s.Touch(1) }) }"),
    "method expression": "func Search(s *store.Store) { (*store.Store).Touch(s, 1) }",
    "hook replaced in another file": """
var hook = func() {}
func Search() { hook() }
--- api/b.go
package api
import "example.invalid/shelf/store"
func Use(s *store.Store) { hook = func() { s.Touch(1) } }""",
    "local variable": "func Search() { var s store.Store; s.Touch(1) }",
    "second embedded type": ("type B struct{}\ntype A struct { B; *store.Store }\nfunc Search(a A) { a.Touch(1) }"),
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
    "signal with no value": """
type A struct { wake chan struct{}; s *store.Store }
func (a *A) work() { for { select { case <-a.wake: a.s.Touch(1) } } }
func Search(a *A) { a.wake <- struct{}{} }""",
}
CLEAN = {
    "a select": 'func Search(s *store.Store) { s.Find("a") }',
    "a namesake": "func Search(p store.Preview) { p.Touch(1, 2) }",
    "options that only a caller outside can pass": (
        "type Option func()\nfunc Search(options ...Option) { for _, apply := range options { apply() } }"
    ),
}
BOUNDS = {
    "a package that is not there": """
func Search() { mark() }
--- api/b.go
package api
import "example.invalid/shelf/gone"
func mark() { gone.Mark() }""",
    "a channel with no reader": "type A struct { out chan int }\nfunc Search(a *A) { a.out <- 1 }",
    "a file that does not parse": ("func Search() { mark() }\n--- api/b.go\npackage api\nfunc () mark() { x := }"),
    "map of counts": """
type A struct { hits map[int]int; s *store.Store }
func (a *A) Start() { go a.flush() }
func (a *A) flush() { for id := range a.hits { a.s.Touch(id); delete(a.hits, id) } }
func Search(a *A) { a.hits[1] += 1 }""",
}
