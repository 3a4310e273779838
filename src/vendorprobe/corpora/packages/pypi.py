"""The `pypi` corpus: a wheel or an sdist, downloaded with the user's pip settings, and never built."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version
from pydantic import AfterValidator

from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.packages.distributions import Distribution, best, distributions, download
from vendorprobe.corpora.packages.downloads import fetch_package, pinned_digest, pinned_version, sha256_of
from vendorprobe.corpora.packages.kind import PackageCorpus, not_on_registry, once
from vendorprobe.corpora.packages.python_package import PythonPackage
from vendorprobe.corpora.versions import in_order
from vendorprobe.errors import Unavailable

# pip takes a requirement with one of these endings for a file, and builds it.
_ARCHIVE = re.compile(r"\.(whl|zip|tar|t?gz|t?bz2?|t?xz|t?lz|lzma)$", re.I)


def _name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?", name) or _ARCHIVE.search(name):
        raise ValueError("must be a package's name alone. A release goes in `version`.")
    return name


def _version(version: str) -> str:
    try:
        if not _ARCHIVE.search(version):
            return str(Version(version))
    except InvalidVersion:
        pass
    raise ValueError('must be one exact release, such as "2.1.0". Leave it out for the newest.')


class PypiCorpus(PackageCorpus):
    offers = frozenset({"documents", "package", "releases"})

    kind: Literal["pypi"]
    name: Annotated[str, AfterValidator(_name)]
    version: Annotated[str, AfterValidator(_version)] | None = None

    def surface(self) -> str:
        return f"PyPI package {self.name}"

    def package(self, visit: Visit) -> PythonPackage:
        version = _version(pinned_version(visit.pin)) if visit.pin else self.version or self.releases(visit)[-1]
        file = fetch_package(
            visit,
            download=lambda folder: self._download(visit, version, folder / "package"),
            identity=lambda: best(self._files_of(visit, version)).sha256,
        )
        return PythonPackage(file, self.name, version)

    def releases(self, visit: Visit) -> list[str]:
        if self.version:
            self._files_of(visit, self.version)
        if releases := in_order(map(str, self._current(visit)), Version, self.version):
            return releases
        raise Unavailable("gone", f"Every release of {self.name} has been yanked. Name one in `version`.")

    def dependency(self, name: str, allowed: str, visit: Visit) -> Self:
        try:
            other, specifier = type(self)(kind=self.kind, name=name), SpecifierSet(allowed)
        except (InvalidSpecifier, ValueError):
            raise not_on_registry(name) from None
        # As pip does, this takes a yanked release only for a range that names exactly one.
        is_exact = any(each.operator in ("==", "===") and "*" not in each.version for each in specifier)
        offered = {file.version for file in other._files(visit)} if is_exact else other._current(visit)
        if newest := max(specifier.filter(offered), default=None):
            return other.at(str(newest))
        raise Unavailable("gone", f"No release of {name} on the index is within {allowed or 'reach'}.")

    def _current(self, visit: Visit) -> set[Version]:
        return {file.version for file in self._files(visit) if not file.is_yanked}

    def _listed(self, visit: Visit) -> list[Distribution]:
        if files := once(visit, (self.kind, self.name), lambda: distributions(visit, self.name)):
            return files
        raise Unavailable("gone", f"No release of {self.name} is on the Python package index. Check `name`.")

    def _files(self, visit: Visit) -> list[Distribution]:
        return self._by_then(visit, self._listed(visit))

    def _files_of(self, visit: Visit, version: str) -> list[Distribution]:
        if files := [file for file in self._listed(visit) if file.version == Version(version)]:
            return self._by_then(visit, files)
        raise Unavailable("gone", f"{self.name} has no release {version} on the index. Check `version`.")

    def _by_then(self, visit: Visit, files: list[Distribution]) -> list[Distribution]:
        if (cutoff := visit.settings.cutoff) is None:
            return files
        if files := [file for file in files if file.uploaded and file.uploaded.timestamp() < cutoff.timestamp()]:
            return files
        raise Unavailable("no-past", f"The index dates no such release of {self.name} by {visit.settings.as_of}.")

    def _download(self, visit: Visit, version: str, target: Path) -> None:
        file = best(self._files_of(visit, version), pinned_digest(visit))
        download(visit, file, target)
        if file.sha256 and file.sha256.lower() != sha256_of(target):
            raise Unavailable("error", f"{file.filename} does not have the digest that the index lists. Run again.")
