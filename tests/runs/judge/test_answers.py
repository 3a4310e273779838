import json

import pytest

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
