"""Where the shipped audit and the templates are: inside the wheel, or at the root of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "data" if (_PACKAGE / "data" / "audit.toml").exists() else _PACKAGE.parents[1]
AUDIT = ROOT / "audit.toml"
TEMPLATES = ROOT / "templates"
