"""Sites that the real generators built: every planted term is found, and one that is not there holds."""

import threading

import pytest

from tests.support import generators
from tests.support.generators import TERMS

pytestmark = pytest.mark.slow

BROWSER = "render = true\ncrawl = true\n"


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    return generators.install_generators(tmp_path_factory.mktemp("generators"))


@pytest.fixture
def outcomes(tools, project):
    """Builds and serves a site, and gives each term's outcome for each way of reading it."""

    def outcomes(build, *ways):
        # Below the tools, where Node looks for its modules.
        folder = tools / build.__name__
        with generators.file_server(folder / "out") as server:
            url = f"http://127.0.0.1:{server.server_port}"
            build(tools, folder, url)
            generators.unlist(folder)
            threading.Thread(target=server.serve_forever, daemon=True).start()
            claims = "".join(
                f'[claims.{place}]\nsays = "So."\nprobe = "count"\ncorpus = "docs"\nterms = ["{term}"]\n'
                'control = "memory"\nexpect = 0\n'
                for place, term in {**TERMS, "lazy": "tapir", "absent": "hebbian"}.items()
            )
            runs = [project.run(f'[corpora.docs]\nkind = "site"\nurl = "{url}"\n{way}{claims}') for way in ways]
            server.shutdown()
        return [{row.claim: row.outcome for row in run.results} for run in runs]

    return outcomes


FOUND = dict.fromkeys(TERMS, "fails")
WHOLE = {**FOUND, "lazy": "holds", "absent": "holds"}


@pytest.mark.parametrize("build", [generators.mkdocs, generators.sphinx, generators.vitepress])
def test_a_static_site_is_read_whole_with_or_without_a_browser(outcomes, build):
    assert outcomes(build, "", BROWSER) == [WHOLE, WHOLE]


def test_docusaurus_needs_the_browser_only_for_its_lazy_tabs(outcomes):
    without_lazy, plain, rendered = outcomes(generators.docusaurus, 'exclude = "lazy"\n', "", BROWSER)
    assert without_lazy == WHOLE
    assert plain == {**FOUND, "lazy": "inconclusive", "absent": "inconclusive"}
    assert rendered == {**WHOLE, "lazy": "fails"}


def test_docsify_is_unread_without_the_browser_and_whole_with_it(outcomes):
    plain, rendered = outcomes(generators.docsify, "crawl = true\n", BROWSER)
    assert (set(plain.values()), rendered) == ({"inconclusive"}, WHOLE)
