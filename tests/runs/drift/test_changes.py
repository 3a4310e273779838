import json
import shutil

import pytest

from vendorprobe.runs.drift import walk
from vendorprobe.runs.drift.changes import word_difference
from vendorprobe.runs.drift.history import History
from vendorprobe.runs.record.parser import StoredRun

ABSENT = 'probe = "count"\nterms = ["decay"]\nexpect = 0\n'
MEASURED = 'probe = "count"\nterms = ["decay"]\n'
PRESENT = 'probe = "count"\nterms = ["decay"]\nexpect = { at_least = 1 }\n'


def record(project, claim, files):
    project.write({f"docs/{name}": text for name, text in files.items()})
    project.claim(claim)
    return project.reports / project.run().id


def between(before, after):
    return walk.walk_between(StoredRun(before), StoredRun(after)).changes()


@pytest.mark.parametrize(
    ("claims", "texts", "kinds"),
    [
        ((ABSENT, ABSENT), ("memory", "memory decay"), ["broke"]),
        ((ABSENT, ABSENT), ("memory decay", "memory"), ["recovered"]),
        ((ABSENT, ABSENT), ("memory", "the control is gone"), ["unchecked"]),
        ((ABSENT, ABSENT), ("memory", "memory, and unrelated news"), []),
        ((MEASURED, MEASURED), ("memory decay", "memory decay decay"), ["moved"]),
        ((PRESENT, PRESENT), ("memory decay", "memory decay decay"), []),
        ((PRESENT, ABSENT), ("memory decay", "memory decay"), ["edited"]),
        ((ABSENT, ABSENT + 'known = { why = "Seen.", value = 1 }'), ("memory decay", "memory decay"), []),
    ],
)
def test_changes_are_sorted_by_kind(project, claims, texts, kinds):
    before, after = (record(project, claim, {"a.md": text}) for claim, text in zip(claims, texts, strict=True))
    assert [change.kind for change in between(before, after)] == kinds


@pytest.mark.parametrize(
    ("edit", "text", "changes"),
    [
        ('note = "Mended."', "memory decay", [("broke", ("note",))]),
        ('published = 0\nevidence = "source"', "memory decay", [("broke", ("published", "evidence"))]),
        ('note = "Mended."', "memory", [("edited", ("note",))]),
        ('note = "Mended."', "the control is gone", [("unchecked", ("note",))]),
        ("whole_word = true", "memory decay", [("edited", ("whole_word",))]),
    ],
)
def test_an_edit_that_asks_the_same_thing_hides_no_change(project, edit, text, changes):
    before, after = record(project, ABSENT, {"a.md": "memory"}), record(project, ABSENT + edit, {"a.md": text})
    assert [(change.kind, change.edits) for change in between(before, after)] == changes


def test_a_break_in_the_release_that_the_author_moved_to_is_a_break(project, repository):
    runs = []
    for tag, text in (("v1", "memory"), ("v2", "memory decay")):
        repository.git("tag", tag, repository.commit({"a.md": text}))
        project.claim(ABSENT, f'{repository.local}ref = "{tag}"')
        runs.append(project.reports / project.run().id)
    assert [(change.kind, change.edits) for change in between(*runs)] == [("broke", ("ref",))]


def test_a_typo_mended_during_an_outage_is_told_once_and_the_failure_is_remembered(project):
    record(project, ABSENT, {"a.md": "memory decay"})
    for claim in (ABSENT, ABSENT + 'note = "Mended."', ABSENT + 'note = "Mended."'):
        record(project, claim, {"a.md": "the control is gone"})
    history = History(project.reports)
    assert [entry.counts for entry in history.entries] == [{}, {"unchecked": 1}, {"edited": 1}, {}]
    assert history.last_conclusive(("it", "main")).result.outcome == "fails"


def test_a_value_that_moved_while_it_was_a_bound_is_told_once_it_is_exact(project):
    record(project, ABSENT, {"a.md": "memory decay"})
    record(project, ABSENT, {"a.md": "memory decay decay", "b.zst": b"\x28\xb5\x2f\xfd"})
    assert History(project.reports).last_conclusive(("it", "main")).result.value == 2
    (project.root / "docs/b.zst").unlink()
    record(project, ABSENT, {})
    entries = History(project.reports).entries
    assert [(entry.counts, entry.ended) for entry in entries] == [({}, {}), ({}, {}), ({"moved": 1}, {})]


def test_a_new_claim_is_the_authors_change(project):
    second = f'[claims.second]\nsays = "So."\ncorpus = "main"\n{ABSENT}'
    before, after = record(project, ABSENT, {"a.md": "memory"}), record(project, ABSENT + second, {})
    assert [[change.kind for change in between(*pair)] for pair in ((before, after), (after, before))] == [
        ["added"],
        ["removed"],
    ]


def test_another_result_on_the_same_content_with_a_new_extractor_is_our_change(project):
    before = record(project, ABSENT, {"a.md": "memory"})
    after = record(project, ABSENT, {"a.md": "memory decay"})
    old, new = (json.loads((run / "run.json").read_text()) for run in (before, after))
    new |= {"corpora": old["corpora"], "versions": new["versions"] | {"matcher": "next"}}
    (after / "run.json").write_text(json.dumps(new))
    assert [change.kind for change in between(before, after)] == ["extractor"]


def test_a_hit_that_only_changed_line_is_neither_new_nor_vanished(project):
    before = record(project, MEASURED, {"a.md": "memory\nold decay\n", "b.md": "decay"})
    after = record(project, MEASURED, {"a.md": "memory\nnew decay\nmore decay\nold decay\n", "b.md": ""})
    (change,) = between(before, after)
    assert [(hit.path, hit.line) for hit in change.new_hits] == [("a.md", 2), ("a.md", 3)]
    assert [hit.path for hit in change.vanished_hits] == ["b.md"]


def test_diff_names_the_commit_that_did_it_and_links_the_comparison(project, repository, tmp_path):
    (tmp_path / "mirrors/acme").mkdir(parents=True)
    (tmp_path / "mirrors/acme/db").symlink_to(repository.path / ".git")
    project.claim(
        'probe = "quote"\ntext = "Decay is off by default."', 'kind = "git"\nurl = "https://example.com/acme/db"'
    )
    first = repository.commit({"a.md": "memory. Decay is off by default."})
    before = project.reports / project.run(mirrors=tmp_path / "mirrors").id
    repository.commit({"other": "1"})
    culprit = repository.commit({"a.md": "memory. Decay is on by default."}, "Turn decay on")
    last = [repository.commit({"other": text}) for text in "23"][-1]
    after = project.reports / project.run(mirrors=tmp_path / "mirrors").id

    done = project.cli("diff", before, after, "--json", "--mirrors", tmp_path / "mirrors")
    (change,) = json.loads(done.stdout)["changes"]
    assert (done.returncode, change["commit"]) == (1, f"{culprit} 2026-01-01 Turn decay on")
    assert change["compare"] == f"https://example.com/acme/db/compare/{first}...{last}"
    assert [edit for edit in change["words"] if edit[0] != "same"] == [["old", "off"], ["new", "on"]]
    assert project.cli("diff", after, after).returncode == 0


def test_punctuation_just_outside_a_quote_is_no_difference():
    assert word_difference("a is off", '("a is on') == [("same", "a is"), ("old", "off"), ("new", "on")]
    assert word_difference("x = None", "y = None,") == [("old", "x"), ("new", "y"), ("same", "= None")]


@pytest.mark.parametrize("place", [shutil.copytree, shutil.move], ids=["copied", "renamed"])
@pytest.mark.parametrize("is_rewritten", [False, True])
def test_a_run_under_another_name_counts_once_and_in_its_own_place(project, place, is_rewritten):
    old, new = (record(project, ABSENT, {"a.md": text}) for text in ("memory", "memory decay"))
    place(old, project.reports / "baseline")
    place(new, project.reports / "0-latest")
    if is_rewritten:
        file = project.reports / "baseline/run.json"
        file.write_text(json.dumps(json.loads(file.read_text()), sort_keys=True))
    assert [entry.run for entry in History(project.reports).entries] == [old.name, new.name]
    assert project.call("check").returncode == 1


@pytest.mark.parametrize("set_aside", ["", 'set_aside = [{ path = "b.md", why = "Generated." }]'])
def test_a_hit_in_a_file_that_the_other_run_did_not_read_is_neither_new_nor_vanished(project, set_aside):
    claim = MEASURED + "expect = { at_most = 3 }"
    corpus = f'kind = "folder"\npath = "docs"\nmax_bytes = 99\n{set_aside}'
    project.check(claim, {"a.md": "decay\ndecay", "b.md": "decay"}, corpus)
    project.check(claim, {"a.md": "decay", "b.md": "decay" + " x" * 99, "c.md": "decay\n" * 3}, corpus)
    runs = sorted(project.reports.glob("2*"))
    (broke,), (recovered,) = between(*runs), between(*runs[::-1])
    assert [hit.path for hit in broke.vanished_hits] == [hit.path for hit in recovered.new_hits] == ["a.md"]
    assert {hit.path for hit in broke.new_hits} == {"c.md"}
