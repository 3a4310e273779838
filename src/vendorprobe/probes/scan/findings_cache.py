"""Findings kept between runs by the digest of their content, so that a rerun examines only what has changed."""

import hashlib
import inspect
import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar, get_type_hints

from pydantic import TypeAdapter

from vendorprobe import shipped
from vendorprobe.corpora.cache import keep, recall

F = TypeVar("F")
F_co = TypeVar("F_co", covariant=True)

# Questions that this run did not ask are dropped past the first, and the whole file is past the second.
_EARLIER_QUESTIONS = 400
_DIGESTS = 300_000


class Question(Protocol[F_co]):
    """It is known by its repr and its code. Its findings are stored as the type that `examine` says it returns."""

    def examine(self, content: Any, /) -> F_co | None: ...


@dataclass
class Answers(Generic[F]):
    """What is known of one question."""

    # One bit for each digest that has been examined: most documents hold nothing, and this keeps them cheap.
    examined: int = 0
    found: dict[str, F] = field(default_factory=dict)


class FindingsCache:
    """One file per surface. A damaged or outdated one is an empty one."""

    def __init__(self, cache_folder: Path, surface: str) -> None:
        self._file = cache_folder / "findings" / hashlib.sha256(surface.encode(errors="replace")).hexdigest()[:24]
        digests: list[str] = []
        # By question: its bits in hexadecimal, and its findings as JSON.
        self._stored: dict[str, tuple[str, str]] = {}
        if content := recall(self._file, _libraries()):
            digests, self._stored = json.loads(content)
        if len(digests) > _DIGESTS:
            digests, self._stored = [], {}
        self._positions = {digest: position for position, digest in enumerate(digests)}
        self._asked: dict[str, tuple[TypeAdapter[Any], Answers[Any], int]] = {}

    def answers(self, question: Question[F]) -> Answers[F]:
        """The caller adds to them."""
        kind = type(question)
        key = f"{code_digest(kind.__module__)} {kind.__module__} {question!r}"
        if key not in self._asked:
            adapter = _adapter(kind)
            bits, found = self._stored.pop(key, ("0", "{}"))
            self._asked[key] = adapter, Answers(int(bits, 16), adapter.validate_json(found)), int(bits, 16)
        return self._asked[key][1]

    def bits(self, digests: Iterable[str]) -> int:
        positions = [self._positions.setdefault(digest, len(self._positions)) for digest in digests]
        flags = bytearray(b"0" * (len(self._positions) + 1))
        for position in positions:
            flags[-1 - position] = ord("1")
        return int(flags, 2)

    def digests(self, bits: int) -> Iterator[str]:
        return (digest for digest, flag in zip(self._positions, f"{bits:b}"[::-1], strict=False) if flag == "1")

    def save(self) -> None:
        if all(answers.examined == loaded for _, answers, loaded in self._asked.values()):
            return
        stored = dict(list(self._stored.items())[-_EARLIER_QUESTIONS:])
        for key, (adapter, answers, _) in self._asked.items():
            stored[key] = f"{answers.examined:x}", adapter.dump_json(answers.found, warnings="error").decode()
        keep(self._file, _libraries(), json.dumps([list(self._positions), stored]).encode())


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    finding: Any = get_type_hints(kind.examine)["return"]
    return TypeAdapter(dict[str, finding])


@cache
def code_digest(module: str) -> str:
    """Of the whole package that a module is in."""
    if (package := module.partition(".")[0]) == "vendorprobe":
        return shipped.build()
    top = sys.modules[package]
    files = [file for folder in getattr(top, "__path__", ()) for file in sorted(Path(folder).rglob("*.py"))]
    return shipped.digest_of(files or [Path(inspect.getfile(top))])


@cache
def _libraries() -> str:
    """Python's version, and that of every installed library."""
    installed = sorted(info.name for folder in sys.path for info in Path(folder).glob("*.dist-info"))
    return f"{sys.version} {installed}"
