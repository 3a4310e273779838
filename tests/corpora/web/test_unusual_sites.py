"""Pages that a site names, or serves, in a way that makes them easy to pass over."""

import re

import pytest

from tests.support.project import verdict
from tests.support.web import Reply, html, plain, sitemap
from vendorprobe import shipped
from vendorprobe.corpora.web import fetcher, outline, reader

ABSENT = 'probe = "count"\nterms = ["slow decay"]\nexpect = 0\n'
TITLE = "<h1>The memory</h1><p>Facts are kept.</p>"
TERM = html("<p>A slow decay.</p>")
FOUND = ("fails", None, 1)


@pytest.mark.parametrize("path", ["/docs/api/feed", "/docs/editors/atom", "/docs/api/Dataset.map"])
def test_a_page_that_is_named_like_an_asset_is_read(project, web, path):
    web.pages |= {"/docs/": html(f"{TITLE}<a href={path}>On</a>"), path: TERM}
    assert verdict(project.check(ABSENT, corpus=web.site("/docs/") + "crawl = true")) == FOUND


@pytest.mark.parametrize("media_type", ["application/vnd.oai.openapi", "application/vnd.ms-excel", "video/mp2t"])
def test_text_that_is_served_as_a_binary_is_read(project, web, media_type):
    web.pages |= {"/sitemap.xml": sitemap(["/a", "/b"]), "/a": html(TITLE)}
    web.pages["/b"] = Reply("note: A slow decay.\n", type=media_type)
    assert verdict(project.check(ABSENT, corpus=web.site())) == FOUND


@pytest.mark.parametrize(
    ("line", "found"),
    [("- Scoring - {}", 1), ("- Scoring ({})", 1), ("- **Scoring:** {}", 1), ("- [A](/a) takes a POST to {}", 0)],
)
def test_an_address_names_a_page_in_an_item_of_llms_txt_that_has_no_link(project, web, line, found):
    listing = f"# Docs\n\n- [A](/a)\n{line.format(web.url + '/b')}\n"
    web.pages |= {"/llms.txt": plain(listing), "/a": html(TITLE), "/b": TERM}
    assert project.check(ABSENT, corpus=web.site("/llms.txt")).value == found


def test_a_translation_that_a_sitemap_names_is_read(project, web):
    translation = f'<x:link xmlns:x="http://www.w3.org/1999/xhtml" hreflang="de" href="{web.url}/de/a"/>'
    web.pages |= {"/a": html(TITLE), "/de/a": TERM}
    web.pages["/sitemap.xml"] = f"<urlset><url><loc>{web.url}/a</loc>{translation}</url></urlset>"
    assert verdict(project.check(ABSENT, corpus=web.site())) == FOUND


def test_a_sitemap_that_is_listed_as_a_page_is_followed(project, web):
    web.pages |= {"/sitemap.xml": sitemap(["/a", "/docs/sitemap.xml"]), "/a": html(TITLE), "/docs/b": TERM}
    web.pages["/docs/sitemap.xml"] = Reply(sitemap([f"{web.url}/docs/b"]), type="application/xml")
    assert verdict(project.check(ABSENT, corpus=web.site())) == FOUND


@pytest.mark.parametrize(("path", "outcome"), [("/scoring", "inconclusive"), ("/signup", "holds")])
def test_a_form_for_a_password_in_the_place_of_a_page_is_a_hole(project, web, path, outcome):
    form = html("<h1>Protected</h1><form><p>Enter the password.</p><input type=password></form>")
    web.pages |= {"/sitemap.xml": sitemap(["/a", path]), "/a": html(TITLE), path: form}
    assert project.check(ABSENT, corpus=web.site()).outcome == outcome


def test_a_run_that_followed_fewer_links_than_this_version_still_verifies(project, web, monkeypatch):
    web.pages |= {"/sitemap.xml": sitemap(["/a"]), "/a": html(f"{TITLE}<a href=/passed-over>On</a>")}
    with monkeypatch.context() as earlier:
        earlier.setattr(outline, "_NO_PAGE", re.compile("passed-over"))
        for module in (fetcher, reader):
            earlier.setattr(module, "WALK", ("page walk", "2"))
        earlier.setattr(shipped, "build", lambda: "an earlier one")
        assert project.check(ABSENT, corpus=web.site()).outcome == "holds"
    outline._page.cache_clear()
    done = project.call("verify", project.last_run)
    assert done.returncode == 0, done.stdout
