"""An audit with every kind of cell, and the site built from it."""

from vendorprobe.reports.site.build import build_site
from vendorprobe.runs.drift.history import History

OFF = "Decay is off by default."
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


def record(project, alpha=OFF, audit=AUDIT, **options):
    project.write({"alpha/guide.md": f"A memory guide.\n{alpha}\nThe end.", "beta/guide.md": "A memory guide."})
    return project.run(audit, **options)


def build(project, out="site", **options):
    build_site(History(project.reports), project.root / out, **options)
    return project.root / out


def contents(site):
    return {file.relative_to(site).as_posix(): file.read_bytes() for file in site.rglob("*") if file.is_file()}
