"""A repository that is damaged or incomplete, today or at an earlier release."""

import datetime
import shutil

import pytest

from tests.support.project import verdict

ABSENT = 'probe = "count"\nterms = ["beacon"]\nexpect = 0\n'
EVERY = ABSENT + "timeline.every = true"


def remove(repository, name):
    digest = repository.git("rev-parse", name)
    (repository.path / ".git/objects" / digest[:2] / digest[2:]).unlink()


def released(repository, *texts):
    for number, text in enumerate(texts):
        repository.commit({"src/a.txt": f"memory {text}"}, date=f"2026-01-0{number + 1}T12:00:00Z")
        repository.git("tag", f"v1.{number}")


@pytest.mark.parametrize(
    "damage", [lambda r: remove(r, "HEAD:src"), lambda r: r.spoil("src/a.txt")], ids=["tree", "blob"]
)
def test_damage_gives_no_zero(project, repository, damage):
    repository.commit({"b.txt": "memory", "src/a.txt": "beacon " * 100})
    damage(repository)
    result = project.check(ABSENT, corpus=repository.local)
    assert result.outcome == "inconclusive" and result.advice


def test_a_release_that_was_not_read_stays_so_in_the_report_and_in_a_replay(project, repository):
    released(repository, "one", "two", "three")
    remove(repository, "v1.1:src")
    result = project.check(EVERY, corpus=repository.local)
    assert [(span.first, span.outcome) for span in result.timeline] == [
        ("v1.0", "holds"),
        ("v1.1", "inconclusive"),
        ("v1.2", "holds"),
    ]
    assert "v1.1: inconclusive (" in project.call("explain", project.last_run, "it").stdout
    assert project.call("verify", project.last_run).returncode == 0


@pytest.mark.parametrize("lost", ["v1.1:src", "v1.1:src/a.txt"])
def test_a_release_that_is_lost_after_the_run_cannot_be_had_and_is_no_difference(project, repository, lost):
    released(repository, "one", "two", "three")
    project.check(EVERY, corpus=repository.local)
    remove(repository, lost)
    done = project.call("verify", project.last_run)
    assert (done.returncode, "can't be had: main: At release v1.1" in done.stdout) == (3, True)


def test_a_history_that_has_lost_a_version_since_the_run_cannot_be_had(project, repository):
    released(repository, "beacon", "two")
    project.check('probe = "history"\nterms = ["beacon"]', corpus=repository.local)
    repository.lose("src/a.txt", "v1.0")
    done = project.call("verify", project.last_run)
    assert (done.returncode, "other holes than the run's had" in done.stdout) == (3, True)


def test_a_claim_that_fails_today_fails_even_without_releases(project, repository):
    repository.commit({"a.txt": "memory beacon"})
    assert verdict(project.check(EVERY, corpus=repository.local)) == ("fails", None, 1)


def test_a_release_on_another_branch_counts_by_its_own_date(project, repository):
    released(repository, "one")
    repository.git("switch", "-q", "-c", "stable")
    repository.git("tag", "v1.1", repository.commit({"b.txt": "beacon"}, date="2026-01-05T12:00:00Z"))
    repository.git("switch", "-q", "main")
    project.claim(EVERY, repository.remote)
    days = (datetime.date(2026, 1, day) for day in (4, 5))
    assert [project.run(as_of=day).corpora["main"].releases for day in days] == [("v1.0",), ("v1.0", "v1.1")]


def test_the_releases_of_a_repository_that_is_gone_are_not_an_empty_list(project, repository):
    shutil.rmtree(repository.path)
    done = project.call("show", repository.path.as_uri(), "--releases")
    assert (done.returncode, done.stderr.partition(":")[0]) == (3, "gone")


@pytest.mark.parametrize("history", ["rewritten", "incomplete"])
def test_no_commit_is_blamed_where_the_way_between_the_pins_is_not_known(project, repository, history):
    repository.commit({"a.txt": "memory"})
    project.check(ABSENT, corpus=repository.local)
    if history == "rewritten":
        repository.git("commit", "-q", "--amend", "-m", "Other")
    repository.commit({"b.txt": "a lost beacon"})
    repository.commit({"b.txt": "beacon"})
    repository.lose("b.txt", "HEAD~")
    project.run()
    said = project.call("check").stdout
    assert "Broke (1)" in said and "commit:" not in said
