"""The way to each host: direct, or through the proxy that the environment names.

httpx would read the same variables, but it refuses to start over one entry of NO_PROXY that it can't parse.
"""

from urllib.request import getproxies, proxy_bypass

import httpx

from vendorprobe.errors import Unavailable


class Routes:
    """One pool of connections for each proxy, and one for none."""

    def __init__(self) -> None:
        self._proxies = getproxies()
        self._transports: dict[str | None, httpx.AsyncHTTPTransport] = {}

    def to(self, url: httpx.URL) -> httpx.AsyncHTTPTransport:
        scheme = url.scheme if url.scheme in self._proxies else "all"
        proxy = self._proxies.get(scheme)
        if proxy and (proxy_bypass(url.netloc.decode()) or proxy_bypass(url.host)):
            proxy = None
        if proxy and "://" not in proxy:
            proxy = f"http://{proxy}"
        if proxy not in self._transports:
            try:
                unlimited = httpx.Limits(max_connections=None)
                self._transports[proxy] = httpx.AsyncHTTPTransport(proxy=proxy, limits=unlimited)
            except (ValueError, httpx.InvalidURL):
                advice = f"{scheme.upper()}_PROXY is not an http, https or socks5 address. Correct it, or unset it."
                raise Unavailable("error", advice) from None
        return self._transports[proxy]

    async def close(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()
