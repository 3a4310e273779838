from rich.console import Console

from vendorprobe.reports.terminal.summary import summary
from vendorprobe.reports.view import RunView

PARTED = """
    vendors.v.name = "V"
    questions.q.asks = "Writes?"
    questions.r.asks = "Ranks?"
    corpora.docs = { kind = "folder", path = "docs", vendor = "v" }
    controls.known = { corpus = "docs", present = "memory" }
    claims.said = { says = "So.", probe = "quote", corpus = "docs", text = "a memory" }
    claims.wrong = { says = "So.", probe = "quote", corpus = "docs", text = "no such words" }
    answers.v.q.parts = [
        { of = "Hosted", verdict = "record", conditions = "only if the search was rated", rests_on = ["said"] },
        { of = "Library", verdict = "edge", rests_on = ["wrong"] },
    ]
    answers.v.r = { verdict = "boosts", conditions = "opt-in", rests_on = ["said", "wrong"] }
"""


def printed(record, width):
    console = Console(width=width)
    with console.capture() as capture:
        for part in summary(RunView(record), width):
            console.print(part)
    return capture.get()


def test_no_verdict_is_shown_without_its_conditions(project):
    project.write({"docs/a.txt": "a memory"})
    shown = printed(project.run(PARTED), 200)
    assert "record (Hosted, only if the search was rated)" in shown
    assert "boosts (opt-in) (contested)" in shown


def test_a_part_stays_beside_its_own_evidence_when_the_one_above_it_wraps(project):
    project.write({"docs/a.txt": "a memory"})
    shown = printed(project.run(PARTED), 70)
    assert "only if the search was rated" not in shown
    assert "contested" in next(line for line in shown.splitlines() if "edge (Library)" in line)
    assert "The report has 1 more question." in shown


def test_many_rows_on_corpora_that_could_not_be_opened_are_named_by_corpus(project):
    corpora = "".join(f'corpora.{name} = {{ kind = "folder", path = "missing" }}\n' for name in "ab")
    claim = '{ says = "So.", probe = "quote", corpus = ["a", "b"], text = "a memory" }'
    few, many = ("".join(f"claims.c{number} = {claim}\n" for number in range(count)) for count in (2, 7))
    assert "c0, c1 on a; c0, c1 on b" in printed(project.run(corpora + few), 200)
    assert "every claim on a, b" in printed(project.run(corpora + many), 200)


def test_a_later_column_marks_a_verdict_that_no_check_shows(project):
    project.write({"docs/a.txt": "a memory"})
    audit = PARTED.replace('"boosts"', '"no"').replace('["said", "wrong"]', '["said"]')
    record = project.run(audit + 'questions.r.verdicts.no = { means = "Not found.", kind = "absence" }')
    assert "no (opt-in) (no check shows it)" in printed(record, 200)
