import pytest

from vendorprobe import AuditError, load_audit

HEAD = """
vendors = { acme.name = "Acme", zed.name = "Zed" }
questions.sends.asks = "Does it send?"
"""
SHORT = """
corpora.acme = { kind = "folder", path = "a", vendor = "acme", control = "memory" }
corpora.zed-docs = { kind = "folder", path = "z", vendor = "zed", control = { present = "store", at_least = 2 } }
[claims.beacon]
says = "{vendor} has a {b}."
probe = "count"
terms = ["beacon"]
expect = { at_least = 1 }
per.acme = {}
per.zed = { terms = ["ping"] }
[answers]
acme.sends = { verdict = "yes", rests_on = "beacon", quote = "It sends a beacon." }
zed.sends.parts = [{ of = "CLI", verdict = "yes", context = ["beacon"], quote = { text = "ping()", paths = "*.py" } }]
"""
LONG = """
corpora.acme = { kind = "folder", path = "a", vendor = "acme" }
corpora.zed-docs = { kind = "folder", path = "z", vendor = "zed" }
controls.acme = { corpus = "acme", present = "memory" }
controls.zed-docs = { corpus = "zed-docs", present = "store", at_least = 2 }
[claims]
acme-beacon = { says = "Acme has a {b}.", probe = "count", corpus = "acme", terms = ["beacon"], expect.at_least = 1 }
zed-beacon = { says = "Zed has a {b}.", probe = "count", corpus = "zed-docs", terms = ["ping"], expect.at_least = 1 }
acme-sends = { says = "It says “It sends a beacon.”", probe = "quote", corpus = "acme", text = "It sends a beacon." }
zed-sends-1 = { says = "It says “ping()”", probe = "quote", corpus = "zed-docs", text = "ping()", paths = "*.py" }
[answers]
acme.sends = { verdict = "yes", rests_on = ["acme-sends", "acme-beacon"] }
zed.sends.parts = [{ of = "CLI", verdict = "yes", context = ["zed-beacon"], rests_on = ["zed-sends-1"] }]
"""


def loaded(project, text):
    project.audit(HEAD + text)
    return load_audit(project.root)


def test_the_short_forms_mean_the_long_ones(project):
    short = loaded(project, SHORT)
    assert short.model_dump_json() == loaded(project, LONG).model_dump_json()
    assert (short.places["claims.zed-beacon"], short.places["claims.acme-sends"]) == ("audit.toml:14", "audit.toml:16")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('["ping"]', '"ping"', 14, "unknown term set `ping`"),
        ("expect = {", "expects = {", 12, "unknown key `expects`"),
        ("per.acme", "per.acne", 13, "Did you mean `acme`?"),
        ("per.acme = {}", 'per.acme = "yes"', 13, "each vendor's own keys"),
        ('control = "memory"', 'control = ""', 6, "is blank"),
        ('"It sends a beacon."', "{ paths = 'a' }", 16, "`text` is missing"),
        ('path = "z", vendor = "zed"', 'path = "z"', 17, "say which corpus"),
        ("[answers]", '[claims.acme-beacon]\nsays = "So."\n[answers]', 13, "also at"),
    ],
)
def test_an_error_points_at_the_line_that_the_user_wrote(project, old, new, line, cause):
    with pytest.raises(AuditError) as caught:
        loaded(project, SHORT.replace(old, new))
    assert line in [problem.line for problem in caught.value.problems if cause in problem.cause], caught.value
