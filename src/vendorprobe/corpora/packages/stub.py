"""Tells the stub that holds a package's name after its code has moved to another."""

import re
from typing import TYPE_CHECKING

from vendorprobe.corpora.packages.shell import own_code, size_of

if TYPE_CHECKING:
    from vendorprobe.corpora.packages.archive import PackageReader

# What any package has, whether or not there is anything in it.
_WRAPPING = re.compile(
    r"(src/)?[^/]+\.(dist|egg)-info/.*|PKG-INFO|MANIFEST\.in|setup\.(py|cfg)|pyproject\.toml|package\.json"
    r"|\.\w+ignore|(?i:(readme|licen[cs]e|copying|notice|change(log|s))(\.(md|rst|txt))?)"
)
_DESCRIPTION = r"[^/]+\.dist-info/METADATA|PKG-INFO|package\.json|(?i:readme[^/]*)"
# Room for a notice, and for a file that holds the version.
_CODE_BYTES, _DATA_BYTES = 4_000, 100
_DEFINES = re.compile(r"^\s*(async +)?(def|class) \w+|\bfunction\b[ *\w]*\(|=>|\w\([^()\n]*\) *\{", re.M)
_NOTICE = re.compile(r"(?i)\b(renamed|moved to|deprecated|replaced by|superseded|placeholder|install\b.{1,80} instead)")


def is_stub(package: "PackageReader") -> bool:
    """It holds nothing, or only a few lines that define nothing, with a notice that says why."""
    held = [entry for entry in package.entries() if entry.size and not _WRAPPING.fullmatch(entry.path)]
    if not held:
        return True
    code = own_code(held)
    if not code or size_of(code) > _CODE_BYTES or size_of(held) - size_of(code) > _DATA_BYTES:
        return False
    source = "\n".join(package.texts_at(entry.path for entry in code).values())
    return not _DEFINES.search(source) and any(map(_NOTICE.search, (source, *package.texts(_DESCRIPTION).values())))
