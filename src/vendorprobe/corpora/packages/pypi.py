"""The `pypi` corpus: a wheel, downloaded with the user's pip settings. Never an sdist, whose build pip would run."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated, Literal

from packaging.version import InvalidVersion, Version
from pydantic import AfterValidator

from vendorprobe.corpora import programs
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.interface import Checkout, CorpusKind
from vendorprobe.corpora.packages.archive import PackageReader, fetch_package, pinned_version, zip_members
from vendorprobe.errors import Unavailable, unreachable

_HOST = "the Python package index"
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


class PypiCorpus(CorpusKind):
    offers = frozenset({"documents", "package"})
    family = "Packages"
    has_past = True

    kind: Literal["pypi"]
    name: Annotated[str, AfterValidator(_name)]
    version: Annotated[str, AfterValidator(_version)] | None = None

    def surface(self) -> str:
        return f"PyPI package {self.name}"

    def reader(self, visit: Visit) -> PackageReader:
        # Asked for a bare name, pip would settle for the newest release that has a wheel for this machine.
        version = _version(pinned_version(visit.pin)) if visit.pin else self.version or self._releases(visit)[0]
        file = fetch_package(visit, lambda folder: self._download(visit, version, folder))
        reader = PackageReader(file, version, zip_members)
        folder = f"{self.name}-{version}"
        reader.checkout = Checkout(f"{folder}/files")
        reader.command = (
            f"pip download --no-deps --only-binary :all: --ignore-requires-python -d {folder} '{self.name}=={version}'"
            f" && python3 -m zipfile -e {folder}/*.whl {folder}/files"
        )
        return reader

    def _releases(self, visit: Visit, *, dated: bool = True) -> list[str]:
        """Newest first."""
        reply = _pip(visit, "index", "versions", "--json", *(_cutoff(visit) if dated else ()), self.name)
        if reply.ok:
            return [_version(version) for version in json.loads(reply.stdout)["versions"]]
        if dated and visit.settings.as_of and self._releases(visit, dated=False):
            raise self._no_past(visit)
        raise Unavailable("gone", f"No release of {self.name} is on the Python package index. Check `name`.")

    def _download(self, visit: Visit, version: str, folder: Path) -> None:
        options = ["--no-deps", "--only-binary", ":all:", "--progress-bar", "raw", "--dest", str(folder)]
        if _pip(visit, "download", *options, *_cutoff(visit), f"{self.name}=={version}").ok:
            return
        if Version(version) not in map(Version, self._releases(visit)):
            if visit.settings.as_of and Version(version) in map(Version, self._releases(visit, dated=False)):
                raise self._no_past(visit)
            raise Unavailable("gone", f"{self.name} has no release {version} on the index. Check `version`.")
        raise Unavailable(
            "error",
            f"pip got no wheel of {self.name} {version} for this machine, and fetching an sdist would run its code. "
            "Use a `git` or `folder` corpus, or another `version`.",
        )

    def _no_past(self, visit: Visit) -> Unavailable:
        return Unavailable("no-past", f"The index dates no such release of {self.name} by {visit.settings.as_of}.")


def _cutoff(visit: Visit) -> tuple[str, ...]:
    return ("--uploaded-prior-to", visit.settings.cutoff.isoformat()) if visit.settings.cutoff else ()


def _pip(visit: Visit, *args: str) -> programs.Reply:
    # -P: a pip.py in the current folder is not pip. -vv: only then does pip say that the index answered 403 or 503.
    command = [sys.executable, "-P", "-m", "pip", *args, "--ignore-requires-python", "--no-input"]
    command += ["--disable-pip-version-check", "--retries", "1", "--timeout", str(visit.settings.timeout / 2)]
    reply = programs.call([*command, "-vv"], visit, _HOST)
    # With one index down, pip carries on with the others and may settle for an old release.
    faults = re.findall(r"^\s*Could not fetch URL \S+ (?!404)(.*)", reply.stdout, re.M)
    if faults or not reply.ok:
        programs.Reply(False, "", "\n".join(faults) + ("" if reply.ok else reply.stderr)).raise_for_host(_HOST)
    if faults:
        raise unreachable(_HOST)
    return programs.Reply(reply.ok, "".join(re.findall(r'^\{"name".*', reply.stdout, re.M)), reply.stderr)
