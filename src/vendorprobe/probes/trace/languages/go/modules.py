"""Where a Go import leads. A module here is a package: the files of one folder."""

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from vendorprobe.probes.trace.languages.interface import Located, Modules, nearest


class GoModules(Modules):
    @cached_property
    def _roots(self) -> dict[str, list[str]]:
        roots: dict[str, list[str]] = {}
        for path, text in self.manifests.items():
            if declared := re.search(r"^module\s+\"?([^\s\"]+)", text, re.MULTILINE):
                roots.setdefault(declared[1], []).append(posixpath.dirname(path))
        return roots

    def locate(self, importer: str, written: str) -> Located:
        own = [name for name in self._roots if written == name or written.startswith(name + "/")]
        for name in sorted(own, key=len, reverse=True):
            inside = written.removeprefix(name).lstrip("/")
            folders = [posixpath.join(root, inside).rstrip("/") for root in self._roots[name]]
            if present := [folder for folder in folders if folder in self.folders]:
                return Located(nearest(importer, present))
        if own:
            return Located()
        if not self._roots and "/" in written and not self.is_library(written):
            # With no go.mod in the corpus, the end of the path is all there is to go by.
            ends = [folder for folder in self.folders if folder and written.endswith("/" + folder)]
            if ends:
                return Located(max(ends, key=len))
        return Located(outside=(written,))

    def files(self, module: str) -> Sequence[str]:
        return [path for path in self.folders.get(module, ()) if not path.endswith("_test.go")]

    def module_of(self, path: str) -> str:
        return posixpath.dirname(path)
