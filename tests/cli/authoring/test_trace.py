import json

import pytest

CODE = """import sqlite3
db = sqlite3.connect("memory")
def add(): db.execute("INSERT INTO notes (text) VALUES (?)")
def touch(): db.execute("UPDATE notes SET hits = hits + 1")
def get(): return db.execute("SELECT * FROM notes")
def search(a, b):
    if a or b:
        touch()
    add()
def recall(thing):
    touch()
    unknown.call(thing)
"""


@pytest.fixture
def trace(project):
    project.write({"code/api.py": CODE, "code/plain.py": "def main_loop(): pass\n", "code/README.md": "memory"})
    return lambda *args: project.call("trace", "--on", "code", *args)


def test_likely_entries_are_listed_by_what_they_are_for(trace):
    listed = {each["entry"]: each["kind"] for each in json.loads(trace("--json").stdout)["entries"]}
    assert (listed["api.py:search"], listed["api.py:add"]) == ("read", "write")
    shown = trace().stdout
    assert shown.index("Reads") < shown.index("api.py:search") < shown.index("Writes") < shown.index("api.py:add")
    done = trace("--paths", "plain.py")
    assert (done.returncode, done.stdout, "No function is named" in done.stderr) == (0, "", True)


@pytest.mark.parametrize("paths", ["*.md", "src/"])
def test_a_scope_with_no_code_is_not_one_with_no_entries(trace, paths):
    done = trace("--paths", paths)
    assert (done.returncode, "empty-scope: No file in scope" in done.stderr) == (3, True)


def test_a_chain_is_shown_with_its_condition_and_effect(trace):
    shown = trace("--from", "api.py:search").stdout
    for said in ("if (a or b)", "SQL: update notes (hits)", "2 functions with the effect are reached."):
        assert said in shown
    assert "1 more chain. Raise --hits" in trace("--from", "api.py:search", "--hits", 1).stdout
    (result,) = json.loads(trace("--from", "api.py:search", "--json").stdout)["results"]
    assert result["value"] == ["api.py:add", "api.py:touch"]


def test_no_effect_is_said_only_with_a_control(trace):
    assert "No effect is reached." in trace("--from", "api.py:get", "--control", "api.py:add").stdout
    assert "No effect is certain, and none is ruled out." in trace("--from", "api.py:get").stdout


@pytest.mark.parametrize(("entries", "value"), [(["get"], []), (["get", "touch"], ["api.py:touch"])])
def test_the_claim_to_paste_holds(project, trace, entries, value):
    asked = [word for name in entries for word in ("--from", f"api.py:{name}")]
    (result,) = project.run(trace(*asked, "--control", "api.py:add", "--as-claim").stdout).results
    assert (result.outcome, result.value) == ("holds", value)


def test_no_claim_is_printed_for_an_entry_that_is_not_there(trace):
    done = trace("--from", "api.py:gone", "--as-claim")
    assert (done.returncode, done.stdout, "gone" in done.stderr) == (3, "", True)


def test_a_lower_bound_is_pasted_as_one(project, trace):
    project.write({"code/api.py": "import broken\n" + CODE + "    broken.run()\n", "code/broken.py": "def run(:\n"})
    pasted = trace("--from", "api.py:recall", "--as-claim").stdout
    assert 'expect = { contains = ["api.py:touch"] }' in pasted
    assert project.run(pasted).results[0].outcome == "holds"
