import gzip
import itertools
import time
import zlib
from email.utils import formatdate
from urllib.parse import unquote

import pytest

from tests.support.project import verdict
from tests.support.web import Reply, Web, html, plain, redirect

ABSENT = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'
QUOTE = 'probe = "quote"\ntext = "memory is off by default"\n'
PAGE = html("<p>The memory is off by default.</p>")


@pytest.fixture
def check(project, web):
    def check(keys, page, corpus="", **options):
        web.pages["/docs/page"] = page
        return project.check(keys, corpus=web.page() + corpus, **options)

    return check


def why(result):
    return result.outcome, result.reason


def test_an_absence_holds_with_its_controls_and_a_named_agent(check, web):
    result = check(ABSENT, PAGE)
    assert verdict(result) == ("holds", None, 0)
    assert [control.kind for control in result.controls] == ["present", "planted", "decoy"]
    headers = web.requests[0][1]
    assert "vendorprobe" in headers["User-Agent"]
    assert headers["Accept"].startswith("text/html")


@pytest.mark.parametrize(
    "shape",
    [
        "<table><tr><td><ul><li>hebbian</li></ul></td></tr></table>",
        "<div hidden role=tabpanel>hebbian</div>",
        "<figure><figcaption>hebbian</figcaption></figure>",
        "<button>hebbian</button><button>x</button>",
        "<aside>hebbian</aside>",
        "<details><summary>More</summary>hebbian</details>",
        "<p>heb<b>bi</b><!-- c -->an</p>",
        "<p>heb&shy;bian</p>",
        "<table><tr><td>a</td><td>hebbian</td><td>b</td></tr></table>",
        "<svg><text>hebbian</text></svg>",
        "</body></html><p>hebbian</p>",
        "<div>" * 1500 + "hebbian",
        "<p>\0</p><p>hebbian</p>",
    ],
    ids=lambda shape: shape[:25].replace("\0", ""),
)
def test_all_text_in_the_body_is_counted(check, shape):
    assert verdict(check(ABSENT + "whole_word = true", html(f"<p>memory</p>{shape}"))) == ("fails", None, 1)


def test_scripts_styles_comments_and_attributes_are_not_text(check):
    body = "<p title=hebbian>memory</p><script>hebbian</script><style>.hebbian{}</style><!--hebbian--><p>heb</p><p>bian"
    assert check(ABSENT, html(body, "<title>hebbian</title>")).outcome == "holds"


def test_a_quote_holds_across_tags_wraps_and_odd_spaces(check):
    assert check(QUOTE, html("<p><a href=x>memory</a>&nbsp;is\n <em>o\u200bff</em> by default</p>")).outcome == "holds"


def test_one_changed_word_fails_with_the_nearest_passage(check):
    result = check(QUOTE, PAGE.replace("off", "on"))
    assert result.outcome == "fails"
    assert "on by default" in result.nearest.excerpt.match


TEXT = "memory: “café” déjà vu"


@pytest.mark.parametrize(
    "page",
    [
        Reply(html(TEXT, '<meta charset="windows-1252">').encode("cp1252"), type="text/html"),
        Reply(html(TEXT).encode("cp1252"), type="text/html; charset=ISO-8859-1"),
        Reply(html(TEXT).encode("utf-8-sig"), type="text/html; charset=windows-1252"),
        Reply(html(TEXT).encode("utf-16"), type="text/html"),
        Reply(html(TEXT).encode(), type="text/html"),
        Reply(TEXT.encode(), type="text/markdown"),
        Reply(gzip.compress(html(TEXT).encode()), headers={"Content-Encoding": "gzip"}),
        Reply(zlib.compress(html(TEXT).encode()), headers={"Content-Encoding": "deflate"}),
    ],
)
def test_every_encoding_gives_the_same_text(check, page):
    result = check('probe = "quote"\ntext = \'"café" déjà vu\'', page)
    assert (result.outcome, result.exact) == ("holds", True)


WALL = html("memory", "<title>Just a moment...</title>")
ZIPPED = gzip.compress((PAGE + "x" * 5000).encode())
FAULTS = {
    "403": (Reply("No", 403), "blocked"),
    "challenge as 503": (Reply(WALL, 503), "blocked"),
    "challenge as 200": (WALL, "blocked"),
    "challenge by header": (Reply(html("memory"), headers={"cf-mitigated": "challenge"}), "blocked"),
    "500": (Reply("memory", 500), "unreachable"),
    "long Retry-After": (Reply("", 429, {"Retry-After": 3600}), "rate-limited"),
    "Retry-After date": (Reply("", 429, {"Retry-After": formatdate(4e9, usegmt=True)}), "rate-limited"),
    "shell": (html("<noscript>memory needs JavaScript</noscript><div id=app>Loading…</div>"), "control-failed"),
    "empty": ("", "control-failed"),
    "cut gzip": (Reply(ZIPPED[:-12], headers={"Content-Encoding": "gzip"}), "incomplete"),
    "not gzip": (Reply(PAGE, headers={"Content-Encoding": "gzip"}), "incomplete"),
    "unasked encoding": (Reply(PAGE, headers={"Content-Encoding": "br"}), "incomplete"),
    "cut body": (Reply(PAGE, headers={"Content-Length": 9999, "Connection": "close"}), "incomplete"),
    "partial content": (Reply(PAGE, 206), "incomplete"),
    "wrong charset": (Reply(b"memory \xff\xfa caf\xc3\xa9"), "incomplete"),
    "loop": (redirect("/docs/page"), "error"),
    "to a file": (redirect("file:///etc/hostname"), "blocked"),
    "to nonsense": (redirect("http://[bad"), "blocked"),
    "damaged PDF": (Reply(b"%PDF-1.4 memory", type="application/pdf"), "incomplete"),
    "image": (Reply(b"\x89PNG memory", type="image/png"), "empty-scope"),
    "nested 20,000 deep": (html("memory" + "<div>" * 20_000 + "hebbian"), "too-large"),
}


@pytest.mark.parametrize(("page", "reason"), FAULTS.values(), ids=FAULTS)
def test_no_failure_becomes_a_zero_or_a_failed_quote(project, web, page, reason):
    web.pages["/docs/page"] = page
    project.claim(f'{ABSENT}[claims.quote]\nsays = "So."\ncorpus = "main"\n{QUOTE}', web.page())
    assert [why(result) for result in project.run().results] == [("inconclusive", reason)] * 2
    assert web.asked("/docs/page") <= 3


@pytest.mark.parametrize(
    ("sent", "expected"),
    [(PAGE, ("holds", None)), (PAGE[:-20], ("inconclusive", "incomplete")), ("<p>The memory.", ("holds", None))],
)
def test_a_page_that_ends_with_its_connection_must_close_what_it_opened(check, sent, expected):
    assert why(check(ABSENT, Reply(iter([sent.encode()])))) == expected


def test_a_page_of_a_stated_length_may_leave_out_its_end_tags(check):
    assert check(ABSENT, PAGE.removesuffix("</body></html>")).outcome == "holds"


def test_a_shell_that_fails_its_control_suggests_the_markdown_twin(check):
    result = check(QUOTE, html("<nav>Home</nav><script src=app.js></script>"))
    assert why(result) == ("inconclusive", "control-failed")
    assert "Markdown" in result.advice


@pytest.mark.parametrize("status", [404, 410])
def test_on_a_deleted_page_a_quote_fails_and_an_absence_is_inconclusive(check, web, status):
    web.pages["/"] = PAGE
    gone = Reply("memory", status)
    assert why(check(QUOTE, gone)) == ("fails", "gone")
    assert why(check(ABSENT, gone)) == why(check(QUOTE + "expect = 0", gone)) == ("inconclusive", "gone")


def test_a_host_that_has_lost_even_its_home_page_breaks_no_quote(check):
    assert why(check(QUOTE, Reply("", 404))) == ("inconclusive", "unreachable")


def test_a_not_found_page_that_answers_200_is_caught_by_the_decoy(project, web):
    web.otherwise = lambda request: html(f"memory docs<p>Nothing at {request.path}, id {time.time_ns()}</p>")
    assert why(project.check(ABSENT, corpus=web.page())) == ("inconclusive", "control-failed")
    web.pages["/docs/page"] = PAGE
    assert project.check(ABSENT, corpus=web.page()).outcome == "holds"


def test_the_home_page_is_real_even_if_every_address_returns_it(project, web):
    web.otherwise = PAGE
    assert project.check(ABSENT, corpus=web.page("/")).outcome == "holds"
    assert project.check(ABSENT, corpus=web.page("/docs/old")).outcome == "inconclusive"


@pytest.mark.parametrize("stub", [redirect("/new"), html("", '<meta http-equiv="Refresh" content="0; URL=\'/new\'">')])
def test_after_a_redirect_to_another_path_only_a_hit_counts(check, project, web, stub):
    web.pages["/new"] = PAGE
    assert why(check(ABSENT, stub)) == ("inconclusive", "moved")
    assert check(QUOTE, stub).outcome == "holds"
    assert project.run().corpora["main"].notes == (f"Redirected to {web.url}/new.",)


def test_a_redirect_that_adds_a_slash_is_no_move(check, web):
    web.pages["/docs/page/"] = PAGE
    assert check(ABSENT, redirect("/docs/page/")).outcome == "holds"


@pytest.mark.parametrize("host", ["127.0.0.2", "localhost", "2130706434"])
def test_a_page_cannot_send_the_reader_to_a_loopback_host_that_the_audit_does_not_name(check, host):
    with Web("127.0.0.1" if host == "localhost" else "127.0.0.2") as other:
        other.otherwise = PAGE
        assert why(check(QUOTE, redirect(f"http://{host}:{other.server_port}/docs/page"))) == (
            "inconclusive",
            "blocked",
        )
        assert other.requests == []


def test_a_short_retry_after_is_waited_for(check, web):
    asked = []
    replies = [Reply("", 429, {"Retry-After": 1}), PAGE]
    assert check(QUOTE, lambda _: asked.append(time.monotonic()) or replies.pop(0)).outcome == "holds"
    assert asked[1] - asked[0] >= 1


def test_endless_replies_end_as_inconclusive(check):
    def trickle():
        while True:
            yield b"memory "
            time.sleep(0.05)

    assert why(check(ABSENT, lambda _: Reply(trickle()), timeout=0.5)) == ("inconclusive", "incomplete")
    flood = Reply(itertools.repeat(b"memory " * 1000))
    bomb = Reply(gzip.compress(b"memory " * 1_000_000), headers={"Content-Encoding": "gzip"})
    for page in (flood, bomb):
        assert why(check(ABSENT, page, "max_bytes = 100000")) == ("inconclusive", "too-large")


def test_a_dead_host_is_one_cause_for_all_its_pages(project, closed_port, silent_port):
    for port in (closed_port, silent_port):
        pages = "".join(f'[corpora.p{n}]\nkind = "page"\nurl = "http://127.0.0.1:{port}/{n}"\n' for n in range(300))
        claim = f'[claims.it]\nsays = "So."\ncorpus = {[f"p{n}" for n in range(300)]}\n{ABSENT}'
        # At one timeout per page this would take minutes.
        results = project.run(pages + claim, timeout=2).results
        assert {(result.reason, result.advice) for result in results} == {("unreachable", results[0].advice)}


def test_select_narrows_the_text_and_a_stale_selector_is_an_empty_scope(check):
    page = html("<nav>hebbian</nav><main><div>memory <div>once</div></div></main>")
    assert check(ABSENT + 'select = "main"', page).outcome == "holds"
    assert check(ABSENT, page, 'select = "main"').outcome == "holds"
    assert check('probe = "count"\nterms = ["once"]\nselect = "div"', page).value == 1
    for keys in (ABSENT, QUOTE):
        assert why(check(keys + 'select = "article"', page)) == ("inconclusive", "empty-scope")


def test_main_content_leaves_the_navigation_out(check):
    article = "".join(f"<p>The memory store keeps fact {n} for as long as it stays true.</p>" for n in range(20))
    page = html(f"<nav><a href=/h>hebbian</a></nav><article>{article}</article>")
    assert (check(ABSENT, page).outcome, check(ABSENT + 'extract = "main"', page).outcome) == ("fails", "holds")


def test_a_hit_in_a_single_file_corpus_names_its_page_and_sentence(check):
    text = "# A\nSource: https://x.test/a\n\nmemory\n\n"
    text += "# B\nSource: https://x.test/b\n\nNo. It is **Hebbian**, opt-in. Ok.\n"
    (hit,) = check(ABSENT, plain(text)).hits
    assert (hit.page, hit.line) == ("https://x.test/b", 9)
    assert hit.url == "https://x.test/b#:~:text=It%20is%20Hebbian%2C%20opt%2Din."


def test_a_hits_link_opens_the_page_at_the_sentence(check, chromium):
    body = "<p>memory</p><div style='height:5000px'></div><p>First. A well-known <b>Hebbian</b>-style rule, & more.</p>"
    (hit,) = check(ABSENT, html(body)).hits
    assert unquote(hit.url).endswith("text=A well-known Hebbian-style rule, & more.")
    with chromium.new_page() as page:
        page.goto(hit.url)
        page.wait_for_function("scrollY > 4000")


def test_a_pdf_is_read_and_a_page_without_text_makes_a_bound(check, chromium):
    def pdf(body):
        with chromium.new_page() as page:
            page.set_content(html(body))
            return Reply(page.pdf(), type="application/pdf")

    second = "<p>memory</p><div style='break-before:page;height:9px'>{}</div>"
    (hit,) = check(QUOTE, pdf(second.format("memory is off by default"))).hits
    assert hit.url.endswith("#page=2")
    assert check(ABSENT, pdf(second.format("more"))).outcome == "holds"
    assert why(check(ABSENT, pdf(second.format("<hr>")))) == ("inconclusive", "incomplete")


def test_an_unchanged_page_is_revalidated_and_still_stored_whole(check, project, web):
    def page(request):
        return Reply("", 304) if request.headers["If-None-Match"] == '"1"' else Reply(PAGE, headers={"ETag": '"1"'})

    assert check(QUOTE, page) == check(QUOTE, page)
    assert [headers["If-None-Match"] for path, headers in web.requests if path == "/docs/page"] == [None, '"1"']
    assert project.cli("verify", project.last_run).returncode == 0


def test_the_proxy_and_the_user_agent_can_be_chosen(project, web, closed_port, monkeypatch):
    monkeypatch.setenv("http_proxy", web.url)
    monkeypatch.setenv("no_proxy", "elsewhere.test")
    address = f"http://127.0.0.1:{closed_port}/a"
    web.pages[address] = PAGE
    assert project.check(QUOTE, corpus=f'kind = "page"\nurl = "{address}"', user_agent="Mine/1").outcome == "holds"
    assert web.requests[0][1]["User-Agent"] == "Mine/1"
