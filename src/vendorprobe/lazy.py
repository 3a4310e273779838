"""A cached property for work that waits: for a host, a process or a disk."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property
from typing import Any, TypeVar

T = TypeVar("T")


class slow_property(cached_property[T]):
    """Python 3.11 has one lock for all the instances of a class, so that one corpus would hold up every other."""

    def __init__(self, function: Callable[[Any], T]) -> None:
        super().__init__(function)
        self.lock = nullcontext()
