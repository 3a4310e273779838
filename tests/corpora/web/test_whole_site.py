"""A listing is a claim about a site: links, twins and the single file show what it left out."""

import gzip
import io
import itertools
import json
import zipfile

import pytest

from tests.support.project import verdict
from tests.support.web import Reply, html, plain, redirect, sitemap
from vendorprobe import limits

ABSENT = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'
CRAWL = "crawl = true\n"


def page(*links, text="memory"):
    return html(f"<p>{text}</p>" + "".join(f'<a href="{link}">on</a>' for link in links))


def seen(result):
    return result.outcome, result.value, result.coverage.text


def test_pages_that_the_listing_leaves_out_are_found_by_their_links(project, web):
    web.pages |= {"/sitemap.xml": sitemap(["/v2/"]), "/v2/": page("api.html"), "/v2/api.html": page("api/")}
    web.pages["/v2/api/"] = page(text="hebbian")
    assert seen(project.check(ABSENT, corpus=web.site())) == ("fails", 1, 3)


def test_dead_links_files_copies_and_other_sections_leave_an_absence_whole(project, web):
    links = ("gone", "logo.png", "a?utm=x", "old", "/blog/", "https://x.test/", "mailto:a@x.test", "#top", "http://[")
    web.pages |= {"/docs/sitemap.xml": sitemap(["a"]), "/docs/a": page(*links), "/docs/old": redirect("a")}
    web.pages["/blog/"] = page(text="hebbian")
    assert seen(project.check(ABSENT, corpus=web.site("/docs") + "max_pages = 1")) == ("holds", 0, 1)
    assert not web.asked("/blog/") and not web.asked("/docs/logo.png")


def test_a_dead_spelling_of_a_page_does_not_hide_the_living_one(project, web):
    web.pages |= {"/sitemap.xml": sitemap(["/a"]), "/a": page("b.html", "b"), "/b": page(text="hebbian")}
    assert seen(project.check(ABSENT, corpus=web.site())) == ("fails", 1, 2)


def test_a_linked_word_document_is_read_and_a_program_is_no_hole(project, web):
    document, namespace = io.BytesIO(), "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(document, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f'<w:p xmlns:w="{namespace}"><w:r><w:t>hebbian</w:t></w:r></w:p>')
    web.pages |= {"/sitemap.xml": sitemap(["/a"]), "/a": page("tool", "terms.docx")}
    web.pages["/tool"] = Reply(b"\x7fELF\0\0\0 a program", type="application/octet-stream")
    assert project.check(ABSENT, corpus=web.site()).outcome == "holds"
    web.pages["/terms.docx"] = Reply(document.getvalue(), type="application/vnd.openxmlformats-officedocument.x")
    assert [hit.url for hit in project.check(ABSENT, corpus=web.site()).hits] == [f"{web.url}/terms.docx"]


def test_many_unlisted_pages_need_crawl(project, web):
    paths = [f"/{n}" for n in range(limits.UNLISTED_PAGES + 1)]
    web.pages |= {"/sitemap.xml": sitemap(["/a"]), "/a": page(*paths), **dict.fromkeys(paths, page())}
    result = project.check(ABSENT, corpus=web.site())
    assert (result.outcome, "crawl = true" in result.advice) == ("inconclusive", True)
    assert [gap.cause for gap in result.coverage.holes] == ["linked but not listed"]
    assert seen(project.check(ABSENT, corpus=web.site() + CRAWL)) == ("holds", 0, len(paths) + 1)


def test_a_crawl_needs_no_listing_and_keeps_to_paths_and_robots(project, web):
    web.pages |= {"/": page("/docs/a", "/blog/x"), "/docs/a": page("b"), "/docs/b": page("a"), "/blog/x": page()}
    assert "crawl = true" in project.check(ABSENT, corpus=web.site("/")).advice
    assert seen(project.check(ABSENT, corpus=web.site("/") + CRAWL + 'paths = "/docs/"')) == ("holds", 0, 2)
    assert seen(project.check(ABSENT, corpus=web.site("/docs/a") + CRAWL)) == ("holds", 0, 2)
    assert not web.asked("/blog/x")
    web.pages["/robots.txt"] = plain("User-agent: *\nDisallow: /blog")
    assert project.check(ABSENT, corpus=web.site("/") + CRAWL).coverage.holes[0].cause == "robots.txt"
    assert not web.asked("/blog/x")


@pytest.mark.parametrize("link", ["/cal/{}", "/cal/x?page={}", "/cal/x;jsessionid={}"])
def test_an_endless_site_ends_at_the_cap_as_a_bound(project, web, link):
    numbers = itertools.count()

    def endless(request):
        is_page = request.path.startswith("/cal/") and "no-such" not in request.path and "." not in request.path
        return page(link.format(next(numbers)), link.format(next(numbers))) if is_page else Reply("", 404)

    web.otherwise = endless
    result = project.check(ABSENT, corpus=web.site("/cal/") + CRAWL + "max_pages = 12")
    assert (verdict(result), "max_pages" in result.advice) == (("inconclusive", "incomplete", 0), True)
    assert next(numbers) == 2 * 12


@pytest.mark.parametrize("start", ["/", "/llms.txt"])
def test_a_page_and_its_twin_are_one_document_with_what_either_says(project, web, start):
    web.pages |= {"/llms.txt": plain("- [A](/a.md)"), "/sitemap.xml": sitemap(["/a.html"])}
    web.pages["/a.md"] = plain("# memory\n\nIt is **hebbian**,\nsee [this](/x).\n\n1. Only hebbian here.\n\n<More />")
    web.pages["/a.html"] = html("<h1>memory</h1><p>It is <b>hebbian</b>, see this.</p><p>More is hebbian.</p>")
    result = project.check(ABSENT, corpus=web.site(start))
    assert (seen(result), result.exact) == (("fails", 3, 1), True)
    assert [hit.url.partition("#")[0] for hit in result.hits] == [
        web.url + path for path in ("/a.md", "/a.md", "/a.html")
    ]


def test_a_twin_with_a_component_and_no_page_is_a_bound(project, web):
    web.pages |= {"/llms.txt": plain("- [A](/a.md)"), "/a.md": plain("# memory\n\n<Details />\n")}
    assert project.check(ABSENT, corpus=web.site("/llms.txt")).outcome == "inconclusive"


def test_the_single_file_adds_only_what_the_pages_lack(project, web):
    web.pages |= {"/llms.txt": plain("- [A](/a)"), "/a": html("<h1>memory</h1><p>It is hebbian.</p>")}
    sections = {"a": "It is *hebbian*.", "b": "Also hebbian.", "blog/c": "Not hebbian."}
    web.pages["/llms-full.txt"] = plain(
        "".join(f"# memory\nSource: {web.url}/{k}\n\n{v}\n\n" for k, v in sections.items())
    )
    result = project.check(ABSENT, corpus=web.site("/") + 'exclude = "/blog/"')
    assert (result.value, result.hits[1].page, result.hits[1].line) == (2, f"{web.url}/b", 9)
    web.pages["/llms-full.txt"] = web.pages["/llms.txt"]
    assert seen(project.check(ABSENT, corpus=web.site("/"))) == ("fails", 1, 1)


def test_a_redirect_to_another_query_is_a_move_and_its_text_counts(project, web):
    web.pages |= {"/sitemap.xml": sitemap(["/w?p=1", "/w?p=2"]), "/w?p=1": page(), "/w?p=2": redirect("/w?p=3")}
    web.pages["/w?p=3"] = page()
    assert verdict(project.check(ABSENT, corpus=web.site())) == ("inconclusive", "moved", 0)
    web.pages["/w?p=3"] = page(text="hebbian")
    assert verdict(project.check(ABSENT, corpus=web.site())) == ("fails", None, 1)


def test_a_listed_address_that_leads_to_a_page_that_was_read_is_no_hole(project, web):
    web.pages |= {
        "/sitemap.xml": sitemap(["/old", "/new", "/a"]),
        "/old": redirect("/new"),
        "/new": page(),
        "/a": page(),
    }
    assert seen(project.check(ABSENT, corpus=web.site())) == ("holds", 0, 2)
    assert project.check(ABSENT, corpus=web.site() + "max_pages = 1").outcome == "inconclusive"


def test_a_page_that_leads_to_a_login_is_a_hole_even_if_the_login_is_listed(project, web):
    web.pages |= {"/sitemap.xml": sitemap(["/a", "/b", "/gate"]), "/a": redirect("/gate"), "/b": page()}
    web.pages["/gate"] = html("memory <input type=password>")
    result = project.check(ABSENT, corpus=web.site())
    assert (result.reason, result.coverage.holes[0].cause) == ("moved", "behind a login")


@pytest.mark.parametrize(
    "script",
    ['{"base": ".", "version": {"provider": "mike"}}', "OPTIONS.theme_switcher_json_url = '/versions.json';"],
)
def test_versions_that_only_a_scripts_menu_offers_are_read(project, web, script):
    web.pages |= {"/sitemap.xml": sitemap(["/2.0/"]), "/2.0/": page(text=f"memory<script>{script}</script>")}
    web.pages |= {"/versions.json": plain('[{"version": "2.0"}, {"version": "1.0"}]'), "/1.0/": page(text="hebbian")}
    assert seen(project.check(ABSENT, corpus=web.site())) == ("fails", 1, 2)


def test_a_stub_is_caught_in_any_section(project, web):
    paths = [f"/s{n}/a.md" for n in range(60)]
    web.pages["/llms.txt"] = plain("".join(f"- [A]({path})\n" for path in paths))
    web.pages |= dict.fromkeys(paths[:-1], plain("memory"))

    def stub(request):
        similar = "Install" if "no-such" in request.path else "Scoring"
        is_markdown = request.path.endswith(".md")
        return plain(f"> Index: /llms.txt\n\n# Page Not Found\n\nTry {similar}") if is_markdown else Reply("", 404)

    web.otherwise = stub
    result = project.check(ABSENT, corpus=web.site("/llms.txt"))
    assert (result.outcome, [gap.path for gap in result.coverage.holes]) == ("inconclusive", paths[-1:])


def test_a_store_that_answers_403_for_what_is_missing_is_read_whole(project, web):
    web.otherwise = Reply("<Error>AccessDenied</Error>", 403)
    web.pages |= {"/sitemap.xml": sitemap(["/a"]), "/a": page("/dead")}
    assert seen(project.check(ABSENT, corpus=web.site("/"))) == ("holds", 0, 1)
    web.pages["/robots.txt"] = plain(f"Sitemap: {web.url}/declared.xml")
    assert project.check(ABSENT, corpus=web.site("/")).outcome == "inconclusive"


def test_a_shell_among_the_pages_is_a_hole_whose_advice_names_render(project, web):
    web.pages |= {"/sitemap.xml": sitemap(["/a"]), "/a": page("b")}
    web.pages["/b"] = web.otherwise = html("<nav>memory</nav><div id=app></div><script src=app.js></script>")
    web.pages["/robots.txt"] = plain("")
    result = project.check(ABSENT, corpus=web.site())
    assert (result.outcome, "render = true" in result.advice) == ("inconclusive", True)


@pytest.mark.slow
def test_a_crawl_with_frames_replays_and_an_earlier_release_is_not_asked_for_them(project, web):
    web.pages["/sitemap.xml"] = sitemap(["/a"])
    web.pages["/a"] = html("memory <a href=/b>b</a><iframe src=/c></iframe>")
    web.pages |= {"/b": page(), "/c": page()}
    project.check(ABSENT, corpus=web.site())
    assert project.cli("verify", project.last_run).returncode == 0
    # A run as a release made it: the link and the frame add nothing, and their replies are taken out.
    web.pages |= {"/b": Reply("", 404), "/c": html("memory")}
    project.check(ABSENT, corpus=web.site())
    early = project.last_run
    record, tape = json.loads((early / "run.json").read_text()), early / "evidence/main.warc.gz"
    del record["versions"]["page walk"], record["build"]
    (early / "run.json").write_text(json.dumps(record))
    stored = gzip.decompress(tape.read_bytes()).split(b"WARC/1.0\r\n")[1:]
    kept = [each for each in stored if not any(f"{web.url}/{name}".encode() in each for name in ("b", "c", "llms"))]
    assert len(kept) < len(stored)
    tape.write_bytes(b"".join(gzip.compress(b"WARC/1.0\r\n" + each) for each in kept))
    done = project.cli("verify", early)
    assert done.returncode == 0, done.stdout
