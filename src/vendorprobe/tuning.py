"""How a process of our own manages its memory. The library leaves its caller's process as it is."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# glibc maps each larger block by itself and unmaps it again, so that every large file costs fresh pages.
_REUSED_BYTES = 8 << 20
# For git. In a run's own process, whose threads each keep what they free, it would cost 200 MB.
ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": str(_REUSED_BYTES), "MALLOC_TRIM_THRESHOLD_": str(2 * _REUSED_BYTES)}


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
