"""The `github` corpus: an organisation or a repository, as GitHub's REST API describes it."""

import datetime
import json
import re
from contextlib import nullcontext
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, model_validator

from vendorprobe.corpora.access import Pin, Session
from vendorprobe.corpora.github import api as github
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

    def surface(self) -> str:
        return f"GitHub organisation {self.org}" if self.org else f"GitHub repository {self.repo}"

    def open(self, session: Session, pin: Pin | None) -> "GithubReader":
        session.require_present("GitHub's API")
        return GithubReader(self, session, pin.pin if pin else datetime.datetime.now(datetime.UTC).date().isoformat())


def _api(session: Session) -> nullcontext[github.Api]:
    return nullcontext(github.Api(session.agent, session.timeout, session.say, session.checkpoint))


class GithubReader(Reader):
    def __init__(self, corpus: GithubCorpus, session: Session, day: str) -> None:
        self.repo, self._session, self._day = corpus.repo, session, day
        self.qualifier, self.query = corpus.qualifier, corpus.query
        self._tape = Tape(session.evidence / f"{session.name_of(corpus)}.warc.gz", replay=session.replay)

    def get(self, path: str) -> tuple[Any, Exchange]:
        """The JSON of a 200 reply. Anything else raises."""
        reply = self._tape.play(path, lambda report: self._session.service(_api).get(path, report))
        self.pin = self.date = self._day
        if github.is_throttled(reply):
            raise rate_limited(host_of(reply.url))
        if reply.status == 401:
            raise Unavailable("no-token", "GitHub rejected the token. Set GITHUB_TOKEN to a valid one.")
        if reply.status == 403:
            raise Unavailable("blocked", f"GitHub refused access to {self.qualifier}. Check what the token may read.")
        if reply.status in (404, 410) or (reply.status == 422 and b"cannot be searched" in reply.body):
            raise Unavailable("gone", f"GitHub has no {self.qualifier}, or it is private. Check the name.")
        if reply.status == 422:
            raise Unavailable("error", f"GitHub rejected a query on {self.qualifier}. Check the name and the terms.")
        reply.require_page()
        try:
            return json.loads(reply.body), reply
        except ValueError:
            raise malformed() from None


def malformed() -> Unavailable:
    return Unavailable("error", "The reply is not what GitHub's API documents. Check GITHUB_API_URL and any proxy.")
