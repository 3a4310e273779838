"""A wrong call exits 2 and says what to change, and prints no result."""

import shlex

import pytest

CALLS = {
    "run --as-of 2999-01-01": "is in the future",
    "run --archive": "Name that day with --as-of",
    "run --user-agent café": "one line of ASCII",
    "run --only mian": "Did you mean `main`?",
    "run --shard 3/2": "Shards count from 1",
    "run --shard first": "such as 1/4",
    "run --url https://example.com": "needs --site",
    "run --site site --url example.com": "must start with https://",
    "run --mirrors nowhere": "mirrors folder nowhere does not exist",
    "run --out audit.toml": "Nothing was recorded",
    "grep a --on docs --only main": "--on takes the place of an audit",
    "grep a --dependency core": "belongs to --on",
    "grep a --only other": "no corpus with documents that --only matches",
    "show mian --audit .": "Did you mean `main`?",
    "show index --audit .": "has no documents to show",
    "show docs a.md --lines 5": "FIRST:LAST",
    "show docs a.md --lines 2:1": "FIRST:LAST",
    "show docs a.md --lines 3:4": "the document has 2 lines",
    "show docs '!'": "Nothing here is at `!`",
    "cite missing.md": "No such file",
    "trace --on docs --as-claim": "need --from",
    "trace --on docs --ref main": "unknown key `ref`",
}
IGNORED = {
    "grep a --on docs --dependency core": "needs a package",
    "show docs --dependency core": "needs a package",
    "show main --audit . --dependency core": "give the corpus `dependencies`",
    "show docs --lines 1:2": "is for one document",
}
AFTER_A_RUN = {
    "explain RUN itt": "Did you mean `it`?",
    "site --templates nowhere": "templates folder nowhere does not exist",
    "site --out audit.toml/site": "the site can't be written",
    "check --junit audit.toml/junit.xml": "audit.toml",
    "check --issues acme": "takes OWNER/REPO",
    "check --issues acme/audit": "needs a token",
}


@pytest.fixture(autouse=True)
def _audit(project):
    project.write({"docs/a.md": "memory\ntwo\n"})
    project.claim('probe = "quote"\ntext = "memory"\n[corpora.index]\nkind = "github"\norg = "acme"')


def said(done):
    """Without the box that a usage error is wrapped in."""
    return " ".join(done.stderr.replace("│", " ").split())


@pytest.mark.parametrize(("call", "cause"), CALLS.items(), ids=CALLS)
def test_it_is_refused_before_anything_is_recorded(project, call, cause):
    done = project.call(*shlex.split(call))
    assert (done.returncode, done.stdout) == (2, "") and cause in said(done)
    assert not list(project.reports.glob("2*"))


@pytest.mark.parametrize(("call", "cause"), AFTER_A_RUN.items(), ids=AFTER_A_RUN)
def test_it_is_refused_by_a_command_that_reads_a_run(project, call, cause):
    project.run()
    done = project.call(*shlex.split(call.replace("RUN", f"reports/{project.last_run.name}")))
    assert done.returncode == 2 and cause in said(done)


@pytest.mark.parametrize(("call", "cause"), IGNORED.items(), ids=IGNORED)
def test_an_option_that_has_no_effect_is_named_in_a_warning(project, call, cause):
    done = project.call(*shlex.split(call))
    assert done.returncode == 0 and "was ignored" in said(done) and cause in said(done)
