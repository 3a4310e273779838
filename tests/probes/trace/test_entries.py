"""Which function an entry means, and which are offered as entries."""

import pytest

from tests.support.tracing import InMemory, files_of, reached
from vendorprobe.probes.trace.tracer import Question, Tracer

FILES = """
--- shelf/api.py
import abc, flask
app = flask.Flask("a")
class Base(abc.ABC):
    @abc.abstractmethod
    def recall(self): ...
class Shelf(Base):
    def recall(self): open("a", "w")
    def search_by_tag(self):
        def find(): pass
    def add(self): pass
    def close(self): pass
    def _search(self): pass
    @property
    def query(self): pass
@app.get("/health")
def health(): pass
--- shelf/deep/index.py
def search(): pass
--- examples/demo.py
def search(): pass
--- server.js
const fs = require("fs");
server.tool("find_notes", () => fs.rmSync("a"));
server.tool("add_note", wrapped(() => 1));
[1].map(() => 2);
"""


def tracer(*entries):
    return Tracer(InMemory(files_of(FILES)), Question(entries))


def test_public_reads_writes_and_handlers_are_offered_most_prominent_first():
    assert [(each.entry, each.kind) for each in tracer().likely_entries()] == [
        ("shelf/api.py:Shelf.recall", "read"),
        ("shelf/api.py:Shelf.add", "write"),
        ("shelf/api.py:health", "handler"),
        ("shelf/api.py:Shelf.search_by_tag", "read"),
        ("shelf/deep/index.py:search", "read"),
        ("server.js:find_notes", "read"),
        ("server.js:add_note", "write"),
    ]


def test_a_method_that_is_only_declared_stands_for_its_implementations():
    assert reached(FILES, "Base.recall") == ["Shelf.recall"]


def test_entries_in_two_languages_give_one_list():
    found = tracer("shelf/api.py:Shelf.recall", "server.js:find_notes").answer().trace
    assert found.sinks == ["server.js:find_notes", "shelf/api.py:Shelf.recall"]


@pytest.mark.parametrize(
    ("entry", "now"),
    [("shelf/api.py:Old.add", "shelf/api.py:Shelf.add"), ("old.js:find_notes", "server.js:find_notes")],
)
def test_an_entry_that_was_renamed_or_moved_is_pointed_to(entry, now):
    (gone,) = tracer(entry).answer().gone
    assert gone.moved_to[0] == now


def test_an_entry_in_another_language_is_refused():
    with pytest.raises(ValueError, match="no language"):
        tracer("Shelf.java:search").answer()


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        (
            '--- a.go\npackage a\nimport "os"\nfunc f() { os.Remove("a") }\n'
            'func main() { s.AddTool(mcp.NewTool("find"), f) }',
            "find",
        ),
        ('--- a.rs\nfn f() { std::fs::write("a", "b"); }\nfn main() { Router::new().route("/a", post(f)); }', "/a"),
        ('--- a.rs\n#[post("/a")]\nfn f() { std::fs::write("a", "b"); }', "POST /a"),
        ("--- a.js\nconst f = () => require('fs').rmSync('a'); app.get(`/a`, f)", "/a"),
    ],
)
def test_a_handler_is_found_under_the_string_that_registers_it(text, entry):
    assert reached(text, entry) == ["f"]
