"""A repository's issues. Everything here raises `Unavailable`."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from vendorprobe.corpora.access import Progress, Settings
from vendorprobe.corpora.github.api import Api
from vendorprobe.corpora.github.kind import malformed
from vendorprobe.corpora.http.client import Client
from vendorprobe.corpora.http.exchange import Exchange, Request, host_of, rate_limited
from vendorprobe.errors import Unavailable

T = TypeVar("T")


class Issue(BaseModel):
    number: int
    state: str
    title: str = ""
    body: str | None = None


class Tracker:
    def __init__(self, api: Api, repository: str) -> None:
        self._api, self._path = api, f"/repos/{repository}/issues"

    def issues(self) -> Iterator[Issue]:
        """Open and closed, the newest first."""
        for page in count(1):
            reply = self._api.send(Request(f"{self._path}?state=all&per_page=100&page={page}"))
            yield from _content(reply, list[Issue])
            if 'rel="next"' not in reply.headers.get("link", ""):
                return

    def create(self, title: str, body: str) -> Issue:
        request = Request(self._path, method="POST", json={"title": title, "body": body})
        try:
            return _content(self._api.send(request), Issue)
        except Unavailable as error:
            if error.reason != "unreachable":
                raise
        # It may have been made all the same.
        made = next((issue for issue in self.issues() if issue.body == body), None)
        return made or _content(self._api.send(request), Issue)

    def edit(self, issue: Issue, **fields: str) -> None:
        _content(self._api.send(Request(f"{self._path}/{issue.number}", method="PATCH", json=fields)), Issue)


@contextmanager
def open_tracker(repository: str) -> Iterator[Tracker]:
    with Client(Settings(), Progress()) as client:
        yield Tracker(Api(client), repository)


def _content(reply: Exchange, shape: type[T]) -> T:
    if reply.is_throttled:
        raise rate_limited(host_of(reply.url))
    if reply.status == 410:
        raise Unavailable("gone", "Issues are disabled there. Enable them in its settings, or drop --issues.")
    if reply.status >= 500 or reply.status == 408:
        raise Unavailable("unreachable", f"GitHub answered {reply.status}. Run again later.")
    if reply.status not in (200, 201):
        advice = "Check the repository's name, and that the token has `issues: write`."
        raise Unavailable("blocked", f"GitHub answered {reply.status}. {advice}")
    try:
        return TypeAdapter(shape).validate_json(reply.body)
    except ValidationError:
        raise malformed() from None
