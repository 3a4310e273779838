"""Gives a first run's first worker a head start, on a core that would be idle while the program loads."""

import os
from contextlib import suppress

from vendorprobe.corpora.cache import cache_folder
from vendorprobe.probes.scan import worker


def give() -> None:
    """With no findings in the cache, every file will be examined. A later run seldom needs another process."""
    with suppress(OSError, RuntimeError):
        if (os.cpu_count() or 1) > 1 and not (cache_folder() / "findings").exists():
            worker.start_early()
