import sys
from pathlib import Path

import pytest

from vendorprobe import load_audit
from vendorprobe.corpora.access import Access
from vendorprobe.experiments.stores import files_in
from vendorprobe.probes.experiment import environment, interpreters


def test_an_installation_that_failed_half_way_is_never_used_and_a_whole_one_is_made_once(project):
    project.audit("")
    visit, made = Access(audit=load_audit(project.root), evidence=project.root).visit("main"), []

    def fill(folder):
        folder.mkdir()
        made.append(folder)
        if len(made) == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        environment.cached(visit, ("recipe",), fill)
    assert not made[0].exists()
    assert [environment.cached(visit, ("recipe",), fill) for _ in range(2)] == made


def test_our_own_python_is_the_first_choice():
    assert interpreters.find(f"3.{sys.version_info.minor}", sqlite_extensions=False).program == Path(sys.executable)


def test_a_link_among_the_stores_is_not_followed(project):
    project.write({"stores/a.json": "{}", "outside.json": "{}"})
    (project.root / "stores/link.json").symlink_to("../outside.json")
    assert list(files_in(project.root / "stores")) == ["a.json"]
