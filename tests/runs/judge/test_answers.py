import json

import pytest

from vendorprobe.errors import AuditError

CLAIMS = {
    "quoted": 'probe = "quote"\ntext = "memory"',
    "code": 'probe = "quote"\ntext = "memory"\nevidence = "source"',
    "absent": 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\ncontrol = "memory"',
    "wrong": 'probe = "count"\nterms = ["memory"]\nexpect = 0',
    "unsure": 'probe = "count"\nterms = ["hebbian"]\nexpect = 0',
    "size": 'probe = "files"',
}


@pytest.mark.parametrize(
    ("rests_on", "only", "standing"),
    [
        (["absent", "size"], (), ("supported", "silent")),
        (["absent", "quoted"], (), ("supported", "documented")),
        (["quoted", "code", "unsure"], (), ("partial", "source")),
        (["quoted", "wrong"], (), ("contested", "documented")),
        (["unsure"], (), ("unverified", None)),
        (["size"], (), ("unverified", None)),
        (["quoted", "absent"], ["absent"], ("partial", "silent")),
    ],
)
def test_status_and_grade_come_from_this_vendors_rows(project, rests_on, only, standing):
    project.write({"docs/a.txt": "memory"})
    claims = "".join(f'[claims.{n}]\nsays = "So."\ncorpus = ["ours", "theirs"]\n{keys}\n' for n, keys in CLAIMS.items())
    audit = f"""
        vendors.v.name = "V"
        questions.q.asks = "?"
        corpora.ours = {{ kind = "folder", path = "docs", vendor = "v" }}
        corpora.theirs = {{ kind = "folder", path = "missing" }}
        answers.v.q = {{ verdict = "no", rests_on = {json.dumps(rests_on)} }}
    """
    (answer,) = project.run(audit + claims, only=only).answers
    assert (answer.status, answer.grade) == standing


DEFINED = """
    vendors.v.name = "V"
    corpora.ours = { kind = "folder", path = "docs", vendor = "v" }
    corpora.theirs = { kind = "folder", path = "missing" }
    questions.q.asks = "?"
    questions.q.verdicts.yes = { means = "It does." }
    questions.q.verdicts.mixed = { means = "It depends." }
    questions.q.verdicts.unseen = { means = "Nothing was found.", kind = "absence" }
    questions.q.verdicts.sealed = { means = "It can't be read.", kind = "unknown" }
"""
MORE_CLAIMS = {
    "declared": f'{CLAIMS["absent"]}\nevidence = "source"',
    "no-call": 'probe = "structure"\nlanguage = "python"\npattern = "save()"\nexpect = 0\ncontrol = "memory"',
    "few": 'probe = "count"\nterms = ["hebbian"]\nexpect = { at_most = 3 }\ncontrol = "memory"',
    "bound": 'probe = "count"\nterms = ["hebbian"]\nexpect = { at_least = 0 }',
    "doubted": 'probe = "quote"\ntext = "memory"\npaths = "nowhere"',
}


def answered(project, answer):
    project.write({"docs/a.py": "memory()"})
    keys = CLAIMS | MORE_CLAIMS
    claims = "".join(f'[claims.{n}]\nsays = "So."\ncorpus = ["ours", "theirs"]\n{each}\n' for n, each in keys.items())
    (standing,) = project.run(f"{DEFINED}\n[answers.v.q]\n{answer}\n{claims}").answers
    return standing


@pytest.mark.parametrize(
    ("verdict", "rests_on", "standing"),
    [
        ("yes", ["quoted", "no-call"], ("supported", "documented")),
        ("yes", ["no-call"], ("supported", "silent")),
        ("yes", ["doubted", "no-call"], ("partial", None)),
        ("unseen", ["absent", "code"], ("supported", "silent")),
        ("unseen", ["absent", "no-call"], ("supported", "source")),
        ("unseen", ["declared"], ("supported", "silent")),
        ("unseen", ["few"], ("supported", "silent")),
        ("unseen", ["code"], ("supported", None)),
        ("unseen", ["bound"], ("supported", None)),
        ("unseen", ["bound", "absent"], ("supported", "silent")),
        ("yes", ["bound"], ("supported", None)),
        ("sealed", ["code", "absent"], ("supported", None)),
    ],
)
def test_a_defined_verdict_is_graded_only_by_the_rows_that_show_it(project, verdict, rests_on, standing):
    answer = answered(project, f'verdict = "{verdict}"\nrests_on = {json.dumps(rests_on)}')
    assert (answer.status, answer.grade) == standing


PARTS = """parts = [
    { of = "Hosted", verdict = "yes", rests_on = ["quoted"], context = ["code", "wrong"] },
    { of = "Library", verdict = "unseen", rests_on = ["no-call", "unsure"] },
]"""


def test_each_part_stands_on_its_own_rows_and_context_counts_for_nothing(project):
    answered(project, PARTS)
    (stored,) = json.loads((project.last_run / "run.json").read_text())["answers"]
    assert (stored["status"], stored["grade"]) == ("supported", "documented")
    assert stored["parts"] == [
        {"of": "Hosted", "verdict": "yes", "status": "supported", "grade": "documented"},
        {"of": "Library", "verdict": "unseen", "status": "partial", "grade": "source"},
    ]
    assert project.cli("verify", project.last_run).returncode == 0


@pytest.mark.parametrize(
    ("own", "standing"),
    [
        ('verdict = "unseen"', ("partial", "source")),
        ('verdict = "mixed"', ("partial", "documented")),
        ('verdict = "yes"\nrests_on = "code"', ("supported", "source")),
    ],
)
def test_a_verdict_beside_parts_is_the_headline(project, own, standing):
    answer = answered(project, f"{own}\n{PARTS}")
    assert (answer.status, answer.grade) == standing


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        ('verdict = "unsen"\nrests_on = "absent"', "no verdict `unsen`. Did you mean `unseen`"),
        (PARTS.replace('"yes"', '"yess"'), "no verdict `yess`. Did you mean `yes`"),
        (PARTS.replace('"Library"', '"Hosted"'), "two parts are of `Hosted`"),
        (PARTS.replace('"wrong"', '"quoted"'), "`quoted` is in both `rests_on` and `context`"),
        (PARTS.replace('"wrong"', '"wrung"'), "unknown claim `wrung`"),
        (PARTS.replace("context", "contxt"), "Did you mean `context`"),
        (f'rests_on = "code"\n{PARTS}', "`rests_on` belongs to a `verdict`"),
        ('rests_on = "code"', "`verdict` is missing"),
        ('verdict = "yes"', "`rests_on` is missing"),
        ("parts = []", "`verdict` is missing"),
    ],
)
def test_a_malformed_answer_is_refused_with_its_fix(project, answer, complaint):
    with pytest.raises(AuditError) as raised:
        answered(project, answer)
    assert complaint in str(raised.value)


def summed_up(verdict, claim):
    other = f'{{ of = "Library", verdict = "{verdict}", rests_on = "{claim}" }}'
    return f'verdict = "mixed"\nparts = [{{ of = "Hosted", verdict = "yes", rests_on = "quoted" }}, {other}]'


@pytest.mark.parametrize(
    ("verdict", "claim", "grade"),
    [("unseen", "code", None), ("unseen", "size", None), ("sealed", "code", "documented")],
)
def test_a_verdict_that_sums_up_has_no_grade_if_a_part_that_asserts_something_has_none(project, verdict, claim, grade):
    assert answered(project, summed_up(verdict, claim)).grade == grade


@pytest.mark.parametrize(
    ("answer", "earlier"),
    [(summed_up("unseen", "code"), "documented"), ('verdict = "unseen"\nrests_on = "bound"', "silent")],
    ids=["summed-up", "bound"],
)
def test_only_an_earlier_builds_record_verifies_with_the_grade_of_the_earlier_rule(project, answer, earlier):
    answered(project, answer)
    stored = json.loads((file := project.last_run / "run.json").read_text())
    said = []
    for build, grade in (("earlier", earlier), ("earlier", "observed"), (stored["build"], earlier)):
        stored["answers"][0]["grade"] = grade
        file.write_text(json.dumps(stored | {"build": build}))
        done = project.call("verify", project.last_run)
        said.append((done.returncode, "earlier rule" in done.stderr))
    assert said == [(0, True), (1, False), (1, False)]
