"""Tells a package that is only a launcher, a shell or a front, whose code is in the packages that it depends on."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from packaging.utils import canonicalize_version

from vendorprobe.corpora.interface import Entry

if TYPE_CHECKING:
    from vendorprobe.corpora.packages.archive import PackageReader

# The dependencies that hold one part of a package's code. Any one will do: several are builds for different platforms.
Home = tuple[str, ...]

_CODE = re.compile(r"\.(py|[cm]?[jt]sx?|so|pyd|dylib|dll|node|wasm|exe|jar)$|(^|/)(bin|scripts)/[^/.]+$")
_PLATFORM = re.compile(
    r"(linux(musl)?|darwin|macos|win32|windows|android|bsd|sunos|aix|harmony|wasi)[-_]"
    r"(x64|x86|amd64|arm|aarch64|ia32|ppc|s390|riscv|loong|mips|universal|64|32)|wasm32"
)
# A launcher finds a program, passes its arguments on, and says what to do if there is none.
THIN_BYTES = 12_000
_PASSES_ON = r"from\s+{0}[\w.]*\s+import\s+\*|(module\.exports\s*=\s*require\(|export\s+\*\s+from\s*)['\"]{0}"


def homes(package: "PackageReader") -> list[Home]:
    required, optional = package.requirements(), package.optional()
    builds = [each for each in required if is_build(package.name, each)]
    # A row names only the first few.
    builds.sort(key=lambda each: not re.search(r"(linux|darwin|macos)[-_](x64|x86|amd64|arm64|aarch64)", each))
    # What is named after it and released with it is a part of it, however much code it has of its own.
    parts = [
        each
        for each, allowed in required.items()
        if each not in (*optional, *builds) and _extends(package.name, each) and _pins(allowed, str(package.version))
    ]
    if builds:
        return [tuple(builds), *((each,) for each in parts)]
    behind = _behind_a_shell(package, required)
    behind = [each for each in behind if each not in optional] or behind
    return [(each,) for each in required if each in parts or each in behind]


def is_build(name: str, other: str) -> bool:
    return bool(_PLATFORM.search(other)) and _is_kin(name, other)


def own_code(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if _CODE.search(entry.path) and entry.path != "setup.py" and entry.size]


def size_of(entries: Sequence[Entry]) -> int:
    return sum(entry.size or 0 for entry in entries)


def _behind_a_shell(package: "PackageReader", required: Mapping[str, str]) -> list[str]:
    """The dependencies that it passes on to, if it has next to no code."""
    code = own_code(package.entries())
    if size_of(code) > THIN_BYTES or not required:
        return []
    if not code:
        return list(required)
    source = "\n".join(package.texts_at(entry.path for entry in code).values())
    return [e for e in required if _extends(package.name, e) or re.search(_PASSES_ON.format(_spelled(e)), source)]


def _pins(allowed: str, version: str) -> bool:
    return canonicalize_version(allowed.lstrip("= ")) == canonicalize_version(version)


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", name.lower())


def _is_kin(name: str, other: str) -> bool:
    return _words(name)[0] == _words(other)[0] or _words(name)[-1] in _words(other)


def _extends(name: str, other: str) -> bool:
    """As `name-core` or `@name/cli` does. A plug-in's name extends that of what it depends on, not the reverse."""
    own = _words(name)
    is_scoped_alike = name.startswith("@") and _words(other) == [own[0], "core"]
    return _words(other)[: len(own)] == own or is_scoped_alike


def _spelled(name: str) -> str:
    return "@?" + "[-_./]".join(_words(name))
