import subprocess

import pytest


@pytest.fixture(autouse=True, scope="session")
def _namespaces():
    if subprocess.run("unshare --map-root-user --net true", shell=True, capture_output=True).returncode:
        pytest.skip("No network namespace can be made here")


@pytest.fixture(scope="session")
def bubblewrap():
    if subprocess.run(
        "bwrap --unshare-all --ro-bind / / --proc /proc true", shell=True, capture_output=True
    ).returncode:
        pytest.skip("bubblewrap can't run here")
