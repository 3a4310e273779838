"""The one policy for every request: how many go at once, when to try again, how long to wait, and when to give up."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

import httpx

from vendorprobe.corpora.http.exchange import Exchange, Request, host_of, rate_limited
from vendorprobe.errors import unreachable

PER_HOST = 4
_ATTEMPTS = 3
_FIRST_PAUSE = 0.25
_SILENCES_IN_A_ROW = 2 * PER_HOST
_PASSING = (408, 429, 500, 502, 503, 504)
# What an API asks for after a refusal that names no wait. It doubles with each refusal in a row.
_QUOTA_PAUSE = 60

# Sends the request once, and ends by the deadline that it is given.
Send = Callable[[float], Awaitable[Exchange]]


@dataclass
class _Host:
    has_answered: bool = False
    silences: int = 0
    is_dead: bool = False


@dataclass
class _Queue:
    """The requests to one host, or those that count against one of its quotas."""

    slots: asyncio.Semaphore
    not_before: float = 0
    refusals: int = 0
    # Those that it told to wait for too long. They ask it nothing more.
    turned_away: set[str] = field(default_factory=set)


class Manners:
    """For use on one event loop."""

    def __init__(self, timeout: float, say: Callable[[str], None]) -> None:
        self._timeout, self._say = timeout, say
        self._hosts: dict[str, _Host] = defaultdict(_Host)
        self._queues: dict[tuple[str, str], _Queue] = {}

    async def ask(self, request: Request, send: Send) -> Exchange:
        """The last reply, whatever its status. Raises `Unavailable` if none came."""
        name = host_of(request.url)
        slots = asyncio.Semaphore(1 if request.quota else PER_HOST)
        host, queue = self._hosts[name], self._queues.setdefault((name, request.quota), _Queue(slots))
        # A POST that failed may still have been carried out.
        attempts = 1 if request.method == "POST" else _ATTEMPTS
        async with queue.slots:
            deadline = _now() + self._timeout
            for attempt in range(1, attempts + 1):
                await self._wait_for_turn(request, queue, deadline)
                reply = await _attempt(host, send, deadline, is_retry=attempt > 1)
                wait = _asked_wait(request, reply, queue) if reply else None
                if reply and not _is_passing(request, reply):
                    queue.not_before = max(queue.not_before, _now() + (wait or request.spacing))
                    return reply
                pause = max(_FIRST_PAUSE * attempt**2, wait or 0)
                if attempt == attempts or host.is_dead or _now() + pause >= deadline:
                    break
                if reply:
                    request.report(reply)
                if wait is None:
                    await asyncio.sleep(pause)
                else:
                    queue.not_before = max(queue.not_before, _now() + pause)
            if reply is None:
                raise unreachable(name)
            if wait is not None:
                queue.turned_away.add(request.asker)
            return reply

    async def _wait_for_turn(self, request: Request, queue: _Queue, deadline: float) -> None:
        name = host_of(request.url)
        if self._hosts[name].is_dead:
            raise unreachable(name)
        if request.asker in queue.turned_away or queue.not_before >= deadline:
            raise rate_limited(name)
        if (pause := queue.not_before - _now()) > 0:
            if pause >= 1:
                self._say(f"Waiting {pause:.0f} s for the rate limit of {name}")
            await asyncio.sleep(pause)


def _now() -> float:
    return asyncio.get_running_loop().time()


async def _attempt(host: _Host, send: Send, deadline: float, *, is_retry: bool) -> Exchange | None:
    """None if no reply came. A host is given up on only after it has failed repeatedly, or has never answered."""
    try:
        reply = await send(deadline)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
        host.silences += 1
        was_last_chance = is_retry or _now() + _FIRST_PAUSE >= deadline
        host.is_dead |= host.silences >= _SILENCES_IN_A_ROW if host.has_answered else was_last_chance
    except TimeoutError:
        host.silences += 1
        host.is_dead |= not host.has_answered or host.silences >= _SILENCES_IN_A_ROW
    except httpx.TransportError:
        pass
    else:
        host.has_answered, host.silences = True, 0
        return reply
    return None


def _is_passing(request: Request, reply: Exchange) -> bool:
    """Whether asking again may get a better reply."""
    return not reply.is_wall and (reply.status in _PASSING or bool(request.quota and reply.is_throttled))


def _asked_wait(request: Request, reply: Exchange, queue: _Queue) -> float | None:
    """For how many seconds the reply asks to be left alone, if it does."""
    queue.refusals = queue.refusals + 1 if reply.is_throttled else 0
    if reply.retry_after and _is_passing(request, reply):
        return reply.retry_after
    if request.quota and reply.quota_reset is not None:
        return reply.quota_reset
    if request.quota and reply.is_throttled and reply.retry_after is None:
        return float(_QUOTA_PAUSE * 2 ** (queue.refusals - 1))
    return 0 if reply.status == 429 else None
