"""A real browser for pages that need one. It has no network of its own: each of its requests goes through ours."""

import asyncio
import contextlib
import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from pydantic import BaseModel

from vendorprobe.corpora.access import Access
from vendorprobe.corpora.http.exchange import Exchange, Request
from vendorprobe.corpora.http.loop import Loop
from vendorprobe.errors import Unavailable

if TYPE_CHECKING:
    from playwright.async_api import Browser as Chromium

# Makes one of the page's requests. Raises `Unavailable`.
Load = Callable[[Request], Exchange]

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
# Whatever escapes interception, such as a WebSocket or a prefetch, finds no host: the rule covers IP addresses too.
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_PAGES_AT_ONCE = 3


class Rendering(BaseModel):
    """What the browser showed. This is what the evidence keeps of it."""

    url: str
    # The page's HTML once it had settled, and again after each click that showed new text.
    states: list[str]
    doubt: str | None = None


class Browser:
    """One Chromium for the whole run, and a fresh context for each page."""

    def __init__(self, access: Access, loop: Loop, exits: contextlib.AsyncExitStack, pool: ThreadPoolExecutor) -> None:
        self._access, self._loop, self._pool = access, loop, pool
        self._turns = asyncio.Semaphore(_PAGES_AT_ONCE)
        self._chromium = loop.run(_launch(exits))

    def require(self) -> "Chromium":
        if isinstance(self._chromium, str):
            raise Unavailable("error", self._chromium)
        return self._chromium

    def render(self, url: str, load: Load, max_bytes: int) -> Rendering:
        """From any thread. Raises `Unavailable`."""
        return self._loop.run(self._render(url, load, max_bytes), self._access.progress.checkpoint)

    async def _render(self, url: str, load: Load, max_bytes: int) -> Rendering:
        from playwright.async_api import Error

        from vendorprobe.corpora.web.window import Window

        settings = self._access.settings
        async with self._turns:
            try:
                context = await self.require().new_context(user_agent=settings.agent, service_workers="block")
                try:
                    async with asyncio.timeout(settings.timeout):
                        return await Window(await context.new_page(), load, self._pool, max_bytes).show(url)
                finally:
                    await context.close()
            except TimeoutError:
                raise Unavailable("incomplete", f"{url} did not settle in the browser. Raise --timeout.") from None
            except Error:
                raise Unavailable("incomplete", f"The browser could not show {url}. Run again.") from None


async def _launch(exits: contextlib.AsyncExitStack) -> "Chromium | str":
    """The browser, or else the advice."""
    try:
        from playwright.async_api import Error, async_playwright
    except ImportError:
        return "`render = true` needs Playwright. Run: pip install 'vendorprobe[render]' && playwright install chromium"
    playwright = await exits.enter_async_context(async_playwright())
    program = os.environ.get("VENDORPROBE_BROWSER") or next(filter(None, map(shutil.which, _PROGRAMS)), None)
    try:
        chromium = await playwright.chromium.launch(
            executable_path=program,
            args=_NO_NETWORK,
            # It runs other people's scripts. Chromium has no sandbox for root.
            chromium_sandbox=os.geteuid() != 0,
            env={name: os.environ[name] for name in ("PATH", "HOME", "TMPDIR") if name in os.environ},
            handle_sigint=False,
        )
    except Error:
        return "Chromium did not start. Run `playwright install chromium`, or name one in VENDORPROBE_BROWSER."
    exits.push_async_callback(chromium.close)
    return chromium


@contextlib.contextmanager
def browser(access: Access) -> Iterator[Browser]:
    """For `Access.client`."""
    exits = contextlib.AsyncExitStack()
    with contextlib.closing(Loop()) as loop, ThreadPoolExecutor(16) as pool:
        try:
            yield Browser(access, loop, exits, pool)
        finally:
            loop.run(exits.aclose())
