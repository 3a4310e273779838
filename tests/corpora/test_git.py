import datetime
import json
import os
import shutil

import pytest

from tests.support.project import verdict

ZERO = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'
COUNT = 'probe = "count"\nterms = ["hebbian"]\n'


def test_counts_equal_git_greps_and_ignore_the_work_tree(project, repository):
    repository.commit({"a.txt": "memory Hebbian hebbian\n", "b/c.md": "HEBBIAN\n", "d.bin": b"\0hebbian"})
    (repository.path / "uncommitted.txt").write_text("hebbian")
    by_git = repository.git("grep", "-aio", "hebbian", "HEAD").splitlines()
    assert project.check(COUNT, corpus=repository.local).value == len(by_git) == 4


def test_a_missing_blob_makes_a_zero_inconclusive_and_is_named(project, repository):
    repository.commit({"a.txt": "memory", "big.json": "hebbian"})
    repository.lose("big.json")
    assert verdict(project.check(ZERO, corpus=repository.local)) == ("inconclusive", "incomplete", 0)
    record = json.loads((project.last_run / "run.json").read_text())
    assert record["corpora"]["main"]["unread"] == [{"path": "big.json", "cause": "missing object"}]


@pytest.mark.parametrize(("lost", "keys"), [("demo.MP4", ""), ("data.json", 'paths = ["*.txt"]')])
def test_missing_media_and_holes_outside_the_scope_do_not_matter(project, repository, lost, keys):
    repository.commit({"a.txt": "memory", lost: "x"})
    repository.lose(lost)
    assert project.check(ZERO + keys, corpus=repository.local).outcome == "holds"


def test_an_lfs_pointer_is_a_hole(project, repository):
    repository.commit(
        {"a.txt": "memory", "b.csv": "version https://git-lfs.github.com/spec/v1\noid sha256:1\nsize 9\n"}
    )
    result = project.check(ZERO, corpus=repository.local)
    assert (result.reason, result.coverage.holes[0].cause) == ("incomplete", "LFS pointer")


def test_coverage_accounts_for_every_entry_and_links_are_not_followed(project, repository, tmp_path):
    (tmp_path / "hebbian").write_text("hebbian")
    (repository.path / "link").symlink_to(tmp_path / "hebbian")
    commit = repository.commit({"a.txt": "memory", "b.bin": b"\0"})
    repository.git("update-index", "--add", "--cacheinfo", f"160000,{commit},vendored")
    repository.git("commit", "-qm", "Add a submodule")
    result = project.check(ZERO, corpus=repository.local)
    seen = result.coverage
    assert (result.outcome, seen.text, seen.binary, seen.symlinks, seen.submodules) == ("holds", 1, 1, 1, 1)
    assert project.check('probe = "files"', corpus=repository.local).value == 3
    inside = project.check('probe = "quote"\ntext = "x"\npaths = "vendored/a.md"', corpus=repository.local)
    assert inside.outcome == "inconclusive"


def test_export_ignored_files_and_odd_names_are_read(project, repository):
    names = ["hidden.txt", "new\nline.txt", os.fsdecode(b"latin\xe9.txt"), "é.txt"]
    repository.commit({".gitattributes": "hidden.txt export-ignore\n# memory", **dict.fromkeys(names, "hebbian")})
    assert project.check(COUNT, corpus=repository.local).value == 4
    assert len(json.loads((project.last_run / "run.json").read_bytes())["results"][0]["hits"]) == 4


def test_a_bare_mirror_without_config_is_read_in_place_and_linked_to_its_host(project, repository, tmp_path):
    commit = repository.commit({"src/a b.py": "memory\nhebbian"})
    shutil.move(repository.path / ".git", tmp_path / "repo")
    (tmp_path / "repo" / "config").unlink()
    (tmp_path / "mirrors" / "owner").mkdir(parents=True)
    (tmp_path / "mirrors" / "owner" / "name").symlink_to(tmp_path / "repo")
    corpus = 'kind = "git"\nurl = "https://forge.invalid/owner/name.git"'
    (hit,) = project.check(COUNT, corpus=corpus, mirrors=tmp_path / "mirrors").hits
    assert hit.url == f"https://forge.invalid/owner/name/blob/{commit}/src/a%20b.py#L2"
    assert str(tmp_path) not in (project.last_run / "run.json").read_text()


def test_a_remote_is_fetched_shallow_and_asked_again_on_every_run(project, repository, tmp_path):
    repository.commit({"a.txt": "memory"})
    repository.commit({"b.txt": "more"})
    assert project.check(ZERO, corpus=repository.remote).outcome == "holds"
    assert list((tmp_path / "cache").rglob("shallow"))
    repository.commit({"b.txt": "hebbian"})
    assert project.check(ZERO, corpus=repository.remote).outcome == "fails"
    shutil.rmtree(repository.path)
    assert verdict(project.check(ZERO, corpus=repository.remote)) == ("inconclusive", "gone", None)


@pytest.mark.parametrize("damage", ["lock", "pack", "head"])
def test_a_damaged_cache_is_rebuilt(project, repository, tmp_path, damage):
    repository.commit({"a.txt": "memory hebbian"})
    project.check(COUNT, corpus=repository.remote)
    cached = next((tmp_path / "cache").rglob("shallow")).parent
    file = {"lock": cached / "shallow.lock", "pack": next(cached.rglob("*.pack")), "head": cached / "HEAD"}[damage]
    file.unlink(missing_ok=True)
    file.write_text("damaged")
    repository.commit({"b.txt": "hebbian"})
    assert verdict(project.check(COUNT, corpus=repository.remote)) == ("measured", None, 2)


@pytest.mark.parametrize("way", ["local", "remote"])
def test_ref_names_a_tag_or_a_commit(project, repository, way):
    old = repository.commit({"a.txt": "memory"})
    repository.git("tag", "-a", "v1", "-m", "One")
    repository.commit({"a.txt": "memory hebbian"})
    for ref in ("v1", old, old[:10]):
        assert project.check(ZERO, corpus=getattr(repository, way) + f'ref = "{ref}"').outcome == "holds"
    assert project.check(ZERO, corpus=getattr(repository, way) + 'ref = "v2"').reason == "gone"


@pytest.mark.parametrize("way", ["local", "remote"])
def test_as_of_is_the_last_first_parent_commit_of_that_day(project, repository, way):
    wanted = repository.commit({"a.txt": "memory"}, date="2026-03-01T23:59:59Z")
    repository.git("checkout", "-qb", "side")
    repository.commit({"b.txt": "hebbian"}, date="2026-03-01T23:59:59Z")
    repository.git("checkout", "-q", "main")
    repository.git("merge", "-q", "--no-ff", "-m", "Merge", "side", date="2026-03-02T00:00:00Z")
    project.claim(ZERO, getattr(repository, way))
    assert project.run(as_of=datetime.date(2026, 3, 1)).corpora["main"].pin == wanted
    assert project.run(as_of=datetime.date(2026, 2, 1)).results[0].reason == "no-past"


@pytest.mark.parametrize("port", ["closed_port", "silent_port"])
def test_a_dead_or_hanging_host_is_unreachable(project, request, port):
    corpus = f'kind = "git"\nurl = "http://127.0.0.1:{request.getfixturevalue(port)}/a/b"'
    assert verdict(project.check(ZERO, corpus=corpus, timeout=0.1)) == ("inconclusive", "unreachable", None)


def test_a_plain_folder_inside_a_repository_is_not_that_repository(project, repository):
    repository.commit({"inner/a.txt": "memory"})
    assert project.check(ZERO, corpus=f'kind = "git"\nurl = "{repository.path}/inner"').outcome == "inconclusive"
