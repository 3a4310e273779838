import gzip
import shutil
import sys

import pytest

from tests.support.project import verdict
from tests.support.web import Reply, Web, html, plain

ABSENT = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'
RENDER = "render = true\n"

needs_chromium = pytest.mark.skipif(
    not any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), reason="Chromium is not installed"
)


def app(script, body="<div id=app></div>"):
    return html(f"<nav>memory</nav>{body}<script>{script}</script>")


@needs_chromium
def test_all_that_scripts_show_is_read_and_replays_without_a_browser(project, web, monkeypatch):
    web.pages |= {"/tab": plain("A hebbian tab."), "/graph": lambda request: plain(request.body.decode())}
    web.pages["/docs/page"] = app(
        """
        const add = (text, to = document.body) => to.appendChild(document.createElement('p')).append(text);
        fetch('/graph', {method: 'POST', body: 'A hebbian post.'}).then(r => r.text()).then(add);
        setTimeout(() => add('A hebbian timer.'), 3000);
        add('A hebbian shadow.', host.attachShadow({mode: 'closed'}));
        two.onclick = async () => panel.textContent = await (await fetch('/tab')).text();
        """,
        "<div id=host></div><button role=tab id=two>Two</button><div role=tabpanel id=panel>A hebbian start.</div>",
    )
    result = project.check(ABSENT, corpus=web.page() + RENDER)
    assert (verdict(result), result.exact) == (("fails", None, 5), True)
    assert f"{web.url}/tab".encode() in gzip.decompress((project.last_run / "evidence/main.warc.gz").read_bytes())
    web.__exit__()
    monkeypatch.setenv("VENDORPROBE_BROWSER", "/no/browser")
    assert project.cli("verify", project.last_run).returncode == 0


@needs_chromium
def test_the_pages_own_requests_obey_the_guard_and_the_limits(project, web):
    with Web("127.0.0.2") as other:
        address = other.url.removeprefix("http://")
        scripts = {
            "plain": "app.append('Facts.')",
            "guard": f"app.append('Facts.'); new WebSocket('ws://{address}'); fetch('/away'); fetch('{other.url}')",
            "large": "app.append('Facts.'); fetch('/large.json')",
        }
        web.pages |= {f"/{name}": app(script) for name, script in scripts.items()}
        web.pages |= {"/away": Reply("", 302, {"Location": other.url}), "/large.json": plain("x" * 20_000)}
        corpora = "".join(f"[corpora.{name}]\n{web.page(f'/{name}')}{RENDER}max_bytes = 9999\n" for name in scripts)
        claim = f'[claims.it]\nsays = "So."\ncorpus = {list(scripts)}\ncontrol = "memory"\n{ABSENT}'
        assert [row.outcome for row in project.run(corpora + claim).results] == ["holds", *["inconclusive"] * 2]
        assert other.requests == []


@pytest.mark.slow
@needs_chromium
def test_a_script_that_never_ends_is_stopped_by_the_timeout(project, web):
    web.pages["/docs/page"] = app("while (true);")
    result = project.check(ABSENT, corpus=web.page() + RENDER, timeout=3)
    assert (result.outcome, "--timeout" in result.advice) == ("inconclusive", True)


def test_without_playwright_one_line_says_how_to_install_it(project, web, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.async_api", None)
    result = project.check(ABSENT, corpus=web.page() + RENDER)
    assert (result.outcome, "pip install 'vendorprobe[render]'" in result.advice) == ("inconclusive", True)


@pytest.mark.slow
@needs_chromium
def test_a_page_that_the_browser_could_not_finish_gives_no_zero(project, web):
    pages = {
        "styled": app(
            "app.append('Facts.')", '<div id=app></div><link rel=stylesheet href="/a.css"><img src="/a.png">'
        ),
        "grown": app("app.append('Facts. '.repeat(2000))"),
        "polling": app("app.append('Facts.'); setInterval(() => fetch('/poll'), 4000)"),
    }
    web.pages |= {f"/{name}": page for name, page in pages.items()} | {"/poll": plain("")}
    corpora = "".join(f"[corpora.{name}]\n{web.page(f'/{name}')}{RENDER}max_bytes = 9999\n" for name in pages)
    claim = f'[claims.it]\nsays = "So."\ncorpus = {list(pages)}\ncontrol = "memory"\n{ABSENT}'
    styled, grown, polling = project.run(corpora + claim).results
    assert (styled.outcome, web.asked("/a.css"), web.asked("/a.png")) == ("holds", 0, 0)
    assert (grown.outcome, grown.reason) == ("inconclusive", "too-large")
    assert polling.outcome == "inconclusive" and "never stopped loading" in polling.advice
