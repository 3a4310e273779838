"""Tells a package that downloads its program, when it is installed or first run."""

import posixpath
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from vendorprobe.corpora.packages.shell import THIN_BYTES, own_code, size_of

if TYPE_CHECKING:
    from vendorprobe.corpora.packages.archive import PackageReader

# Only a program has to suit the processor. Telemetry names the processor too, but saves no reply.
_PROCESSOR = re.compile(r"\barch\b|\bmachine\(\)|\buname\b|\b(x86_64|amd64|arm64|aarch64)\b")
_DOWNLOADS = re.compile(r"(?i)download\w*\(|/releases/download\b|urlretrieve\(|\b(curl|wget) +[-\"'$h]")
_REQUESTS = re.compile(r"\b(fetch|urlopen|axios|got|request)\(|\b(https?|axios|requests|httpx)['\")]*\.(get|stream)\(")
_SAVES = re.compile(r"(?i)createWriteStream|chmod|\bextract\w*\(|unzip|\btar\b|['\"]wb['\"]")
_RUNS = re.compile(r"child_process|\bsubprocess\b|\bos\.exec|\bexeca\b")
_IMPORT = re.compile(r"""(?:\brequire\(|\bimport\(|\bimport|\bfrom)\s*['"](\.[^'"\n]*)['"]""")
_ENDINGS = ("", ".js", ".cjs", ".mjs", "/index.js")
# Each step is a pass over the archive.
_IMPORT_STEPS = 4


def downloads_its_program(package: "PackageReader") -> bool:
    if (script := package.install_script()) and _fetches_a_program(script + _code_behind(script, package)):
        return True
    code = [entry for entry in own_code(package.entries()) if not re.search(r"\.d\.[cm]?ts$", entry.path)]
    if size_of(code) > THIN_BYTES:
        return False
    launcher = "\n".join(package.texts_at(entry.path for entry in code).values())
    return bool(_RUNS.search(launcher)) and _fetches_a_program(launcher)


def _fetches_a_program(source: str) -> bool:
    downloads = _DOWNLOADS.search(source) or (_REQUESTS.search(source) and _SAVES.search(source))
    return bool(downloads and _PROCESSOR.search(source))


def _code_behind(script: str, package: "PackageReader") -> str:
    """The package's files that the script names, and those that they import."""
    unread = {entry.path for entry in package.entries() if not entry.path.endswith(".json")}
    named: Iterable[str] = re.findall(r"[\w./-]+", script)
    sources: list[str] = []
    for _ in range(_IMPORT_STEPS):
        due = unread & {posixpath.normpath(name + ending) for name in named for ending in _ENDINGS}
        unread -= due
        texts = package.texts_at(due)
        sources += texts.values()
        named = [posixpath.join(posixpath.dirname(at), name) for at in texts for name in _IMPORT.findall(texts[at])]
    return "\n".join(["", *sources])
