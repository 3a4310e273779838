"""The one HTTP reader: hosts side by side, polite to each, and bounded in time and size.

It runs on an event loop of its own, because only there can a deadline or Ctrl-C end a request at any point.
"""

import asyncio
import contextlib
import gzip
import io
import socket
import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Container
from concurrent.futures import wait
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import httpx

from vendorprobe.corpora.http import addresses
from vendorprobe.corpora.http.exchange import Exchange, host_of, kept, rate_limited
from vendorprobe.corpora.http.page_cache import Validators, conditions
from vendorprobe.errors import unreachable

PER_HOST = 4
_ATTEMPTS = 3
_FIRST_PAUSE = 0.25
_CONNECT_SECONDS = 10
_SILENCES_IN_A_ROW = 2 * PER_HOST
# A body that has come slower than this for that long is a trickle.
_TRICKLE_BYTES_PER_SECOND, _TRICKLE_SECONDS = 1000, 15
_ACCEPT = {
    "accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "accept-language": "en-US,en;q=0.9",
    "accept-encoding": "gzip",
}


@dataclass
class _Host:
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(PER_HOST))
    has_answered: bool = False
    silences: int = 0
    is_dead: bool = False
    not_before: float = 0
    # The corpora that it told to wait for too long. They ask it nothing more.
    turned_away: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Request:
    url: str
    max_bytes: int
    asker: str
    # Is given each reply that is retried or revalidated.
    report: Callable[[Exchange], None]


class Live:
    def __init__(
        self,
        *,
        user_agent: str,
        timeout: float,
        named: Container[str],
        cache: Path,
        say: Callable[[str], None],
        checkpoint: Callable[[], None],
    ) -> None:
        self._headers = {**_ACCEPT, "user-agent": user_agent}
        self._timeout, self._named, self._say, self._checkpoint = timeout, named, say, checkpoint
        self._validators = Validators(cache, user_agent)
        self._hosts: dict[str, _Host] = defaultdict(_Host)

    def __enter__(self) -> Self:
        self._client = httpx.AsyncClient(limits=httpx.Limits(max_connections=None))
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        asyncio.run_coroutine_threadsafe(self._client.aclose(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def get(self, request: Request) -> Exchange:
        """One hop, from any thread. Raises `Unavailable` if no reply came."""
        if addresses.is_refused(request.url, self._named):
            raise addresses.refused()
        earlier = self._validators.recall(request.url, request.max_bytes)
        headers = self._headers | (conditions(earlier) if earlier else {})
        future = asyncio.run_coroutine_threadsafe(self._politely(request, headers), self._loop)
        try:
            while not wait([future], timeout=0.1).done:
                self._checkpoint()
        finally:
            future.cancel()
        exchange = future.result()
        if earlier and exchange.status == 304:
            request.report(exchange)
            return replace(earlier, sent=self._headers)
        self._validators.keep(exchange)
        return exchange

    async def _politely(self, request: Request, headers: dict[str, str]) -> Exchange:
        name = host_of(request.url)
        host = self._hosts[name]
        async with host.slots:
            deadline = time.monotonic() + self._timeout
            for attempt in range(1, _ATTEMPTS + 1):
                if host.is_dead:
                    raise unreachable(name)
                if request.asker in host.turned_away:
                    raise rate_limited(name)
                await asyncio.sleep(min(host.not_before, deadline) - time.monotonic())
                pause, exchange = _FIRST_PAUSE * attempt**2, None
                try:
                    exchange = await self._once(request, headers, deadline)
                except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
                    host.is_dead = attempt > 1 or time.monotonic() + pause >= deadline
                except TimeoutError:
                    host.silences += 1
                    host.is_dead = not host.has_answered or host.silences >= _SILENCES_IN_A_ROW
                    break
                except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
                    raise addresses.refused() from None
                except httpx.TransportError:
                    pass
                if exchange:
                    host.has_answered, host.silences = True, 0
                    if exchange.is_wall or exchange.status not in (408, 429, 500, 502, 503, 504):
                        return exchange
                    pause = max(pause, exchange.retry_after or 0)
                last = attempt == _ATTEMPTS or time.monotonic() + pause >= deadline
                throttled = bool(exchange and (exchange.status == 429 or exchange.retry_after))
                if last and exchange:
                    host.turned_away.update([request.asker] * throttled)
                    return exchange
                if last or host.is_dead:
                    break
                if exchange:
                    request.report(exchange)
                if throttled:
                    host.not_before = max(host.not_before, time.monotonic() + pause)
                    self._say(f"Waiting {pause:.0f} s, as {name} asks")
                await asyncio.sleep(pause)
        raise unreachable(name)

    async def _once(self, request: Request, headers: dict[str, str], deadline: float) -> Exchange:
        # Not built by the client, which would add the cookies it has seen.
        timeouts = httpx.Timeout(None, connect=_CONNECT_SECONDS).as_dict()
        outgoing = httpx.Request("GET", request.url, headers=headers, extensions={"timeout": timeouts})
        async with asyncio.timeout(deadline - time.monotonic()):
            if outgoing.url.host not in self._named:
                await _require_public(outgoing)
            response = await self._client.send(outgoing, stream=True)
        self._hosts[host_of(request.url)].has_answered = True
        exchange = Exchange(request.url, headers, response.status_code, kept(response.headers))
        try:
            async with asyncio.timeout(deadline - time.monotonic()):
                raw = await _receive(response, request.max_bytes)
            encoding = response.headers.get("content-encoding", "").strip().lower()
            body = raw if len(raw) > request.max_bytes or not raw else inflate(raw, encoding, request.max_bytes)
        except (TimeoutError, httpx.TransportError, ValueError):
            return replace(exchange, fault="incomplete")
        finally:
            await response.aclose()
        return replace(exchange, fault="too-large") if len(body) > request.max_bytes else replace(exchange, body=body)


async def _require_public(request: httpx.Request) -> None:
    """Checks the name's addresses, and then the peer, in case the name has changed in between."""
    name = request.url.raw_host.decode()
    with contextlib.suppress(socket.gaierror):  # a proxy may know the name
        found = await asyncio.get_running_loop().getaddrinfo(name, None)
        if any(addresses.is_private(str(address[0])) for *_, address in found):
            raise addresses.refused()
    direct = False

    async def trace(event: str, info: dict[str, Any]) -> None:
        nonlocal direct
        if event.endswith("connect_tcp.started"):
            direct = info["host"] == name
        elif event.endswith("connect_tcp.complete") and direct:
            stream = info["return_value"]
            if addresses.is_private(stream.get_extra_info("server_addr")[0]):
                await stream.aclose()
                raise addresses.refused()

    request.extensions = {**request.extensions, "trace": trace}


async def _receive(response: httpx.Response, max_bytes: int) -> bytes:
    started, raw = time.monotonic(), bytearray()
    async for chunk in response.aiter_raw():
        raw += chunk
        if len(raw) > max_bytes:
            break
        if (taken := time.monotonic() - started) > _TRICKLE_SECONDS and len(raw) < taken * _TRICKLE_BYTES_PER_SECOND:
            raise TimeoutError
    return bytes(raw)


def inflate(raw: bytes, encoding: str, max_bytes: int) -> bytes:
    """At most one byte past the limit. Raises ValueError for a damaged stream; httpx would pass a truncated one."""
    try:
        if encoding in ("gzip", "x-gzip"):
            return gzip.GzipFile(fileobj=io.BytesIO(raw)).read(max_bytes + 1)
        if encoding == "deflate":
            stream = zlib.decompressobj()
            if len(body := stream.decompress(raw, max_bytes + 1)) > max_bytes or stream.eof:
                return body
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError from error
    if encoding not in ("", "identity"):
        raise ValueError(encoding)
    return raw
