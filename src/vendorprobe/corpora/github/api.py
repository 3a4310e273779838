"""GitHub's REST API through PyGithub, paced by the rate-limit headers of its replies."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from vendorprobe.corpora.http.exchange import Exchange, host_of, kept, rate_limited
from vendorprobe.errors import Unavailable, unreachable

if TYPE_CHECKING:
    from github import Github

_ATTEMPTS = 3
# What GitHub asks for after a secondary limit that names no wait.
_SECONDARY_SECONDS = 60
_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}


def token() -> str:
    return os.environ.get("GITHUB_TOKEN", "").strip() or os.environ.get("GH_TOKEN", "").strip()


def api_url() -> str:
    return (os.environ.get("GITHUB_API_URL") or "https://api.github.com").rstrip("/")


def client(user_agent: str, timeout: float) -> "Github":
    """Without PyGithub's retries, which have no bound in time."""
    from github import Auth, Github

    return Github(
        base_url=api_url(),
        auth=Auth.Token(token()) if token() else None,
        user_agent=user_agent,
        timeout=int(timeout) + 1,
        retry=None,
        per_page=100,
        lazy=True,
        seconds_between_requests=None,
    )


def is_throttled(reply: Exchange) -> bool:
    spent = reply.headers.get("x-ratelimit-remaining") == "0" or "retry-after" in reply.headers
    return reply.status == 429 or (reply.status == 403 and (spent or b"rate limit" in reply.body.lower()))


@dataclass
class _Bucket:
    """One rate limit. Its requests go one at a time, as GitHub asks."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    not_before: float = 0
    replies: dict[str, Exchange | Unavailable] = field(default_factory=dict)


class Api:
    def __init__(
        self, user_agent: str, timeout: float, say: Callable[[str], None], checkpoint: Callable[[float], None]
    ) -> None:
        self._user_agent, self._timeout, self._say, self._checkpoint = user_agent, timeout, say, checkpoint
        self._buckets = {"code search": _Bucket(), "API": _Bucket()}
        self._dead: Unavailable | None = None

    def get(self, path: str, report: Callable[[Exchange], None]) -> Exchange:
        """Asked once in a run, however many corpora want it."""
        name = "code search" if path.startswith("/search/") else "API"
        if name == "code search" and not token():
            raise Unavailable("no-token", "Code search needs a GitHub token. Set GITHUB_TOKEN to `gh auth token`.")
        bucket = self._buckets[name]
        with bucket.lock:
            if path not in bucket.replies:
                try:
                    bucket.replies[path] = self._paced(name, path, report)
                except Unavailable as error:
                    bucket.replies[path] = error
        if isinstance(reply := bucket.replies[path], Unavailable):
            raise reply
        return reply

    def _paced(self, name: str, path: str, report: Callable[[Exchange], None]) -> Exchange:
        bucket, deadline = self._buckets[name], time.monotonic() + self._timeout
        attempt = 0
        while True:
            attempt += 1
            if self._dead:
                raise self._dead
            if bucket.not_before >= deadline:
                raise rate_limited(host_of(api_url()))
            if (pause := bucket.not_before - time.monotonic()) > 0:
                self._say(f"Waiting {pause:.0f} s for GitHub's {name} rate limit")
                self._checkpoint(pause)
            reply = self._once(path, deadline)
            bucket.not_before = time.monotonic() + _pause_after(reply)
            if attempt == _ATTEMPTS or not (is_throttled(reply) or reply.status >= 500):
                return reply
            report(reply)
            self._checkpoint(0.25 * attempt)

    def _once(self, path: str, deadline: float) -> Exchange:
        """In a thread that can be left behind, since a reply that trickles never trips PyGithub's timeout."""
        future: Future[Exchange | None] = Future()

        def ask() -> None:
            try:
                with client(self._user_agent, self._timeout) as github:
                    status, headers, text = github.requester.requestJson("GET", path, headers=dict(_HEADERS))
                sent = {**_HEADERS, "user-agent": self._user_agent}
                future.set_result(Exchange(api_url() + path, sent, status, kept(headers), text.encode()))
            except Exception:  # of requests, or of PyGithub on a redirect to another host; it may quote the token
                future.set_result(None)

        threading.Thread(target=ask, daemon=True).start()
        while not wait([future], timeout=0.1).done and time.monotonic() < deadline:
            self._checkpoint(0)
        if future.done() and (reply := future.result()):
            return reply
        self._dead = unreachable(host_of(api_url()))
        raise self._dead


def _pause_after(reply: Exchange) -> float:
    if reply.retry_after is not None:
        return reply.retry_after
    reset = reply.headers.get("x-ratelimit-reset", "")
    if reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return reply.seconds_until(float(reset)) + 1
    return _SECONDARY_SECONDS if is_throttled(reply) else 0
