"""What goes wrong with one file, one term or one process costs only the rows that need it, and only in that run."""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.support.documents import line, pdf, zipped
from tests.support.project import COMMAND, verdict
from vendorprobe import read_record

ZERO = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'
OTHER = '[claims.other]\nsays = "So."\ncorpus = "main"\nprobe = "count"\n'

needs_proc = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="It finds processes through /proc.")


@pytest.fixture(scope="module")
def paper():
    return pdf(line("The hebbian rule."))


def descendants(parent):
    found = []
    for listing in Path(f"/proc/{parent}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            found += map(int, listing.read_text().split())
    return found + [each for child in found for each in descendants(child)]


def started_and_held(project):
    """A run, and its reader of PDFs, which is held still so that it never answers."""
    run = subprocess.Popen([*COMMAND, "run"], cwd=project.root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while run.poll() is None:
        for child in descendants(run.pid):
            with contextlib.suppress(OSError):
                if "pdf_worker" in Path(f"/proc/{child}/cmdline").read_text():
                    os.kill(child, signal.SIGSTOP)
                    return run, child
        time.sleep(0.001)
    raise AssertionError("No PDF was read.")


@needs_proc
@pytest.mark.parametrize("packed", [False, True])
def test_a_reader_that_is_killed_leaves_a_hole_in_that_run_only(project, paper, packed):
    files = {"docs/a.zip": zipped({"a.txt": "text", "b.pdf": paper})} if packed else {"docs/b.pdf": paper}
    project.write({"docs/control.txt": "memory", **files})
    project.claim(ZERO)
    run, reader = started_and_held(project)
    os.kill(reader, signal.SIGKILL)
    run.wait(60)
    assert verdict(read_record(project.last_run).results[0]) == ("inconclusive", "incomplete", 0)
    assert verdict(project.run().results[0]) == ("fails", None, 1)


@needs_proc
def test_an_interrupted_run_does_not_wait_for_a_pdf(project, paper):
    project.write({"docs/control.txt": "memory", "docs/b.pdf": paper})
    project.claim(ZERO)
    run, reader = started_and_held(project)
    run.send_signal(signal.SIGTERM)
    assert run.wait(60) == 130
    assert not Path(f"/proc/{reader}").exists()


@pytest.mark.parametrize("term", ["= " * 20 + "=", "기억" * 40, "Память " * 70 + "é"])
def test_a_term_too_large_for_the_scanner_is_found_and_harms_no_other(project, term):
    project.write({"docs/a.md": f"memory: {term.lower()}."})
    project.claim(f'{ZERO}{OTHER}terms = ["{term}"]')
    assert list(map(verdict, project.run().results)) == [("holds", None, 0), ("measured", None, 1)]


def test_a_file_that_crashes_its_reader_costs_only_the_claims_on_it(project, monkeypatch, caplog):
    def unpack(content, budget):
        raise ZeroDivisionError

    project.write({"docs/a.md": "memory", "docs/b.zip": zipped({"b.txt": "hebbian"})})
    project.claim(f'{ZERO}paths = "a.md"\n{OTHER}terms = ["hebbian"]')
    with monkeypatch.context() as patch:
        patch.setattr("vendorprobe.corpora.reading.archives.members", unpack)
        assert list(map(verdict, project.run().results)) == [("holds", None, 0), ("inconclusive", "crash", 0)]
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()
    assert list(map(verdict, project.run().results)) == [("holds", None, 0), ("measured", None, 1)]
