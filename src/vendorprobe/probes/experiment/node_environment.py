"""An npm package with its dependencies, cached by the pinned tarball. No script of theirs is run."""

import json
import shutil
from pathlib import Path

from vendorprobe.corpora import programs
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.packages.node_package import NodePackage
from vendorprobe.errors import Unavailable
from vendorprobe.probes.experiment.environment import cached
from vendorprobe.probes.experiment.logs import tail

_HOST = "the npm registry"


def install(visit: Visit, package: NodePackage) -> Path:
    """The folder that holds its node_modules."""
    return cached(visit, (package.file.name, "npm"), lambda folder: _install(visit, package, folder))


def _install(visit: Visit, package: NodePackage, folder: Path) -> None:
    visit.progress.say(f"Installing {package.name}")
    folder.mkdir(parents=True)
    shutil.copy(package.file, folder / "package.tgz")
    (folder / "package.json").write_text(json.dumps({"dependencies": {package.name: "file:package.tgz"}}))
    # Without git, since npm prepares a dependency from a repository by running its scripts.
    options = ["--ignore-scripts", f"--git={shutil.which('false')}", "--omit=dev", "--package-lock", "--bin-links"]
    options += ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=http", f"--prefix={folder}"]
    reply = programs.call(["npm", "install", *options], visit, _HOST, patience=900)
    if not reply.ok:
        reply.raise_for_host(_HOST)
        said = "\n".join(line for line in reply.stderr.splitlines() if not line.startswith("npm http"))
        raise Unavailable("error", f"{package.name} could not be installed. The end of the log: {tail(said)}")
    packages = json.loads((folder / "package-lock.json").read_text())["packages"]
    versions = {
        place.removeprefix("node_modules/"): facts["version"]
        for place, facts in packages.items()
        if place and "version" in facts and (folder / place).exists()
    }
    (folder / "versions.json").write_text(json.dumps(versions))
    # The engine can read this folder, and these two name the registry, perhaps with a password.
    for lock in ("package-lock.json", "node_modules/.package-lock.json"):
        (folder / lock).unlink(missing_ok=True)


def versions(folder: Path) -> dict[str, str]:
    """What was installed."""
    return dict(json.loads((folder / "versions.json").read_text()))
