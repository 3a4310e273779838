import gzip
import random
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.project import verdict
from tests.support.web import PYTHON_DOCS, Reply, Web, html, plain, sitemap
from vendorprobe.corpora.http.exchange import Exchange
from vendorprobe.corpora.web.listings import llms_txt
from vendorprobe.corpora.web.text import text_of

ABSENT = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'
PATHS = ["/docs/a", "/docs/b", "/docs/c"]


@pytest.fixture
def site(web):
    web.pages |= {path: html(f"memory of {name}") for path, name in zip(PATHS, ("one", "two", "three"), strict=True)}
    web.pages["/sitemap.xml"] = sitemap(web.url + path for path in PATHS)
    return web


def seen(result):
    return result.outcome, result.reason, result.coverage and result.coverage.text


def test_indexes_gzip_and_cycles_are_walked_once_each(project, site):
    def part(path):
        return gzip.compress(sitemap([site.url + path, site.url + "/docs/a"]).encode())

    site.pages |= {
        "/sitemap.xml": "\n" + sitemap(["/1.xml.gz", "/2.xml.gz", "/again.xml"], "sitemap"),
        "/again.xml": sitemap(["/sitemap.xml"], "sitemap"),
        "/1.xml.gz": Reply(part("/docs/b"), type="application/gzip"),
        "/2.xml.gz": Reply(gzip.compress(part("/docs/c")), headers={"Content-Encoding": "gzip"}),
    }
    assert seen(project.check(ABSENT, corpus=site.site())) == ("holds", None, 3)
    assert len(site.requests) == len({path for path, _ in site.requests})


def test_llms_txt_is_followed_through_nested_indexes_and_relative_links(project, site):
    site.pages["/docs/llms.txt"] = plain("# D\n- [A](a#top): x\n- [More](/_llms/more.md)\n- [Code](https://x.test/y)")
    site.pages["/_llms/more.md"] = plain("# M\n- [B](../docs/b)\n- [C](/docs/c)\n```\n[no](/docs/no)\n```")
    assert seen(project.check(ABSENT, corpus=site.site("/docs/llms.txt"))) == ("holds", None, 3)
    assert "x.test" in project.run().corpora["main"].notes[0]


@pytest.mark.parametrize("ending", ["\n_Truncated: 12 pages omitted._", "- [B](/docs/", "- [B", "- [B](/docs/b c)"])
def test_an_llms_txt_that_was_cut_short_makes_a_bound(project, site, ending):
    site.pages["/llms.txt"] = plain(f"# D\n- [A](/docs/a)\n{ending}")
    assert seen(project.check(ABSENT, corpus=site.site("/llms.txt"))) == ("inconclusive", "incomplete", 1)


def test_from_a_root_both_listings_are_read_and_twins_count_once(project, site):
    site.pages |= {"/llms.txt": plain("# D\n- [A](/docs/a.md)"), "/docs/a.md": plain("memory of *one*")}
    site.pages |= {"/robots.txt": plain(f"Sitemap: {site.url}/map"), "/map": site.pages.pop("/sitemap.xml")}
    assert seen(project.check(ABSENT, corpus=site.site("/"))) == ("holds", None, 3)
    assert project.check('probe = "count"\nterms = ["memory"]', corpus=site.site("/")).value == 3


HOLES = {
    "gone": {"/docs/c": Reply("", 404)},
    "unreachable": {"/docs/c": Reply("", 500)},
    "no text": {"/docs/c": html("<div id=app></div><script>hebbian</script>")},
    "robots.txt": {"/robots.txt": plain("User-agent: *\nAllow: /docs\nDisallow: /doc*/c$")},
}


@pytest.mark.parametrize("cause", HOLES)
def test_an_unread_page_is_named_and_only_a_hit_settles_the_claim(project, site, cause):
    site.pages |= HOLES[cause]
    result = project.check(ABSENT, corpus=site.site())
    assert seen(result) == ("inconclusive", "incomplete", 2)
    assert [(gap.path, gap.cause) for gap in result.coverage.holes] == [("/docs/c", cause)]
    assert "2 of 3 pages" in (project.last_run / "report.md").read_text()
    assert cause != "robots.txt" or not site.asked("/docs/c")
    site.pages["/docs/a"] = html("memory hebbian")
    assert verdict(project.check(ABSENT, corpus=site.site())) == ("fails", None, 1)


def test_a_missing_page_that_answers_200_is_unread(project, site):
    del site.pages["/docs/c"]
    site.otherwise = html("memory: nothing here")
    assert seen(project.check(ABSENT, corpus=site.site())) == ("inconclusive", "incomplete", 2)


LISTINGS = {
    "robots.txt is down": {"/robots.txt": Reply("", 503)},
    "a missing part": {"/sitemap.xml": sitemap(["/1.xml", "/2.xml"], "sitemap"), "/1.xml": sitemap(PATHS)},
    "cut XML": {"/sitemap.xml": sitemap(PATHS)[:-30]},
    "HTML": {"/sitemap.xml": html("memory")},
    "empty": {"/sitemap.xml": sitemap([])},
    "entities": {"/sitemap.xml": '<!DOCTYPE a [<!ENTITY e "/docs/a">]><urlset><url><loc>&e;</loc></url></urlset>'},
    "a file": {"/sitemap.xml": sitemap([*PATHS, "file:///etc/hostname"])},
    "nonsense": {"/sitemap.xml": sitemap([*PATHS, "http://[bad", "http://127.0.0.1:99999/"])},
}


@pytest.mark.parametrize("pages", LISTINGS.values(), ids=LISTINGS)
def test_a_broken_listing_never_gives_a_zero(project, site, pages):
    site.pages |= pages
    result = project.check(ABSENT, corpus=site.site())
    assert result.outcome == "inconclusive"
    assert "unexpected" not in result.advice


def test_a_listing_cannot_send_the_reader_to_an_unnamed_loopback_host(project, site):
    with Web("127.0.0.2") as other:
        site.pages["/sitemap.xml"] = sitemap([*PATHS, f"{other.url}/docs/d"])
        site.pages["/llms.txt"] = plain(f"# D\n- [A](/docs/a)\n- [D]({other.url}/d)\n- [E]({other.url}/llms.txt)")
        for listing in ("/sitemap.xml", "/llms.txt"):
            assert project.check(ABSENT, corpus=site.site(listing)).outcome == "inconclusive"
        assert other.requests == []


def test_paths_choose_what_is_fetched_and_the_cap_leaves_holes(project, site):
    assert seen(project.check(ABSENT, corpus=site.site() + 'paths = "/docs/"\nexclude = "c"')) == ("holds", None, 2)
    assert not site.asked("/docs/c")
    assert seen(project.check(ABSENT, corpus=site.site() + "max_pages = 2")) == ("inconclusive", "incomplete", 2)
    assert seen(project.check(ABSENT + 'paths = "/docs/a"', corpus=site.site())) == ("holds", None, 1)


def test_a_host_that_asks_for_a_long_wait_is_left_alone(project, site):
    site.pages["/sitemap.xml"] = sitemap(f"/docs/{n}" for n in range(100))
    site.pages |= {f"/docs/{n}": Reply("", 429, {"Retry-After": 3600}) for n in range(100)}
    assert seen(project.check(ABSENT, corpus=site.site()))[:2] == ("inconclusive", "rate-limited")
    assert len(site.requests) < 10


NAMES = st.text("abc é-_()", min_size=1, max_size=8).map(lambda name: quote(f"p{name}"))


@given(st.lists(st.tuples(NAMES, st.text("ab *_`:", max_size=9)), max_size=8), st.sampled_from(["\n", "\r\n"]))
def test_the_llms_txt_reader_finds_every_listed_link(entries, newline):
    text = newline.join(["# Docs", "", *(f"- [T{note}]({name}): {note}" for name, note in entries)])
    listing = llms_txt("https://x.test/d/llms.txt", text)
    assert listing.pages == tuple(f"https://x.test/d/{name}" for name, _ in entries)
    assert not listing.is_partial


@pytest.mark.slow
@pytest.mark.skipif(not PYTHON_DOCS.is_dir(), reason="Debian's python3.11-doc is not installed")
def test_a_real_site_is_walked_whole_and_its_text_holds_all_that_chromium_shows(project, web, chromium):
    paths = web.serve_python_docs()
    assert seen(project.check(ABSENT, corpus=web.site(), control="Python")) == ("holds", None, len(paths))
    with chromium.new_page() as page:
        for path in random.Random(1).sample(paths, 12):
            page.goto(web.url + path)
            ours = text_of(Exchange(path, {}, 200, {"content-type": "text/html"}, web.pages[path](None))).content
            ours = " ".join(ours.split())
            shown = [" ".join(line.split()) for line in page.inner_text("body").split("\n")]
            assert len(shown) > 10
            assert [line for line in shown if line not in ours] == []
