import re
import tomllib

import pytest

from vendorprobe import load_audit, shipped
from vendorprobe.cli import COMMANDS
from vendorprobe.corpora.registry import KINDS
from vendorprobe.probes.registry import PROBES

PAGES = {page: page.read_text() for page in [*shipped.ROOT.glob("*.md"), *(shipped.ROOT / "docs").glob("*.md")]}


def examples(page):
    """The tutorial's second half shows only parts of an audit, which test_example.py checks."""
    return re.findall(r"^```toml\n(.*?)^```", PAGES[page].partition("# Second half")[0], re.M | re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_a_pages_examples_together_are_a_valid_audit(project, page):
    text = "\n".join(examples(page))
    project.write({"audit.toml": text if "title" in tomllib.loads(text) else f'title = "Docs"\n{text}'})
    audit = load_audit(project.root)
    assert audit.claims or audit.corpora


def test_every_kind_probe_and_command_has_an_example():
    shown = "".join(example for page in PAGES for example in examples(page))
    assert [kind for kind in KINDS if f'kind = "{kind}"' not in shown] == []
    assert [probe for probe in PROBES if f'probe = "{probe}"' not in shown] == []
    assert [name for name in COMMANDS if not any(f"\nvendorprobe {name}" in text for text in PAGES.values())] == []


def test_links_between_pages_lead_somewhere():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", text):
            file = (page.parent / target).resolve() if target else page
            assert file.exists(), f"{page.name}: {target}"
            headings = re.findall(r"^#+ (.*)", PAGES.get(file, ""), re.M)
            slugs = {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
            assert not anchor or anchor in slugs, f"{page.name}: {target}#{anchor}"


def test_the_structure_recipes_hold_for_their_sample(project):
    page = shipped.ROOT / "docs/code.md"
    project.write({"engine/graph.py": re.search(r"```python\n(.*?)```", PAGES[page], re.S)[1]})
    assert [row.outcome for row in project.run(examples(page)[0]).results] == ["holds"] * 6
