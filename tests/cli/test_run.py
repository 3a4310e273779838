import json

import pytest

from tests.support.project import FOLDER

ZERO = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'


def test_json_is_the_record_and_a_failing_claim_is_still_a_recorded_run(project):
    project.write({"docs/a.txt": "memory hebbian"})
    project.claim(ZERO)
    done = project.cli("run", "--json")
    record = json.loads(done.stdout)
    assert (done.returncode, record) == (0, json.loads((project.last_run / "run.json").read_text()))
    assert {"reason": None, "value": 1, "exact": True, "by_term": {"hebbian": 1}}.items() <= record["results"][
        0
    ].items()


def test_an_unreachable_host_is_one_line_and_nothing_checked_is_exit_3(project, closed_port):
    corpora = "".join(f'[corpora.r{n}]\nkind = "git"\nurl = "http://127.0.0.1:{closed_port}/a/{n}"\n' for n in range(3))
    project.audit(f'{corpora}[claims.it]\nsays = "So."\ncorpus = ["r0", "r1", "r2"]\n{ZERO}')
    done = project.cli("run")
    assert (done.returncode, done.stdout.count("unreachable, 3 rows")) == (3, 1)
    assert done.stdout.endswith(f"Report: reports/{project.last_run.name}/report.md\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "missing.toml"], "missing.toml:1: can't be read"),
        (["run", "--only", "mian"], "Did you mean `main`?"),
        (["run", "--shard", "0/2"], "Shards count from 1"),
        (["run", "--mirrors", "missing"], "does not exist"),
        (["run", "--as-of", "2999-01-01"], "in the future"),
        (["verify", "missing"], "Name a run's folder"),
    ],
)
def test_a_wrong_call_is_exit_2_and_writes_nothing(project, arguments, message):
    project.claim(ZERO)
    done = project.cli(*arguments)
    assert (done.returncode, done.stdout, project.reports.exists()) == (2, "", False)
    assert message in done.stderr


def test_only_chooses_by_claim_corpus_or_vendor(project):
    project.write({"docs/a.txt": ""})
    claims = "".join(f'[claims.{name}]\nsays = "So."\ncorpus = ["a", "b"]\nprobe = "files"\n' for name in ("x1", "y"))
    project.audit(f'vendors.v.name = "V"\n[corpora.a]\n{FOLDER}\n[corpora.b]\n{FOLDER}\nvendor = "v"\n{claims}')
    record = project.run(only=["x*", "v"])
    assert [row.key for row in record.results] == [("x1", "a"), ("x1", "b"), ("y", "b")]
    assert record.options.is_partial


def test_explain_shows_context_controls_and_a_command_and_keeps_vendor_text_inert(project):
    project.check(ZERO, {"a.txt": "before [bold]\n::error::x \x1b]0;title\x07 hebbian after"})
    text = project.cli("explain", project.last_run, "it").stdout
    assert all(
        part in text for part in ("a.txt:2", "before [bold]", "hebbian after", "present passed", "git -C docs grep")
    )
    assert "\x1b" not in text
    assert "::error::" not in text


def test_a_log_gets_little_progress_and_the_name_of_each_row_that_needs_attention(project):
    project.write({"docs/a.md": "memory"})
    names = [f"c{number}" for number in range(30)]
    corpora = "".join(f'corpora.{name} = {{ kind = "folder", path = "docs" }}\n' for name in names)
    project.audit(
        f'{corpora}[claims.it]\nsays = "So."\nprobe = "count"\nterms = ["decay"]\nexpect = 0\ncorpus = {names}'
    )
    done = project.cli("run")
    assert len(done.stderr.splitlines()) <= 3
    for printed in (done.stdout, project.cli("check").stdout):
        assert [name for name in names if f"it on {name}" not in " ".join(printed.split())] == []
