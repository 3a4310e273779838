"""Requests to GitHub's REST API: its address, its token and its quotas."""

import os
import threading
from collections.abc import Callable
from dataclasses import replace

from vendorprobe import limits
from vendorprobe.corpora.github.token import token
from vendorprobe.corpora.http.client import Client
from vendorprobe.corpora.http.exchange import Exchange, Request, host_of
from vendorprobe.errors import Unavailable

_HEADERS = {"accept": "application/vnd.github+json", "x-github-api-version": "2022-11-28"}


def api_url() -> str:
    return (os.environ.get("GITHUB_API_URL") or "https://api.github.com").rstrip("/")


class Api:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._replies: dict[str, Exchange | Unavailable] = {}
        self._locks: dict[str, threading.Lock] = {}

    def get(self, path: str, report: Callable[[Exchange], None]) -> Exchange:
        """Asked once in a run, however many corpora want it."""
        with self._locks.setdefault(path, threading.Lock()):
            if path not in self._replies:
                try:
                    self._replies[path] = self.send(Request(path, report=report))
                except Unavailable as error:
                    self._replies[path] = error
        if isinstance(reply := self._replies[path], Unavailable):
            raise reply
        return reply

    def send(self, request: Request) -> Exchange:
        """`request.url` is a path of the API. A rename is followed, but never away from the API's own address."""
        is_search = request.url.startswith("/search/")
        if is_search and not token():
            raise Unavailable("no-token", "Code search needs a GitHub token. Set GITHUB_TOKEN to `gh auth token`.")
        headers = {**_HEADERS, "authorization": f"Bearer {token()}"} if token() else _HEADERS
        quota, url = "search" if is_search else "core", api_url() + request.url
        for _ in range(limits.REDIRECTS):
            reply = self._client.send(replace(request, url=url, headers=headers, quota=quota, is_trusted=True))
            if reply.location is None:
                return reply
            if not (url := reply.location).startswith(f"{api_url()}/"):
                break
        raise Unavailable("error", f"{host_of(api_url())} redirects out of GitHub's API. Check GITHUB_API_URL.")
