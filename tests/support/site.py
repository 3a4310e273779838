"""An audit with every kind of cell, and the site built from it."""

from urllib.parse import urldefrag

from lxml import html

from vendorprobe.reports.site.build import build_site
from vendorprobe.runs.drift.history import History

OFF = "Decay is off by default."
ON = "Decay is on by default."
AUDIT = f"""
disclosure = "We make Alpha."
vendors = {{ alpha.name = "Alpha", beta.name = "Beta", gamma.name = "Gamma", delta.name = "Delta" }}
terms.words = ["hebbian", "decay"]
questions.decays = {{ asks = "Does it decay?" }}
sources.post = {{ title = "A post", date = 2026-01-01 }}
controls.known = {{ corpus = ["alpha", "beta"], present = "memory" }}

[corpora]
alpha = {{ kind = "folder", vendor = "alpha", path = "alpha" }}
beta = {{ kind = "folder", vendor = "beta", path = "beta" }}
gamma = {{ kind = "unreadable", vendor = "gamma", why = "A closed engine" }}
delta = {{ kind = "folder", vendor = "delta", path = "missing" }}

[claims]
off = {{ says = "It is opt-in.", probe = "quote", corpus = "alpha", text = "{OFF}", source = "post" }}
silent = {{ says = "Unsaid.", probe = "count", corpus = ["beta", "gamma", "delta"], terms = "words", expect = 0 }}

[answers]
alpha.decays = {{ verdict = "no", rests_on = ["off"] }}
beta.decays = {{ verdict = "nothing found", rests_on = ["silent"] }}
gamma.decays = {{ verdict = "no", rests_on = ["silent"] }}
delta.decays = {{ verdict = "no", rests_on = ["silent"] }}
"""
EXPERIMENT = """
[claims.tried]
says = "Deleted text stays."
probe = "experiment"
corpus = "alpha"
driver = "calibration"
scenario = "deletion"
settings.leftover = true
expect = ["record"]
"""
VERDICTS = """
questions.decays.asks = "Does it decay?"
questions.decays.verdicts.yes = { means = "A memory fades unless it is used." }
questions.decays.verdicts.no = { means = "Memories stay as they are." }
questions.decays.verdicts.unseen = { label = "none seen", means = "No fading was found.", kind = "absence" }
questions.decays.verdicts.sealed = { means = "The engine can't be read.", kind = "unknown" }
"""
IN_PARTS = f"""
about = "Stores for the memory of agents."
publisher = "The Example Review"
repository = "https://example.com/audit"
disclosure = "We make Alpha."
vendors = {{ alpha.name = "Alpha", beta.name = "Beta", gamma.name = "Gamma" }}
sources.post = {{ title = "A post", url = "https://example.com/post" }}
controls.known = {{ corpus = ["alpha", "beta"], present = "memory" }}
{VERDICTS}
questions.cost = {{ asks = "What does it cost?", vendors = ["alpha"] }}

[corpora]
alpha = {{ kind = "folder", vendor = "alpha", path = "alpha" }}
beta = {{ kind = "folder", vendor = "beta", path = "beta" }}
beta-docs = {{ kind = "folder", vendor = "beta", path = "missing" }}
beta-cloud = {{ kind = "unreadable", vendor = "beta", why = "Beta's closed cloud" }}
gamma = {{ kind = "folder", vendor = "gamma", path = "beta" }}

[claims]
off = {{ says = "It is opt-in.", probe = "quote", corpus = "alpha", text = "{OFF}", source = "post" }}
guide = {{ says = "It has a guide.", probe = "quote", corpus = ["alpha", "gamma"], text = "A memory guide." }}
silent = {{ says = "Unsaid.", probe = "count", corpus = ["alpha", "beta"], terms = ["hebbian"], expect = 0 }}
docs = {{ says = "It has docs.", probe = "files", corpus = "beta-docs" }}

[answers]
alpha.decays.text = "The service fades memories."
alpha.decays.parts = [
    {{ of = "Hosted", verdict = "yes", conditions = "opt-in", rests_on = ["off"] }},
    {{ of = "Library", verdict = "unseen", rests_on = ["silent"], context = ["guide"] }},
]
alpha.cost = {{ verdict = "free", rests_on = ["guide"] }}
beta.decays = {{ verdict = "unseen", rests_on = ["silent"] }}
gamma.decays = {{ verdict = "sealed", rests_on = ["guide"] }}
"""


def record(project, alpha=OFF, audit=AUDIT, **options):
    project.write({"alpha/guide.md": f"A memory guide.\n{alpha}\nThe end.", "beta/guide.md": "A memory guide."})
    return project.run(audit, **options)


def build(project, out="site", **options):
    build_site(History(project.reports), project.root / out, **options)
    return project.root / out


def contents(site):
    return {file.relative_to(site).as_posix(): file.read_bytes() for file in site.rglob("*") if file.is_file()}


def page(site, name):
    return html.fromstring((site / name).read_bytes())


def words(element):
    return " ".join(element.text_content().split())


def broken_links(site):
    pages = {file.resolve(): html.fromstring(file.read_bytes()) for file in site.rglob("*.html")}
    anchors = {file: tree.xpath("//@id") for file, tree in pages.items()}
    assert all(len(set(ids)) == len(ids) for ids in anchors.values())
    for file, tree in pages.items():
        for link in tree.xpath("//@href | //@src"):
            if not link.startswith(("https://", "http://")):
                path, anchor = urldefrag(link)
                target = (file.parent / path.partition("?")[0]).resolve() if path else file
                if not target.is_file() or (anchor and anchor not in anchors[target]):
                    yield file.name, link


def many_vendors(count):
    """An audit in which the vendors take turns at three verdicts, the last-defined first."""
    tables = [VERDICTS, 'questions.speed = { asks = "How fast is it?" }\nquestions.decays.label = "Decays"']
    for number in range(count):
        name, (verdict, claim) = f"v{number}", [("sealed", "said"), ("unseen", "unsaid"), ("yes", "said")][number % 3]
        tables.append(f"""
            vendors.{name}.name = "Vendor {number}{"ofaverylongname" * 6 if number == 1 else ""}"
            corpora.{name} = {{ kind = "folder", vendor = "{name}", path = "alpha" }}
            controls.{name} = {{ corpus = "{name}", present = "memory" }}
            claims.{name}-said = {{ says = "It is opt-in.", probe = "quote", corpus = "{name}", text = "{OFF}" }}
            claims.{name}-unsaid = {{ says = "No.", probe = "count", corpus = "{name}", terms = ["hebb"], expect = 0 }}
            answers.{name}.decays = {{ verdict = "{verdict}", rests_on = "{name}-{claim}" }}
            answers.{name}.speed = {{ verdict = "{count - number} ms", rests_on = "{name}-said" }}
        """)
    return "\n".join(tables)
