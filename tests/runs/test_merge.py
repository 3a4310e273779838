import shutil

import pytest

from tests.support.web import html
from vendorprobe import VendorprobeError, load_audit, run_audit
from vendorprobe.reports.markdown import render_report
from vendorprobe.runs.merge import merge_shards


@pytest.fixture
def shards(project, web, github):
    corpora = {name: web.page(f"/{name}") for name in "abc"}
    web.pages |= {f"/{name}": html(f"memory {name}") for name in corpora}
    owners = {name: f'kind = "github"\norg = "{name}"\n' for name in "xy"}
    text = "".join(f"[corpora.{name}]\n{keys}" for name, keys in (corpora | owners).items())
    for probe, names in (("count", corpora), ("search", owners)):
        text += f'[claims.{probe}]\nsays = "So."\nprobe = "{probe}"\ncorpus = {list(names)}\nterms = ["memory"]\n'
    project.audit(text)
    return [project.reports / project.run(shard=(index, 3)).id for index in (1, 2, 3)]


def test_merged_shards_are_the_record_of_a_single_run_and_verify_offline(project, web, shards):
    merged, single = merge_shards(shards[::-1], project.root / "merged", render_report), project.run()
    times = {"id", "started", "finished"}
    assert merged.model_dump(exclude=times) == single.model_dump(exclude=times)
    web.shutdown()
    for shard in shards:
        shutil.rmtree(shard)
    assert project.cli("verify", project.root / "merged" / merged.id).returncode == 0


def test_code_searches_share_a_shard(project, shards):
    searches = [sum(row.claim == "search" for row in project.run(shard=(n, 3)).results) for n in (1, 2, 3)]
    assert sorted(searches) == [0, 0, 2]


def test_missing_repeated_and_mismatched_shards_are_refused(project, shards):
    whole = project.reports / project.run().id
    other_count = project.reports / project.run(shard=(3, 4)).id
    project.write({"audit.toml": (project.root / "audit.toml").read_text().replace("So.", "Thus.")})
    edited = project.reports / project.run(shard=(3, 3)).id
    cases = {"3/3 is missing": [], "repeated": [shards[1]], "not a shard": [whole], "number": [other_count]}
    for cause, last in (cases | {"differ in audit": [edited]}).items():
        with pytest.raises(VendorprobeError, match=cause):
            merge_shards([*shards[:2], *last], project.root / "merged", render_report)
    assert not (project.root / "merged").exists()


@pytest.mark.parametrize(("written", "downloaded"), [("shards/deep", None), ("reports", "temp/artifacts")])
def test_a_merged_run_finds_the_audits_folder_wherever_its_shards_lay(project, tmp_path, written, downloaded):
    project.write({"docs/a.md": "memory", "../audit.toml": 'title = "Another"', "../temp/audit.toml": "not TOML"})
    project.claim('probe = "files"')
    out = project.root / written
    for index in (1, 2):
        run_audit(load_audit(project.root), out, shard=(index, 2))
    if downloaded:
        out = out.rename(tmp_path / downloaded)
    merged = merge_shards(list(out.glob("2*")), project.reports, render_report)
    assert merged.home == "../.."
    assert project.cli("verify", project.reports / merged.id, cwd="/").returncode == 0
