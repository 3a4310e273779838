"""A scenario's view of an engine: live in the sandbox, where each step is written down, or played back from that."""

import datetime
import hashlib
import json
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, get_args

from vendorprobe.experiments.facts import Fact, facts_in
from vendorprobe.experiments.pairing import pairs
from vendorprobe.experiments.protocol import UNKNOWN, UNREAD, Engine, ModelDecides, NoSuchOperation, Row, Target

Dump = dict[tuple[str, str], Row]
Step = dict[str, Any]
HOME, AWAY = "first", "second"
_WAKE = "wake"
_VERDICTLESS = {error.__name__: error for error in (NoSuchOperation, ModelDecides)}


class Lab(ABC):
    """The steps that a scenario can take."""

    @abstractmethod
    def step(self, name: str, act: Callable[[Engine], Any]) -> Any: ...

    def write(self, facts: Iterable[Fact], tenant: str = HOME) -> None:
        for fact in facts:
            self.step(f"write {fact.text} as {tenant}", lambda engine: engine.write(fact, tenant))  # noqa: B023
        self.step("settle", lambda engine: engine.settle())

    def read(self, query: str, tenant: str = HOME, moment: datetime.datetime | None = None) -> list[Fact]:
        def search(engine: Engine) -> list[str]:
            return list(engine.read_as_of(query, tenant, moment) if moment else engine.read(query, tenant))

        return facts_in("\n".join(self.step(f"read {query} as {tenant}", search)))

    def dump(self) -> Dump:
        self.step("settle", lambda engine: engine.settle())
        rows = [Row(*row) for row in self.step("dump", lambda engine: [_plain(row) for row in engine.dump()])]
        dump = {(row.store, row.key): row for row in rows}
        if len(dump) < len(rows) or not all(row.target in (*get_args(Target), UNKNOWN) for row in rows):
            raise ValueError("The driver's dump repeats a key, or has a target that is not edge, node, record or log.")
        return dump

    def pause(self) -> None:
        """Long enough for a clock with whole seconds to tick."""
        self.step("pause", lambda engine: time.sleep(1.1 if engine.model_url else 0))

    def idle(self, seconds: float) -> Dump | None:
        """A dump after the engine has run unused for so long. None if a stored run did not take this step."""
        # This also starts an engine that the last dump stopped.
        self.step(_WAKE, lambda engine: engine.settle())
        self.step("idle", lambda engine: time.sleep(seconds))
        return self.dump()


class Live(Lab):
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.steps: list[Step] = []

    def step(self, name: str, act: Callable[[Engine], Any]) -> Any:
        try:
            result = json.loads(json.dumps(act(self._engine), default=str))
        except (NoSuchOperation, ModelDecides) as error:
            self.steps.append({"step": name, "raised": type(error).__name__, "result": str(error)})
            raise
        self.steps.append({"step": name, "result": result})
        return result


class Playback(Lab):
    def __init__(self, steps: Iterable[Step]) -> None:
        self._steps = deque(steps)

    def idle(self, seconds: float) -> Dump | None:
        return super().idle(seconds) if self._steps and self._steps[0].get("step") == _WAKE else None

    def step(self, name: str, act: Callable[[Engine], Any]) -> Any:
        step = self._steps.popleft() if self._steps else {}
        if step.get("step") != name:
            raise LookupError(name)
        if "raised" in step:
            raise _VERDICTLESS[step["raised"]](step["result"])
        return step["result"]


def _plain(row: Row) -> Row:
    return row._replace(key=str(row.key), fields={str(name): _value(value) for name, value in row.fields.items()})


def _value(value: Any) -> Any:
    """Vectors are compared too, by their digest. NaN would differ from itself."""
    if isinstance(value, list | tuple) and len(value) > 32 and all(isinstance(part, float) for part in value):
        return f"vector {hashlib.sha256(repr(list(value)).encode()).hexdigest()[:16]}"
    return "NaN" if isinstance(value, float) and value != value else value


class Difference(NamedTuple):
    target: str
    store: str
    key: str
    # None for a row that was added or removed.
    field: str | None
    before: Any
    after: Any

    def is_unread(self) -> bool:
        return (self.target, self.key) == (UNKNOWN, UNREAD)


def differences(before: Dump, after: Dump) -> list[Difference]:
    found = (each for old, new in pairs(before.values(), after.values()) for each in _between(old, new))
    return sorted(found, key=lambda each: (each.store, each.key))


def _between(old: Row | None, new: Row | None) -> Iterator[Difference]:
    if old and new:
        for field in sorted({*old.fields, *new.fields}):
            if old.fields.get(field) != new.fields.get(field):
                yield Difference(new.target, old.store, old.key, field, old.fields.get(field), new.fields.get(field))
    elif row := old or new:
        yield Difference(row.target, row.store, row.key, None, old and old.fields, new and new.fields)
