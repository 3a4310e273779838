"""A chain in `explain`, the report and the site."""

from tests.probes.trace.test_probe import FILES, keys


def test_a_chain_is_shown_everywhere_and_its_conditions_stay_text(project):
    project.check(keys("recall"), FILES)
    explained = project.cli("explain", project.last_run, "it").stdout
    report = (project.last_run / "report.md").read_text()
    assert project.cli("site", "--out", "site").returncode == 0
    (page,) = [
        text for file in (project.root / "site").rglob("*.html") if 'class="chain"' in (text := file.read_text())
    ][:1]
    for shown in (explained, report, page):
        assert all(part in shown for part in ("Shelf.recall", "shelf/api.py:10", "settings.decay", "update notes"))
    assert '"<b>"' in explained
    assert '"<b>"' not in report
    assert "&lt;b&gt;" in page
