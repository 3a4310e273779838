import pytest

from tests.support.project import verdict
from vendorprobe import AuditError

CALIBRATION = 'probe = "experiment"\ndriver = "calibration"\n'


def observe(project, scenario, keys="", **options):
    return project.check(f'{CALIBRATION}scenario = "{scenario}"\n{keys}', {}, **{"experiments": True, **options})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "settings", "value"),
    [
        ("read", 'reads = "nothing"', []),
        ("read", 'reads = "stamp"', ["record"]),
        ("read", 'reads = "strengthen"', ["edge"]),
        ("read", 'reads = "defer"', ["log"]),
        ("read-then-maintain", 'reads = "defer"', ["edge"]),
        ("correction", "", ["new"]),
        ("past", "", ["old"]),
        ("tenant", "", "held"),
        ("tenant", "leaks = true", "leaked"),
        ("deletion", "", []),
        ("deletion", "leftover = true", ["record"]),
    ],
)
def test_each_planted_behaviour_is_told_apart(project, scenario, settings, value):
    result = observe(project, scenario, f"settings = {{ {settings} }}")
    assert (*verdict(result), result.exact) == ("measured", None, value, True)


@pytest.mark.slow
def test_a_change_is_shown_before_and_after_in_the_report_and_on_the_site(project):
    result = observe(project, "read", 'settings.reads = "strengthen"\nexpect = ["edge"]')
    assert (result.outcome, result.evidence) == ("holds", "observed")
    assert ("weight", "0.0", "1.0") in [(change.field, change.before, change.after) for change in result.changes]
    report = (project.last_run / "report.md").read_text()
    assert "| weight | was 0.0, is 1.0 |" in report and "The model was scripted" in report
    explained = project.cli("explain", project.last_run, "it").stdout
    assert "weight: was 0.0, is 1.0" in explained and "not set, is not set" not in explained
    project.cli("site")
    assert ">was 0.0, is 1.0</td>" in (project.root / "site/vendors/_other.html").read_text()


def test_without_the_flag_nothing_runs(project):
    assert observe(project, "read", "expect = []", experiments=False).outcome == "skipped"


def test_a_field_that_the_stores_lack_is_not_an_unchanged_one(project):
    result = observe(project, "read", 'fields = ["wieght"]\nexpect = []')
    assert verdict(result) == ("inconclusive", "control-failed", None)


@pytest.mark.slow
def test_verify_reads_the_dumps_and_catches_an_edited_one(project):
    observe(project, "read", 'settings.reads = "stamp"')
    assert project.cli("verify", project.last_run).returncode == 0
    evidence = project.last_run / "evidence/main/it.json"
    evidence.write_text(evidence.read_text().replace('"reads": 0', '"reads": 9'))
    assert project.cli("verify", project.last_run).returncode == 1
    evidence.unlink()
    assert [project.cli("verify", project.last_run, *flag).returncode for flag in ([], ["--experiments"])] == [3, 0]


@pytest.mark.parametrize(
    ("scenario", "keys", "cause"),
    [
        ("read", 'python = "newest"', "a version or a range"),
        ("reed", "", "Did you mean `read`"),
        ("read", 'expect = { lacks = ["edges"] }', "Did you mean `edge`"),
        ("read", "settings.leak = true", "Did you mean `leaks`"),
    ],
)
def test_a_misspelling_is_a_bad_audit(project, scenario, keys, cause):
    with pytest.raises(AuditError, match=cause):
        observe(project, scenario, keys)
