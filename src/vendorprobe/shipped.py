"""What this copy of the program is made of: its shipped audit, its templates, and a digest of its code."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
# Inside the wheel, or at the root of a checkout.
ROOT = _PACKAGE / "data" if (_PACKAGE / "data" / "audit.toml").exists() else _PACKAGE.parents[1]
AUDIT = ROOT / "audit.toml"
TEMPLATES = ROOT / "templates"


@cache
def build() -> str:
    """Changes with any edit to the code, its data or the report's templates, whatever the version number says."""
    own = [file for file in _PACKAGE.rglob("*.*") if file.suffix in (".py", ".toml")]
    code = [file for file in own if not file.is_relative_to(_PACKAGE / "data")]
    return digest_of([*sorted(code), *sorted(TEMPLATES.glob("*.j2"))])


def digest_of(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:16]
