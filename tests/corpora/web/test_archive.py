"""`--as-of --archive`, against pywb, and against a server with the Wayback Machine's redirects and errors."""

import datetime
import io
import socket
import subprocess
import time

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.support import generators
from tests.support.project import verdict
from tests.support.web import Reply, html, redirect, sitemap

ABSENT = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'
SITE = "http://docs.shelf.test"
PAGE = f'kind = "page"\nurl = "{SITE}/a"\n'
CAPTURES = [
    ("/a", "2025-01-10", 200, html("memory")),
    ("/a", "2025-03-02", 200, html("memory, now hebbian <a href=/c>c</a>")),
    ("/b", "2025-01-12", 200, html("memory <a href=/old>a</a>")),
    ("/old", "2025-01-12", 301, ""),
    ("/sitemap.xml", "2025-01-11", 200, sitemap([f"{SITE}/a", f"{SITE}/b"])),
    ("/", "2025-01-11", 200, html("memory at home")),
]


def on(day):
    return {"as_of": datetime.date.fromisoformat(day), "archive": True}


@pytest.fixture(scope="module")
def pywb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pywb")
    # pywb is not made for the newest Pythons, so it gets the system's.
    programs = generators.install(folder, "pywb", "setuptools<80", python="/usr/bin/python3")
    with (folder / "site.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for path, day, status, body in CAPTURES:
            headers = [("Content-Type", "text/html"), *([("Location", "/a")] if status == 301 else [])]
            http, dated = StatusAndHeaders(f"{status} So", headers, "HTTP/1.1"), {"WARC-Date": f"{day}T12:00:00Z"}
            payload = io.BytesIO(body.encode())
            writer.write_record(
                writer.create_warc_record(SITE + path, "response", payload, http_headers=http, warc_headers_dict=dated)
            )
    generators.run(folder, programs / "wb-manager", "init", "web")
    generators.run(folder, programs / "wb-manager", "add", "web", "site.warc.gz")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([programs / "wayback", "-b", "127.0.0.1", "-p", str(port)], cwd=folder) as server:
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/web/"
        server.terminate()


@pytest.mark.slow
def test_a_page_is_its_last_capture_by_that_day_even_if_a_later_one_is_nearer(project, pywb, monkeypatch):
    monkeypatch.setenv("VENDORPROBE_ARCHIVE", pywb)
    project.claim(ABSENT, PAGE)
    before = project.run(**on("2025-03-01"))
    assert (verdict(before.results[0]), before.corpora["main"].date) == (("holds", None, 0), "2025-01-10")
    (hit,) = project.run(**on("2025-03-02")).results[0].hits
    assert (hit.date, hit.url.partition("#")[0]) == ("2025-03-02", f"{pywb}20250302120000/{SITE}/a")
    assert project.cli("verify", project.last_run).returncode == 0
    assert project.run(**on("2024-12-31")).results[0].reason == "no-past"


@pytest.mark.slow
def test_a_site_is_read_from_captures_and_a_page_without_one_is_a_hole(project, pywb, monkeypatch):
    monkeypatch.setenv("VENDORPROBE_ARCHIVE", pywb)
    project.claim(ABSENT, f'kind = "site"\nurl = "{SITE}"')
    (whole,) = project.run(**on("2025-02-01")).results
    assert (whole.outcome, whole.coverage.text) == ("holds", 3)
    (early,) = project.run(**on("2025-01-11")).results
    assert (early.outcome, [(gap.path, gap.cause) for gap in early.coverage.holes]) == (
        "inconclusive",
        [("/b", "no capture")],
    )
    assert project.cli("verify", project.last_run).returncode == 0


@pytest.fixture
def wayback(web, monkeypatch):
    monkeypatch.setenv("VENDORPROBE_ARCHIVE", f"{web.url}/web")
    web.pages[f"/web/{SITE}/a"] = redirect(f"/web/20250110120000/{SITE}/a", 302)
    web.capture = f"/web/20250110120000id_/{SITE}/a"
    web.pages[web.capture] = Reply(html("memory"), headers={"Memento-Datetime": "Fri, 10 Jan 2025 12:00:00 GMT"})
    return web


def test_the_archive_is_asked_only_on_request_and_gets_no_login(project, wayback, monkeypatch):
    monkeypatch.setenv("DOCS_TOKEN", "secret")
    project.claim(ABSENT, PAGE + 'headers = { Authorization = "DOCS_TOKEN" }')
    (unasked,) = project.run(as_of=datetime.date(2025, 2, 1)).results
    assert (unasked.reason, "--archive" in unasked.advice, wayback.requests) == ("no-past", True, [])
    assert project.run(**on("2025-02-01")).results[0].outcome == "holds"
    assert "2025-01-10" in (project.last_run / "report.md").read_text()
    assert {headers["Authorization"] for _, headers in wayback.requests} == {None}


FAULTS = {
    "excluded": (Reply("This URL has been excluded", 403), "blocked"),
    "throttled": (Reply("", 429), "rate-limited"),
    "its own page": (html("memory"), "no-past"),
    "its own 404": (Reply("", 404), "no-past"),
    "a later capture": (
        Reply(html("memory"), headers={"Memento-Datetime": "Sun, 02 Mar 2025 12:00:00 GMT"}),
        "no-past",
    ),
}


@pytest.mark.parametrize(("reply", "reason"), FAULTS.values(), ids=FAULTS)
def test_an_archives_own_answer_is_never_taken_for_the_page(project, wayback, reply, reason):
    wayback.pages[wayback.capture] = reply
    result = project.check('probe = "quote"\ntext = "memory is off"', corpus=PAGE, timeout=5, **on("2025-02-01"))
    assert (result.outcome, result.reason) == ("inconclusive", reason)
