"""The corpus kinds or the probes, by name: the built-in ones, and those that other packages add by an entry point."""

import inspect
import logging
import pkgutil
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Generic, TypeVar, cast

from pydantic import BaseModel

T = TypeVar("T", bound=BaseModel)

# It reads a file of every installed package.
_entry_points = cache(entry_points)
_imported = cache(pkgutil.resolve_name)


class Registry(Mapping[str, type[T]], Generic[T]):
    """A built-in one is imported when it is first used."""

    def __init__(self, group: str, base: type[T], stand_in: type[T], built_in: Mapping[str, str]) -> None:
        """`group` is both the entry point and the package that `built_in` is in, as "module:class".

        `stand_in` takes the place of a plug-in that is broken or not installed, so that only its own rows suffer.
        """
        self._group, self._base, self._built_in = group, base, built_in
        self.stand_in = stand_in
        # Why each plug-in that could not be loaded was not.
        self.broken: dict[str, str] = {}
        # The name and version of the package that each plug-in came in.
        self.packages: dict[str, tuple[str, str]] = {}

    def __getitem__(self, name: str) -> type[T]:
        return self.built_in(name) if name in self._built_in else self.plug_ins[name]

    def __contains__(self, name: object) -> bool:
        return name in self.plug_ins or name in self._built_in

    def __iter__(self) -> Iterator[str]:
        return iter([*self._built_in, *self.plug_ins])

    def __len__(self) -> int:
        return len(self._built_in) + len(self.plug_ins)

    def built_in(self, name: str) -> type[T]:
        """What to ask about a record's claim or corpus. A report must not depend on which plug-ins are installed."""
        if name not in self._built_in:
            return self._base
        return cast(type[T], _imported(f"{self._group}.{self._built_in[name]}"))

    def rank(self, name: str) -> int:
        """For showing them in one order, the plug-ins last."""
        return [*self._built_in, name].index(name)

    @cached_property
    def plug_ins(self) -> dict[str, type[T]]:
        found: dict[str, type[T]] = {}
        for point in sorted(_entry_points().select(group=self._group), key=lambda point: (point.name, point.value)):
            package = (point.dist.name, point.dist.version) if point.dist else (point.module, "")
            try:
                found[point.name] = self._load(point, found)
                self.packages[point.name] = package
            except (Exception, SystemExit) as error:
                said = f"The plug-in `{point.name}` of {package[0]} can't be used ({type(error).__name__})."
                logging.getLogger("vendorprobe.plugins").warning("%s %s", said, error)
                if point.name not in self._built_in:
                    found[point.name], self.broken[point.name] = self.stand_in, f"{said} Repair or reinstall it."
        return found

    def _load(self, point: EntryPoint, found: Mapping[str, object]) -> type[T]:
        if point.name in self._built_in or point.name in found:
            raise ValueError("Its name is taken.")
        loaded = point.load()
        if not (inspect.isclass(loaded) and issubclass(loaded, self._base)) or inspect.isabstract(loaded):
            raise TypeError("It must be a complete subclass of one of the classes in vendorprobe.plugins.")
        loaded.model_json_schema()  # so that a field which pydantic can't handle shows now
        return loaded
