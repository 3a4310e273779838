import json
import shutil

import pytest

ZERO = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'


def test_a_run_verifies_from_its_pins_after_the_world_and_the_audit_have_moved_on(project, repository, tmp_path):
    repository.commit({"a.txt": "memory"})
    project.check(ZERO, corpus=repository.remote)
    repository.commit({"a.txt": "hebbian"})
    (project.root / "audit.toml").unlink()
    shutil.rmtree(tmp_path / "cache")
    done = project.cli("verify", project.last_run)
    assert (done.returncode, done.stdout) == (0, "1 of 1 row the same.\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    "edit",
    [
        lambda record: record["results"][0].update(outcome="holds", value=0),
        lambda record: record["results"][0]["hits"][0].update(line=9),
        lambda record: record["results"].clear(),
        lambda record: record["audit"]["claims"]["it"].update(says="Not so."),
        lambda record: record["corpora"]["main"].update(pin=None),
    ],
)
def test_an_edited_record_differs(project, edit):
    project.check(ZERO, {"a.txt": "hebbian"})
    record = json.loads((project.last_run / "run.json").read_text())
    edit(record)
    (project.last_run / "run.json").write_text(json.dumps(record))
    assert project.cli("verify", project.last_run, cwd="/").returncode == 1


def test_content_that_can_not_be_had_is_not_a_difference(project):
    project.check(ZERO, {})
    project.write({"docs/new.txt": "hebbian"})
    done = project.cli("verify", project.last_run)
    assert (done.returncode, "has changed since the run" in done.stdout) == (3, True)


def test_a_better_copy_verifies_a_run_with_holes_and_a_worse_one_can_not(project, repository, tmp_path):
    repository.commit({"a.txt": "memory", "b.txt": "hebbian"})
    project.check(ZERO, corpus=repository.local)
    whole = project.last_run
    shutil.copytree(repository.path, tmp_path / "backup")
    repository.lose("b.txt")
    project.check(ZERO, corpus=repository.local)
    assert project.cli("verify", whole).returncode == 3
    shutil.rmtree(repository.path)
    shutil.move(tmp_path / "backup", repository.path)
    assert project.cli("verify", project.last_run).returncode == 0
