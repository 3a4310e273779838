"""The `repo` probe: one fact about a GitHub repository."""

import re
from typing import Annotated, Any, Literal, cast

from pydantic import AfterValidator

from vendorprobe.audit.expect import Shape, Value
from vendorprobe.audit.model import Corpus
from vendorprobe.corpora.evidence import Doubt, Hit
from vendorprobe.corpora.github.kind import GithubReader, malformed
from vendorprobe.errors import Unavailable, suggest
from vendorprobe.probes.inquiry import Inquiry
from vendorprobe.probes.interface import Probe, Steps
from vendorprobe.probes.measurement import Finding

_LISTS = ("releases", "tags")
_NAMES = """allow_forking archived created_at default_branch description disabled fork forks forks_count full_name
has_discussions has_issues has_pages has_projects has_wiki homepage html_url id is_template language license name
network_count open_issues open_issues_count owner private pushed_at size stargazers_count subscribers_count topics
updated_at visibility watchers watchers_count"""
# What stands for a field that is an object.
_SUMMARIES = {"license": "spdx_id", "owner": "login"}
_MOST_PAGES = 200


def _field(name: str) -> str:
    known, first = [*_LISTS, *_NAMES.split()], name.partition(".")[0]
    if name not in known and not (first in _SUMMARIES and re.fullmatch(r"\w+\.\w+", name)):
        raise ValueError(f"unknown field `{name}`. {suggest(name, known)}")
    return name


class RepoClaim(Probe):
    needs = "github"

    probe: Literal["repo"]
    field: Annotated[str, AfterValidator(_field)]

    def shape(self) -> Shape:
        return "number" if self.field in _LISTS else "any"

    def misfit(self, corpus: Corpus) -> str | None:
        if getattr(corpus, "org", None):
            return "a `repo` probe needs a corpus with `repo`, not `org`."
        return super().misfit(corpus)

    def miss_needs_control(self) -> bool:
        return False

    def measure(self, inquiry: Inquiry) -> Steps:
        yield
        reader = cast(GithubReader, inquiry.corpus.reader)
        name, _, part = self.field.partition(".")
        part = part or _SUMMARIES.get(name, "")
        facts, _reply = reader.get(f"/repos/{reader.repo}")
        now = _pick(facts, "full_name")
        if not isinstance(now, str) or not re.fullmatch(r"[\w-]+/[\w.-]+", now):
            raise malformed()
        value: Value | None
        doubts: tuple[Doubt, ...] = ()
        if name in _LISTS:
            value, doubts = _count(reader, f"/repos/{now}/{name}")
            command = f"gh api --paginate repos/{now}/{name} --jq '.[].name' | wc -l"
        else:
            value = _pick(facts, name)
            value = _pick(value, part) if part and value is not None else value
            command = f"gh api repos/{now} --jq .{name}.{part}".removesuffix(".")
        is_renamed = now.lower() != str(reader.repo).lower()
        return Finding(
            value=value,
            hits=(Hit(path=now, line=None, url=facts.get("html_url")),),
            notes=(f"{reader.repo} has been renamed to {now}.",) if is_renamed else (),
            doubts=doubts,
            command=command,
        )


def _pick(facts: object, name: str) -> Any:
    """A field that the reply lacks is not a null field."""
    if not isinstance(facts, dict) or name not in facts:
        raise Unavailable("error", f"GitHub's reply has no field `{name}`. Check `field`.")
    return facts[name]


def _count(reader: GithubReader, path: str) -> tuple[int, tuple[Doubt, ...]]:
    """With a doubt, it is a lower bound."""
    count = 0
    for page in range(1, _MOST_PAGES + 1):
        try:
            items, reply = reader.get(f"{path}?per_page=100&page={page}")
        except Unavailable as error:
            if error.reason != "too-large" or not count:
                raise
            advice = f"GitHub lists only the first {count:,} results. Expect at least a number up to that cap."
            return count, (Doubt("too-large", advice),)
        if not isinstance(items, list):
            raise malformed()
        count += len(items)
        if 'rel="next"' not in reply.headers.get("link", ""):
            return count, ()
    raise Unavailable("too-large", f"The list has more than {_MOST_PAGES} pages. Count it with `gh api`.")
