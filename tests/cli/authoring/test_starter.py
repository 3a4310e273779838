import pytest

from vendorprobe import VendorprobeError, load_audit
from vendorprobe.cli.authoring.lint import lint_audit
from vendorprobe.cli.authoring.starter import start_audit


def test_a_new_audit_runs_at_once_with_its_workflow_beside_it(project):
    assert project.cli("init", ".").returncode == 0
    assert "schedule" in (project.root / ".github/workflows/vendorprobe.yml").read_text()
    assert lint_audit(load_audit(project.root)) == []
    assert [answer.status for answer in project.run().answers] == ["supported", "supported"]


def test_it_starts_from_real_repositories_whatever_they_are_called(project, repository, monkeypatch):
    repository.commit({"Readme.rst": "This repository sends telemetry."})
    odd = repository.path.rename(repository.path.with_name('repository"'))
    monkeypatch.chdir(odd.parent)
    start_audit(project.root, [odd.as_uri(), odd.name])
    record = project.run()
    assert [row.outcome for row in record.results] == ["holds", "holds", "measured", "measured"]
    assert len(record.audit.vendors) == 2


@pytest.mark.parametrize("existing", ["audit.toml", ".github/workflows/vendorprobe.yml"])
def test_it_overwrites_nothing(project, existing):
    project.write({existing: "mine"})
    with pytest.raises(VendorprobeError, match="overwrites nothing"):
        start_audit(project.root, [])
    assert [file.read_text() for file in project.root.rglob("*") if file.is_file()] == ["mine"]


def test_it_leaves_an_existing_gitignore_alone(project):
    project.write({".gitignore": "mine"})
    assert "audit.toml" in start_audit(project.root, [])
    assert (project.root / ".gitignore").read_text() == "mine"


def test_a_bad_address_writes_nothing(project):
    with pytest.raises(VendorprobeError, match="must be an https"):
        start_audit(project.root, ["ext::sh -c id"])
    assert not list(project.root.iterdir())
