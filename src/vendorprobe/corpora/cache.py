"""The cache's folder and its parts. Deleting any of them never changes a result."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from vendorprobe import shipped
from vendorprobe.errors import VendorprobeError
from vendorprobe.saving import save

PARTS = ("git", "packages", "pages", "findings", "engines")


def cache_folder() -> Path:
    if chosen := os.environ.get("VENDORPROBE_CACHE"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("vendorprobe")


def store(file: Path, content: bytes) -> None:
    """A cache that can't be written only costs time, so that is no error."""
    with contextlib.suppress(OSError):
        save(file, content)


def keep(file: Path, key: str, content: bytes) -> None:
    """For `recall`."""
    store(file, _seal(key, content) + b"\n" + content)


def recall(file: Path, key: str) -> bytes | None:
    """What this build kept under that key, unless it has been damaged since."""
    with contextlib.suppress(OSError):
        seal, _, content = file.read_bytes().partition(b"\n")
        if seal == _seal(key, content):
            return content
    return None


def _seal(key: str, content: bytes) -> bytes:
    return hashlib.sha256(f"{shipped.build()} {key}\n".encode(errors="replace") + content).hexdigest().encode()


@contextlib.contextmanager
def exclusive(folder: Path, checkpoint: Callable[[], None]) -> Iterator[None]:
    """Keeps other threads and runs out of a folder of the cache. `checkpoint` is called while it waits."""
    from filelock import FileLock, Timeout

    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_suffix(".lock"))
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            checkpoint()
    try:
        yield
    finally:
        lock.release()


def sizes(folder: Path) -> dict[str, int]:
    """In bytes."""
    return {
        part: sum(file.lstat().st_size for file in (folder / part).rglob("*") if not file.is_dir()) for part in PARTS
    }


def clear(folder: Path) -> None:
    """Only its own parts, since VENDORPROBE_CACHE may name a folder that holds more."""
    try:
        for part in (folder / part for part in PARTS if (folder / part).exists()):
            shutil.rmtree(part)
    except OSError as error:
        raise VendorprobeError(f"{error.filename or folder} can't be removed: {error.strerror or error}.") from None
