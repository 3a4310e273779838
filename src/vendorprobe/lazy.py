"""Work that is put off until it is needed, or done while something else is waited for."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from importlib import import_module
from typing import Any, TypeVar

T = TypeVar("T")

# Two threads that import the modules of one package in different orders may each see the other's half done.
_loading = threading.Lock()


class slow_property(cached_property[T]):
    """A cached property for work that waits: for a host, a process or a disk.

    Python 3.11 has one lock for all the instances of a class, so that one corpus would hold up every other.
    """

    def __init__(self, function: Callable[[Any], T]) -> None:
        super().__init__(function)
        self.lock = nullcontext()


@contextmanager
def preloading(module: str) -> Iterator[None]:
    """Imports it while the block runs. If that fails, the import that needs it will say why."""

    def load() -> None:
        with _loading, suppress(Exception):
            import_module(module)

    thread = threading.Thread(target=load)
    thread.start()
    try:
        yield
    finally:
        thread.join()
