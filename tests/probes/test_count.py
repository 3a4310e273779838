import subprocess

import pytest

from tests.support.project import FOLDER, verdict

COUNT = 'probe = "count"\nterms = ["hebbian", "co-activation"]\n'
FILES = {"a.md": "Hebbian and\nhebbian coActivation", "src/b.py": "hebbian", "src/c.py": "none"}


@pytest.mark.parametrize(
    ("unit", "value", "by_term"),
    [("occurrences", 4, [3, 1]), ("files", 2, [2, 1]), ("paths", ["a.md", "src/b.py"], [2, 1])],
)
def test_units(project, unit, value, by_term):
    result = project.check(COUNT + f'unit = "{unit}"', FILES)
    assert (result.value, list(result.by_term.values()), result.exact) == (value, by_term, True)


def test_a_zero_with_its_controls_holds(project):
    result = project.check(COUNT + "expect = 0", {})
    assert (result.outcome, [control.kind for control in result.controls]) == ("holds", ["present", "planted"])


def test_a_zero_without_a_control_is_inconclusive(project):
    assert verdict(project.check(COUNT + "expect = 0", {}, control=None)) == ("inconclusive", "no-control", 0)


def test_a_hit_needs_no_control_to_refute_an_absence(project):
    assert project.check(COUNT + "expect = 0", FILES, control="missing").outcome == "fails"


@pytest.mark.parametrize(
    "keys",
    [
        '[controls.many]\ncorpus = "main"\npresent = "memory"\nat_least = 2',
        '[controls.engine]\ncorpus = "main"\npresent = "memory"\npaths = "src/"',
        'paths = "src/"\ncontrol = "memory"',
        'regex = true\nspecimen = "something else"',
    ],
)
def test_every_control_that_applies_must_pass(project, keys):
    assert project.check(COUNT + "expect = 0\n" + keys, {"src/a.py": "x"}).reason == "control-failed"


@pytest.mark.parametrize("paths", ["gone/", "*.bin"])
def test_a_scope_without_text_is_never_a_zero(project, paths):
    result = project.check(COUNT + f'expect = 0\npaths = "{paths}"', {"a.bin": b"\0"})
    assert verdict(result) == ("inconclusive", "empty-scope", None)


def test_paths_and_both_excludes_narrow_the_scope(project):
    files = dict.fromkeys(["src/a.py", "src/test/b.py", "src/c.min.js", "other/src/d.py"], "hebbian")
    keys = COUNT + 'unit = "paths"\npaths = ["./src"]\nexclude = ["test/"]'
    assert project.check(keys, files, corpus=FOLDER + '\nexclude = "*.min.js"').value == ["src/a.py"]


def test_an_exception_sets_aside_only_its_own_lines_in_its_own_files(project):
    keys = COUNT + 'except = [{ path = "a.md", text = "Not", why = "A denial." }]'
    result = project.check(keys, {"a.md": "Not hebbian\nhebbian\n", "b.md": "Not hebbian"})
    assert [(hit.path, hit.line) for hit in result.hits] == [("a.md", 2), ("b.md", 1)]
    assert (result.value, [(hit.line, hit.note) for hit in result.set_aside]) == (2, [(1, "A denial.")])


def test_hits_are_capped_and_counts_are_not(project):
    result = project.check(COUNT, {"a.txt": "hebbian\n" * 5000})
    assert (result.value, len(result.hits)) == (5000, 50)


@pytest.mark.parametrize(
    "keys", [COUNT, COUNT + 'paths = "src"', 'probe = "files"\nexclude = "c.py"', 'probe = "tree"']
)
@pytest.mark.parametrize("kind", ["git", "folder"])
def test_the_recorded_command_repeats_the_measurement(project, repository, keys, kind):
    repository.commit({**FILES, "control.txt": "memory"})
    result = project.check(keys, FILES, corpus=repository.remote if kind == "git" else FOLDER)
    script = " && ".join(filter(None, (project.run().corpora["main"].command, result.command)))
    lines = subprocess.run(script, shell=True, cwd=project.root, capture_output=True, check=True).stdout.splitlines()
    assert len(lines) == (len(result.value) if isinstance(result.value, list) else result.value)
