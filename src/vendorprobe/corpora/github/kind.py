"""The `github` corpus: an organisation or a repository, as GitHub's REST API describes it."""

import datetime
import json
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, model_validator

from vendorprobe.corpora.access import Access, Visit
from vendorprobe.corpora.github.api import Api
from vendorprobe.corpora.github.privacy import without_private
from vendorprobe.corpora.http.client import http_client
from vendorprobe.corpora.http.exchange import Exchange, host_of, rate_limited
from vendorprobe.corpora.http.tape import Tape
from vendorprobe.corpora.interface import CorpusKind, Reader
from vendorprobe.errors import Unavailable

_OWNER = r"[A-Za-z0-9][\w-]*"


def _shaped(pattern: str, example: str) -> AfterValidator:
    def check(name: str) -> str:
        if not re.fullmatch(pattern, name, re.A):
            raise ValueError(f'must be a name such as "{example}", not an address.')
        return name

    return AfterValidator(check)


class GithubCorpus(CorpusKind):
    offers = frozenset({"github"})
    family = "GitHub’s API"
    shard_group = "github"

    kind: Literal["github"]
    org: Annotated[str, _shaped(_OWNER, "python")] | None = None
    repo: Annotated[str, _shaped(rf"{_OWNER}/(?!\.\.?$)[\w.-]+", "python/cpython")] | None = None

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if (self.org is None) == (self.repo is None):
            raise ValueError("needs either `org` or `repo`.")
        return self

    @property
    def qualifier(self) -> str:
        return f"org:{self.org}" if self.org else f"repo:{self.repo}"

    def query(self, term: str) -> str:
        return f'"{term}" {self.qualifier}'

    def queries(self, terms: Sequence[str]) -> list[str]:
        return [self.query(term) for term in terms]

    def surface(self) -> str:
        return f"GitHub organisation {self.org}" if self.org else f"GitHub repository {self.repo}"

    def reader(self, visit: Visit) -> "GithubReader":
        today = datetime.datetime.now(datetime.UTC).date().isoformat()
        return GithubReader(self, visit, visit.pin.pin if visit.pin else today)


def _api(access: Access) -> nullcontext[Api]:
    return nullcontext(Api(access.client(http_client)))


class GithubReader(Reader):
    def __init__(self, corpus: GithubCorpus, visit: Visit, day: str) -> None:
        self.repo, self._visit, self._day = corpus.repo, visit, day
        self._org = corpus.org
        self.qualifier, self.query = corpus.qualifier, corpus.query
        self._tape = Tape(visit.evidence / f"{visit.name}.warc.gz", replay=visit.replay)

    def get(self, path: str) -> tuple[Any, Exchange]:
        """The JSON of a 200 reply. Anything else raises."""
        reply = self._tape.play(path, lambda report: self._ask(path, report))
        self.pin = self.date = self._day
        if reply.is_throttled:
            raise rate_limited(host_of(reply.url))
        if reply.status == 401:
            raise Unavailable("no-token", "GitHub rejected the token. Set GITHUB_TOKEN to a valid one.")
        if reply.status == 403:
            raise Unavailable("blocked", f"GitHub refused access to {self.qualifier}. Check what the token may read.")
        if reply.status in (404, 410) or (reply.status == 422 and b"cannot be searched" in reply.body):
            raise Unavailable("gone", f"GitHub has no {self.qualifier}, or it is private. Check the name.")
        if reply.status == 422 and re.search(rb"only the first \d+ results|pagination is limited", reply.body, re.I):
            raise Unavailable("too-large", "GitHub stops such a list at a cap. Count tags in a clone instead.")
        if reply.status == 422:
            raise Unavailable("error", f"GitHub rejected a query on {self.qualifier}. Check the name and the terms.")
        reply.require_page()
        try:
            return json.loads(reply.body), reply
        except ValueError:
            raise malformed() from None

    def _ask(self, path: str, report: Callable[[Exchange], None]) -> Exchange:
        reply = self._visit.client(_api).get(path, report)
        return without_private(reply) if self._org else reply

    def may_see_private(self) -> bool:
        """Whether the token can read private repositories of the organisation. Earlier releases did not ask."""
        path = f"/orgs/{self._org}/repos?type=private&per_page=1"
        if not self._org or not self._tape.can_play(path):
            return False
        try:
            return {"private": True} in self.get(path)[0]
        except Unavailable as error:
            return error.reason != "gone"  # a personal account has no such list


def malformed() -> Unavailable:
    return Unavailable("error", "The reply is not what GitHub's API documents. Check GITHUB_API_URL and any proxy.")
