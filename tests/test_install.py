import json
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support.repository import Repository
from vendorprobe import shipped

SOURCES = ("pyproject.toml", "README.md", "audit.toml", "src", "census", "corpora", "controls", "probes", "templates")


@pytest.mark.slow
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_installed_outside_the_checkout_it_runs_the_shipped_audit(tmp_path, way):
    source = Repository(tmp_path / "source")
    for name in SOURCES:
        copy = shutil.copytree if (shipped.ROOT / name).is_dir() else shutil.copy
        copy(shipped.ROOT / name, source.path / name)
    source.commit({".gitignore": "__pycache__"})
    pip = [sys.executable, "-m", "pip", "-q"]
    requirement = f"git+{source.path.as_uri()}"
    if way == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, source.path], check=True)
        (requirement,) = tmp_path.glob("*.whl")
    subprocess.run(
        [*pip, "install", "--no-deps", "--no-compile", "--target", tmp_path / "site", requirement], check=True
    )
    shutil.rmtree(source.path)

    mirror = Repository(tmp_path / "mirrors" / "ReinerBRO" / "HeLa-Mem")
    mirror.commit({"README.md": "ACL 2026"})
    # -S: the dependencies come from this environment, but not its link to the checkout.
    path = f"import sys; sys.path += [{str(tmp_path / 'site')!r}, {sysconfig.get_path('purelib')!r}]"
    command = [sys.executable, "-S", "-c", f"{path}; from vendorprobe.cli import main; main()"]
    command += ["run", "--json", "--only", "hela-mem-acl", "--mirrors", "mirrors"]
    record = json.loads(subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout)
    assert [row["outcome"] for row in record["results"]] == ["holds"]
