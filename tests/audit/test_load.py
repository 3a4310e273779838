import pytest

from vendorprobe import AuditError, load_audit, shipped
from vendorprobe.audit.places import key_lines

COUNT = 'probe = "count"\nterms = ["a"]\n'


def problems(project):
    with pytest.raises(AuditError) as caught:
        load_audit(project.root)
    return [str(problem).replace(f"{project.root}/", "") for problem in caught.value.problems]


def test_every_problem_is_reported_at_once_with_its_place_and_fix(project):
    project.write({"more/claims.toml": '[claims.a]\nsays = "x"\nprobe = "count"\ncorpus = "mian"\ntrems = ["x"]\n'})
    project.audit('include = ["more/*.toml"]\n[corpora.main]\nkind = "gti"\n[vendor.x]\n')
    assert problems(project) == [
        "audit.toml:4: corpora.main: unknown kind `gti`. Did you mean `git`?",
        "audit.toml:5: unknown key `vendor`. Did you mean `vendors`?",
        "more/claims.toml:4: claims.a.corpus: unknown corpus `mian`. Did you mean `main`?",
        "more/claims.toml:5: claims.a: unknown key `trems`. Did you mean `terms`?",
    ]


def test_an_id_defined_twice_names_both_files(project):
    project.write({"b.toml": '\n\n[vendors.x]\nname = "B"\n'})
    project.audit('include = ["b.toml"]\n[vendors.x]\nname = "A"\n')
    assert problems(project) == [
        "b.toml:3: `vendors.x` is defined twice, here and at audit.toml:3. Rename or remove one."
    ]


def test_an_include_that_matches_nothing_is_an_error_and_a_cycle_is_not(project):
    project.audit('include = ["*.toml", "probe/*.toml"]')
    (problem,) = problems(project)
    assert problem.startswith("audit.toml:2: `include` pattern `probe/*.toml` matches no file")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('probe = "quote"\ntext = " \\u200b"', "is blank"),
        ('probe = "count"\nterms = [""]', "is blank"),
        ('probe = "count"\nterms = ["-_"]', "only separators"),
        ('probe = "count"\nterms = []', "is empty"),
        ('probe = "count"\nterms = ["a", "a"]', "twice"),
        ('probe = "count"\nterms = "hebbian"', 'write a list: ["hebbian"]'),
        ('probe = "count"\nregex = true\nterms = ["(a)\\\\1"]', "not valid RE2"),
        ('probe = "count"\nregex = true\nterms = ["a*"]', "matches the empty string"),
        (COUNT + 'expect = "0"', "without quotation marks"),
        (COUNT + "expect = {}", "could never fail"),
        (COUNT + "expect = { at_lest = 1 }", "Did you mean `at_least`?"),
        (COUNT + "expect = { at_least = 2, at_most = 1 }", "nothing could meet it"),
        (COUNT + 'expect = { contains = ["x"] }', "not a list"),
        (COUNT + 'unit = "paths"\nexpect = { only = [] }', "is empty"),
        ('probe = "files"\nexpect = { each = 1 }', "`each` needs a probe that counts terms"),
        (COUNT + 'known = { why = "x" }', "needs either"),
        (COUNT + "paths = ['docs\\api']", "Separate folders with /"),
        (COUNT + 'select = "main"', "`select` needs web pages"),
        (COUNT + 'evidence = "observed"', "is not allowed"),
        (COUNT + "note = “curly”", "straight quotation marks"),
        (COUNT + "```", "Markdown code fence"),
        (COUNT + "regex = True", "lower case"),
    ],
)
def test_a_bad_claim_is_refused_with_its_cause(project, keys, cause):
    project.claim(keys)
    (problem,) = problems(project)
    assert cause in problem


@pytest.mark.parametrize(
    "corpus",
    [
        'kind = "git"\nurl = "--upload-pack=touch x"',
        'kind = "git"\nurl = "ext::sh -c id"',
        'kind = "git"\nurl = "ssh://-oProxyCommand=x/y"',
        'kind = "git"\nurl = "https://user:secret@example.com/a/b"',
        'kind = "git"\nurl = "."\nref = "--output=x"',
        'kind = "git"\nurl = "."\nref = "main:refs/heads/x"',
        'kind = "pypi"\nname = "-e ."',
        'kind = "pypi"\nname = "thing.tar.gz"',
        'kind = "pypi"\nname = "thing"\nversion = "1; rm x"',
        'kind = "npm"\nname = "owner/repository"',
        'kind = "npm"\nname = "thing"\nversion = "file:."',
    ],
)
def test_a_url_ref_or_name_can_not_become_an_option_or_a_command(project, corpus):
    project.claim(COUNT, corpus)
    (problem,) = problems(project)
    assert "corpora.main." in problem
    assert "secret" not in problem


def test_an_answer_must_rest_on_its_own_vendors_rows(project):
    answer = '[answers.v.q]\nverdict = "no"\nrests_on = ["it"]'
    project.claim(COUNT + f'[vendors.v]\nname = "V"\n[questions.q]\nasks = "?"\n{answer}')
    assert "has no row for this vendor" in problems(project)[0]


def test_a_byte_order_mark_and_crlf_change_nothing(project):
    project.claim('probe = "quote"\ntext = """two\nlines"""')
    clean = load_audit(project.root)
    project.write({"audit.toml": "\ufeff" + (project.root / "audit.toml").read_text().replace("\n", "\r\n")})
    assert load_audit(project.root) == clean


def test_another_encoding_is_named_as_the_cause(project):
    project.write({"audit.toml": 'title = "é"'.encode("utf-16")})
    assert problems(project) == ["audit.toml:1: is not UTF-8 text. Save it with the UTF-8 encoding."]


def test_a_newer_format_asks_for_an_upgrade(project):
    project.audit("format = 2\nnovelty = 1")
    assert problems(project) == ["audit.toml:2: format 2 is newer than this program. Upgrade it."]


def test_a_claims_hash_follows_its_term_set_but_not_known(project):
    def digest(terms, more=""):
        project.claim(f'probe = "count"\nterms = "set"\n{more}\n[terms]\nset = {terms}')
        return load_audit(project.root).claims["it"].digest

    assert digest(["a"]) == digest(["a"], 'known = { why = "x", value = 1 }') != digest(["b"])


def test_lines_are_found_past_strings_and_arrays_that_look_like_keys():
    text = 'a = """\n[x]\nb = 1"""\nc = [\n  "]", # [\n]\n[t."u.v"]\nw.x = 1\n'
    assert key_lines(text) == {
        ("a",): 1,
        ("c",): 4,
        ("t",): 7,
        ("t", "u.v"): 7,
        ("t", "u.v", "w"): 8,
        ("t", "u.v", "w", "x"): 8,
    }


def test_the_shipped_audit_answers_whether_a_read_writes_for_every_vendor():
    audit = load_audit(shipped.AUDIT)
    assert {vendor for vendor in audit.answers if "read-writes" in audit.answers[vendor]} == set(audit.vendors)
    assert "Mnemoverse" in audit.disclosure
