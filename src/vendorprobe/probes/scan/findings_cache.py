"""Findings kept between runs by the digest of their content, so that a rerun scans only what has changed."""

import contextlib
import hashlib
import io
import pickle
import sysconfig
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from vendorprobe.corpora.cache import store

# The least recently saved are dropped past these.
_SHELVES = 400
_FINDINGS_PER_SHELF = 300_000


@cache
def _edition() -> bytes:
    """Changes with any edit to the code that makes findings, and whenever a library is installed or removed."""
    package = Path(__file__).parents[2]
    files = [*sorted(package.glob("probes/**/*.py")), package / "limits.py"]
    libraries = Path(sysconfig.get_path("platlib"))
    stamp = libraries.stat().st_mtime_ns if libraries.exists() else 0
    return hashlib.sha256(b"".join(map(Path.read_bytes, files)) + str(stamp).encode()).digest()


class _Tuples(pickle.Unpickler):
    """A cache may be restored from elsewhere, so it can build this program's named tuples and nothing else."""

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith(("vendorprobe.probes.", "vendorprobe.corpora.interface")):
            found = getattr(import_module(module), name, None)
            if isinstance(found, type) and issubclass(found, tuple):
                return found
        raise pickle.UnpicklingError(name)


class Memory:
    """One file per surface. A damaged or outdated one is an empty one."""

    def __init__(self, cache_folder: Path, surface: str) -> None:
        self._file = cache_folder / "findings" / hashlib.sha256(surface.encode(errors="replace")).hexdigest()[:24]
        self._shelves: dict[str, dict[str, Any]] = {}
        with contextlib.suppress(OSError, pickle.UnpicklingError):
            content = self._file.read_bytes()
            if content[:32] == hashlib.sha256(_edition() + content[32:]).digest():
                self._shelves = _Tuples(io.BytesIO(content[32:])).load()
        self._saved = self._size()

    def shelf(self, question: object) -> dict[str, Any]:
        """The answers to one question, known by its repr, by digest. The caller adds to it."""
        key = repr(question)
        self._shelves[key] = self._shelves.pop(key, {})
        return self._shelves[key]

    def save(self) -> None:
        if self._size() == self._saved:
            return
        self._saved = self._size()
        recent = list(self._shelves.items())[-_SHELVES:]
        content = pickle.dumps({key: shelf for key, shelf in recent if len(shelf) <= _FINDINGS_PER_SHELF})
        store(self._file, hashlib.sha256(_edition() + content).digest() + content)

    def _size(self) -> int:
        return sum(map(len, self._shelves.values()))
