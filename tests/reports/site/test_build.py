import csv
import json
import shutil
from xml.etree import ElementTree

import pytest
from lxml import html
from markdown_it import MarkdownIt

from tests.support.site import AUDIT, OFF, ON, broken_links, build, contents, page, record, words
from vendorprobe import VendorprobeError, limits, shipped
from vendorprobe.reports.site.build import build_site
from vendorprobe.reports.site.names import slug
from vendorprobe.runs.drift.history import History


@pytest.mark.slow
def test_the_shipped_audits_site_has_no_broken_link_and_the_same_bytes_each_time(project, tmp_path):
    build_site(History(shipped.ROOT / "reports"), tmp_path / "one")
    assert project.cli("site", shipped.ROOT / "reports", "--out", tmp_path / "two").returncode == 0
    assert contents(tmp_path / "one") == contents(tmp_path / "two")
    assert list(broken_links(tmp_path / "one")) == []


def test_the_shipped_templates_give_the_same_bytes_in_the_sandbox_that_a_users_run_in(project, tmp_path):
    record(project)
    record(project)
    (tmp_path / "own").mkdir()
    assert contents(build(project, "sandboxed", overrides=tmp_path / "own")) == contents(build(project))


def test_an_answer_that_no_row_bears_out_is_never_shown_as_its_verdict(project):
    record(project)
    site = build(project)
    verdicts = ["no", "nothing found", "closed", "not checked"]
    assert [words(cell) for cell in page(site, "index.html").xpath("//td//*[contains(@class, 'verdict')]")] == verdicts
    assert [row["verdict"] for row in json.loads((site / "data/matrix.json").read_text())["rows"]] == verdicts
    rows = list(csv.DictReader((site / "data/claims.csv").read_text("utf-8-sig").splitlines()))
    assert [row["today"] for row in rows] == ["1", "0", "not checked", "not checked"]


def test_the_pictures_show_counts_controls_and_coverage(project):
    record(project)
    coverage, grid = page(build(project), "index.html").find_class("figure")
    assert coverage.xpath(".//title/text()") == [
        "alpha: searched",
        "beta: searched",
        "gamma: closed",
        "delta: not reached",
    ]
    assert [words(row) for row in grid.xpath("tbody/tr")][:2] == [
        "Beta: beta 0 0 memory ×1",
        "Gamma: gamma ? ? blocked",
    ]


def test_a_row_that_is_inconclusive_today_shows_its_last_conclusive_result(project):
    first = record(project, ON)
    shutil.rmtree(project.root / "alpha")
    for _ in range(2):
        project.run()
    site = build(project)
    claim = page(site, "vendors/alpha.html").get_element_by_id("claim-off")
    assert f"Last conclusive, {first.started.date()}fails, not there" in words(claim)
    assert claim.xpath(".//svg/path/@d") == ["M0 0h1", "M1 0h2"]
    assert words(page(site, "changes.html")).count("Could not be checked: 1") == 1


def test_the_result_of_an_earlier_definition_is_not_shown_for_an_edited_claim(project):
    record(project)
    shutil.rmtree(project.root / "alpha")
    project.run(AUDIT.replace(OFF, "Something else entirely."))
    assert "Last conclusive" not in words(page(build(project), "vendors/alpha.html"))


@pytest.mark.slow
@pytest.mark.parametrize("damage", ["{", "[]", '{"format": 99}', '{"format": 1, "options": {}}'])
def test_a_damaged_old_record_is_named_and_passed_over(project, damage):
    damaged = record(project).id
    record(project)
    (project.reports / damaged / "run.json").write_text(damage)
    done = project.cli("site")
    assert done.returncode == 0 and damaged in done.stderr


def test_other_peoples_text_stays_text_in_every_format(project):
    hostile = "=1+1 </text></pre><script>x()</script> | [a](javascript:x()) ]]> \\u001b &amp;"
    audit = AUDIT
    for own in ("Alpha", "We make Alpha.", "It is opt-in.", "Does it decay?", "no", "A post", "hebbian"):
        audit = audit.replace(f'"{own}"', f'"{hostile}"')
    record(project, audit=audit)
    record(project, f"{ON} {hostile}\x1b", audit)
    site = build(project)
    markdown = MarkdownIt("commonmark").enable("table")
    trees = [html.fromstring(markdown.render(file.read_text())) for file in site.rglob("*.md")]
    for tree in trees:
        assert len({len(row) for row in tree.iter("tr")}) == 1 and "<script>x()</script> | [a]" in words(tree)
    for tree in (*trees, *(html.fromstring(file.read_bytes()) for file in site.rglob("*.html"))):
        assert not tree.xpath("//script[not(@src)] | //a[starts-with(@href, 'javascript')]")
    for file in (*site.glob("*.svg"), site / "feed.xml"):
        assert not [each for each in ElementTree.parse(file).iter() if each.tag.endswith("script")]
    for file in site.rglob("*.csv"):
        cells = [cell for row in csv.reader(file.read_text().splitlines()) for cell in row]
        assert any(cell.startswith("\u200b=1+1") for cell in cells) and not any(cell.startswith("=") for cell in cells)


def test_a_record_cannot_link_to_a_script_or_write_outside_the_folder(project):
    record(project)
    file = project.last_run / "run.json"
    text = file.read_text().replace('"alpha"', '"../../escaped"').replace('"url": null', '"url": "javascript:x()"')
    file.write_text(text)
    site = build(project)
    assert not any(b"javascript:" in content for content in contents(site).values())
    assert all(site in file.parents for file in project.root.parent.rglob("*escaped*"))


def test_ids_that_differ_only_in_case_or_punctuation_get_different_files():
    assert len({slug(name).lower() for name in ("ab", "AB", "Ab", "a.b", "a-b", "日本", "中国", None)}) == 8


def test_someone_elses_files_are_never_removed_or_replaced(project):
    record(project)
    project.write({"theirs/index.html": "mine"})
    with pytest.raises(VendorprobeError, match="did not write"):
        build(project, "theirs")
    assert contents(project.root / "theirs") == {"index.html": b"mine"}

    site = build(project)
    project.write({"site/notes.txt": "mine"})
    with (site / ".vendorprobe-site").open("a") as listed:
        listed.write("../audit.toml\n")
    record(project, audit=AUDIT.replace("delta", "epsilon"))
    build(project)
    assert (site / "notes.txt").exists() and (project.root / "audit.toml").exists()
    assert not (site / "vendors/delta.html").exists()


def test_any_template_can_be_replaced(project):
    record(project)
    project.write(
        {"own/method.html.j2": '\ufeff{% extends "base.html.j2" %}{% block main %}Ours {{ "<b>" }}{% endblock %}'}
    )
    assert "Ours <b>" in words(page(build(project, overrides=project.root / "own"), "method.html"))


@pytest.mark.parametrize(
    "fault",
    [
        "{% if %}",
        "{{ nobody }}",
        "{{ run.__class__.__mro__ }}",
        "{{ run.audit.folder.cwd() }}",
        "{{ run.audit.parse_file }}",
    ],
)
def test_a_faulty_or_prying_template_is_refused_with_its_place(project, fault):
    record(project)
    project.write({"own/index.html.j2": f"\n{fault}"})
    with pytest.raises(VendorprobeError, match=r"own/index\.html\.j2:2: "):
        build(project, overrides=project.root / "own")
    assert not (project.root / "site").exists()


def test_too_many_vendors_are_refused(project):
    project.run("".join(f'vendors.v{n}.name = "V"\n' for n in range(limits.COMPARED_VENDORS + 1)))
    with pytest.raises(VendorprobeError, match="at most 200 vendors"):
        build(project)


def test_run_builds_the_site_even_when_nothing_could_be_checked(project):
    project.audit(AUDIT)
    done = project.cli("run", "--site", "site")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (3, "Site: site/index.html")
    assert "inconclusive" in (project.root / "site/badge.svg").read_text()
