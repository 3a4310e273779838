"""What Go programs do, and where the tracer says that they lead."""

from tests.probes.trace.programs.go import CONTROL, REACHING, program
from tests.support.tracing import links, reached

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


def test_a_registry_that_another_package_fills_leads_to_its_entries_and_may_hold_more():
    body = """var all = make(map[string]func())
func Register(name string, f func()) { all[name] = f }
func Search(k string) { all[k]() }
--- disk/disk.go
package disk
import ("example.invalid/shelf/api"; "example.invalid/shelf/store")
func init() { api.Register("disk", func() { new(store.Store).Touch(1) }) }"""
    assert reached(program(body), "Search", CONTROL) == ["Store.Touch", "?"]
