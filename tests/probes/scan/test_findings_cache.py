import resource
import shutil

import pytest

from tests.support.project import verdict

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
    assert [result.value for result in first] == [19, 19, 1, 18, 0, 2]
    assert len(first[0].hits) == 19


def test_a_rerun_does_not_read_an_unchanged_blob(audited, repository):
    first = audited.run().results
    repository.spoil("a.py")
    assert audited.run(only=["count", "code", "past"]).results == (first[0], first[3], first[5])


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b.replace(b"hebb", b"nope"), lambda b: b""])
def test_a_damaged_cache_is_rebuilt(audited, tmp_path, damage):
    first = audited.run().results
    files = list(tmp_path.glob("cache/findings/*"))
    for file in files:
        file.write_bytes(damage(file.read_bytes()))
    assert files
    assert audited.run().results == first


def test_a_rerun_of_very_many_claims_reads_no_file_again(project, repository):
    repository.commit({"a.txt": "memory term7 " * 20})
    claim = 'c{0} = {{ says = "So.", corpus = "main", probe = "count", terms = ["term{0}"], control = "memory" }}\n'
    first = project.run(f"[corpora.main]\n{repository.local}[claims]\n" + "".join(map(claim.format, range(450))))
    repository.spoil("a.txt")
    assert project.run().results == first.results
    assert [result.claim for result in first.results if result.value] == ["c7"]


def test_a_cache_write_that_fails_leaves_nothing_behind(project, tmp_path):
    project.write({f"docs/{number}.txt": f"memory {number}" for number in range(2000)})
    project.claim('probe = "files"\nunit = "lines"')
    done = project.cli("run", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)))
    assert (done.returncode, list(tmp_path.glob("cache/findings/*"))) == (0, [])


def test_a_regular_expression_that_rescans_its_line_is_stopped(project):
    keys = 'probe = "count"\nregex = true\nterms = ["a.*b|a"]\npaths = "long.txt"'
    assert verdict(project.check(keys, {"long.txt": "a" * 3_000_000})) == ("inconclusive", "incomplete", None)
