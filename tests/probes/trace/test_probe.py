"""The `trace` claim: the one rule, the record, and what is shown of it."""

import json

import pytest

import vendorprobe
from tests.support.project import verdict
from tests.support.tracing import files_of
from vendorprobe.errors import AuditError

FILES = files_of("""
--- shelf/api.py
from shelf.log import Log
from shelf.store import Store
import posthog
class Shelf:
    def __init__(self): self.store, self.log = Store(), Log()
    def add(self): self.store.insert()
    def search(self): return self.store.find()
    def recall(self, settings):
        if settings.decay and "<b>":
            self.store.touch()
    def logged(self): self.log.append()
    def loose(self, thing): thing.touch()
    def told(self): posthog.Posthog().capture("read")
--- shelf/store.py
import sqlite3
class Store:
    db = sqlite3.connect("memory")
    def find(self): return self.db.execute("SELECT * FROM notes")
    def insert(self): self.db.execute("INSERT INTO notes (text) VALUES (?)")
    def touch(self): self.db.execute("UPDATE notes SET hits = hits + 1")
--- shelf/log.py
class Log:
    def append(self): open("requests.txt", "a").write("read")
""")
CONTROL = 'control = "shelf/api.py:Shelf.add"\n'
TOUCH = "shelf/store.py:Store.touch"


def keys(entry, more=CONTROL, expect="[]"):
    return f'probe = "trace"\nfrom = "shelf/api.py:Shelf.{entry}"\nexpect = {expect}\n{more}'


def test_an_absence_holds_beside_its_control_and_the_libraries_that_were_not_followed(project):
    result = project.check(keys("search"), FILES)
    assert verdict(result) == ("holds", None, [])
    assert (result.evidence, result.absence) == ("source", True)
    assert [control.passed for control in result.controls if control.kind == "own"] == [True]
    assert any("sqlite3 (execute)" in note for note in result.notes)


def test_a_write_fails_the_absence_with_its_chain(project):
    result = project.check(keys("recall"), FILES)
    assert verdict(result) == ("fails", None, [TOUCH])
    (hit,) = result.hits
    assert [(step.path, step.line, step.function, step.link) for step in hit.chain] == [
        ("shelf/api.py", 10, "Shelf.recall", "call"),
        ("shelf/store.py", 6, "Store.touch", "call"),
    ]
    assert (hit.line, hit.sink.target, hit.sink.fields) == (6, "notes", ("hits",))
    assert project.check(keys("recall", expect=f'["{TOUCH}"]')).outcome == "holds"


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        (keys("search", ""), "no-control"),
        (keys("search", 'control = "shelf/api.py:Shelf.search"'), "control-failed"),
        (keys("search", 'control = "shelf/api.py:Shelf.gone"'), "control-failed"),
        (keys("search", 'control = "shelf/api.py:Shelf.loose"'), "control-failed"),
        (keys("search", CONTROL + 'exclude = "*"'), "empty-scope"),
        (keys("gone"), "empty-scope"),
        (keys("loose"), "incomplete"),
        (keys("search", 'control = "shelf/api.py:Shelf.logged"\nexclude = "shelf/store.py"'), "incomplete"),
    ],
)
def test_an_absence_is_inconclusive_without_its_proof(project, claim, reason):
    assert verdict(project.check(claim, FILES))[:2] == ("inconclusive", reason)


def test_only_a_file_on_the_way_must_parse(project):
    assert project.check(keys("search"), {**FILES, "scripts/old.py": "def (:"}).outcome == "holds"
    result = project.check(keys("search"), {"shelf/store.py": FILES["shelf/store.py"] + "def (:\n"})
    assert verdict(result) == ("inconclusive", "incomplete", [])
    assert [hole.path for hole in result.coverage.holes] == ["shelf/store.py"]


def test_a_lost_file_is_a_hole(project, repository):
    repository.commit(FILES)
    repository.lose("shelf/log.py")
    assert verdict(project.check(keys("search"), corpus=repository.local))[:2] == ("inconclusive", "incomplete")


def test_an_entry_that_moved_is_found_again(project):
    moved = {path.replace("api", "front"): text for path, text in FILES.items()}
    result = project.check(keys("search"), moved)
    assert result.reason == "empty-scope"
    assert "shelf/front.py:Shelf.search" in result.advice


def test_an_exception_sets_its_chains_aside_and_no_others(project):
    excepting = CONTROL + 'except = [{ through = "shelf/log.py:Log.append", why = "A request log." }]'
    assert project.check(keys("logged"), FILES).value == ["shelf/log.py:Log.append"]
    result = project.check(keys("logged", excepting))
    assert verdict(result) == ("holds", None, [])
    assert [hit.note for hit in result.set_aside] == ["A request log."]
    assert project.check(keys("recall", excepting)).value == [TOUCH]


@pytest.mark.parametrize(
    ("effect", "calls", "value"),
    [
        ("telemetry", "posthog.capture", ["shelf/api.py:Shelf.told"]),
        ("writes", "posthog.capture", ["shelf/api.py:Shelf.told"]),
        ("telemetry", "posthog.identify", []),
    ],
)
def test_an_audit_defines_an_effect_or_adds_to_one(project, effect, calls, value):
    assert project.check(keys("told", f'to = "{effect}"\n[effects.{effect}]\ncalls = "{calls}"'), FILES).value == value


def test_an_audits_effect_can_be_a_function_of_the_corpus(project):
    claim = keys("logged", 'to = "logs"\n[effects.logs]\ncalls = ["Log.append"]')
    assert project.check(claim, FILES).value == ["shelf/api.py:Shelf.logged"]


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (keys("search", 'to = "write"'), "writes"),
        ('probe = "trace"\nfrom = "Shelf.search"', "PATH:NAME"),
        ('probe = "trace"\nfrom = "Shelf.java:search"', "Go or Rust"),
    ],
)
def test_a_wrong_key_is_refused_when_the_audit_is_loaded(project, claim, message):
    project.claim(claim)
    with pytest.raises(AuditError, match=message):
        vendorprobe.load_audit(project.root)


@pytest.mark.parametrize(
    "content", ["x = " + "(" * 3000 + "1" + ")" * 3000, "x = 1\n" * 400_000], ids=["deep", "large"]
)
def test_an_entry_in_a_file_past_a_limit_is_refused(project, content):
    result = project.check(keys("search"), {**FILES, "shelf/api.py": FILES["shelf/api.py"] + content})
    assert verdict(result) == ("inconclusive", "incomplete", None)


def test_a_run_replays_and_diff_tells_a_new_sink_from_a_moved_line(project, repository):
    repository.commit(FILES)
    claim = f'probe = "trace"\nfrom = "shelf/api.py:Shelf.recall"\n{CONTROL}'
    project.check(claim, corpus=repository.local)
    first = project.last_run
    assert project.cli("verify", first).returncode == 0
    repository.commit({"shelf/store.py": "\n\n" + FILES["shelf/store.py"]})
    assert project.check(claim, corpus=repository.local).hits[0].line == 8
    assert project.cli("diff", first, project.last_run).returncode == 0
    repository.commit({"shelf/api.py": FILES["shelf/api.py"].replace("touch()\n", "touch(); self.log.append()\n", 1)})
    project.check(claim, corpus=repository.local)
    told = project.cli("diff", first, project.last_run, "--json")
    assert told.returncode == 1
    assert [hit["path"] for hit in json.loads(told.stdout)["changes"][0]["new_hits"]] == ["shelf/log.py"]


@pytest.mark.slow
def test_the_command_lists_entries_prints_chains_and_writes_a_claim_that_holds(project):
    project.write({f"code/{path}": text for path, text in FILES.items()})
    listed = project.cli("trace", "--on", "code").stdout
    assert listed.index("shelf/api.py:Shelf.search") < listed.index("Writes") < listed.index("shelf/api.py:Shelf.add")
    asked = ("trace", "--on", "code", "--from", "shelf/api.py:Shelf.recall", "--control", "shelf/api.py:Shelf.add")
    shown = project.cli(*asked).stdout
    assert all(part in shown for part in ("shelf/api.py:10", "if settings.decay", "SQL: update notes (hits)"))
    assert json.loads(project.cli(*asked, "--json").stdout)["results"][0]["value"] == [TOUCH]
    assert [result.outcome for result in project.run(project.cli(*asked, "--as-claim").stdout).results] == ["holds"]
    assert project.cli("trace", "--on", "code", "--from", "shelf/api.py:gone").returncode == 3


def test_a_control_that_only_may_write_says_where(project):
    files = {**FILES, "shelf/other.py": "def keep(repo): repo.save(1)\n"}
    result = project.check(keys("search", 'control = "shelf/other.py:keep"'), files)
    (control,) = [each for each in result.controls if each.kind == "own"]
    assert (result.reason, control.passed) == ("control-failed", False)
    assert "only what may be" in control.detail
