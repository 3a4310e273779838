import pytest

from tests.support.project import verdict
from vendorprobe import AuditError
from vendorprobe.probes.structure.languages import SUFFIXES
from vendorprobe.probes.structure.syntax import TreeMatcher, rule_problem

STORE = """
class Store(Base):
    def search(self, depth: Optional[int] = None):
        # self.reinforce(found)
        text = "self.reinforce(found)"
        return found

    def add(self, é): self.reinforce(é)

class Other(Mixin, Base):
    def search(self):
        self.reinforce(
            found,
        )
"""
CALL = 'probe = "structure"\nlanguage = "python"\npattern = "self.reinforce($$$)"\n'
SPECIMEN = 'specimen = "self.reinforce(x)"\n'


@pytest.mark.parametrize(("within", "count"), [("", 2), ("Store", 1), ("Store.search", 0), ("search", 1)])
def test_only_live_code_within_the_named_definition_counts(project, within, count):
    result = project.check(CALL + (within and f'within = "{within}"'), {"a.py": STORE, "b.md": "self.reinforce(x)"})
    assert (verdict(result), result.exact) == (("measured", None, count), True)


def test_a_hit_shows_the_code_and_grades_as_source(project):
    result = project.check(CALL + 'within = "add"\nexpect = 1', {"a.py": STORE.replace("\n", "\r\n")})
    (hit,) = result.hits
    assert (result.evidence, hit.line, hit.excerpt.match) == ("source", 8, "self.reinforce(é)")
    assert hit.excerpt.before.endswith("(self, é): ")


@pytest.mark.parametrize("within", ["Gone", "Store.gone", "Base", "found", "Other.add"])
def test_a_definition_that_does_not_exist_is_an_empty_scope(project, within):
    result = project.check(CALL + SPECIMEN + f'within = "{within}"\nexpect = 0', {"a.py": STORE})
    assert verdict(result) == ("inconclusive", "empty-scope", None)


@pytest.mark.parametrize("broken", ["def f(:\n  pass\n", "x = = 1\n", "if x:\n", "x = 1\n" * 800_000], ids=len)
def test_a_file_that_does_not_parse_is_unread(project, broken):
    result = project.check(CALL + SPECIMEN + "expect = 0", {"a.py": "x = 1\n", "empty.py": "", "b.py": broken})
    assert verdict(result) == ("inconclusive", "incomplete", 0)
    assert [gap.path for gap in result.coverage.holes] == ["b.py"]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (SPECIMEN, ("holds", None)),
        ("", ("inconclusive", "no-control")),
        ('specimen = "f()"', ("inconclusive", "control-failed")),
    ],
)
def test_the_specimen_is_control_enough(project, keys, expected):
    assert verdict(project.check(f"{CALL}expect = 0\n{keys}", {"a.py": "x = 1"}, control=None))[:2] == expected


@pytest.mark.parametrize("spelling", ["Optional[int] = None", "int | None=None"])
def test_a_default_survives_respelling(project, spelling):
    keys = """
        probe = "structure"
        language = "python"
        pattern = "def search($$$, depth: $_ = $DEFAULT): $$$"
        capture = "$DEFAULT"
        expect = ["None"]
    """
    assert project.check(keys, {"a.py": STORE.replace("Optional[int] = None", spelling)}).outcome == "holds"


@pytest.mark.parametrize(
    ("language", "file", "code"),
    [
        ("typescript", "a.ts", "class Store { find() { touch(1) } add() { touch(2) } }"),
        ("typescript", "a.tsx", "namespace Store { const find = () => <p>{touch(1)}</p> }; touch(2)"),
        ("rust", "a.rs", "impl<T> Find for Store<T> { fn find(&self) { touch(1); } }\nfn find() { touch(2); }"),
        (
            "go",
            "a.go",
            "package a\nfunc (s *Store) find() { x := touch(1, 1) }\nfunc find(s Store) { x := touch(2, 2) }\n",
        ),
        ("java", "A.java", "class Store { void find() { touch(1); } Store add() { touch(2); } }"),
        ("ruby", "a.rb", "class Store\n def find\n touch(1)\n end\nend\ntouch(2)"),
    ],
)
def test_within_works_across_languages(project, language, file, code):
    pattern = "x := touch($N, $N)" if language == "go" else "touch($N)"
    keys = f'probe = "structure"\nlanguage = "{language}"\npattern = "{pattern}"\ncapture = "N"\nwithin = "Store.find"'
    assert project.check(keys, {file: code}).value == ["1"]


def test_every_listed_language_has_a_parser():
    assert [name for name in SUFFIXES if rule_problem(TreeMatcher(name, '{"regex": "x"}'), None)] == []


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('language = "pyton"\npattern = "f()"', "Did you mean `python`"),
        ('language = "python"\npattern = "def ((("', "is not python"),
        ('language = "python"\npattern = "a\\nb"', "Multiple AST nodes"),
        ('language = "python"\nrule = { kind = "nope" }', "`nope` is invalid"),
        ('language = "python"\nrule = { regex = "(" }', "unclosed group"),
        ('language = "python"\nrule = { knd = "call" }', "unknown field `knd`"),
        ('language = "python"', "either `pattern` or `rule`"),
        ('language = "python"\npattern = "f($A)"\ncapture = "B"', "pattern lacks"),
    ],
)
def test_a_rule_that_cannot_work_is_a_bad_audit(project, keys, cause):
    with pytest.raises(AuditError, match=rf"audit.toml:\d+: .*{cause}"):
        project.check(f'probe = "structure"\n{keys}', {})
