import datetime
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vendorprobe import AuditError, limits
from vendorprobe.audit.timeline import Timeline
from vendorprobe.runs.judge.timeline import with_timeline
from vendorprobe.runs.record.result import Result
from vendorprobe.runs.timeline.choice import next_to_read

SENDS = 'probe = "count"\nterms = ["beacon"]\nexpect = { at_least = 1 }\n'
PYPI = 'kind = "pypi"\nname = "thing"\n'


def spans(result):
    return [(span.first, span.last, span.outcome) for span in result.timeline]


def tagged(repository, texts):
    for number, text in enumerate(texts, 8):
        repository.commit({"a.py": f"memory = 1\n{text}\n"}, date=f"2026-01-{number:02}T12:00:00Z")
        repository.git("tag", f"v0.{number}")


def bisected(outcomes, claimed=None):
    """The row, for releases 0, 1, … that have these outcomes."""

    def row(outcome):
        reason = "error" if outcome == "inconclusive" else None
        keys = {"value": None, "exact": not reason, "by_term": {}, "hits": (), "controls": ()}
        return Result(claim="it", corpus="main", outcome=outcome, reason=reason, **keys)

    samples = {}
    while places := next_to_read(samples, len(outcomes), claimed):
        samples |= {place: row(outcomes[place]) for place in places}
    timeline = Timeline(every=False, holds_since=None if claimed is None else str(claimed))
    return with_timeline(row(outcomes[-1]), timeline, [str(place) for place in range(len(outcomes))], samples)


@given(st.integers(1, 1000).flatmap(lambda count: st.tuples(st.just(count), *[st.integers(0, count - 1)] * 2)))
def test_one_change_is_found_in_few_reads(case):
    count, change, claimed = case
    result = bisected(["fails"] * change + ["holds"] * (count - change), claimed)
    assert result.outcome == ("holds" if claimed == change else "fails")
    assert spans(result)[-1] == (str(change), str(count - 1), "holds")
    assert len(result.releases_read) <= 14


@given(st.integers(1, 63), st.none() | st.integers(0, 63), st.sets(st.integers(0, 62), max_size=40))
def test_a_hole_is_never_guessed_over(change, claimed, holes):
    outcomes = ["fails"] * change + ["holds"] * (64 - change)
    result = bisected(["inconclusive" if place in holes else each for place, each in enumerate(outcomes)], claimed)
    assert result.since in (None, str(change))
    assert len(result.releases_read) <= 20
    if claimed == change:
        assert result.outcome == ("inconclusive" if holes & {change - 1, change} else "holds")
    elif claimed is not None:
        assert result.outcome != "holds"


@pytest.mark.parametrize("came", range(1, 50, 6))
def test_what_came_and_went_is_seen_if_it_stayed_for_an_eighth_of_the_releases(came):
    result = bisected(["fails"] * came + ["holds"] * 8 + ["fails"] * (56 - came))
    assert [(span.last, span.outcome) for span in result.timeline[-2:]] == [(str(came + 7), "holds"), ("63", "fails")]


@pytest.mark.parametrize("hole", [0, 31, 47])
def test_a_hole_away_from_the_change_does_not_hide_it(hole):
    outcomes = ["fails"] * 40 + ["holds"] * 24
    outcomes[hole] = "inconclusive"
    found = [span.first for span in bisected(outcomes).timeline if span.outcome == "holds"]
    assert found[0] == "40"


@pytest.mark.slow
def test_a_package_is_bisected_with_few_downloads_and_replays_from_its_pins(project, registries, tmp_path):
    for number in range(64):
        registries.wheel("thing", f"1.{number}", {"a.py": "memory beacon" if number >= 41 else "memory"})
    result = project.check(SENDS + 'timeline = { holds_since = "1.9" }', corpus=PYPI)
    assert (result.outcome, result.advice) == ("fails", "It holds since 1.41, not since 1.9.")
    assert spans(result) == [("1.0", "1.40", "fails"), ("1.41", "1.63", "holds")]
    assert len(list(tmp_path.glob("cache/packages/" + "?" * 64))) == len(result.releases_read) <= 20
    assert "assumes one change" in result.notes[-1]

    registries.projects.clear()
    assert project.cli("verify", project.last_run).returncode == 0
    stored = json.loads((project.last_run / "run.json").read_text())
    stored["results"][0]["timeline"][1]["first"] = "1.9"
    (project.last_run / "run.json").write_text(json.dumps(stored))
    assert "timeline differ" in project.cli("verify", project.last_run).stdout


@pytest.mark.slow
def test_a_release_that_can_not_be_read_at_the_change_makes_the_row_inconclusive(project, registries, tmp_path):
    for number in range(4):
        registries.wheel("thing", f"1.{number}", {"a.py": "memory beacon" if number >= 2 else "memory"})
    del registries.files["/thing-1.1-py3-none-any.whl"]
    result = project.check(SENDS + 'timeline.holds_since = "1.2"', corpus=PYPI)
    assert (result.outcome, result.advice[:15], result.since) == ("inconclusive", "At release 1.1:", None)
    assert spans(result) == [("1.0", "1.0", "fails"), ("1.1", "1.1", "inconclusive"), ("1.2", "1.3", "holds")]
    assert project.cli("verify", project.last_run).returncode == 0
    shutil.rmtree(tmp_path / "cache")
    del registries.files["/thing-1.0-py3-none-any.whl"]
    assert project.cli("verify", project.last_run).returncode == 3


def test_every_reads_all_tags_in_the_order_of_their_versions(project, repository):
    tagged(repository, ["", "beacon()", "", "beacon()", "beacon()"])
    keys = 'probe = "structure"\nlanguage = "python"\npattern = "beacon()"\nexpect = 1\ntimeline.every = true\n'
    result = project.check(keys, corpus=repository.local)
    assert [outcome for *_, outcome in spans(result)] == ["fails", "holds", "fails", "holds"]
    assert (result.outcome, result.since) == ("holds", "v0.11")
    assert project.check(keys + 'timeline.holds_since = "0.9"', corpus=repository.local).outcome == "fails"
    assert project.check(keys + 'timeline.holds_since = "0.11.0"', corpus=repository.local).outcome == "holds"


def test_a_timeline_ends_at_the_corpus_own_ref_or_day_and_a_measured_value_makes_its_spans(project, repository):
    tagged(repository, ["", "beacon", "beacon beacon", "beacon"])
    keys = 'probe = "count"\nterms = ["beacon"]\ntimeline.every = true'
    for result in (
        project.check(keys, corpus=repository.remote + 'ref = "v0.10"'),
        project.check(keys, corpus=repository.local, as_of=datetime.date(2026, 1, 10)),
    ):
        assert [(span.last, span.value) for span in result.timeline] == [("v0.8", 0), ("v0.9", 1), ("v0.10", 2)]


def test_what_a_timeline_can_not_answer_is_said(project, repository):
    repository.commit({"a.py": "memory beacon"})
    assert project.check(SENDS + "timeline.every = true", corpus=repository.local).reason == "no-past"
    assert project.cli("verify", project.last_run).returncode == 0
    for number in range(limits.TIMELINE_RELEASES + 1):
        (repository.path / f".git/refs/tags/v1.{number}").write_text(
            (repository.path / ".git/refs/heads/main").read_text()
        )
    assert project.check(SENDS + "timeline.every = true", corpus=repository.local).reason == "too-large"
    assert "not among the 251" in project.check(SENDS + 'timeline.holds_since = "2.0"', corpus=repository.local).advice


@pytest.mark.parametrize(
    ("keys", "corpus", "cause"),
    [
        (SENDS + "timeline = {}", PYPI, "is empty"),
        (SENDS + "timeline.holds_since = 1.4", PYPI, "quotation marks"),
        (SENDS + "timeline.every = true", 'kind = "folder"\npath = "."', "needs releases"),
        ('probe = "files"\ntimeline.holds_since = "1"', PYPI, "needs an `expect`"),
        ('probe = "history"\ntimeline.every = true', 'kind = "git"\nurl = "."', "reads documents"),
    ],
)
def test_a_timeline_that_makes_no_sense_is_a_bad_audit(project, keys, corpus, cause):
    with pytest.raises(AuditError, match=cause):
        project.check(keys, corpus=corpus)
