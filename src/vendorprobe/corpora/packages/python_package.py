"""A wheel or an sdist, and what its metadata declares."""

import re
import shlex
import tomllib
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from email.parser import HeaderParser
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from vendorprobe.corpora.interface import Checkout
from vendorprobe.corpora.packages.archive import Member, PackageReader, tar_members, zip_members
from vendorprobe.errors import Unavailable
from vendorprobe.lazy import slow_property

SDIST = "The release has no wheel, so its sdist was read, without building it."


class PythonPackage(PackageReader):
    """All that it says comes from the file alone, so a replay from the cache says the same."""

    def __init__(self, file: Path, name: str, version: str) -> None:
        super().__init__(file, name, version, zip_members if zipfile.is_zipfile(file) else tar_members)
        wheel = "".join(self.texts(r"[^/]+\.dist-info/WHEEL").values())
        self.is_wheel = any(re.match(r"[^/]+\.dist-info/", entry.path) for entry in self.entries())
        if not self.is_wheel:
            # It gets no command, since pip can't download an sdist without running its code.
            self.notes = (SDIST,)
            if self._members is zip_members:
                self._members = _zipped_sdist_members
                del self._entries
            return
        folder = f"{name}-{version}"
        self.checkout = Checkout(f"{folder}/files")
        self.command = (
            f"pip download --no-deps --only-binary :all: --ignore-requires-python{_target_options(wheel)}"
            f" -d {folder} '{name}=={version}' && python3 -m zipfile -e {folder}/*.whl {folder}/files"
        )

    def folder_as_dependency(self) -> str:
        return "" if self.is_wheel else f"{self.name}-{self.version}/"

    def requirements(self) -> dict[str, str]:
        """Of a package that is named twice, the range that holds without an extra or a marker, else the first."""
        ranges: dict[str, str] = {}
        for each in sorted(self._parsed, key=lambda each: each.marker is not None):
            ranges.setdefault(canonicalize_name(each.name), f"@ {each.url}" if each.url else str(each.specifier))
        ranges.pop(canonicalize_name(self.name), None)
        return ranges

    def optional(self) -> set[str]:
        needed = (each for each in self._parsed if not re.search(r"\bextra\b", str(each.marker)))
        return self.requirements().keys() - {canonicalize_name(each.name) for each in needed}

    def install_script(self) -> str:
        return "" if self.is_wheel else "python setup.py"

    @slow_property
    def _parsed(self) -> list[Requirement]:
        try:
            return [Requirement(line) for line in self._declared()]
        except InvalidRequirement:
            raise Unavailable("incomplete", f"{self.name} declares a dependency that can't be parsed.") from None

    def _declared(self) -> list[str]:
        texts = self.texts(r"[^/]+\.dist-info/METADATA|PKG-INFO").values()
        metadata = HeaderParser().parsestr(next(iter(texts), ""))
        if (lines := metadata.get_all("Requires-Dist", [])) or self.is_wheel:
            return [" ".join(str(line).split()) for line in lines]
        # An older sdist keeps them elsewhere.
        for text in self.texts(r"(src/)?[^/]+\.egg-info/requires\.txt").values():
            return [line for line in text.splitlines() if line.strip() and not line.startswith("[")]
        needs_build = Unavailable("incomplete", f"Only a build of {self.name} would say what it depends on.")
        with suppress(KeyError, TypeError, AttributeError, tomllib.TOMLDecodeError):
            project = tomllib.loads(self.texts(r"pyproject\.toml")["pyproject.toml"])["project"]
            if "dependencies" in project.get("dynamic", ()):
                raise needs_build
            extras = project.get("optional-dependencies", {}).values()
            if lines := [*project.get("dependencies", ()), *(line for extra in extras for line in extra)]:
                return lines
        if any("install_requires" in text for text in self.texts(r"setup\.(py|cfg)").values()):
            raise needs_build
        return []


def _zipped_sdist_members(file: Path) -> Iterator[Member]:
    for entry, content in zip_members(file):
        yield entry._replace(path=entry.path.partition("/")[2] or entry.path), content


def _target_options(wheel: str) -> str:
    """What makes pip take this very wheel on any machine."""
    tag = re.search(r"^Tag: ([a-z]{2})(\d\d*)-(\w+)-(\w+)", wheel, re.M)
    if tag is None or (tag[1], tag[4]) == ("py", "any"):
        return ""
    options = ["--implementation", tag[1], "--python-version", tag[2], "--abi", tag[3], "--platform", tag[4]]
    return f" {shlex.join(options)}"
