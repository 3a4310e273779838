"""Where a report's templates run. With any template of a user's among them, that is a sandbox."""

import traceback
from collections.abc import Callable
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import BaseModel

from vendorprobe import shipped
from vendorprobe.errors import VendorprobeError
from vendorprobe.reports import chains, glossary, wording
from vendorprobe.reports.bytecode import Bytecode

# A model's own methods can open files, and so can a path's.
_MODEL_METHODS = frozenset(dir(BaseModel))


class Templates(Environment):
    """Made by `templates_for`."""

    def __init__(self, overrides: Path | None, finalize: Callable[[Any], str], autoescape: bool) -> None:
        folders = [root / part for root in filter(None, (overrides, shipped.TEMPLATES)) for part in ("site", "")]
        super().__init__(
            loader=FileSystemLoader(folders, encoding="utf-8-sig"),
            # Code that was compiled outside the sandbox lacks its checks.
            bytecode_cache=None if overrides else Bytecode(shipped.TEMPLATES, autoescape),
            undefined=StrictUndefined,
            finalize=finalize,
            autoescape=autoescape,
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self._overrides = overrides
        self.filters.update(
            cause=glossary.cause,
            change=wording.change,
            controls=wording.controls,
            term_count=wording.term_count,
            effect=chains.effect,
            stops=chains.stops,
            location=wording.location,
            not_searched=wording.not_searched,
            pin=wording.pin,
            plural=wording.plural,
            searched=wording.searched,
            span=wording.span,
            today=wording.today,
            what_happened=wording.what_happened,
        )
        self.globals.update(outcomes=glossary.OUTCOMES, statuses=glossary.STATUSES, grades=glossary.GRADES)

    def render(self, name: str, /, **values: object) -> str:
        """A fault in someone's own template is theirs to fix, so it is told by file and line."""
        try:
            return self.get_template(name).render(values)
        except UnicodeDecodeError:
            raise VendorprobeError(f"{name}, or a template that it uses, is not UTF-8. Save it as UTF-8.") from None
        except Exception as error:
            if not self._overrides:
                raise
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".j2")]
            place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else f"{name}:1"
            raise VendorprobeError(f"{place}: {getattr(error, 'message', None) or error}") from None


class _Sandbox(Templates, ImmutableSandboxedEnvironment):
    @cached_property
    def _safe(self) -> dict[tuple[type, str], bool]:
        return {}

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        # Asked millions of times for a large site, and for one class and name the answer is always the same.
        key = type(obj), attr
        if key not in self._safe:
            is_model_method = attr in _MODEL_METHODS and isinstance(obj, BaseModel)
            self._safe[key] = not is_model_method and super().is_safe_attribute(obj, attr, value)
        return self._safe[key] and not isinstance(value, PurePath)


def templates_for(overrides: Path | None, *, finalize: Callable[[Any], str], autoescape: bool = False) -> Templates:
    """A file in `overrides` replaces the shipped one of its name. `finalize` sees every value that is printed.

    The sandbox adds a third to the time that a large site takes, so the shipped templates alone go without it.
    """
    return (_Sandbox if overrides else Templates)(overrides, finalize, autoescape)
