"""How a process of our own manages its memory. The library leaves its caller's process as it is."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def starting_up() -> Iterator[None]:
    """Start-up makes many objects and no garbage, and collecting them would take a tenth of a short run."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        # Much higher, and a site's pages would pile up in the cycles that their parsers leave.
        gc.set_threshold(5_000)
        gc.enable()
