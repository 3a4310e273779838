"""What this copy of the program is made of: its shipped audit, its templates, and a digest of its code."""

import hashlib
import os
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
    code: list[str] = []
    for folder, folders, names in os.walk(_PACKAGE):
        folders[:] = [name for name in folders if name != "__pycache__" and (folder, name) != (str(_PACKAGE), "data")]
        code += [f"{folder}/{name}" for name in names if name.endswith((".py", ".toml"))]
    return digest_of([*map(Path, sorted(code)), *sorted(TEMPLATES.glob("*.j2"))])


def digest_of(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:16]
