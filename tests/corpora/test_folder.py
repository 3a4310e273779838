import datetime
import os

from tests.support.project import FOLDER, verdict

ZERO = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'


def test_the_pin_follows_the_content_but_not_what_is_excluded(project):
    def pin(files):
        project.check(ZERO, files, corpus=FOLDER + '\nexclude = ["*.log"]')
        return project.run().corpora["main"].pin

    assert pin({"a.txt": "one"}) == pin({"b.log": "noise"}) != pin({"a.txt": "two"})


def test_a_file_past_max_bytes_is_a_hole(project):
    result = project.check(ZERO, {"big.txt": "hebbian" * 10}, corpus=FOLDER + "\nmax_bytes = 20")
    assert verdict(result) == ("inconclusive", "too-large", 0)


def test_a_pipe_is_a_hole_and_not_a_hang(project):
    project.write({"docs/a.txt": "memory"})
    os.mkfifo(project.root / "docs" / "pipe")
    assert project.check(ZERO).reason == "incomplete"


def test_a_missing_folder_is_no_zero(project):
    assert verdict(project.check('probe = "files"\nexpect = 0')) == ("inconclusive", "unreachable", None)


def test_a_folder_has_no_past(project):
    assert project.check(ZERO, {}, as_of=datetime.date(2026, 1, 1)).reason == "no-past"


def test_a_claim_on_an_unreadable_surface_is_inconclusive(project):
    assert project.check(ZERO, corpus='kind = "unreadable"\nwhy = "Closed."').outcome == "inconclusive"
