"""The `git` corpus: one commit of a repository that is local, mirrored or remote."""

import datetime
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

from pydantic import AfterValidator

from vendorprobe.audit.fields import Text
from vendorprobe.audit.model import Corpus
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.evidence import Hit
from vendorprobe.corpora.git import tags
from vendorprobe.corpora.git.directory import GitDir
from vendorprobe.corpora.git.remote import CachedRemote
from vendorprobe.corpora.interface import ByDigest, Checkout, CorpusKind, Documents, Entry, Trail, View
from vendorprobe.corpora.unread import MISSING, Unread
from vendorprobe.corpora.versions import in_order
from vendorprobe.errors import Unavailable
from vendorprobe.lazy import slow_property

_REMOTE = re.compile(
    r"(?:https?://|(?:ssh|git)://(?:\w[\w.-]*@)?)(?P<host>[\w\[][\w.:\[\]-]*)/(?P<path>\S+)"
    r"|\w[\w.-]*@(?P<scp_host>\w[\w.-]*):(?P<scp_path>[^\s-]\S*)"
    r"|file://(?P<file>/.+)"
)
_SHORT_COMMIT = re.compile(r"[0-9a-f]{4,39}")


def _address(url: str) -> str:
    if re.match(r"https?://[^/]*@", url):
        raise ValueError("holds credentials, which would be recorded. Use a git credential helper.")
    if not _REMOTE.fullmatch(url) and re.search(r"^-|^[\w+.-]+::|://|^[^/]*@[^/]*:|[\x00-\x1f]", url):
        raise ValueError("must be an https, ssh, git or file address, or a local path.")
    return url


def _ref(ref: str) -> str:
    # What git forbids in a name, and a first character that it would take for an option or for force.
    if not ref or re.search(r"^[-+./]|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{", ref):
        raise ValueError("must be a branch, a tag, a commit or a full ref name such as refs/pull/1/head.")
    return ref


def _web_address(url: str) -> str | None:
    return url.rstrip("/").removesuffix(".git") if re.match(r"https?://", url) else None


class GitCorpus(CorpusKind):
    offers = frozenset({"documents", "history", "releases"})
    family = "Repositories"
    has_past = True

    kind: Literal["git"]
    url: Annotated[Text, AfterValidator(_address)]
    ref: Annotated[str, AfterValidator(_ref)] | None = None

    def surface(self) -> str:
        name = re.sub(r"^https?://", "", self.web_address or self.url)
        ref = re.sub(r"^([0-9a-f]{8})[0-9a-f]{32}$", r"\1", self.ref or "")
        return f"repository {name} at {ref}" if ref else f"repository {name}"

    def needs_audit_folder(self) -> bool:
        return not _REMOTE.fullmatch(self.url) and not Path(self.url).expanduser().is_absolute()

    @property
    def web_address(self) -> str | None:
        return _web_address(self.url)

    @classmethod
    def compare_link(cls, recorded: Corpus, old: str, new: str) -> str | None:
        address = _web_address(str(getattr(recorded, "url", "")))
        return address and f"{address}/compare/{old}...{new}"

    def reader(self, visit: Visit) -> "GitReader":
        ref = visit.pin.pin if visit.pin else self.ref or "HEAD"
        cutoff = None if visit.pin else visit.settings.cutoff
        repository, commit = self.reach(visit, ref, history=cutoff is not None)
        if cutoff:
            if (earlier := repository.last_before(commit, cutoff)) is None:
                raise Unavailable("no-past", f"No commit by {visit.settings.as_of} is at hand. Choose a later day.")
            commit = earlier
        return GitReader(self, visit, repository, commit)

    def reach(self, visit: Visit, ref: str, *, history: bool) -> tuple[GitDir, str]:
        """A git directory that holds `ref`, and its commit."""
        if path := self._local(visit):
            return self._in_place(GitDir(path), ref)
        host = self._host()
        cached = CachedRemote(self.url, host, visit, history=history)
        try:
            return cached.repository, cached.commit(ref)
        except Unavailable as error:
            if error.reason != "gone" or not _SHORT_COMMIT.fullmatch(ref):
                raise
        # A server can't be asked for an abbreviated commit, so look for it in the default branch's history.
        cached = CachedRemote(self.url, host, visit, history=True)
        cached.commit("HEAD")
        return self._in_place(cached.repository, ref)

    def releases(self, visit: Visit) -> list[str]:
        if path := self._local(visit):
            commits = tags.local_tags(self._in_place(GitDir(path), self.ref or "HEAD")[0])
        else:
            commits = tags.remote_tags(self.url, self._host(), visit)
        last = self.ref and self.ref.removeprefix("refs/tags/")
        names = tags.series(commits, last)
        if self.ref and last not in names:
            repository, tip = self.reach(visit, self.ref, history=True)
            behind = set(repository.output("rev-list", tip).decode().split())
            newest = max((tags.tag_rank(name) for name in names if commits[name] in behind), default=None)
            names = [name for name in names if newest and tags.tag_rank(name) <= newest]
        if cutoff := visit.settings.cutoff:
            repository, _ = self.reach(visit, self.ref or "HEAD", history=True)
            names = [name for name in names if self._day(visit, repository, name, commits[name]) < cutoff.date()]
        if not names:
            by_then = f" by {visit.settings.as_of}" if cutoff else ""
            advice = "Fetch its tags, or check `url` and `ref`."
            raise Unavailable("no-past", f"{self.url} has no tag that looks like a version{by_then}. {advice}")
        return in_order(names, tags.tag_rank, last if last in names else None)

    def _day(self, visit: Visit, repository: GitDir, tag: str, commit: str) -> datetime.date:
        if repository.commit(commit) is None:
            repository, commit = self.reach(visit, f"refs/tags/{tag}", history=True)
        return datetime.date.fromisoformat(repository.date(commit)[:10])

    def at(self, release: str) -> "GitCorpus":
        return self.model_copy(update={"ref": release})

    def _host(self) -> str:
        remote = _REMOTE.fullmatch(self.url)
        assert remote
        return remote["host"] or remote["scp_host"] or self.url

    def trail(self, visit: Visit, old: str, new: str) -> Trail | None:
        repository = GitDir(self._local(visit) or CachedRemote(self.url, "", visit, history=True).repository.path)
        if not (old + new).isalnum() or repository.attempt("merge-base", "--is-ancestor", old, new) is None:
            return None

        def describe(commit: str) -> tuple[str, str]:
            subject = repository.output("rev-list", "-1", "--format=%s", commit).decode(errors="replace")
            return repository.date(commit)[:10], subject.partition("\n")[2].strip()

        commits = repository.output("rev-list", "--first-parent", "--reverse", f"{old}..{new}").decode().split()
        return Trail(self.model_copy(update={"url": str(repository.path)}), commits, describe)

    def _local(self, visit: Visit) -> Path | None:
        if not _REMOTE.fullmatch(self.url):
            return visit.audit.folder / Path(self.url).expanduser()
        if (mirrors := visit.settings.mirrors) is None or self.web_address is None:
            return None
        name = self.web_address.split("/", 3)[-1]
        candidates = () if ".." in name.split("/") else (name.strip("/"), f"{name.strip('/')}.git")
        return next(filter(Path.is_dir, (mirrors / path for path in candidates)), None)

    def _in_place(self, repository: GitDir, ref: str) -> tuple[GitDir, str]:
        if commit := repository.commit(ref):
            return repository, commit
        if repository.attempt("rev-parse", "--git-dir") is None:
            advice = "Check `url`: a remote one starts with https://, and a local one at the audit's folder."
            raise Unavailable("unreachable", f"There is no git repository at {self.url}. {advice}")
        raise Unavailable("gone", f"The copy of {self.url} has no commit at `{ref}`. Fetch it, or correct `ref`.")


class GitReader(Documents):
    def __init__(self, corpus: GitCorpus, visit: Visit, repository: GitDir, commit: str) -> None:
        self.corpus, self.visit, self.repository, self.commit = corpus, visit, repository, commit
        # A replay sees the holes that the run saw, even on a better copy.
        holes = visit.pin.unread if visit.pin else {}
        self._missing = {path for path, cause in holes.items() if cause == MISSING.cause}
        self.pin = commit
        self.date = repository.date(commit)
        if _REMOTE.fullmatch(corpus.url):
            folder = re.sub(r"\W", "-", corpus.url.rstrip("/").removesuffix(".git").rsplit("/", 1)[-1]).strip("-")
            self.checkout = Checkout(folder, commit)
            fetch = shlex.join(["git", "-C", folder, "fetch", "--depth", "1", corpus.url, commit])
            self.command = f"git init -q {shlex.quote(folder)} && {fetch}"
        else:
            self.checkout = Checkout(corpus.url, commit)

    def with_history(self) -> GitDir:
        """Fetches it, unless the repository is read in place."""
        return self.corpus.reach(self.visit, self.commit, history=True)[0]

    def entries(self) -> Sequence[Entry]:
        return self._entries

    @slow_property
    def _entries(self) -> list[Entry]:
        return [
            entry._replace(size=None, unread=MISSING) if entry.path in self._missing else entry
            for entry in self.repository.entries(self.commit)
        ]

    def read(self, entries: Sequence[Entry], view: View) -> Iterator[tuple[Entry, bytes | Unread]]:
        for entry, content in zip(entries, self.repository.blobs(str(e.digest) for e in entries), strict=True):
            yield entry, MISSING if content is None else content

    def by_digest(self) -> ByDigest:
        return self.repository.by_digest()

    def hit(self, hit: Hit, view: View) -> Hit:
        if (address := self.corpus.web_address) is None:
            return hit
        # GitHub, GitLab and Gitea all serve this form. Rendered Markdown has no line anchors, hence `plain`.
        plain = "?plain=1" if hit.line and hit.path.lower().endswith((".md", ".mdx", ".markdown", ".rst")) else ""
        anchor = f"#L{hit.line}" if hit.line else ""
        url = f"{address}/blob/{hit.commit or self.commit}/{quote(hit.path)}{plain}{anchor}"
        return hit.model_copy(update={"url": url})
