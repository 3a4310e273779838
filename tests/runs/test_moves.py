import tomllib

import pytest

STORE = "class Store:\n    def search(self):\n        rank()  # Results are ranked by recency.\n"
FILES = {"core/store.py": STORE, "core/other.py": "def log():\n    pass\n", "README.md": "Nothing here."}
STRUCTURE = 'probe = "structure"\nlanguage = "python"\nwithin = "Store.search"\n'


@pytest.mark.parametrize(
    ("keys", "paths", "now"),
    [
        ('probe = "quote"\ntext = "ranked by recency"', "engine.py", "core/store.py"),
        ('probe = "quote"\ntext = "ranked by recency"', "README.md", "core/store.py"),
        ('probe = "count"\nterms = ["recency"]\nexpect = 1', "engine/", "core/store.py"),
        ('probe = "count"\nterms = ["hebbian"]\nexpect = 0', "old/store.py", "core/store.py"),
        ('probe = "count"\nterms = ["hebbian"]\nexpect = 0', "src/core/", "/core/"),
        ('probe = "count"\nterms = ["hebbian"]\ncontrol = "class Store"\nexpect = 0', "core/other.py", "core/store.py"),
        (STRUCTURE + 'pattern = "rank()"\nexpect = 1', "core/other.py", "core/store.py"),
    ],
)
def test_a_row_says_where_its_subject_went_and_the_corrected_claim_holds(project, keys, paths, now):
    result = project.check(f'{keys}\npaths = "{paths}"', FILES)
    assert result.outcome != "holds"
    assert now in result.notes[-1]
    assert tomllib.loads(result.corrected)["claims"]["it"]["paths"] == [now]
    audit = (project.root / "audit.toml").read_text().partition("[claims.it]")[0]
    project.write({"audit.toml": audit + result.corrected})
    assert project.run().results[0].outcome == "holds"


@pytest.mark.parametrize(
    "keys",
    [
        'probe = "quote"\ntext = "ranked by score"\npaths = "old/store.py"',
        'probe = "count"\nterms = ["recency"]\nexpect = 0\npaths = "old/store.py"',
        'probe = "count"\nterms = ["recency"]\nexpect = 0\npaths = "core/store.py"',
    ],
)
def test_a_real_change_is_not_taken_for_a_move(project, keys):
    result = project.check(keys, FILES)
    assert (result.outcome != "holds", result.corrected) == (True, None)
