"""One request and its reply, and what a reply that is not the page means."""

import datetime
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import cached_property
from http.cookiejar import CookieJar
from typing import Literal
from urllib.parse import urljoin, urlsplit

from vendorprobe import limits
from vendorprobe.errors import Unavailable

Fault = Literal["too-large", "incomplete"]

# Only these are ever stored: the rest may hold a token or a session.
_KEPT = re.compile(
    r"accept(-language|-encoding)?|user-agent|if-none-match|content-type|location|etag|last-modified"
    r"|date|retry-after|link|refresh|x-ratelimit-\w+|cf-mitigated|x-vercel-mitigated|x-amzn-waf-action"
    r"|accept-datetime|memento-datetime|content-location"
)
_WALL_HEADERS = ("cf-mitigated", "x-vercel-mitigated", "x-amzn-waf-action")
_WALL_TITLE = re.compile(
    rb"<title[^>]{0,200}>\s*(just a moment|attention required|access denied\s*<|checking your browser"
    rb"|are you a (human|robot)|(please )?verif\w+ (that )?you are (a )?human|human verification"
    rb"|vercel security checkpoint|making sure you.{1,6}re not a bot|ddos-guard|pardon our interruption)"
)
_WALL_MARKS = (b"window._cf_chl_opt", b"captcha-delivery.com", b'id="px-captcha', b"cf-browser-verification")
_WALL_BYTES = 100_000


def kept(headers: Mapping[str, str]) -> dict[str, str]:
    return {name.lower(): value for name, value in headers.items() if _KEPT.fullmatch(name.lower())}


def host_of(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2].lower()


@dataclass(frozen=True)
class Request:
    """What to ask for, and on whose behalf."""

    url: str
    max_bytes: int = limits.DOCUMENT_BYTES
    # Who asks. One that a host has told to wait for too long asks it nothing more.
    asker: str = ""
    # Is given each reply that is retried or revalidated.
    report: "Callable[[Exchange], None]" = lambda reply: None
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    json: object = None
    content: bytes | None = None
    # Its cookies are sent, and it keeps those that the reply sets.
    cookies: CookieJar | None = field(default=None, repr=False)
    # The API quota that it counts against. Such requests go one at a time, paced by the replies' headers.
    quota: str = ""
    # The seconds to leave before the next request of that quota.
    spacing: float = 0
    # Whether the user chose the host outside the audit, so that it may be private.
    is_trusted: bool = False


@dataclass(frozen=True)
class Exchange:
    """A reply, with what was asked."""

    url: str
    sent: Mapping[str, str]
    status: int
    headers: Mapping[str, str]
    # Decompressed. Empty if there is a fault: part of a page is never passed on.
    body: bytes = b""
    fault: Fault | None = None

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def is_html(self) -> bool:
        if self.media_type in ("", "application/octet-stream"):
            return bool(re.match(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body)", self.body[:500], re.I))
        return self.media_type in ("text/html", "application/xhtml+xml")

    @property
    def is_unclosed(self) -> bool:
        """Whether it is a page that opens an HTML document and does not close it."""
        if self.status != 200 or not self.is_html:
            return False
        markup = self.body.lower()
        return b"<html" in markup and b"</html" not in markup and b"</body" not in markup

    @property
    def location(self) -> str | None:
        """Resolved, with its fragment."""
        if not 300 <= self.status < 400 or "location" not in self.headers:
            return None
        return resolve(self.url, self.headers["location"])

    @cached_property
    def is_wall(self) -> bool:
        if any(name in self.headers for name in _WALL_HEADERS):
            return True
        head = self.body[:_WALL_BYTES].lower() if self.is_html else b""
        return bool(_WALL_TITLE.search(head)) or any(mark in head for mark in _WALL_MARKS)

    def seconds_until(self, moment: float) -> float:
        """By the server's own clock, where it tells it."""
        return max(0.0, moment - (epoch(self.headers.get("date", "")) or datetime.datetime.now().timestamp()))

    @property
    def retry_after(self) -> float | None:
        asked = self.headers.get("retry-after", "").strip()
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
            return float(asked)
        return None if (moment := epoch(asked)) is None else self.seconds_until(moment)

    @property
    def quota_reset(self) -> float | None:
        """The seconds until an API's quota is refilled, if it is used up."""
        reset = self.headers.get("x-ratelimit-reset", "")
        is_spent = self.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal()
        return self.seconds_until(float(reset)) + 1 if is_spent else None

    @property
    def is_throttled(self) -> bool:
        is_spent = self.headers.get("x-ratelimit-remaining") == "0" or "retry-after" in self.headers
        return self.status == 429 or (self.status == 403 and (is_spent or b"rate limit" in self.body.lower()))

    def refusal(self) -> Unavailable | None:
        """Why the status says nothing about the page, if it doesn't."""
        host = host_of(self.url)
        if self.is_wall:
            return Unavailable("blocked", f"{host} answered with a bot challenge. Try --user-agent or another network.")
        if self.status in (401, 403, 407, 451):
            return Unavailable("blocked", f"{host} refused with {self.status}. Try --user-agent or another network.")
        if self.status == 429:
            return rate_limited(host)
        if self.status >= 500 or self.status == 408:
            return Unavailable("unreachable", f"{host} answered {self.status}. Run again later.")
        return None

    def require_page(self) -> None:
        """Raises unless this is the whole of what was asked for."""
        if refusal := self.refusal():
            raise refusal
        if self.status in (404, 410):
            raise Unavailable("gone", f"{self.url} answers {self.status}. Find where the page went.")
        if self.fault == "too-large":
            raise Unavailable("too-large", f"{self.url} is over the size limit. Raise the corpus's `max_bytes`.")
        if self.fault or self.status == 206:
            raise Unavailable("incomplete", f"The reply from {self.url} was cut short or damaged. Run again.")
        if self.status not in (200, 203):
            raise Unavailable("error", f"{self.url} answered {self.status}, not a page. Check `url`.")


def rate_limited(host: str) -> Unavailable:
    return Unavailable("rate-limited", f"{host} asks for a longer wait than --timeout. Raise it, or run again later.")


def resolve(base: str, link: str) -> str:
    """A link that can't be parsed stays as it is, for the address check to refuse."""
    try:
        url = urljoin(base, link.strip())
        urlsplit(url)
        return url
    except ValueError:
        return "invalid:" + re.sub(r"\W", "-", link)


def epoch(date: str) -> float | None:
    """Of a date as HTTP writes it."""
    try:
        moment = parsedate_to_datetime(date)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp()
