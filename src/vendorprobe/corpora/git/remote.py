"""The cached copy of a remote repository: one commit deep unless history is asked for."""

import hashlib
import re
import shutil
from collections.abc import Sequence

from vendorprobe.corpora import cache, programs
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.git.directory import GitDir
from vendorprobe.corpora.git.process import ENVIRONMENT
from vendorprobe.corpora.github.token import token_for_git
from vendorprobe.errors import Unavailable

_FULL_COMMIT = re.compile(r"[0-9a-f]{40}")
_NO_SUCH_REF = re.compile(r"couldn't find remote ref|not our ref|unadvertised object|no such remote ref")
_NO_SUCH_REPOSITORY = re.compile(r"not found|not appear to be a git", re.I)
_WANTS_LOGIN = re.compile(r"could not read Username|Authentication failed", re.I)
_THROTTLED = re.compile(r"temporarily limiting", re.I)


def no_such_ref(ref: str) -> Unavailable:
    return Unavailable("gone", f"The repository has no commit at `{ref}`. Correct `ref`.")


def call_git(command: Sequence[str], url: str, visit: Visit, host: str) -> programs.Reply:
    """Runs a git command that talks to `url`. Raises if the host limits anonymous downloads or wants a login."""
    environment = {**ENVIRONMENT, "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file"}
    login = token_for_git(url)
    reply = programs.call(command, visit, host, {**environment, **login})
    if login and not reply.ok and _WANTS_LOGIN.search(reply.stderr):  # a stale token must not hide a public repository
        reply = programs.call(command, visit, host, environment)
    if reply.ok or _NO_SUCH_REF.search(reply.stderr):
        return reply
    wants_login = _WANTS_LOGIN.search(reply.stderr)
    # In protocol 0 the refs come with the first request, which a throttling host still answers.
    listing = ["git", "-c", "protocol.version=0", "ls-remote", "--", url, "HEAD"]
    if _THROTTLED.search(reply.stderr) or (wants_login and programs.call(listing, visit, host, environment).ok):
        advice = f"{host} is limiting anonymous downloads. Set a valid token in GITHUB_TOKEN, or run again later."
        raise Unavailable("rate-limited", advice)
    if wants_login or _NO_SUCH_REPOSITORY.search(reply.stderr):
        raise Unavailable("gone", f"{url} does not exist, or is private. Check `url`.")
    return reply


class CachedRemote:
    def __init__(self, url: str, host: str, visit: Visit, *, history: bool) -> None:
        self._url, self._host, self._visit, self._history = url, host, visit, history
        name = _short_hash(url) + ("-history" if history else "")
        self._path = visit.settings.cache / "git" / name
        self.repository = GitDir(self._path, self._discard)
        self._copy: int | None = None

    def commit(self, ref: str) -> str:
        """Fetches `ref`. A branch or tag is always asked for again: yesterday's copy is not today's answer."""
        with cache.exclusive(self._path, self._visit.progress.checkpoint):
            commit = ref if _FULL_COMMIT.fullmatch(ref) and self._is_whole(ref) else None
            if commit is None and self._path.exists():
                commit = self._fetch(ref)
            if commit is None:
                shutil.rmtree(self._path, ignore_errors=True)
                self.repository.attempt("init", "--quiet", "--bare", "--template=")
                commit = self._fetch(ref)
            self._copy = self._made_at()
        if commit is None:
            raise Unavailable("error", f"git could not fetch a whole copy from {self._host}. Try `git clone` by hand.")
        return commit

    def _discard(self) -> None:
        """Unless another reader has already put a new copy in its place."""
        with cache.exclusive(self._path, self._visit.progress.checkpoint):
            if self._made_at() == self._copy:
                shutil.rmtree(self._path, ignore_errors=True)

    def _made_at(self) -> int | None:
        head = self._path / "HEAD"
        return head.stat().st_mtime_ns if head.exists() else None

    def _fetch(self, ref: str) -> str | None:
        """None when the fault may be the cached copy's, such as a lock file that a killed run left."""
        local = f"refs/vendorprobe/{_short_hash(ref)}"
        command = ["git", f"--git-dir={self._path}", "-c", "gc.auto=0", "-c", "maintenance.auto=false", "fetch"]
        command += ["--progress", "--no-tags", "--no-recurse-submodules", "--keep"]
        command += [] if self._history else ["--depth=1"]
        try:
            reply = call_git([*command, "--", self._url, f"+{ref}:{local}"], self._url, self._visit, self._host)
        finally:
            for part in self._path.glob("objects/pack/tmp_*"):  # git leaves them, even on a full disk
                part.unlink()
        if not reply.ok:
            if _NO_SUCH_REF.search(reply.stderr):
                raise no_such_ref(ref)
            reply.raise_for_host(self._host)
            return None
        commit = self.repository.commit(local)
        return commit if commit and self._is_whole(commit) else None

    def _is_whole(self, commit: str) -> bool:
        return self.repository.attempt("rev-list", "--objects", "--quiet", commit) is not None


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
