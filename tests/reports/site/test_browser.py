import subprocess
import tarfile
from urllib.parse import urlsplit

import pytest

from tests.support.site import IN_PARTS, OFF, ON, build, contents, many_vendors, record
from tests.support.web import Reply
from vendorprobe import shipped
from vendorprobe.reports.site.build import build_site
from vendorprobe.runs.drift.history import History

PAGES = ["index", "claims", "compare", "changes", "method", "download"]
TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
# What a reader would have to scroll sideways for, in the page or in any box on it.
CUT_OFF = """[...document.querySelectorAll("html, main *:not(svg *)")]
    .filter((each) => each.clientWidth && each.scrollWidth > each.clientWidth + 1)
    .filter((each) => each.tagName === "HTML" || getComputedStyle(each).overflowX !== "visible")
    .map((each) => each.outerHTML.slice(0, 80))"""


@pytest.fixture
def visit(chromium):
    """Opens pages, and fails the test on a console error or a request to anywhere else."""
    contexts, faults = [], []

    def open_page(url, width=1280, **options):
        contexts.append(chromium.new_context(viewport={"width": width, "height": 800}, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on(
            "request", lambda asked: asked.url.startswith(("file:", "http://127.0.0.1")) or faults.append(asked.url)
        )
        page.goto(url if isinstance(url, str) else url.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def site(project):
    record(project, f"Decay is on by default. {'x' * 300}")
    record(project, f"{OFF} {'x' * 300}")
    return build(project)


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("axe")
    subprocess.run(["npm", "pack", "--silent", "axe-core@4.11.0"], cwd=folder, check=True, capture_output=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        return archive.extractfile("package/axe.min.js").read().decode()


@pytest.mark.slow
def test_a_cell_opens_onto_its_passage_under_a_sub_path_and_without_javascript(visit, site, web):
    for name, content in contents(site).items():
        web.pages[f"/blog/audit/{name}"] = Reply(content, type=TYPES.get(name.rpartition(".")[2], "text/plain"))
    page = visit(f"{web.url}/blog/audit/index.html", java_script_enabled=False)
    page.locator("a.cell").first.click()
    assert page.locator(":target mark").inner_text() == OFF
    page.locator(":target").get_by_text("It is opt-in.").click()
    page.locator(":target summary").click()
    assert "Present control passed" in page.locator(":target").inner_text()
    assert not page.locator(".filters").is_visible()


@pytest.mark.slow
def test_every_link_and_script_works_under_a_sub_path(visit, site, web):
    for name, content in contents(site).items():
        web.pages[f"/blog/audit/{name}"] = Reply(content, type=TYPES.get(name.rpartition(".")[2], "text/plain"))
    web.pages["/blog/audit/"] = web.pages["/blog/audit/index.html"]
    page = visit(f"{web.url}/blog/audit/")
    assert page.locator("th button").count() == 2
    for name in (
        "",
        "claims.html",
        "changes.html",
        "download.html",
        "vendors/alpha.html",
        "compare/alpha.vs.beta.html",
    ):
        page.goto(f"{web.url}/blog/audit/{name}")
        links = page.eval_on_selector_all("a[href], link, [src]", "all => all.map(each => each.href ?? each.src)")
        assert {urlsplit(link).path for link in links} <= set(web.pages)


@pytest.mark.slow
def test_the_keyboard_reaches_a_cell(visit, site):
    page = visit(site / "index.html")
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.locator("a.cell:focus").count():
            break
    page.keyboard.press("Enter")
    page.wait_for_url("**/vendors/alpha.html#answer-decays")
    assert page.locator(":target").is_visible()


def test_the_filter_narrows_by_vendor_outcome_and_text(visit, site):
    page = visit(site / "claims.html")
    shown = page.locator("tbody tr:visible")
    counts = [shown.count()]
    for step in (
        lambda: page.select_option("#outcome", "holds"),
        lambda: page.select_option("#vendor", label="Beta"),
        lambda: page.fill("#text", "OPT-IN"),
        lambda: page.select_option("#vendor", label="All"),
    ):
        step()
        counts.append(shown.count())
    assert (counts, page.inner_text("output")) == ([4, 2, 1, 0, 1], "1 of 4 shown")


def test_the_address_is_the_view(visit, site):
    page = visit(site / "claims.html")
    shown = page.locator("tbody tr:visible")
    page.select_option("#outcome", "holds")
    page.fill("#text", "opt-in")
    page.wait_for_url(lambda url: url.endswith("claims.html?outcome=holds&text=opt-in"))
    page.reload()
    assert shown.count() == 1
    # No row fails or is odd, and "since" is only in the tooltips.
    for query in ("outcome=fails", "outcome=odd", "vendor=nobody", "text=since"):
        page.goto(f"{(site / 'claims.html').as_uri()}?{query}")
        assert (query, page.inner_text("output")) == (query, "0 of 4 shown")


def test_a_link_never_leads_to_a_hidden_claim(visit, site):
    page = visit(f"{(site / 'vendors/alpha.html').as_uri()}?outcome=fails#claim-off")
    assert page.locator("#claim-off").is_visible() and page.url.endswith("alpha.html#claim-off")
    page.fill("#text", "no such words")
    page.locator(".answer").get_by_text("It is opt-in.").click()
    page.wait_for_url("**/alpha.html#claim-off")
    assert page.locator("#claim-off").is_visible()


@pytest.mark.parametrize("width", [390, pytest.param(1280, marks=pytest.mark.slow)])
def test_thirty_vendors_come_grouped_by_verdict_and_sort_by_any_column(visit, project, width):
    record(project, audit=many_vendors(30))
    page = visit(build(project) / "index.html", width)
    column = page.locator(".matrix td:nth-child(2) .verdict")
    assert column.all_inner_texts() == ["yes"] * 10 + ["none seen"] * 10 + ["sealed"] * 10
    page.get_by_role("button", name="Decays").click()
    assert column.all_inner_texts()[::10] == ["sealed", "none seen", "yes"]
    page.get_by_role("button", name="How fast").click()
    assert page.locator(".matrix td:nth-child(3) .verdict").all_inner_texts() == [f"{n} ms" for n in range(1, 31)]
    assert page.evaluate(CUT_OFF) == []
    assert page.locator("#short-answer").evaluate("box => box.getBoundingClientRect().bottom + scrollY") < 800


def test_only_what_is_known_gets_a_tick(visit, project):
    record(project, audit=IN_PARTS)
    marks = visit(build(project) / "index.html").eval_on_selector_all(
        "td .strength", "all => all.map(each => [each.textContent, getComputedStyle(each, '::before').content])"
    )
    assert {text for text, mark in marks if "✓" not in mark} == {"not known"}


def test_right_to_left_text_keeps_its_order_and_leaves_ours_alone(visit, project):
    says, name = "אבג \u2066C++\u2069 דהו!", "זיכרון 2"
    record(project, audit=IN_PARTS.replace("It is opt-in.", says).replace('"Alpha"', f'"{name}"'))
    page = visit(build(project) / "vendors/alpha.html")
    heading = page.locator("#claim-off h3 > bdi")
    lefts = heading.evaluate("""box => [0, box.firstChild.length - 2, box.firstChild.length - 1].map(index => {
        const range = new Range();
        range.setStart(box.firstChild, index), range.setEnd(box.firstChild, index + 1);
        return range.getBoundingClientRect().left;
    })""")
    assert heading.inner_text() == says and lefts == sorted(lefts, reverse=True)
    assert page.title().startswith(f"\u2068{name}\u2069: ")


def test_the_four_kinds_of_verdict_differ_in_more_than_colour(visit, site):
    looks = visit(site / "index.html").eval_on_selector_all(
        "td .verdict",
        "all => all.map(getComputedStyle).map(s => [s.fontStyle, s.fontWeight, s.borderStyle].join())",
    )
    assert len(set(looks)) == len(looks) == 4


def faults_of(page, axe):
    found = page.evaluate(f"{axe}; axe.run({{resultTypes: ['violations'], preload: false}})")["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in found] + page.evaluate(CUT_OFF)


@pytest.mark.slow
@pytest.mark.parametrize(("width", "scheme"), [(375, "light"), (1280, "dark")])
def test_no_page_scrolls_sideways_or_has_an_accessibility_fault(visit, project, axe, width, scheme):
    for text in (ON, f"{OFF} {'x' * 300}"):
        record(project, text, IN_PARTS.replace('"Beta"', f'"{"Beta" * 30}"'))
    site = build(project)
    page = visit(site / "index.html", width, color_scheme=scheme)
    for name in (*PAGES, "vendors/alpha", "vendors/gamma", "compare/alpha.vs.beta"):
        page.goto((site / f"{name}.html").as_uri())
        assert (name, faults_of(page, axe)) == (name, [])


@pytest.mark.slow
@pytest.mark.parametrize(("width", "scheme"), [(375, "dark"), (1280, "light")])
def test_nor_does_a_page_of_the_shipped_audit(visit, tmp_path, axe, width, scheme):
    build_site(History(shipped.ROOT / "reports"), tmp_path / "site")
    page = visit(tmp_path / "site/index.html", width, color_scheme=scheme)
    for name in (*PAGES, "vendors/cognee", "vendors/zep", "compare/cognee.vs.mem0"):
        page.goto((tmp_path / f"site/{name}.html").as_uri())
        assert (name, faults_of(page, axe)) == (name, [])
