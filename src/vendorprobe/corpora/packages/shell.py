"""Tells a package that is only a launcher or a shell, whose code is in the packages that it depends on."""

import re
from collections.abc import Callable, Mapping, Sequence

from vendorprobe.corpora.interface import Entry

_CODE = re.compile(r"\.(py|[cm]?[jt]sx?|so|pyd|dylib|dll|node|wasm|exe|jar)$|(^|/)(bin|scripts)/[^/.]+$")
_PLATFORM = re.compile(r"(linux|darwin|macos|win32|windows)[-_](x64|x86|amd64|arm|aarch64|ia32)")
# A launcher finds a program, passes its arguments on, and says what to do if there is none.
_THIN_BYTES = 12_000
_PASSES_ON = r"from\s+{0}[\w.]*\s+import\s+\*|(module\.exports\s*=\s*require\(|export\s+\*\s+from\s*)['\"]{0}"


def homes(
    name: str, entries: Sequence[Entry], required: Mapping[str, str], texts: Callable[[str], Mapping[str, str]]
) -> list[str]:
    """The dependencies that hold its code, if it has next to none of its own. `texts` reads files by a pattern."""
    if builds := [each for each in required if _PLATFORM.search(each) and _is_kin(name, each)]:
        return builds
    code = own_code(entries)
    if (size := sum(entry.size or 0 for entry in code)) > _THIN_BYTES or not required:
        return []
    if size == 0:
        return list(required)
    source = "\n".join(texts("|".join(re.escape(entry.path) for entry in code)).values())
    return [each for each in required if _extends(name, each) or re.search(_PASSES_ON.format(_spelled(each)), source)]


def own_code(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if _CODE.search(entry.path) and entry.path != "setup.py" and entry.size]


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
