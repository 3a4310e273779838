import hashlib
import pickle
import shutil

import pytest

from tests.support.project import verdict
from vendorprobe.probes.scan.findings_cache import Memory, _edition

CLAIMS = """
    [controls.known]
    corpus = "main"
    present = "memory"
    [claims]
    count = { says = "So.", corpus = "main", probe = "count", terms = ["hebb"] }
    word = { says = "So.", corpus = "main", probe = "count", terms = ["hebb"], whole_word = true }
    quote = { says = "So.", corpus = "main", probe = "quote", text = "is off by default" }
    code = { says = "So.", corpus = "main", probe = "structure", language = "python", pattern = "hebb($$$)" }
    links = { says = "So.", corpus = "main", probe = "links" }
    past = { says = "So.", corpus = "main", probe = "history", terms = ["hebb"] }
"""


@pytest.fixture
def audited(project, repository):
    repository.commit({"a.py": "hebb(memory)\n" * 9, "b.md": "hebbian is on by default [[a]]", "c.bin": b"\0hebb"})
    project.audit(f"[corpora.main]\n{repository.local}{CLAIMS}")
    return project


def test_cached_and_uncached_runs_agree_before_and_after_a_change(audited, repository, tmp_path):
    for change in ({}, {"b.md": "It is off by default", "d.py": "hebb(memory)\n" * 9}):
        repository.commit(change)
        first, second = audited.run().results, audited.run().results
        shutil.rmtree(tmp_path / "cache")
        assert first == second == audited.run().results
    assert [result.value for result in first] == [18, 18, 1, 18, 0, 2]
    assert len(first[0].hits) == 18


def test_a_rerun_does_not_read_an_unchanged_blob(audited, repository):
    first = audited.run().results
    digest = repository.git("rev-parse", "HEAD:a.py")
    stored = repository.path / ".git/objects" / digest[:2] / digest[2:]
    stored.chmod(0o644)
    stored.write_bytes(stored.read_bytes()[:-4] + b"XXXX")  # its size can still be read, its content can't
    assert audited.run(only=["count", "code", "past"]).results == (first[0], first[3], first[5])


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b.replace(b"hebb", b"nope"), lambda b: b""])
def test_a_damaged_cache_is_rebuilt(audited, tmp_path, damage):
    first = audited.run().results
    files = list(tmp_path.glob("cache/findings/*"))
    for file in files:
        file.write_bytes(damage(file.read_bytes()))
    assert files
    assert audited.run().results == first


def test_a_cache_can_hold_only_findings(tmp_path):
    memory = Memory(tmp_path, "surface")
    memory.shelf("question")["digest"] = 1
    memory.save()
    (file,) = tmp_path.glob("findings/*")
    content = pickle.dumps({"'question'": {"digest": print}})
    file.write_bytes(hashlib.sha256(_edition() + content).digest() + content)
    assert Memory(tmp_path, "surface").shelf("question") == {}


def test_a_regular_expression_that_rescans_its_line_is_stopped(project):
    keys = 'probe = "count"\nregex = true\nterms = ["a.*b|a"]\npaths = "long.txt"'
    assert verdict(project.check(keys, {"long.txt": "a" * 3_000_000})) == ("inconclusive", "incomplete", None)
