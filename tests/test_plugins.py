"""Another package's probes and kinds, through the real command, since entry points are read once in a process."""

import datetime
import json
import os
import subprocess
import sys

import pytest

from tests.support.project import write_files
from vendorprobe import shipped

AUDIT = """
vendors.acme.name = "Acme"
questions.calls.asks = "Where does it call?"
answers.acme.calls = { verdict = "home", rests_on = ["hosts"] }
corpora.inbox = { kind = "tickets", vendor = "acme", file = "inbox.jsonl" }
corpora.docs = { kind = "folder", vendor = "acme", path = "docs" }
controls.known = { corpus = ["inbox", "docs"], present = "memory" }
[claims]
hosts = { says = "It calls home.", probe = "hosts", corpus = "inbox", unit = "values", expect = ["home.example"] }
none = { says = "No ads.", probe = "hosts", corpus = ["inbox", "docs"], ending = ".ads", expect = 0 }
word = { says = "Unsaid.", probe = "count", corpus = "docs", terms = ["hebbian"], expect = 0 }
"""
TICKET = '{"text": "Its memory calls\\nçà https://home.example/ping"}\n'
FAULTY = """
from vendorprobe.plugins import DocumentCorpus, PassageProbe, Unreadable

class Crashes(PassageProbe):
    def find(self, text):
        raise KeyError("a secret")

class GivesUp(PassageProbe):
    def find(self, text):
        if "memory" not in text:
            raise Unreadable("too odd")
        return []

class Exits(DocumentCorpus):
    def documents(self, folder):
        raise SystemExit(0)

class Unfinished(PassageProbe):
    pass
"""
POINTS = """
[vendorprobe.probes]
crashes = faulty:Crashes
gives-up = faulty:GivesUp
unfinished = faulty:Unfinished
lost = no_such_module:Probe
count = faulty:Crashes
[vendorprobe.corpora]
exits = faulty:Exits
"""


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    target = tmp_path_factory.mktemp("installed")
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", target]
    subprocess.run([*install, shipped.ROOT / "examples" / "plugin"], check=True)
    return {**os.environ, "PYTHONPATH": str(target), "VENDORPROBE_CACHE": str(target / "cache")}


@pytest.fixture
def faulty(tmp_path):
    info = {"METADATA": "Name: faulty\nVersion: 1\n", "entry_points.txt": POINTS}
    files = {"faulty.py": FAULTY, **{f"faulty-1.dist-info/{name}": text for name, text in info.items()}}
    return {**os.environ, "PYTHONPATH": str(write_files(tmp_path / "site", files))}


def rows(done):
    return {
        (row["claim"], row["corpus"]): (row["outcome"], row["reason"]) for row in json.loads(done.stdout)["results"]
    }


@pytest.fixture
def audited(project):
    project.write({"inbox.jsonl": TICKET, "docs/a.md": "memory"})
    project.audit(AUDIT)
    return project


@pytest.mark.slow
def test_an_audit_runs_verifies_and_is_published_with_them_and_opens_without_them(audited, example):
    done = audited.cli("run", "--json", "--site", "with", env=example)
    record = json.loads(done.stdout)
    assert set(rows(done).values()) == {("holds", None)}
    assert record["versions"]["vendorprobe-tickets"] == "1.0"
    (hit,) = record["results"][0]["hits"]
    assert (hit["path"], hit["line"], hit["excerpt"]["match"]) == ("ticket-1.txt", 2, "home.example")

    audited.write({"inbox.jsonl": ""})
    assert audited.cli("verify", audited.last_run, env=example).stdout == "4 of 4 rows the same.\n"

    assert audited.cli("site", "--out", "without").returncode == 0
    pages = [(audited.root / site / "vendors/acme.html").read_text() for site in ("with", "without")]
    assert pages[0] == pages[1] and "home.example" in pages[0]
    assert audited.cli("check").returncode == 0
    done = audited.cli("verify", audited.last_run)
    assert (done.returncode, "not installed" in done.stdout, "1 of 4 rows" in done.stdout) == (3, True, True)


@pytest.mark.slow
def test_they_are_honest_without_trying(audited, example):
    audited.write({"inbox.jsonl": TICKET + "{cut short"})
    audited.audit(AUDIT.replace('["inbox", "docs"], present', '"inbox", present'))
    found = rows(audited.cli("run", "--json", env=example))
    assert found["none", "inbox"] == ("inconclusive", "incomplete")
    assert found["none", "docs"] == ("inconclusive", "no-control")
    found = rows(audited.cli("run", "--json", "--as-of", datetime.date(2026, 1, 1), env=example))
    assert found["none", "inbox"] == ("inconclusive", "no-past")
    audited.write({"inbox.jsonl": ""})
    assert rows(audited.cli("run", "--json", env=example))["none", "inbox"] == ("inconclusive", "empty-scope")


def test_a_crash_or_a_broken_plug_in_stays_in_its_own_row_and_fails_the_gate(project, faulty):
    project.write({"docs/a.md": "memory", "docs/b.md": "Another"})
    claim = '{0} = {{ says = "So.", probe = "{0}", corpus = "docs", expect = 0 }}\n'
    project.audit(
        'corpora = { docs = { kind = "folder", path = "docs" }, other = { kind = "exits" } }\n'
        'controls.known = { corpus = "docs", present = "memory" }\n[claims]\n'
        'word = { says = "So.", probe = "count", corpus = ["docs", "other"], terms = ["hebbian"], expect = 0 }\n'
        + "".join(map(claim.format, ("crashes", "gives-up", "unfinished", "lost")))
    )
    done = project.cli("run", "--json", env=faulty, crashes=True)
    crash = ("inconclusive", "crash")
    assert list(rows(done).values()) == [("holds", None), crash, crash, ("inconclusive", "incomplete"), crash, crash]
    assert [name for name in ("unfinished", "lost", "count") if f"`{name}` of faulty" not in done.stderr] == []
    assert "a secret" in done.stderr and "a secret" not in done.stdout

    done = project.cli("check", "--allow-inconclusive", "--junit", "junit.xml")
    assert (done.returncode, "crashes on docs" in done.stdout) == (1, True)
    assert (project.root / "junit.xml").read_text().count("<error ") == 4


def test_findings_are_not_kept_past_a_change_to_the_plug_in(project, faulty, tmp_path):
    project.write({"docs/a.md": "memory"})
    project.claim('probe = "gives-up"')
    values = []
    for code in (FAULTY, FAULTY.replace("return []", "return [(0, 1)]")):
        write_files(tmp_path / "site", {"faulty.py": code})
        values.append(json.loads(project.cli("run", "--json", env=faulty).stdout)["results"][0]["value"])
    assert values == [0, 1]
