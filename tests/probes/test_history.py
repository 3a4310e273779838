import subprocess

import pytest

from tests.support.project import verdict

EVER = 'probe = "history"\nterms = ["co-retrieval", "hebbian"]\n'


@pytest.fixture
def past(repository):
    repository.commit({"a.py": "memory\n", "b.py": "b\n"}, "Start", "2026-01-01T12:00:00Z")
    repository.commit({"a.py": "memory\nco_retrieval()\n"}, "feat: link", "2026-02-01T23:30:00Z")
    repository.commit({"a.py": "memory\nx = CoRetrieval()\n"}, "Respell\n\nFixes a bug", "2026-03-01T12:00:00Z")
    repository.git("mv", "a.py", "c.py")
    repository.commit({}, "Rename", "2026-04-01T12:00:00Z")
    repository.commit({"c.py": "memory\n"}, "fix: unlink", "2026-05-01T12:00:00Z")
    return repository


def test_a_term_that_came_and_went_has_its_commits_and_dates(project, past):
    result = project.check(EVER + "expect = 0", corpus=past.local)
    assert (verdict(result), result.by_term) == (("fails", None, 2), {"co-retrieval": 2, "hebbian": 0})
    assert [(hit.date, hit.path, hit.note) for hit in result.hits] == [
        ("2026-05-01", "c.py", "went"),
        ("2026-02-01", "a.py", "came"),
    ]
    assert result.notes == ("First on 2026-02-01, last on 2026-05-01.",)


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ("", 5),
        ('paths = "a.py"', 4),
        ('exclude = ["a.py", "c.py"]', 1),
        ("since = 2026-02-01\nuntil = 2026-02-01", 1),
        ('message = "fix|bug"', 2),
        ('message = "^feat"\nsince = 2026-02-02', 0),
    ],
)
def test_commits_that_touched_the_scope_by_date_and_message(project, past, keys, count):
    assert verdict(project.check(f'probe = "history"\n{keys}', corpus=past.local)) == ("measured", None, count)


def test_only_what_is_behind_the_ref_counts_and_a_merge_is_not_counted_again(project, past):
    past.git("checkout", "-qb", "side")
    past.git("update-ref", "refs/pull/1/head", past.commit({"d.py": "hebbian"}))
    past.git("checkout", "-q", "main")
    ever = 'probe = "history"\nterms = ["hebbian"]'
    assert project.check(ever, corpus=past.remote).value == 0
    assert project.check(ever, corpus=past.remote + 'ref = "refs/pull/1/head"').value == 1
    past.git("merge", "--no-ff", "-m", "Merge", "side")
    assert project.check(ever, corpus=past.remote).value == 1
    assert project.cli("verify", project.last_run).returncode == 0


def test_a_term_that_only_a_merge_brought_is_no_zero(project, past):
    past.git("checkout", "-qb", "side", "HEAD~1")
    past.commit({"d.py": "d"})
    past.git("merge", "--no-commit", "main")
    past.commit({"e.py": "hebbian"})
    result = project.check('probe = "history"\nterms = ["hebbian"]\nexpect = 0', corpus=past.local)
    assert verdict(result) == ("inconclusive", "incomplete", 0)


def test_history_is_fetched_only_when_a_claim_needs_it(project, past, tmp_path):
    project.check('probe = "files"', corpus=past.remote)
    assert not list(tmp_path.glob("cache/git/*-history"))
    assert project.check(EVER, corpus=past.remote).value == 2
    assert list(tmp_path.glob("cache/git/*-history"))


def test_a_shallow_clone_gives_a_bound(project, past, tmp_path):
    past.git("clone", "-q", "--depth", "1", past.path.as_uri(), str(tmp_path / "shallow"))
    shallow = f'kind = "git"\nurl = "{tmp_path / "shallow"}"'
    assert verdict(project.check(EVER + "expect = 0", corpus=shallow)) == ("inconclusive", "incomplete", 0)
    result = project.check('probe = "history"\npaths = "b.py"\nsince = 2026-05-01', corpus=shallow)
    assert (result.value, result.exact) == (0, False)


def test_a_missing_blob_gives_a_bound_even_with_a_warm_cache(project, past):
    absent = 'probe = "history"\nterms = ["hebbian"]\nexpect = 0'
    assert project.check(absent, corpus=past.local).outcome == "holds"
    past.lose("a.py", "HEAD~3")
    assert verdict(project.check(absent, corpus=past.local)) == ("inconclusive", "incomplete", 0)


def test_a_miss_needs_a_control_and_a_scope_that_ever_existed(project, past):
    absent = 'probe = "history"\nterms = ["hebbian"]\nexpect = 0\n'
    assert project.check(absent, corpus=past.local, control=None).reason == "no-control"
    deleted = absent + 'paths = "a.py"\ncontrol = "memory"'
    assert project.check(deleted, corpus=past.local, control=None).outcome == "holds"
    assert project.check(absent + 'paths = "never.py"', corpus=past.local).reason == "empty-scope"


ABSENT = 'probe = "history"\nterms = ["hebbian"]\nexpect = 0\n'


def merge(repository, files, date, theirs=None):
    """One that makes these changes by itself."""
    repository.git("checkout", "-qB", "side")
    repository.commit(theirs or {"side.txt": date})
    repository.git("checkout", "-q", "main")
    repository.git("merge", "--no-ff", "--no-commit", "side")
    repository.commit(files, "Merge", f"{date}T12:00:00Z")


@pytest.mark.parametrize(
    ("keys", "outcome"),
    [
        ("", "inconclusive"),
        ('paths = "*.py"', "inconclusive"),
        ("until = 2026-06-01", "inconclusive"),
        ("since = 2026-07-01", "inconclusive"),
        ("until = 2026-05-31", "holds"),
        ('exclude = "b.py"', "holds"),
    ],
)
def test_a_term_that_came_and_went_in_merges_is_a_bound_where_they_are_in_scope(project, past, keys, outcome):
    merge(past, {"b.py": "hebbian\n"}, "2026-06-01")
    merge(past, {"b.py": "b\n"}, "2026-07-01")
    assert project.check(ABSENT + keys, corpus=past.local).outcome == outcome


def test_a_merge_that_only_passes_a_term_on_leaves_no_doubt(project, past):
    merge(past, {"b.py": "hebbian\nmore\n"}, "2026-06-01", theirs={"b.py": "hebbian\n"})
    assert project.check(ABSENT + "since = 2026-06-01", corpus=past.local).outcome == "holds"


@pytest.mark.parametrize(("successor", "count"), [("We dropped Hebbian learning.\n", 2), ("x = hebbian()\ny\n", 1)])
def test_only_a_file_with_much_the_same_content_was_renamed(project, repository, successor, count):
    repository.commit({"a.py": "x = hebbian()\n", "b.py": "memory"})
    repository.git("rm", "-q", "a.py")
    repository.commit({"c.py": successor})
    assert project.check(ABSENT, corpus=repository.local).value == count


def test_a_deleted_scan_is_a_hole(project, past):
    past.commit({"scan.tiff": b"II*\0" + bytes(range(256))})
    past.git("rm", "-q", "scan.tiff")
    past.commit({})
    assert verdict(project.check(ABSENT, corpus=past.local)) == ("inconclusive", "incomplete", 0)
    assert project.check(ABSENT + 'paths = "*.py"', corpus=past.local).outcome == "holds"


def test_pictures_are_holes_only_where_they_are_as_many_as_the_documents(project, past):
    past.commit({"page.gif": b"GIF89a\x20\x03\x58\x02" + bytes(40)})
    assert project.check(ABSENT, corpus=past.local).outcome == "holds"
    assert project.check(ABSENT + 'paths = "*.gif"', corpus=past.local).reason == "incomplete"


def test_a_hit_in_a_file_that_was_read_in_part_counts(project, past):
    past.commit({"d.txt": "café hebbian".encode("latin1")})
    result = project.check('probe = "history"\nterms = ["hebbian", "größe"]\nexpect = 0', corpus=past.local)
    assert (result.outcome, result.value, result.exact) == ("fails", 1, False)


def test_an_empty_commit_touches_nothing_for_the_probe_or_its_command(project, past):
    past.commit({}, "fix: nothing")
    result = project.check('probe = "history"\nmessage = "^fix: "', corpus=past.local)
    listed = subprocess.run(result.command, shell=True, cwd=project.root, check=True, capture_output=True).stdout
    assert result.value == len(listed.splitlines()) == 1
