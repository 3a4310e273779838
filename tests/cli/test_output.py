"""What the commands print, for a person and as JSON."""

import json
import os
import shutil

import pytest

from tests.support import site
from tests.support.project import FOLDER

QUOTE = 'probe = "quote"\ntext = "Decay is off by default"\n'


def test_init_lint_run_and_site_answer_in_json(project):
    assert "audit.toml" in json.loads(project.call("init", ".", "--json").stdout)["written"]
    assert json.loads(project.call("lint", "--json").stdout) == {"warnings": []}
    assert json.loads(project.call("run", "--json").stdout)["id"] == project.last_run.name
    assert json.loads(project.call("site", "--json").stdout) == {"site": "site/index.html"}
    assert "title" not in json.loads(project.call("schema", "--included").stdout)["required"]


def test_the_cache_is_in_the_users_usual_place(project, monkeypatch, tmp_path):
    monkeypatch.delenv("VENDORPROBE_CACHE")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    folder, *sizes = project.call("cache").stdout.splitlines()
    assert folder.startswith(str(tmp_path)) and folder.endswith("/vendorprobe") and "  git: 0 bytes" in sizes


def test_a_cache_that_cannot_be_cleared_says_so(project, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/git").touch()
    assert "git can't be removed" in project.call("cache", "--clear").stderr


def test_shards_are_not_published_and_are_merged_once(project):
    project.write({"docs/a.md": "Decay is off by default"})
    project.audit(f'[corpora.main]\n{FOLDER}\n[claims.it]\nsays = "So."\ncorpus = "main"\n{QUOTE}')
    for shard in ("1/2", "2/2"):
        done = project.call("run", "--shard", shard, "--out", "shards", "--site", "site")
        assert (done.returncode, "The site is left as it was" in done.stderr) == (0, True)
    shards = sorted((project.root / "shards").glob("2*"))
    shutil.rmtree(shards[1] / "evidence", ignore_errors=True)
    assert project.call("merge", *shards).stdout.startswith("Merged 1 row into reports/")
    assert "already merged" in project.call("merge", *shards).stderr
    assert json.loads(project.call("merge", *shards, "--out", "again", "--json").stdout)["results"][0]["value"] == 1
    record = json.loads((shards[0] / "run.json").read_text())
    (shards[0] / "run.json").write_text(json.dumps({**record, "results": []}))
    assert "does not hold the rows of its shard" in project.call("merge", *shards, "--out", "other").stderr
    assert not (project.root / "site").exists()


def test_explain_gives_the_row_or_the_searched_text_as_json(project):
    project.check(QUOTE + 'exclude = "control.txt"', {"a.md": "Decay is off by default", "b.png": b"\x89PNG\0\0"})
    (row,) = json.loads(project.call("explain", project.last_run, "it", "--json").stdout)
    assert (row["outcome"], row["value"]) == ("holds", 1)
    texts = json.loads(project.call("explain", project.last_run, "it", "--text", "--json").stdout)
    assert texts == [{"corpus": "main", "path": "a.md", "text": "Decay is off by default"}]


def test_explain_prints_no_text_that_was_not_the_runs(project):
    project.check(QUOTE, {"a.md": "Decay is off by default"})
    shutil.rmtree(project.root / "docs")
    assert "The text can't be had" in project.call("explain", project.last_run, "it", "--text").stderr
    project.run()
    assert "searched no text" in project.call("explain", project.last_run, "it", "--text").stderr


def test_a_run_names_the_nearest_passage_and_the_rows_that_it_skipped(project):
    audit = site.AUDIT + site.EXPERIMENT + '[questions.cost]\nasks = "Cost?"\n'
    site.record(project, site.ON, audit)
    shown = project.call("run").stdout
    assert "guide.md:2" in shown and "Pass --experiments to check them." in shown
    assert project.call("verify", project.last_run).returncode == 0


def test_progress_is_one_status_line_on_a_terminal(project, monkeypatch):
    project.check(QUOTE, {"a.md": "Decay is off by default"})
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    done = project.call("run", "--json")
    assert "\x1b[2K" in done.stderr and json.loads(done.stdout)["results"][0]["outcome"] == "holds"


@pytest.mark.parametrize(
    ("tables", "warning"),
    [
        ('sources.post.title = "A post"', "sources.post: this source is unused"),
        ('corpora.main.exclude = "#notes"', "is a comment, so it has no effect"),
        ('questions.q.asks = "So?"\nanswers.v.q = { verdict = "yes", rests_on = "it" }', "stays unverified"),
    ],
)
def test_lint_warns_of_what_has_no_effect(project, tables, warning):
    corpus = 'corpora.main.kind = "folder"\ncorpora.main.path = "docs"\ncorpora.main.vendor = "v"'
    project.audit(
        f'vendors.v.name = "V"\n{corpus}\nclaims.it = {{ says = "So.", probe = "files", corpus = "main" }}\n{tables}'
    )
    done = project.call("lint", "--strict")
    assert done.returncode == 1 and warning in done.stdout


def test_junit_can_be_written_into_a_pipe(project):
    project.check(QUOTE, {"a.md": "Decay is off by default"})
    os.mkfifo(pipe := project.root / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        project.call("check", "--junit", pipe)
        assert b'tests="1"' in reader.read()


def test_a_site_overwrites_no_file_of_the_users_and_names_a_template_in_another_encoding(project):
    project.check(QUOTE, {"a.md": "Decay is off by default"})
    project.call("site")
    own = next((project.root / "site").glob(".vendorprobe*"))
    own.write_text(own.read_text().replace("index.html\n", ""))
    assert "index.html is not vendorprobe's own" in project.call("site").stderr
    project.write({"mine/index.html.j2": "café".encode("cp1252")})
    assert "is not UTF-8" in project.call("site", "--out", "other", "--templates", "mine").stderr
