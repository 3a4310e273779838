"""Where an import leads in TypeScript or JavaScript: relative paths, `tsconfig` aliases and workspace packages."""

import posixpath
import re
from functools import cached_property

from vendorprobe.probes.trace.languages.interface import Located, Modules, nearest

SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
# A `tsconfig` may hold comments and trailing commas, so it is searched and not parsed.
ALIAS = re.compile(r'"([^"]+)"\s*:\s*\[\s*"([^"]+)"')
PATHS = re.compile(r'"paths"\s*:\s*\{([^}]*)\}')
DATA = re.compile(r"\.(json|css|scss|svg|png|md|txt|html|ya?ml)$")


def _setting(manifest: str, key: str) -> str:
    found = re.search(rf'"{key}"\s*:\s*"([^"]*)"', manifest)
    return found[1] if found else ""


class TypeScriptModules(Modules):
    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        packages: dict[str, list[str]] = {}
        for path, text in self.manifests.items():
            if posixpath.basename(path) == "package.json":
                packages.setdefault(_setting(text, "name"), []).append(path)
        return packages

    def locate(self, importer: str, written: str) -> Located:
        if DATA.search(written) and written.startswith("."):
            return Located(outside=("builtins",))
        if written.startswith("."):
            return Located(self._file(posixpath.dirname(importer), written))
        if aliased := self._aliased(importer, written):
            return Located(aliased)
        names = written.removeprefix("node:").split("/")
        if names[0] in ("@", "~", "#", "src") or written.startswith("#"):
            return Located(self._above(importer, "/".join(names[1:]) or written[1:]))
        if written.startswith("@"):
            names[:2] = ["/".join(names[:2])]
        if names[0] in self._packages and not self.is_library(names[0]):
            return Located(self._in_package(nearest(importer, self._packages[names[0]]), "/".join(names[1:])))
        return Located(outside=tuple(names))

    def _file(self, folder: str, written: str) -> str | None:
        path = posixpath.normpath(posixpath.join(folder, written))
        stem = re.sub(r"\.[cm]?[jt]sx?$", "", path)
        stems = (stem, posixpath.normpath(f"{path}/index"), f"{stem}.d")
        candidates = (path, *(each + suffix for each in stems for suffix in SUFFIXES))
        return next((candidate for candidate in candidates if candidate in self.paths), None)

    def _aliased(self, importer: str, written: str) -> str | None:
        for path in sorted(self.manifests, key=lambda each: (-len(each), each)):
            folder, name = posixpath.split(path)
            if name == "package.json" or not importer.startswith(folder):
                continue
            text = self.manifests[path]
            base = _setting(text, "baseUrl")
            for pattern, target in ALIAS.findall(" ".join(PATHS.findall(text))):
                prefix = pattern.removesuffix("*")
                if written == pattern or (pattern.endswith("*") and written.startswith(prefix)):
                    filled = target.replace("*", written.removeprefix(prefix))
                    if found := self._file(posixpath.join(folder, base), filled):
                        return found
            if base and not self.is_library(written) and (found := self._file(posixpath.join(folder, base), written)):
                return found
        return None

    def _above(self, importer: str, written: str) -> str | None:
        """A customary alias whose definition is not in the corpus."""
        folder = importer
        while folder:
            folder = posixpath.dirname(folder)
            if found := self._file(folder, written) or self._file(folder, f"src/{written}"):
                return found
        return None

    def _in_package(self, manifest: str, inside: str) -> str | None:
        """The manifest names what the build makes, and the corpus mostly holds the source of that."""
        written = inside or _setting(self.manifests[manifest], "main") or "index"
        source = re.sub(r"^(\./)?(dist|build|lib|out)/", "", written)
        for candidate in (f"src/{source}", source, written, f"src/{inside or 'index'}"):
            if found := self._file(posixpath.dirname(manifest), candidate):
                return found
        return None
