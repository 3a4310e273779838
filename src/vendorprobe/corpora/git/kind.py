"""The `git` corpus: one commit of a repository that is local, mirrored or remote."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

from pydantic import AfterValidator

from vendorprobe.audit.fields import Text
from vendorprobe.corpora.access import Pin, Session
from vendorprobe.corpora.evidence import Hit
from vendorprobe.corpora.git.directory import MISSING, GitDir
from vendorprobe.corpora.interface import Checkout, CorpusKind, Documents, Entry, Unread, View
from vendorprobe.errors import Unavailable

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
    if not re.fullmatch(r"[\w@][\w./+@#-]*", ref) or ".." in ref:
        raise ValueError("must be a branch, a tag, a commit or a full ref name such as refs/pull/1/head.")
    return ref


class GitCorpus(CorpusKind):
    offers = frozenset({"documents", "history"})

    kind: Literal["git"]
    url: Annotated[Text, AfterValidator(_address)]
    ref: Annotated[str, AfterValidator(_ref)] | None = None

    def surface(self) -> str:
        name = re.sub(r"^https?://", "", self.web_address or self.url)
        ref = re.sub(r"^([0-9a-f]{8})[0-9a-f]{32}$", r"\1", self.ref or "")
        return f"repository {name}" + f" at {ref}" * bool(ref)

    def is_relative(self) -> bool:
        return not _REMOTE.fullmatch(self.url) and not Path(self.url).expanduser().is_absolute()

    @property
    def web_address(self) -> str | None:
        return self.url.rstrip("/").removesuffix(".git") if re.match(r"https?://", self.url) else None

    def open(self, session: Session, pin: Pin | None) -> "GitReader":
        ref = pin.pin if pin else self.ref or "HEAD"
        cutoff = None if pin else session.cutoff
        repository, commit, discard = self.reach(session, ref, history=cutoff is not None)
        if cutoff:
            if (earlier := repository.last_before(commit, cutoff)) is None:
                raise Unavailable("no-past", f"No commit by {session.as_of} is at hand. Choose a later day.")
            commit = earlier
        return GitReader(self, session, repository, commit, pin, discard)

    def reach(self, session: Session, ref: str, *, history: bool) -> tuple[GitDir, str, Callable[[], None]]:
        """A git directory that holds `ref`, its commit, and how to drop the directory should it prove damaged."""
        if path := self._local(session):
            return *self._in_place(path, ref), lambda: None
        remote = _REMOTE.fullmatch(self.url)
        assert remote
        from vendorprobe.corpora.git.remote import CachedRemote

        host = remote["host"] or remote["scp_host"] or self.url
        cached = CachedRemote(self.url, host, session, history=history)
        try:
            return cached.repository, cached.commit(ref), cached.discard
        except Unavailable as error:
            if error.reason != "gone" or not _SHORT_COMMIT.fullmatch(ref):
                raise
        # A server can't be asked for an abbreviated commit, so look for it in the default branch's history.
        cached = CachedRemote(self.url, host, session, history=True)
        cached.commit("HEAD")
        return *self._in_place(cached.repository.path, ref), cached.discard

    def history_at_hand(self, session: Session) -> GitDir | None:
        """A copy with history, if one is already on this machine."""
        from vendorprobe.corpora.git.remote import CachedRemote

        path = self._local(session) or CachedRemote(self.url, "", session, history=True).repository.path
        return GitDir(path) if path.is_dir() else None

    def _local(self, session: Session) -> Path | None:
        if not _REMOTE.fullmatch(self.url):
            return session.audit.folder / Path(self.url).expanduser()
        if session.mirrors is None or self.web_address is None:
            return None
        name = self.web_address.split("/", 3)[-1]
        candidates = () if ".." in name.split("/") else (name.strip("/"), f"{name.strip('/')}.git")
        return next((session.mirrors / path for path in candidates if (session.mirrors / path).is_dir()), None)

    def _in_place(self, path: Path, ref: str) -> tuple[GitDir, str]:
        repository = GitDir(path)
        if commit := repository.commit(ref):
            return repository, commit
        if repository.attempt("rev-parse", "--git-dir") is None:
            advice = "Check `url`: a remote one starts with https://, and a local one at the audit's folder."
            raise Unavailable("unreachable", f"There is no git repository at {self.url}. {advice}")
        raise Unavailable("gone", f"The copy of {self.url} has no commit at `{ref}`. Fetch it, or correct `ref`.")


class GitReader(Documents):
    def __init__(
        self,
        corpus: GitCorpus,
        session: Session,
        repository: GitDir,
        commit: str,
        replayed: Pin | None,
        discard: Callable[[], None],
    ) -> None:
        self.corpus, self.session, self.repository, self.commit = corpus, session, repository, commit
        self._discard = discard
        # A replay sees the holes that the run saw, even on a better copy.
        self._missing = {path for path, cause in replayed.unread.items() if cause == MISSING.cause} if replayed else ()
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
        return self.corpus.reach(self.session, self.commit, history=True)[0]

    def entries(self) -> Sequence[Entry]:
        return self._entries

    @cached_property
    def _entries(self) -> list[Entry]:
        return [
            entry._replace(size=None, unread=MISSING) if entry.path in self._missing else entry
            for entry in self.repository.entries(self.commit)
        ]

    def read(self, entries: Sequence[Entry], view: View) -> Iterator[tuple[Entry, bytes | Unread]]:
        try:
            for entry, content in zip(entries, self.repository.blobs(str(e.digest) for e in entries), strict=True):
                yield entry, MISSING if content is None else content
        except Unavailable:
            self._discard()
            raise

    def hit(self, hit: Hit, view: View) -> Hit:
        if (address := self.corpus.web_address) is None:
            return hit
        # GitHub, GitLab and Gitea all serve this form. Rendered Markdown has no line anchors, hence `plain`.
        plain = "?plain=1" if hit.line and hit.path.lower().endswith((".md", ".mdx", ".markdown", ".rst")) else ""
        anchor = f"#L{hit.line}" if hit.line else ""
        url = f"{address}/blob/{hit.commit or self.commit}/{quote(hit.path)}{plain}{anchor}"
        return hit.model_copy(update={"url": url})
