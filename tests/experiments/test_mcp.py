import json
import shutil
from pathlib import Path

import pytest

from tests.support.project import verdict
from vendorprobe import AuditError

SERVER = Path(__file__).with_name("memory_server.py").read_text()
slow = pytest.mark.slow


def claim(command, scenario="read", keys="", **changed):
    table = {
        "command": json.dumps(command),
        "write": '{ tool = "remember", arguments = { text = "{text}", user = "{tenant}" } }',
        "read": '{ tool = "recall", arguments = { word = "{keyword}", user = "{tenant}" } }',
        "stores": '{ memories = "record" }',
        "quiet": "0.01",
        **changed,
    }
    server = "".join(f"server.{name} = {value}\n" for name, value in table.items())
    return f'probe = "experiment"\ndriver = "mcp"\nscenario = "{scenario}"\n{keys}\n{server}'


def observe(project, reads, store="memory.json", scenario="read", keys="", **changed):
    project.write({"server.py": SERVER})
    command = ["python", "./server.py", store, reads]
    return project.check(claim(command, scenario, keys, **changed), {}, experiments=True)


@pytest.mark.slow
def test_a_counter_in_a_store_without_edges_is_observed_and_replays(project):
    result = observe(project, "count", "{store}/memory.db", keys='fields = ["body"]\nexpect = ["record"]')
    assert (result.outcome, result.evidence) == ("holds", "observed"), result.advice
    first = result.changes[0]
    assert (first.store, first.field, first.before, first.after) == (
        "memory.db:memories",
        "body.access_count",
        "0",
        "3",
    )
    assert any("No row was known to be an edge" in note for note in result.notes)
    assert str(project.root) not in (project.last_run / "evidence/main/it.json").read_text()
    assert project.cli("verify", project.last_run).returncode == 0


@pytest.mark.slow
@slow
@pytest.mark.parametrize(
    ("reads", "quiet", "value"),
    [("nothing", 0.01, []), ("count-later", 1, ["record"]), ("count-at-exit", 0.01, ["record"])],
)
def test_a_late_write_is_told_from_none(project, reads, quiet, value):
    assert verdict(observe(project, reads, quiet=quiet)) == ("measured", None, value)


@pytest.mark.slow
@pytest.mark.parametrize("file", ["hits.bin", pytest.param("~/hits.bin", marks=slow)])
def test_a_change_in_a_file_that_cannot_be_read_is_never_nothing(project, file):
    result = observe(project, file, keys="expect = []", stores='{ "*" = "record" }')
    assert verdict(result) == ("inconclusive", "control-failed", None)
    assert result.changes[0].store.endswith("hits.bin")


@slow
@pytest.mark.usefixtures("bubblewrap")
def test_a_file_in_the_sandboxes_own_tmp_is_compared_too(project):
    assert observe(project, "/tmp/hits.bin").changes[0].store == "/tmp/hits.bin"


@slow
def test_a_file_that_is_ignored_is_named_in_the_row(project):
    result = observe(project, "hits.bin", ignore='["*.bin"]')
    assert result.value == [] and "These files were not compared: *.bin." in result.notes


@slow
def test_a_changed_store_without_a_target_is_not_guessed_at(project):
    result = observe(project, "count", stores="{}")
    assert verdict(result) == ("inconclusive", "control-failed", None)
    assert "Say in `stores` what these hold: memory.json:memories." in result.notes


@slow
def test_edges_that_the_claim_names_must_be_there(project):
    result = observe(project, "nothing", stores='{ memories = "record", links = "edge" }')
    assert verdict(result) == ("inconclusive", "control-failed", None) and "edges" in result.advice


@pytest.mark.slow
@slow
@pytest.mark.parametrize(("scenario", "value"), [("tenant", "held"), ("deletion", []), ("correction", ["old", "new"])])
def test_the_other_scenarios_run_on_a_server(project, scenario, value):
    result = observe(project, "nothing", scenario=scenario, delete='{ tool = "forget", arguments.text = "{text}" }')
    assert verdict(result) == ("measured", None, value)


@pytest.mark.slow
@slow
@pytest.mark.parametrize(
    ("reads", "changed", "said"),
    [
        ("crash", {}, "No licence key was found."),
        ("refuse", {}, "The tool `recall` failed: The index is not built."),
        ("nothing", {"read": '{ tool = "search" }'}, "no tool `search`. It has: remember, forget, recall."),
    ],
)
def test_a_server_that_fails_is_quoted(project, reads, changed, said):
    result = observe(project, reads, **changed)
    assert verdict(result) == ("inconclusive", "error", None) and said in result.advice


@pytest.mark.slow
@slow
@pytest.mark.parametrize(("program", "value"), [("remembering", ["record"]), ("git", None)])
def test_a_wheels_own_program_is_run_and_no_other(project, registries, monkeypatch, program, value):
    monkeypatch.setenv("UV_NO_CONFIG", "1")
    monkeypatch.setenv("UV_DEFAULT_INDEX", f"{registries.url}/simple")
    scripts = "[console_scripts]\nremembering = engine:main\n"
    registries.wheel("engine", "1.0", {"engine.py": SERVER, "engine-1.0.dist-info/entry_points.txt": scripts})
    project.claim(claim([program, "memory.db", "count"]), 'kind = "pypi"\nname = "engine"')
    record = project.run(experiments=True)
    (result,) = record.results
    assert result.value == value, result.advice
    if value:
        assert record.corpora["main"].installed == {"engine": "1.0"}
    else:
        assert "installs no program `git`" in result.advice


NODE_SERVER = """#!/usr/bin/env node
const fs = require("fs");
const stored = () => (fs.existsSync("memory.jsonl") ? fs.readFileSync("memory.jsonl", "utf8") : "");
const tools = {
  remember: ({ text }) => fs.appendFileSync("memory.jsonl", JSON.stringify({ type: "memories", text }) + "\\n"),
  recall: stored,
};
const methods = {
  initialize: (p) => ({ ...p, capabilities: { tools: {} }, serverInfo: { name: "memory", version: "1" } }),
  "tools/list": () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })) }),
  "tools/call": (p) => ({ content: [{ type: "text", text: tools[p.name](p.arguments) ?? "" }] }),
};
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: methods[method](params) }));
});
"""


@pytest.mark.slow
@slow
@pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")
def test_an_npm_package_is_installed_without_its_scripts(project, registries, tmp_path):
    script = f"touch {tmp_path}/ran"
    scripts = dict.fromkeys(("preinstall", "postinstall", "prepare"), script)
    registries.npm("engine", "1.0.0", {"index.js": NODE_SERVER}, bin={"remembering": "index.js"}, scripts=scripts)
    project.claim(claim(["remembering"]), 'kind = "npm"\nname = "engine"')
    record = project.run(experiments=True)
    assert verdict(record.results[0]) == ("measured", None, []), record.results[0].advice
    assert record.corpora["main"].installed == {"engine": "1.0.0"}
    assert not (tmp_path / "ran").exists() and "127.0.0.1" not in record.to_json()


@pytest.mark.parametrize(
    ("scenario", "changed", "cause"),
    [
        ("read", {"read": '{ tool = "recall", arguments.word = "{querry}" }'}, "Did you mean `query`"),
        ("read", {"write": '{ tool = "remember" }'}, "must pass the fact on"),
        ("read", {"requirements": '["a @ file:///a.whl"]'}, "package of the index"),
        ("read", {"read": "[]"}, "must call a tool"),
        ("read-then-maintain", {}, "server.maintain"),
        ("deletion", {}, "server.delete"),
        ("past", {}, "no `past` scenario"),
        ("tenant", {"read": '{ tool = "recall" }'}, "needs `{tenant}`"),
    ],
)
def test_a_claim_that_could_not_show_what_it_asks_is_a_bad_audit(project, scenario, changed, cause):
    with pytest.raises(AuditError, match=cause):
        project.check(claim(["server"], scenario, **changed), {})


@slow
@pytest.mark.parametrize(("reads", "is_stopped"), [("count-at-slow-exit", False), ("count-at-sigterm", True)])
def test_a_server_has_time_to_save_as_it_ends_and_the_row_says_if_it_was_stopped(project, reads, is_stopped):
    result = observe(project, reads)
    assert verdict(result) == ("measured", None, ["record"]), result.advice
    assert any("had to be stopped" in note for note in result.notes) == is_stopped


@slow
@pytest.mark.parametrize(
    ("reads", "changed", "said"),
    [
        ("count-and-fail-at-exit", {}, "The disk is full. | The server ended with status 1"),
        ("count-and-die", {"quiet": 1}, "ended by itself"),
        ("count-and-die", {"quiet": 1, "restart": "false"}, "ended by itself"),
    ],
)
def test_a_server_that_ends_badly_is_not_one_that_wrote_nothing(project, reads, changed, said):
    result = observe(project, reads, **changed)
    assert verdict(result) == ("inconclusive", "error", None) and said in result.advice


@slow
@pytest.mark.parametrize("file", ["../hits.bin", "../home/hits.bin"])
def test_a_file_beside_the_store_folder_is_compared_too(project, file):
    result = observe(project, file)
    assert result.value is None and result.changes[0].store == file


@slow
def test_a_timer_that_fires_during_slow_searches_is_not_taken_for_them(project):
    result = observe(project, "autosave")
    assert verdict(result) == ("inconclusive", "control-failed", None) and result.changes[0].field == "saved"
