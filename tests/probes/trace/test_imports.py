"""Layouts of a corpus in which an import still leads to its file, and those in which it can't."""

import pytest

from tests.support.tracing import reached

PY = "def mark(): open('a', 'w')\n"
JS = "export const mark = () => require('fs').rmSync('a')\n"
GO = 'package marks\nimport "os"\nfunc mark() { os.Remove("a") }\nfunc Go() { mark() }\n'
GO_ENTRY = '--- a/a.go\npackage a\nimport "example.invalid/shelf/marks"\nfunc f() { marks.Go() }\n'
RS = 'pub fn mark() { std::fs::write("a", "b"); }\n'

FOUND = {
    "the package's own folder": (
        f"--- a.py\nfrom shelf.marks import mark\ndef f(): mark()\n--- __init__.py\n--- marks.py\n{PY}"
    ),
    "a module named as a library": f"--- a.py\nimport queue\ndef f(): queue.mark()\n--- queue.py\n{PY}",
    "the second of two aliases": (
        '--- app/a.ts\nimport { mark } from "lib/b"; const f = () => mark()\n'
        '--- app/tsconfig.json\n{ "paths": { "lib/*": ["gone/*"] } }\n'
        f'--- tsconfig.json\n{{ "paths": {{ "lib/*": ["kept/*"] }} }}\n--- kept/b.ts\n{JS}'
    ),
    "a package that was installed": (
        '--- a.js\nconst f = () => require("marks").mark()\n--- node_modules/marks/package.json\n'
        '{ "name": "marks", "main": "dist/index.js" }\n'
        f"--- node_modules/marks/dist/index.js\n{JS}"
    ),
    "no go.mod": f"{GO_ENTRY}--- marks/b.go\n{GO}",
    "a go.mod with no name": f"{GO_ENTRY}--- go.mod\ngo 1.22\n--- marks/b.go\n{GO}",
    "a crate's root": f"--- src/lib.rs\nfn f() {{ crate::marks::mark() }}\n--- src/marks.rs\n{RS}",
    "a folder's parent": f"--- src/a/b/mod.rs\nfn f() {{ super::mark() }}\n--- src/a/mod.rs\n{RS}",
}
LOST = {
    "a crate with no root": '--- src/a.rs\nfn f() { crate::mark() }\n--- Cargo.toml\n[package]\nname = "a"\n',
    "a module above the corpus": "--- a.rs\nuse super::super::mark;\nfn f() { mark() }\n",
}


@pytest.mark.parametrize("layout", FOUND)
def test_an_import_is_followed_with(layout):
    assert reached(FOUND[layout], "f") == ["mark"]


@pytest.mark.parametrize("layout", LOST)
def test_an_import_that_leads_out_of_the_corpus_is_a_bound_with(layout):
    assert reached(LOST[layout], "f") == ["?"]
