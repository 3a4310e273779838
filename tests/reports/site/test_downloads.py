import csv
import json
import shutil
import subprocess

import pytest
from lxml import etree

from tests.support.site import IN_PARTS, ON, broken_links, build, page, record

ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
TEXTS = ["=1+1", "-v is off", "+1 for it", "@once", "Größe “日本語”", "1.10", "007", '"a", b']


def rows(site, name):
    return list(csv.DictReader((site / "data" / name).read_text("utf-8-sig").splitlines()))


def as_libreoffice_opens(file, folder):
    """Each row's cells, by column: the type, the text and the formula."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    # Commas, double quotes and UTF-8, with dates, percentages and formulas recognised as in the dialog.
    options = "--infilter=CSV:44,34,76,1,,1033,false,true,false,false,false,,true"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", options, "--convert-to", "fods", "--outdir", folder, file]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    table, office = ODF % "table", ODF % "office"
    heading, *lines = (
        [
            (cell.get(f"{office}value-type"), "".join(cell.itertext()).strip(), cell.get(f"{table}formula"))
            for cell in line
            for _ in range(int(cell.get(f"{table}number-columns-repeated", 1)))
        ]
        for line in etree.parse(folder / f"{file.stem}.fods").iter(f"{table}table-row")
    )
    return [{name: cell for (_, name, _), cell in zip(heading, line, strict=True)} for line in lines]


@pytest.mark.slow
def test_a_spreadsheet_gets_text_as_text_numbers_as_numbers_and_no_formula(project, tmp_path):
    project.write({"docs/a.md": "memory " * 3150})
    keys = 'probe = "count"\ncorpus = "docs"\nterms = ["memory"]\nexpect = 3150\npublished = -4\n'
    claims = "".join(f"[claims.c{n}]\nsays = {json.dumps(text)}\n{keys}" for n, text in enumerate(TEXTS))
    project.run(f'corpora.docs = {{ kind = "folder", path = "docs" }}\n{claims}')
    file = build(project) / "data/claims.csv"
    opened = as_libreoffice_opens(file, tmp_path)
    assert file.read_bytes().startswith(b"\xef\xbb\xbf") and "vendor" in opened[0]
    assert [(row["says"][0], row["says"][1].lstrip("\u200b")) for row in opened] == [("string", text) for text in TEXTS]
    numbers = [opened[0][column][:2] for column in ("today", "expected", "published")]
    assert numbers == [("float", "3150"), ("float", "3150"), ("float", "-4")]
    assert not any(formula for row in opened for _, _, formula in row.values())


def test_a_download_has_what_the_site_shows_and_in_its_order(project):
    audit = IN_PARTS.replace('probe = "files"', 'probe = "files", known = { why = "Moved.", reason = "unreachable" }')
    audit = audit.replace('alpha.name = "Alpha", beta.name = "Beta"', 'beta.name = "Beta", alpha.name = "Alpha"')
    first = record(project, ON, audit)
    (project.root / "alpha/guide.md").write_text("No control.")
    project.run()
    site = build(project)
    shown = page(site, "claims.html").xpath("//tbody//small[@class='quiet']/text()")
    matrix = page(site, "index.html").xpath("//td/a[@class='cell']/@href")
    for claims, answers in (
        (rows(site, "claims.csv"), rows(site, "matrix.csv")),
        (json.loads((site / f"data/{name}.json").read_text())["rows"] for name in ("claims", "matrix")),
    ):
        assert [f"{row['claim']} on {row['corpus']}" for row in claims] == shown
        assert [row["page"] for row in answers] == matrix
        assert (claims[1]["known"], claims[2]["last_conclusive"]) == ("Moved.", "fails, not there")
    assert {row["disclosure"] for name in ("claims.csv", "matrix.csv") for row in rows(site, name)} == {
        "We make Alpha."
    }
    for name in ("claims.md", "claims.html"):
        text = (site / "data" / name).read_text()
        assert (
            "known: Moved." in text and f"{first.started.date()}: fails, not there" in text and "We make Alpha." in text
        )


def test_an_html_download_opens_in_the_right_encoding(project):
    record(project, audit=IN_PARTS.replace('"Alpha"', '"Größe"'))
    site = build(project)
    assert all("Größe" in page(site, f"data/{name}.html").text_content() for name in ("matrix", "claims"))


def test_an_audit_with_no_questions_has_a_header_and_no_link_to_it(project):
    project.check('probe = "files"', {})
    site = build(project)
    assert (site / "data/matrix.csv").read_text("utf-8-sig").startswith('"vendor","name","question"')
    assert "matrix" not in (site / "download.html").read_text() and list(broken_links(site)) == []


@pytest.mark.slow
def test_run_links_its_tables_and_badge_back_to_the_evidence(project):
    record(project, audit=IN_PARTS)
    refused = project.cli("run", "--site", "site", "--url", "example.com")
    assert refused.returncode == 2 and len(list(project.reports.iterdir())) == 1
    project.cli("run", "--site", "site", "--url", "https://example.com/a")
    site = project.root / "site"
    assert "(https://example.com/a/vendors/alpha.html#answer-decays)" in (site / "data/matrix.md").read_text()
    assert "(https://example.com/a/badge.svg)" in (site / "download.html").read_text()
