"""An npm tarball, and what its package.json declares."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from vendorprobe.corpora.interface import Checkout
from vendorprobe.corpora.packages.archive import PackageReader, tar_members
from vendorprobe.errors import Unavailable
from vendorprobe.lazy import slow_property

# Where two name the same package, npm heeds the later.
_TABLES = ("peerDependencies", "dependencies", "optionalDependencies")
_ON_INSTALL = ("preinstall", "install", "postinstall")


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
        return {name: str(allowed) for table in _TABLES for name, allowed in self._table(table).items()}

    def optional(self) -> set[str]:
        return self._table("peerDependencies").keys() - self._table("dependencies").keys()

    def install_script(self) -> str:
        scripts = self._manifest.get("scripts")
        # With a binding.gyp it has the source of any build that it downloads.
        if not isinstance(scripts, dict) or any(entry.path == "binding.gyp" for entry in self.entries()):
            return ""
        commands = [str(scripts[name]) for name in _ON_INSTALL if name in scripts]
        called = re.findall(r"\brun(?:-script)? +([\w:.-]+)", "\n".join(commands))
        commands += [str(scripts[name]) for name in called if name in scripts]
        # An installer that is a dependency takes the program's address from the manifest.
        addresses = re.findall(r'"(https?://[^"]+)"', json.dumps(self._manifest | {"scripts": None}))
        return "\n".join([*commands, *addresses]) if commands else ""

    def _table(self, name: str) -> dict[str, Any]:
        if not isinstance(table := self._manifest.get(name) or {}, dict):
            raise self._unreadable()
        return table

    @slow_property
    def _manifest(self) -> dict[str, Any]:
        with suppress(KeyError, ValueError, RecursionError):
            if isinstance(manifest := json.loads(self.texts(r"package\.json")["package.json"]), dict):
                return manifest
        raise self._unreadable()

    def _unreadable(self) -> Unavailable:
        return Unavailable("incomplete", f"The package.json of {self.name} can't be read.")
