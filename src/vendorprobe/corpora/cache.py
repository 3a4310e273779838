"""The cache's folder and its parts. Deleting any of them never changes a result."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

from vendorprobe.errors import VendorprobeError

PARTS = ("git", "packages", "pages", "findings", "engines")


def cache_folder() -> Path:
    if chosen := os.environ.get("VENDORPROBE_CACHE"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("vendorprobe")


def store(file: Path, content: bytes) -> None:
    """Whole or not at all. A cache that can't be written only costs time, so that is no error."""
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as stream:
            stream.write(content)
        Path(stream.name).replace(file)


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
