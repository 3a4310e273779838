"""What a driver's file declares at its top. It is read without running the file."""

import ast
import threading
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from vendorprobe.experiments import drivers

DRIVERS = Path(drivers.__file__).parent
SHIPPED = sorted(file.stem for file in DRIVERS.glob("[!_]*.py"))
# In early releases of Python 3.11 and 3.12, two threads that parse at once can end in a SystemError.
_parsing = threading.Lock()


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, alias_generator=str.upper)

    # The PyPI package that it drives. None: whatever the claim's corpus is. "": nothing is installed.
    package: str | None = None
    extras: tuple[str, ...] = ()
    requirements: tuple[str, ...] = ()
    # Dependencies that have no wheel. Their build runs at install time, outside the sandbox.
    build: tuple[str, ...] = ()
    settings: dict[str, Any] = Field(default_factory=dict)
    environment: dict[str, str] = Field(default_factory=dict)
    # Whether the engine has a graph, so that a dump without edges is a broken one.
    edges: bool = False
    # What a reader of the result should know about the set-up.
    note: str = ""

    @classmethod
    def of(cls, file: Path) -> Self:
        """Raises ValueError."""
        names = {name.upper() for name in cls.model_fields}
        try:
            with _parsing:
                module = ast.parse(file.read_bytes())
            declared = {
                target.id: ast.literal_eval(node.value)
                for node in module.body
                if isinstance(node, ast.Assign | ast.AnnAssign) and node.value
                for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
                if isinstance(target, ast.Name) and target.id in names
            }
            return cls.model_validate(declared)
        except OSError as error:
            raise ValueError(f"The driver {file.name} can't be read: {error.strerror}.") from None
        except SyntaxError as error:
            raise ValueError(f"The driver {file.name} has a syntax error on line {error.lineno}.") from None
        except (ValueError, ValidationError):
            raise ValueError(
                f"In {file.name}, {', '.join(sorted(names))} must be literals of the right type."
            ) from None
