"""Whatever part of a page or a site was not read keeps a zero from holding."""

import datetime
import gzip
import zlib

import pytest

from tests.support.project import verdict
from tests.support.web import Reply, html, plain, redirect, sitemap
from vendorprobe import limits

ABSENT = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'
TEXT = "<p>The memory is off by default, and it stays off until somebody turns it on.</p>"
FRAMED = html(f'{TEXT}<iframe src="/frame"></iframe>')
FOLDED = f"<main>{TEXT}<details><summary>More</summary></details></main><script src=/app.js></script>"
TWIN = '<link rel="alternate" type="text/markdown" href="/docs/page.md">'
LOGIN = html('<form>Sign in <input type="password"></form>')
THROTTLED = Reply("", 429, {"Retry-After": "3600"})

PAGES = {
    "no content": ({"/docs/page": Reply("", 202)}, "", "answered 202, not a page"),
    "select on text": ({"/docs/page": plain("memory")}, 'select = "main"', "is not HTML"),
    "deep": ({"/docs/page": html("<div>" * 1000 + "memory")}, 'extract = "main"', "nests more than"),
    "cut deflate": (
        {"/docs/page": Reply(zlib.compress(html(TEXT).encode())[:-8], headers={"Content-Encoding": "deflate"})},
        "",
        "cut short or damaged",
    ),
    "framed login": ({"/docs/page": FRAMED, "/frame": redirect("/account"), "/account": LOGIN}, "", "leads to a login"),
    "many frames": (
        {
            "/docs/page": html(
                TEXT + "".join(f'<iframe src="/f?{n}"></iframe>' for n in range(limits.PAGE_FRAMES + 1))
            ),
            "/f": html("A frame."),
        },
        "",
        "frames. Name them as pages",
    ),
    "an empty section": ({"/docs/page": html(FOLDED)}, "", "only JavaScript shows"),
    "a lost twin": ({"/docs/page": html(FOLDED, TWIN)}, "", "only JavaScript shows"),
    "a twin that is HTML": ({"/docs/page": html(FOLDED, TWIN), "/docs/page.md": html(TEXT)}, "", "only JavaScript"),
    "an API reference": ({"/docs/page": html(f'{TEXT}<script id="api-reference"></script>')}, "", "JavaScript"),
}


@pytest.mark.parametrize(("pages", "keys", "advice"), PAGES.values(), ids=PAGES)
def test_on_a_page(project, web, pages, keys, advice):
    web.pages |= pages
    result = project.check(ABSENT, corpus=web.page() + keys)
    assert result.outcome == "inconclusive" and advice in result.advice


def test_a_route_is_chosen_by_a_script(project, web):
    web.pages["/docs/page"] = html(TEXT)
    result = project.check(ABSENT, corpus=web.page("/docs/page#/guide"))
    assert result.outcome == "inconclusive" and "A script chooses" in result.advice


@pytest.mark.parametrize(
    "frame", [Reply(b"\x89PNG", type="image/png"), html('A frame. <iframe src="/frame"></iframe>')]
)
def test_a_frame_that_is_a_picture_or_holds_itself_hides_nothing(project, web, frame):
    web.pages |= {"/docs/page": FRAMED, "/frame": frame}
    assert verdict(project.check(ABSENT, corpus=web.page())) == ("holds", None, 0)


@pytest.fixture
def site(web):
    web.pages |= {"/docs/page": html(TEXT), "/sitemap.xml": sitemap([f"{web.url}/docs/page"])}
    return web


@pytest.mark.parametrize("kind", ["page", "site"])
def test_without_an_answer_to_the_decoy_a_page_may_be_no_page(project, site, kind):
    site.pages["/robots.txt"], site.otherwise = plain(""), THROTTLED
    site.pages |= dict.fromkeys(("/llms.txt", "/llms-full.txt"), Reply("", 404))
    result = project.check(ABSENT, corpus=getattr(site, kind)())
    assert result.outcome == "inconclusive" and "longer wait" in result.advice


def test_a_not_found_page_is_known_by_its_title_whatever_it_suggests(project, web):
    web.otherwise = html("<h1>Oops, not found</h1><p>Try the memory guide.</p>")
    web.pages["/docs/page"] = html("<h1>Oops, not found</h1><p>Perhaps you want our memory pricing?</p>")
    assert verdict(project.check(ABSENT, corpus=web.page()))[:2] == ("inconclusive", "control-failed")


def test_a_long_page_is_real_even_if_it_tells_of_a_404(project, web):
    web.otherwise = html("<h1>Acme</h1><p>Page not found</p>")
    web.pages["/docs/page"] = html("<h1>Errors</h1><p>Page not found</p>" + TEXT * 20)
    assert verdict(project.check(ABSENT, corpus=web.page())) == ("holds", None, 0)


@pytest.mark.parametrize(
    ("versions", "outcome"),
    [
        (Reply('[{"version": "1"}, {"vers', type="application/json"), "inconclusive"),
        (Reply('{"versions": ["1"]}', type="application/json"), "inconclusive"),
        (Reply("", 403), "inconclusive"),
        (Reply("", 404), "holds"),
        (html("Nothing is here."), "holds"),
    ],
)
def test_a_list_of_versions_that_cannot_be_read_is_not_an_empty_one(project, site, versions, outcome):
    site.pages["/docs/page"] = html(f"{TEXT}<script>theme_switcher_json_url = '/versions.json'</script>")
    site.pages["/versions.json"] = versions
    assert project.check(ABSENT, corpus=site.site()).outcome == outcome


def test_a_compressed_sitemap_that_is_cut_short_is_not_a_shorter_one(project, site):
    site.pages["/sitemap.xml"] = Reply(gzip.compress(site.pages["/sitemap.xml"].encode())[:-9], type="application/gzip")
    assert verdict(project.check(ABSENT, corpus=site.site())) == ("inconclusive", "incomplete", None)


def test_a_listing_that_is_refused_is_not_one_that_is_absent(project, web):
    web.pages["/sitemap.xml"] = Reply("", 403)
    assert verdict(project.check(ABSENT, corpus=web.site("/"))) == ("inconclusive", "blocked", None)


def test_markdown_does_not_stand_in_for_html_that_was_refused(project, site):
    site.pages["/sitemap.xml"] = sitemap(site.url + path for path in ("/docs/page", "/docs/page.md"))
    site.pages |= {"/docs/page": Reply("", 403), "/docs/page.md": plain("memory")}
    result = project.check(ABSENT, corpus=site.site())
    assert result.outcome == "inconclusive" and "Only another form of" in result.advice


def test_the_page_of_an_index_file_is_its_folder_and_wrapped_text_counts_once(project, web):
    web.pages["/llms.txt"] = plain(f"# Docs\n- [Docs]({web.url}/docs/index.md)\n")
    web.pages["/docs/index.md"] = plain("The memory is hebbian, and\nit stays so for good.\n")
    web.pages["/docs/"] = html("<p>The memory is hebbian, and it stays so for good.</p><p>Only here: hebbian.</p>")
    assert project.check(ABSENT, corpus=web.site("/llms.txt")).value == 2


def test_a_crawl_follows_a_start_that_has_moved_and_accounts_for_one_that_is_refused(project, web):
    web.pages |= {"/old/start": redirect("/new/a"), "/new/a": html(f"{TEXT}<a href=b>b</a>"), "/new/b": html("hebbian")}
    web.pages["/robots.txt"] = plain("User-agent: *\nCrawl-delay: 0.001\n")
    assert project.check(ABSENT, corpus=web.site("/old/start") + "crawl = true").value == 1
    web.pages["/old/start"] = Reply("", 403)
    assert project.check(ABSENT, corpus=web.site("/old/start") + "crawl = true").outcome == "inconclusive"


def test_a_login_is_sent_only_as_one_line_and_beside_the_sites_own_cookie(project, web, monkeypatch):
    web.pages |= {"/start": Reply("", 302, {"Location": "/start/", "Set-Cookie": "seen=1"}), "/start/": html(TEXT)}
    corpus = web.page("/start") + 'headers = { Cookie = "LOGIN" }'
    monkeypatch.setenv("LOGIN", "id=a\nb")
    assert (project.check(ABSENT, corpus=corpus).reason, web.requests) == ("no-token", [])
    monkeypatch.setenv("LOGIN", "id=a")
    project.run()
    assert dict(web.requests)["/start/"]["Cookie"] == "id=a; seen=1"


def test_a_kept_page_is_used_only_while_it_is_whole_and_the_server_vouches_for_it(project, web, tmp_path):
    def serve(text):
        def answer(request):
            is_known = request.headers["If-None-Match"] == f'"{text}"'
            return Reply("", 304) if is_known else Reply(html(TEXT + text), headers={"ETag": f'"{text}"'})

        web.pages["/docs/page"] = answer
        return project.check(ABSENT, corpus=web.page()).value

    assert [serve("quiet"), serve("hebbian")] == [0, 1]
    for file in filter(lambda path: path.is_file(), (tmp_path / "cache/pages").rglob("*")):
        file.write_bytes(file.read_bytes().replace(b"</p>hebbian", b"</p>"))
    assert serve("hebbian") == 1


@pytest.mark.parametrize(("gate", "advice"), [("archive", "is no web address"), ("{}/web", "as a TimeGate")])
def test_what_is_no_archive_is_said_to_be_none(project, web, monkeypatch, gate, advice):
    monkeypatch.setenv("VENDORPROBE_ARCHIVE", gate.format(web.url))
    web.otherwise = html(TEXT)
    result = project.check(ABSENT, corpus=web.page(), as_of=datetime.date(2025, 2, 1), archive=True)
    assert verdict(result) == ("inconclusive", "error", None) and advice in result.advice


@pytest.mark.parametrize("named", ['</web/20250110120000/PAGE>; rel="prev memento"', '</map>; rel="timemap"'])
def test_an_archive_that_offers_a_later_capture_is_asked_for_the_one_before(project, web, monkeypatch, named):
    monkeypatch.setenv("VENDORPROBE_ARCHIVE", f"{web.url}/web")
    page = f"{web.url}/docs/page"
    later = {"Memento-Datetime": "Sun, 02 Mar 2025 12:00:00 GMT", "Link": named.replace("PAGE", page)}
    web.pages |= {
        f"/web/{page}": redirect(f"/web/20250302000000/{page}", 302),
        f"/web/20250302000000id_/{page}": redirect(f"/web/20250302120000/{page}", 302),
        f"/web/20250302120000id_/{page}": Reply(html("memory"), headers=later),
        f"/web/20250110120000id_/{page}": Reply(
            "hebbian", headers={"Memento-Datetime": "Fri, 10 Jan 2025 12:00:00 GMT"}
        ),
        "/map": plain(f'</web/20250110120000/{page}>; rel="first memento"'),
    }
    (hit,) = project.check(ABSENT, corpus=web.page(), as_of=datetime.date(2025, 2, 1), archive=True).hits
    assert hit.date == "2025-01-10"
    assert project.run(as_of=datetime.date(2025, 1, 1), archive=True).results[0].reason == "no-past"


@pytest.mark.parametrize("path", ["/robots.txt", "/sitemap.xml"])
def test_a_site_is_not_read_from_an_archive_that_has_none_of_its_pages(project, web, monkeypatch, path):
    monkeypatch.setenv("VENDORPROBE_ARCHIVE", f"{web.url}/web")
    captured = Reply(sitemap([f"{web.url}/a"]), headers={"Memento-Datetime": "Fri, 10 Jan 2025 12:00:00 GMT"})
    web.pages[f"/web/{web.url}{path}"] = redirect(f"/web/20250110120000/{web.url}{path}", 302)
    web.pages[f"/web/20250110120000id_/{web.url}{path}"] = captured
    result = project.check(ABSENT, corpus=web.site("/"), as_of=datetime.date(2025, 2, 1), archive=True)
    assert verdict(result) == ("inconclusive", "no-past", None)


def test_a_site_whose_robots_file_is_refused_for_now_is_not_read(project, site):
    site.pages["/robots.txt"] = THROTTLED
    assert project.check(ABSENT, corpus=site.site("/")).outcome == "inconclusive"
    assert site.asked("/docs/page") == 0


def test_a_selector_is_not_applied_to_a_linked_file_nor_a_section_read_past_its_root(project, site):
    site.pages["/docs/page"] = html(f'<main>{TEXT}<a href="/docs/notes.txt">Notes</a></main>')
    site.pages |= {"/docs/notes.txt": plain("hebbian"), "/blog/post": html("<main>hebbian</main>")}
    site.pages["/sitemap.xml"] = sitemap(site.url + path for path in ("/docs/page", "/blog/post"))
    assert project.check(ABSENT, corpus=site.site("/docs/") + 'select = "main"').value == 0
    assert project.check(ABSENT, corpus=site.site("/docs/")).value == 1


def test_text_that_a_script_ships_for_a_tab_is_read_without_its_markup(project, web):
    tabs = """{tabs: [{label: "More", className: "is hebbian", html: "<p>It is heb<b>bian</b>.</p>"}]}"""
    web.pages["/docs/page"] = html(f"{FOLDED}<script>data = {tabs}</script>")
    assert project.check(ABSENT, corpus=web.page()).value == 1


def test_a_proxy_may_be_named_without_its_scheme(project, web, closed_port, monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", web.url.removeprefix("http://"))
    web.pages["/docs/page"] = html(TEXT)
    corpus = f'kind = "page"\nurl = "http://127.0.0.1:{closed_port}/docs/page"'
    assert verdict(project.check(ABSENT, corpus=corpus)) == ("holds", None, 0)
