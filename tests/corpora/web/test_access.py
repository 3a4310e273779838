"""Cookies, a login's headers, and the proxies of the user's machine."""

import gzip
import socket
import socketserver
import threading

import pytest

from tests.support.web import Reply, Web, html, redirect, sitemap
from vendorprobe import AuditError

QUOTE = 'probe = "quote"\ntext = "memory is off"\n'
PAGE = html("The memory is off.")
LOGIN = 'headers = { Authorization = "DOCS_TOKEN" }\n'


def test_a_redirect_may_set_a_cookie_and_lead_back(project, web):
    def gate(request):
        if request.headers["Cookie"] == "region=eu":
            return PAGE
        return Reply("", 307, {"Location": request.path, "Set-Cookie": "region=eu; Path=/"})

    web.pages["/docs/page"] = gate
    for _ in range(2):
        assert project.check(QUOTE, corpus=web.page()).outcome == "holds"
    assert [headers["Cookie"] for path, headers in web.requests if path == "/docs/page"] == [None, "region=eu"] * 2
    assert project.cli("verify", project.last_run).returncode == 0


def test_headers_go_to_their_own_origin_only_and_are_stored_nowhere(project, web, monkeypatch, tmp_path):
    secret = "s3cret-0123456789"

    def private(request):
        if request.headers["Authorization"] != f"Bearer {secret}":
            return Reply("", 401)
        return Reply(html(f"The memory is off. Your key is {secret}."), headers={"ETag": '"1"'})

    monkeypatch.setenv("DOCS_TOKEN", f"Bearer {secret}")
    with Web() as other:
        other.pages["/b"] = html("memory")
        web.pages |= {"/sitemap.xml": sitemap(["/a", "/b"]), "/a": private, "/b": redirect(f"{other.url}/b")}
        assert project.check(QUOTE, corpus=web.site() + LOGIN).outcome == "holds"
        assert {headers["Authorization"] for _, headers in other.requests} == {None}
    for file in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
        assert secret.encode() not in (gzip.decompress if file.suffix == ".gz" else bytes)(file.read_bytes())
    monkeypatch.delenv("DOCS_TOKEN")
    assert project.cli("verify", project.last_run).returncode == 0
    result = project.check(QUOTE, corpus=web.site() + LOGIN)
    assert (result.reason, "DOCS_TOKEN" in result.advice) == ("no-token", True)


def test_a_value_in_place_of_a_variable_is_refused_and_not_repeated(project, web):
    with pytest.raises(AuditError, match="environment variable") as raised:
        project.check(QUOTE, corpus=web.page() + 'headers = { Authorization = "Bearer abc123" }')
    assert "abc123" not in str(raised.value)


def test_entries_of_no_proxy_that_are_ranges_do_no_harm(project, web, closed_port, monkeypatch):
    web.pages["/docs/page"] = PAGE
    monkeypatch.setenv("http_proxy", f"socks5://127.0.0.1:{closed_port}")
    monkeypatch.setenv("no_proxy", "fd00::/8,[::1],127.0.0.1")
    assert project.check(QUOTE, corpus=web.page()).outcome == "holds"
    monkeypatch.setenv("http_proxy", "socks4://127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "elsewhere.test")
    assert "HTTP_PROXY" in project.check(QUOTE, corpus=web.page()).advice


def test_a_socks_proxy_is_used(project, web, closed_port, monkeypatch):
    class Socks(socketserver.BaseRequestHandler):
        """Agrees to any address, and then lets the test's web server answer."""

        def handle(self):
            for answer in (b"\5\0", b"\5\0\0\1" + socket.inet_aton("127.0.0.1") + b"\0\0"):
                self.request.recv(512)
                self.request.sendall(answer)
            web.finish_request(self.request, self.client_address)

    web.pages["/a"] = PAGE
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("http_proxy", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        monkeypatch.setenv("no_proxy", "elsewhere.test")
        result = project.check(QUOTE, corpus=f'kind = "page"\nurl = "http://127.0.0.1:{closed_port}/a"')
        proxy.shutdown()
    assert result.outcome == "holds"
