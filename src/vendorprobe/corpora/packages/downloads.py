"""The packages in the cache, each named by its SHA-256."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from vendorprobe.corpora import cache
from vendorprobe.corpora.access import Pin, Visit
from vendorprobe.errors import Unavailable
from vendorprobe.saving import scratch


def pinned_version(pin: Pin) -> str:
    return pin.pin.split()[0]


def pinned_digest(visit: Visit) -> str | None:
    return visit.pin.pin.rpartition("sha256:")[2] if visit.pin else None


def fetch_package(visit: Visit, download: Callable[[Path], None], identity: Callable[[], str | None]) -> Path:
    """`download` puts one file into the folder that it is given.

    The same name and version may be another file on another registry. So the cache answers only for a pin, or for an
    `identity`: something that the registry has just said of the file, and would say of no other.
    """
    store, pinned = visit.settings.cache / "packages", pinned_digest(visit)
    known_as = None if pinned else identity()
    note = store / f"{hashlib.sha256(str(known_as).encode()).hexdigest()}.identity"
    wanted = (cache.recall(note, known_as) or b"").decode() if known_as else pinned
    if wanted and wanted.isalnum() and (store / wanted).is_file() and sha256_of(store / wanted) == wanted:
        return store / wanted
    with scratch(store) as folder:
        download(folder)
        (file,) = folder.iterdir()
        digest = sha256_of(file)
        if pinned and digest != pinned:
            raise Unavailable("gone", "The registry now serves a different file under the pinned version.")
        file.replace(store / digest)
    if known_as:
        cache.keep(note, known_as, digest.encode())
    return store / digest


def sha256_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
