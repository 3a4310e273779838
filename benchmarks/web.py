"""Walks Debian's python3.11-doc on loopback, at 50 ms of latency, beside a sequential httpx and BeautifulSoup loop."""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import VENDORPROBE, Cost, cost, report
from tests.support.web import PYTHON_DOCS, Web, html, plain, sitemap

RENDERED = 50
BY_HAND = """
import re, sys, httpx, bs4
with httpx.Client() as client:
    for url in re.findall("<loc>(.*?)</loc>", client.get(sys.argv[1]).text):
        bs4.BeautifulSoup(client.get(url).content, "lxml").get_text().lower().count("hebbian")
"""


def walk(corpus: str) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        claim = 'says = "So."\nprobe = "count"\ncorpus = "docs"\nterms = ["hebbian"]\ncontrol = "Python"\nexpect = 0'
        (folder / "audit.toml").write_text(f'title = "Web"\n[corpora.docs]\n{corpus}\n[claims.it]\n{claim}')
        # Exit 0 says that the absence is conclusive, so every page was read.
        return cost([*VENDORPROBE, "run", folder, "--out", folder / "out"], env={"VENDORPROBE_CACHE": f"{name}/cache"})


def render() -> Cost:
    """Shells that each fetch their text."""
    script = "fetch(location.pathname + '.txt').then(reply => reply.text()).then(text => app.append(text))"
    with Web() as web:
        web.latency = 0.05
        for number in range(RENDERED):
            web.pages[f"/{number}"] = html(f"<div id=app></div><script>{script}</script>")
            web.pages[f"/{number}.txt"] = plain("Python. " * 500)
        web.pages["/sitemap.xml"] = sitemap(f"/{number}" for number in range(RENDERED))
        return walk(web.site() + "render = true")


def main() -> bool:
    if not PYTHON_DOCS.is_dir():
        sys.exit("This benchmark needs Debian's python3.11-doc.")
    with Web() as web:
        web.latency = 0.05
        web.serve_python_docs(500)
        small = walk(web.site())
        baseline = cost([sys.executable, "-c", BY_HAND, f"{web.url}/sitemap.xml"])
        del web.pages["/sitemap.xml"]
        crawled = walk(web.site("/0/contents.html") + "crawl = true")
        web.serve_python_docs(5000)
        large = walk(web.site())
    print(f"a crawl of them, with no listing {crawled}")
    print(f"{RENDERED} pages in a browser {render()}")
    print(f"by hand {baseline}\n500 pages {small}\n5,000 pages {large}")
    return all(
        [
            report("500 pages, against the loop", small.seconds / baseline.seconds, 0.25),
            report("500 pages, memory", small.megabytes, 400, "MB"),
            report("ten times the pages, time", large.seconds / small.seconds, 10),
            report("ten times the pages, memory", large.megabytes / small.megabytes, 2),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main())
