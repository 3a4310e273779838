import datetime
import gzip
import json
import shutil

import pytest
from warcio.archiveiterator import ArchiveIterator

from tests.support.web import Reply, html, redirect, sitemap


@pytest.fixture
def run(project, web, github, tmp_path, monkeypatch):
    page = Reply(html("<p>memory is off</p><script>x</script>"), headers={"Set-Cookie": "session=secret"})
    web.pages |= {"/a": redirect("/a/"), "/a/": page, "/sitemap.xml": sitemap(["/a", "/gone", "file:///x"])}
    project.run(f"""
        [corpora]
        page = {{ kind = "page", url = "{web.url}/a" }}
        site = {{ kind = "site", url = "{web.url}" }}
        org = {{ kind = "github", org = "acme" }}
        [claims]
        quote = {{ says = "So.", probe = "quote", corpus = ["page", "site"], text = "is off" }}
        status = {{ says = "So.", probe = "http", corpus = "page", expect = 301 }}
        search = {{ says = "So.", probe = "search", corpus = "org", terms = ["x"], control = "memory", expect = 0 }}
    """)
    for server in (web, github):
        server.__exit__()
    monkeypatch.delenv("GITHUB_TOKEN")
    shutil.rmtree(tmp_path / "cache", ignore_errors=True)
    return project.last_run


def test_a_run_replays_offline_and_explain_prints_the_searched_text(project, run):
    done = project.cli("verify", run)
    assert (done.returncode, done.stdout) == (0, "4 of 4 rows the same.\n")
    assert "==> page: /a <==\nmemory is off\n" in project.cli("explain", run, "quote", "--text").stdout


def test_the_evidence_is_plain_warc_without_cookies(run):
    with (run / "evidence/page.warc.gz").open("rb") as stream:
        replies = [r.http_headers for r in ArchiveIterator(stream, check_digests="raise") if r.rec_type == "response"]
    assert [headers.get_statuscode() for headers in replies] == ["301", "200", "404"]
    assert b"secret" not in gzip.decompress((run / "evidence/page.warc.gz").read_bytes())


def test_an_edited_result_is_caught(project, run):
    record = json.loads((run / "run.json").read_text())
    record["results"][0]["value"] = 2
    (run / "run.json").write_text(json.dumps(record))
    assert project.cli("verify", run).returncode == 1


def edited(data):
    records = gzip.decompress(data).replace(b"<script>x", b"<script>y").split(b"WARC/1.0\r\n")[1:]
    return b"".join(gzip.compress(b"WARC/1.0\r\n" + record) for record in records)


@pytest.mark.parametrize("damage", [edited, lambda data: data[:-200], lambda data: b"junk" + data])
def test_an_edited_or_cut_body_is_caught(project, run, damage):
    file = run / "evidence/page.warc.gz"
    file.write_bytes(damage(file.read_bytes()))
    done = project.cli("verify", run)
    assert (done.returncode, "page.warc.gz" in done.stdout) == (1, True)


def test_without_its_evidence_a_run_cannot_be_had(project, run):
    shutil.rmtree(run / "evidence")
    assert project.cli("verify", run).returncode == 3


def test_the_web_has_no_past(project, run):
    assert {result.reason for result in project.run(as_of=datetime.date(2026, 1, 1)).results} == {"no-past"}
