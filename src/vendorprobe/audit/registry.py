"""A table of kinds whose modules are imported only when an audit uses them."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TypeVar, cast

T = TypeVar("T")


class Registry(Mapping[str, T]):
    def __init__(self, package: str, homes: Mapping[str, str]) -> None:
        """`homes` maps each name to "module:attribute" within `package`."""
        self._package = package
        self._homes = homes

    def __getitem__(self, name: str) -> T:
        module, attribute = self._homes[name].split(":")
        return cast(T, getattr(import_module(f"{self._package}.{module}"), attribute))

    def __contains__(self, name: object) -> bool:
        return name in self._homes

    def __iter__(self) -> Iterator[str]:
        return iter(self._homes)

    def __len__(self) -> int:
        return len(self._homes)
