"""Where a Python import leads, without knowing `sys.path`."""

import posixpath
from functools import cached_property

from vendorprobe.probes.trace.languages.interface import Located, Modules, nearest
from vendorprobe.probes.trace.languages.python.idioms import IDIOMS

INIT = "__init__.py"


class PythonModules(Modules):
    @cached_property
    def _roots(self) -> dict[str, list[str]]:
        """For each name, the folders that hold a module or a package of that name."""
        roots: dict[str, dict[str, None]] = {}
        for path in sorted(self.paths):
            parts = path.removesuffix(".py").split("/")
            for depth, name in enumerate(parts):
                roots.setdefault(name, {})["/".join(parts[:depth])] = None
        return {name: list(folders) for name, folders in roots.items()}

    def locate(self, importer: str, written: str) -> Located:
        if not written:
            return Located(importer)
        names = [name for name in written.split(".") if name]
        if dots := len(written) - len(written.lstrip(".")):
            folder = importer
            for _ in range(dots):
                folder = posixpath.dirname(folder)
            return Located(self._descend(folder, names))
        roots = [root for root in self._roots.get(names[0], ()) if self._may_be_on_path(root, names[0], importer)]
        found = [module for root in roots if (module := self._descend(root, names)) not in (None, importer)]
        # A folder with no `__init__.py` is a package only where no real one has its name.
        if real := [each for each in found if each and each.endswith(".py")] or [each for each in found if each]:
            return Located(nearest(importer, real))
        packages = [posixpath.join(root, names[0], "") for root in roots]
        if any(package + INIT in self.paths or importer.startswith(package) for package in packages):
            return Located()
        # The corpus may be the package's own folder, whose name no path shows.
        if INIT in self.paths and not self._is_taken(names[0]) and names[1:] and (own := self._descend("", names[1:])):
            return Located(own)
        return Located(outside=tuple(names))

    def inner(self, module: str, name: str) -> str | None:
        if module.endswith(".py") and posixpath.basename(module) != INIT:
            return None
        return self._descend(module.removesuffix(INIT).rstrip("/"), [name])

    def _is_taken(self, name: str) -> bool:
        return name in IDIOMS.standard or self.is_library(name)

    def _may_be_on_path(self, root: str, name: str, importer: str) -> bool:
        above = not root or importer.startswith(root + "/")
        in_package = posixpath.join(root, INIT) in self.paths
        if self._is_taken(name):
            whole = {posixpath.join(root, name, INIT), posixpath.join(root, name + ".py")}
            return above and not in_package and not self.paths.isdisjoint(whole)
        return above or not in_package

    def _descend(self, folder: str, names: list[str]) -> str | None:
        path = posixpath.join(folder, *names)
        for candidate in (posixpath.join(path, INIT), path + ".py"):
            if candidate in self.paths:
                return candidate
        parent, name = posixpath.split(path)
        return path if not path or parent in self._roots.get(name, ()) else None
