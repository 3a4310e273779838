"""The one HTTP client: hosts side by side, and every request bounded in time and size."""

import asyncio
import contextlib
import socket
from collections.abc import Container
from dataclasses import replace
from functools import partial
from typing import Any, Self
from urllib.parse import urlsplit

import httpx

from vendorprobe.audit.model import Audit
from vendorprobe.corpora.access import Access, Progress, Settings
from vendorprobe.corpora.http import addresses
from vendorprobe.corpora.http.bodies import has_no_sure_end, inflate, receive
from vendorprobe.corpora.http.exchange import Exchange, Request, kept
from vendorprobe.corpora.http.loop import Loop
from vendorprobe.corpora.http.manners import Manners
from vendorprobe.corpora.http.page_cache import PageCache
from vendorprobe.corpora.http.proxies import Routes

_CONNECT_SECONDS = 10
_ACCEPT = {
    "accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "accept-language": "en-US,en;q=0.9",
    "accept-encoding": "gzip",
}


def named_hosts(audit: Audit) -> set[str]:
    """The audit's author vouches for these, so they may be private."""
    urls = [getattr(corpus, "url", None) for corpus in audit.corpora.values()]
    urls += [getattr(claim, "control", None) for claim in audit.claims.values()]
    return {urlsplit(url).hostname or "" for url in urls if isinstance(url, str) and url.startswith("http")}


def http_client(access: Access) -> "Client":
    """For `Access.client`."""
    return Client(access.settings, access.progress, named_hosts(access.audit))


class Client:
    """It is started and stopped by a `with` block."""

    def __init__(self, settings: Settings, progress: Progress, named: Container[str] = ()) -> None:
        self._headers = {**_ACCEPT, "user-agent": settings.agent}
        self._progress, self._named = progress, named
        self._manners = Manners(settings.timeout, progress.say)
        self._cache = PageCache(settings.cache / "pages", settings.agent)

    def __enter__(self) -> Self:
        self._routes, self._loop = Routes(), Loop()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.run(self._routes.close())
        self._loop.close()

    def send(self, request: Request) -> Exchange:
        """One hop, from any thread. Raises `Unavailable` if no reply came."""
        if not request.is_trusted and addresses.is_refused(request.url, self._named):
            raise addresses.refused()
        if request.headers or request.method != "GET":  # the reply may be private, so it is not kept
            return self._ask(request)
        if (earlier := self._cache.recall(request.url, request.max_bytes)) is None:
            reply = self._ask(request)
        else:
            reply = self._ask(replace(request, headers={"if-none-match": earlier.headers["etag"]}))
            if reply.status == 304:
                request.report(reply)
                return replace(earlier, sent=self._headers)
        self._cache.keep(reply)
        return reply

    def _ask(self, request: Request) -> Exchange:
        try:
            return self._loop.run(self._manners.ask(request, partial(self._once, request)), self._progress.checkpoint)
        except (httpx.InvalidURL, UnicodeError):
            raise addresses.refused() from None

    async def _once(self, request: Request, deadline: float) -> Exchange:
        headers = {**self._headers, **request.headers}
        outgoing = httpx.Request(request.method, request.url, json=request.json, content=request.content)
        cookies = httpx.Cookies(request.cookies)
        cookies.set_cookie_header(outgoing)
        if "cookie" in headers and "cookie" in outgoing.headers:
            headers["cookie"] += f"; {outgoing.headers['cookie']}"
        outgoing.headers.update(headers)
        outgoing.extensions = {"timeout": httpx.Timeout(None, connect=_CONNECT_SECONDS).as_dict()}
        async with asyncio.timeout_at(deadline):
            if not request.is_trusted and outgoing.url.host not in self._named:
                await _require_public(outgoing)
            response = await self._routes.to(outgoing.url).handle_async_request(outgoing)
        response.request = outgoing
        cookies.extract_cookies(response)
        exchange = Exchange(request.url, kept(headers), response.status_code, kept(response.headers))
        try:
            async with asyncio.timeout_at(deadline):
                raw = await receive(response, request.max_bytes)
            encoding = response.headers.get("content-encoding", "").strip().lower()
            body = raw if len(raw) > request.max_bytes or not raw else inflate(raw, encoding, request.max_bytes)
        except (TimeoutError, httpx.TransportError, ValueError):
            return replace(exchange, fault="incomplete")
        finally:
            await response.aclose()
        if len(body) > request.max_bytes:
            return replace(exchange, fault="too-large")
        whole = replace(exchange, body=body)
        return replace(exchange, fault="incomplete") if has_no_sure_end(response) and whole.is_unclosed else whole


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
