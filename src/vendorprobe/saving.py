"""Whatever is written appears whole or not at all: it is made in a hidden folder on the same disk, then moved."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

DRAFT = ".vendorprobe-draft-"


def save(file: Path, content: bytes) -> None:
    """After a failure the file is as it was, and the space is given back. A pipe or a device is simply written to."""
    if file.exists() and not file.is_file():
        file.write_bytes(content)
        return
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".saving-", dir=file.parent) as folder:
        Path(folder, "draft").write_bytes(content)
        Path(folder, "draft").replace(file)


@contextmanager
def scratch(parent: Path) -> Iterator[Path]:
    """A hidden folder, removed at the end. Those that killed processes left in `parent` are removed first."""
    parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        with _locked(parent, fcntl.LOCK_EX):
            for left in parent.glob(f"{DRAFT}*"):
                with suppress(OSError), _locked(left, fcntl.LOCK_EX | fcntl.LOCK_NB):
                    shutil.rmtree(left)
            folder = Path(tempfile.mkdtemp(prefix=DRAFT, dir=parent))
            stack.enter_context(_locked(folder, fcntl.LOCK_EX))
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


@contextmanager
def _locked(folder: Path, mode: int) -> Iterator[None]:
    """A lock on the folder itself leaves no file behind, and ends with its process however that dies."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, mode)
        yield
    finally:
        os.close(descriptor)
