"""What `diff` and `check` say of a change, and of a record that they can't trust."""

import json

import pytest

from tests.support import site

ABSENT = 'probe = "count"\nterms = ["decay"]\nexpect = 0\n'


def diff(project):
    return project.call("diff", *sorted(project.reports.glob("2*"))[-2:]).stdout


def test_the_hits_that_came_and_went_are_listed_up_to_a_few(project):
    project.check(ABSENT, {"a.md": "none"})
    project.check(ABSENT, {"a.md": "".join(f"decay {number}\n" for number in range(7))})
    said = diff(project)
    assert (said.count("new: a.md:"), "new: 2 more" in said) == (5, True)
    project.check(ABSENT, {"a.md": "none"})
    assert "vanished: a.md:1" in diff(project)


def test_without_excerpts_a_new_hit_is_known_by_its_line(project):
    project.check(ABSENT, {"a.md": "decay"}, excerpts=False)
    project.check(ABSENT, {"a.md": "decay\ndecay"}, excerpts=False)
    said = diff(project)
    assert "new: a.md:2" in said and "a.md:1" not in said


def test_an_edited_claim_is_not_the_vendors_doing(project):
    project.check(ABSENT, {"a.md": "hebbian"})
    project.check(ABSENT.replace("decay", "hebbian"))
    said = diff(project)
    assert "holds, 0 -> fails, 1" in said and "edited by the author: terms" in said and "Broke" not in said


def test_a_quote_that_left_its_file_is_said_to_be_elsewhere(project):
    quote = 'probe = "quote"\ntext = "Decay is off by default"\npaths = "a.md"'
    project.check(quote, {"a.md": "Decay is off by default"})
    project.check(quote, {"a.md": "See the other page.", "b.md": "Decay is off by default"})
    assert "b.md:1" in diff(project)


def test_a_new_part_of_an_answer_is_news(project):
    part = '    { of = "Library", verdict = "unseen", rests_on = ["silent"], context = ["guide"] },\n'
    site.record(project, audit=site.IN_PARTS)
    site.record(project, audit=site.IN_PARTS.replace(part, part + part.replace("Library", "Desktop")))
    done = project.call("diff", *sorted(project.reports.glob("2*")), "--json")
    assert (done.returncode, [each["kind"] for each in json.loads(done.stdout)["answers"]]) == (1, ["added"])


def edit(run, change):
    record = json.loads((run / "run.json").read_text())
    change(record)
    (run / "run.json").write_text(json.dumps(record))


DAMAGE = {
    "a value": (lambda record: record["results"][0].update(outcome="passes"), "results.0.outcome: Input should be"),
    "a claim": (lambda record: record["results"][0].update(claim="other"), "names a claim, corpus or answer"),
}


@pytest.mark.parametrize(("change", "cause"), DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_record_is_refused_with_the_place(project, change, cause):
    project.check(ABSENT, {})
    edit(project.last_run, change)
    done = project.call("explain", project.last_run, "it")
    assert done.returncode == 2 and cause in done.stderr


def test_a_record_saved_in_another_encoding_says_so(project):
    project.check(ABSENT, {})
    file = project.last_run / "run.json"
    file.write_text(file.read_text(), "utf-16")
    assert "not UTF-8" in project.call("explain", project.last_run, "it").stderr


@pytest.mark.parametrize(
    "change",
    [lambda record: record["audit"]["claims"].update(it=3), lambda record: record["results"][0].update(hits=3)],
    ids=["claim", "hits"],
)
def test_an_earlier_record_that_is_damaged_is_passed_over_and_named(project, change):
    project.check(ABSENT, {})
    edit(earlier := project.last_run, change)
    project.check(ABSENT, {"a.md": "decay"})
    done = project.call("check", "--json")
    assert (done.returncode, json.loads(done.stdout)["damaged"]) == (1, [earlier.name])


EDITS = {
    "a row": (lambda record: record["results"].pop(1), "The rows are not those"),
    "a claim": (lambda record: record["audit"]["claims"]["silent"].update(expect=1), "does not match its hash"),
    "an answer": (lambda record: record["answers"].pop(), "The answers do not follow"),
}


@pytest.mark.parametrize(("change", "said"), EDITS.values(), ids=EDITS)
def test_verify_catches_a_record_that_contradicts_itself(project, change, said):
    site.record(project)
    edit(project.last_run, change)
    (project.last_run / "report.md").unlink()
    done = project.call("verify", project.last_run)
    assert done.returncode == 1 and said in done.stdout


HOSTED = '{ of = "Hosted", verdict = "yes", rests_on = "off" }'
LIBRARY = '{ of = "Library", verdict = "unseen", rests_on = "silent" }'


def answer(own, *parts):
    return "{ " + (f'verdict = "{own}", ' if own else "") + f"parts = [{', '.join(parts)}] }}"


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (answer("unseen", HOSTED, LIBRARY), answer("yes", HOSTED, LIBRARY), [(None, "unseen", "yes")]),
        (answer("", HOSTED, LIBRARY), answer("", LIBRARY, HOSTED), [(None, "yes", "unseen")]),
        (answer("no", HOSTED, LIBRARY), answer("yes", HOSTED, LIBRARY), [(None, "no", "yes")]),
        (answer("", HOSTED, LIBRARY), answer("no", HOSTED, LIBRARY), [(None, "yes", "no")]),
        (answer("", HOSTED, LIBRARY), answer("", HOSTED.replace("yes", "no"), LIBRARY), [("Hosted", "yes", "no")]),
        (answer("yes", HOSTED, LIBRARY), answer("yes", LIBRARY, HOSTED), []),
    ],
    ids=["edited", "swapped", "to-a-part", "from-a-part", "the-part-itself", "the-same"],
)
def test_a_changed_headline_is_told_once(project, old, new, told):
    for each in (old, new):
        site.record(project, audit=f"{site.IN_PARTS.partition('[answers]')[0]}[answers]\nalpha.decays = {each}")
    changes = json.loads(project.call("diff", *sorted(project.reports.glob("2*")), "--json").stdout)["answers"]
    assert [change["kind"] for change in changes] == ["verdict"] * len(told)
    assert [(change["of"], change["before"]["verdict"], change["after"]["verdict"]) for change in changes] == told
