import subprocess
import tarfile

import pytest

from tests.support.site import OFF, build, contents, record
from tests.support.web import Reply
from vendorprobe import shipped
from vendorprobe.reports.site.build import build_site
from vendorprobe.runs.drift.history import History

PAGES = ["index", "claims", "compare", "changes", "method", "download"]
TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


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


def test_the_four_kinds_of_verdict_differ_in_more_than_colour(visit, site):
    looks = visit(site / "index.html").eval_on_selector_all(
        "td .verdict",
        "all => all.map(getComputedStyle).map(s => [s.fontStyle, s.fontWeight, s.borderStyle].join())",
    )
    assert len(set(looks)) == len(looks) == 4


def faults_of(page, axe):
    found = page.evaluate(f"{axe}; axe.run({{resultTypes: ['violations'], preload: false}})")["violations"]
    serious = [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]
    return serious + ["scrolls sideways"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.parametrize(("width", "scheme"), [(375, "light"), (1280, "dark")])
def test_no_page_scrolls_sideways_or_has_a_serious_accessibility_fault(visit, site, axe, width, scheme):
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
