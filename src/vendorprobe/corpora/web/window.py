"""One page in the browser: its requests answered, its scripts waited for, and its tabs and sections opened."""

import asyncio
import contextlib
from concurrent.futures import Executor
from importlib.resources import files

from playwright.async_api import Error, Page, Route

from vendorprobe import limits
from vendorprobe.corpora.http.exchange import Exchange, Request, host_of
from vendorprobe.corpora.web.browser import Load, Rendering
from vendorprobe.errors import Cancelled, Unavailable

_SCRIPT = files(__package__).joinpath("window.js").read_text()
_CAN_BRING_TEXT = ("document", "script", "xhr", "fetch", "eventsource")
# The page's clock is run ahead by this much, so that text which a timer shows costs no wait.
_TIMER_MILLISECONDS = 5_000
_PAUSE_SECONDS = 0.05
_ROUNDS = 20


class Window:
    """For one call of `show`."""

    def __init__(self, page: Page, load: Load, pool: Executor, max_bytes: int) -> None:
        self._page, self._load, self._pool, self._max_bytes = page, load, pool, max_bytes
        self._requests = self._waiting = 0
        self._is_shown = False
        self._doubts: list[str] = []

    async def show(self, url: str) -> Rendering:
        page = self._page
        await page.context.route("**/*", self._answer)
        await page.add_init_script(_SCRIPT)
        await page.clock.install()
        # The caller's deadline is the only one.
        page.set_default_timeout(0)
        await page.goto(url, wait_until="commit")
        states = [await self._settled()]
        reached, self._is_shown = page.url, True
        for click in range(limits.RENDER_CLICKS + 1):
            if not await page.evaluate("vendorprobe.openNext()"):
                break
            if click == limits.RENDER_CLICKS:
                self._doubts.append(f"it has more than {limits.RENDER_CLICKS} tabs and sections to open")
            if state := await self._settled():
                states.append(state)
            if sum(map(len, states)) > self._max_bytes:
                break
        if sum(map(len, states)) > self._max_bytes:
            raise Unavailable("too-large", f"{url} is over the size limit once shown. Raise the corpus's `max_bytes`.")
        doubt = f"The browser did not show all of {url}: {min(self._doubts)}." if self._doubts else None
        return Rendering(url=reached.partition("#")[0], states=states, doubt=doubt)

    async def _settled(self) -> str:
        """The page's HTML once it asks for nothing more, or nothing if it has no text that is new."""
        quiet = 0
        for _ in range(_ROUNDS):
            requests = self._requests
            await self._page.wait_for_load_state()
            while self._waiting:
                await asyncio.sleep(0.01)
            try:
                await self._page.clock.run_for(_TIMER_MILLISECONDS)
                await asyncio.sleep(_PAUSE_SECONDS)
                has_changed = await self._page.evaluate("vendorprobe.hasChanged()")
            except Error:  # a script went on to another page, or a timer threw
                has_changed = True
            quiet = quiet + 1 if requests == self._requests else 0
            # Text that keeps changing with no request is an animation.
            if (quiet and not has_changed) or quiet == 3:
                break
        else:
            self._doubts.append("it never stopped loading")
        return str(await self._page.evaluate("vendorprobe.snapshot()"))

    async def _answer(self, route: Route) -> None:
        asked = route.request
        with contextlib.suppress(Error):  # the page may be gone by now
            if asked.is_navigation_request() and (self._is_shown or asked.frame != self._page.main_frame):
                # A frame is read as a page of its own, and a click may not leave this one.
                return await route.fulfill(status=204)
            if asked.resource_type == "stylesheet":  # a bundler gives up on a script whose styles fail to load
                return await route.fulfill(content_type="text/css", body="")
            if asked.resource_type not in _CAN_BRING_TEXT or asked.method not in ("GET", "POST"):
                return await route.abort()
            headers = {name: value for name, value in asked.headers.items() if name == "content-type"}
            request = Request(asked.url, method=asked.method, headers=headers, content=asked.post_data_buffer)
            self._requests += 1
            self._waiting += 1
            try:
                if (reply := await self._reply(request, asked.resource_type)) is None:
                    return await route.abort()
                passed = {"content-type": reply.headers.get("content-type", "")}
                await route.fulfill(status=reply.status, headers=passed, body=reply.body)
            finally:
                self._waiting -= 1

    async def _reply(self, request: Request, kind: str) -> Exchange | None:
        if self._requests > limits.RENDER_REQUESTS:
            self._doubts.append(f"it makes more than {limits.RENDER_REQUESTS} requests")
            return None
        try:
            reply = await asyncio.get_running_loop().run_in_executor(self._pool, self._load, request)
            # Pages look for optional data, so its absence is an answer.
            if reply.refusal() or reply.fault or kind in ("document", "script"):
                reply.require_page()
        except Unavailable as error:
            self._doubts.append(f"a request to {host_of(request.url)} failed ({error.reason})")
            return None
        except Cancelled:
            return None
        return reply
