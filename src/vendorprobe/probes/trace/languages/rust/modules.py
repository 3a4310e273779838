"""Where a Rust path leads: a module is a file, placed by the layout that Cargo expects."""

import posixpath
import re
from functools import cached_property

from vendorprobe.probes.trace.languages.interface import Located, Modules, nearest

ROOTS = ("lib.rs", "main.rs")


class RustModules(Modules):
    @cached_property
    def _crates(self) -> dict[str, list[str]]:
        crates: dict[str, list[str]] = {}
        for path, text in self.manifests.items():
            folder = posixpath.dirname(path)
            for section in re.findall(r"^\[(?:package|lib)\]((?:\n(?!\[).*)*)", text.replace("\r", ""), re.MULTILINE):
                settings = dict(re.findall(r'^(name|path)\s*=\s*"([^"]+)"', section, re.MULTILINE))
                root = posixpath.normpath(posixpath.join(folder, settings.get("path", "src/lib.rs")))
                if "name" in settings and root in self.paths:
                    crates.setdefault(settings["name"].replace("-", "_"), []).append(root)
        return crates

    def locate(self, importer: str, written: str) -> Located:
        module: str | None = importer
        for name in written.split("::"):
            if module is None:
                break
            if name == "crate":
                module = self._root(module)
            elif name == "super":
                module = self._outer(module)
            elif name != "self":
                module = self.inner(module, name) or self._first(posixpath.dirname(module), name)
        return Located(module)

    def inner(self, module: str, name: str) -> str | None:
        folder, file = posixpath.split(module)
        return self._first(folder if file in (*ROOTS, "mod.rs") else module.removesuffix(".rs"), name)

    def undeclared(self, importer: str, name: str) -> Located | None:
        if name in self._crates:
            return Located(nearest(importer, self._crates[name]))
        if inner := self.inner(importer, name):
            return Located(inner)
        return None

    def _first(self, folder: str, name: str) -> str | None:
        candidates = (posixpath.join(folder, f"{name}.rs"), posixpath.join(folder, name, "mod.rs"))
        return next((path for path in candidates if path in self.paths), None)

    def _root_in(self, folder: str) -> str | None:
        return next((path for root in ROOTS if (path := posixpath.join(folder, root)) in self.paths), None)

    def _root(self, module: str) -> str | None:
        if posixpath.basename(module) in ROOTS:
            return module
        folder = module
        while folder:
            folder = posixpath.dirname(folder)
            if root := self._root_in(folder):
                return root
        return None

    def _outer(self, module: str) -> str | None:
        folder = posixpath.dirname(module.removesuffix("/mod.rs"))
        return self._first(*posixpath.split(folder)) or self._root_in(folder)
