"""An npm tarball, and what its package.json declares."""

import json
from pathlib import Path

from vendorprobe.corpora.interface import Checkout
from vendorprobe.corpora.packages.archive import PackageReader, tar_members
from vendorprobe.errors import Unavailable

# Where two name the same package, npm heeds the later.
_TABLES = ("peerDependencies", "dependencies", "optionalDependencies")


class NodePackage(PackageReader):
    def __init__(self, file: Path, name: str, version: str) -> None:
        super().__init__(file, name, version, tar_members)
        folder = f"{name.lstrip('@').replace('/', '-')}-{version}"
        self.checkout = Checkout(folder)
        self.command = (
            f"npm pack --ignore-scripts {name}@{version} && mkdir -p {folder}"
            f" && tar -xzf {folder}.tgz --strip-components 1 -C {folder}"
        )

    def folder_as_dependency(self) -> str:
        return f"node_modules/{self.name}/"

    def requirements(self) -> dict[str, str]:
        try:
            manifest = json.loads(self.texts(r"package\.json")["package.json"])
            return {name: str(allowed) for table in _TABLES for name, allowed in (manifest.get(table) or {}).items()}
        except (KeyError, ValueError, AttributeError, RecursionError):
            raise Unavailable("incomplete", f"The package.json of {self.name} can't be read.") from None
