"""The cached copy of a remote repository: one commit deep unless history is asked for."""

import hashlib
import re
import shutil

from vendorprobe.corpora import cache, programs
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.git.directory import ENVIRONMENT, GitDir
from vendorprobe.errors import Unavailable

_FULL_COMMIT = re.compile(r"[0-9a-f]{40}")
_NO_SUCH_REF = re.compile(r"couldn't find remote ref|not our ref|unadvertised object|no such remote ref")
_NO_SUCH_REPOSITORY = re.compile(
    r"not found|could not read Username|Authentication failed|not appear to be a git", re.I
)


def no_such_ref(ref: str) -> Unavailable:
    return Unavailable("gone", f"The repository has no commit at `{ref}`. Correct `ref`.")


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
        environment = {**ENVIRONMENT, "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file"}
        reply = programs.call([*command, "--", self._url, f"+{ref}:{local}"], self._visit, self._host, environment)
        if not reply.ok:
            for part in self._path.glob("objects/pack/tmp_*"):  # git leaves them, even on a full disk
                part.unlink()
            if _NO_SUCH_REF.search(reply.stderr):
                raise no_such_ref(ref)
            if _NO_SUCH_REPOSITORY.search(reply.stderr):
                raise Unavailable("gone", f"{self._url} does not exist, or is private. Check `url`.")
            reply.raise_for_host(self._host)
            return None
        commit = self.repository.commit(local)
        return commit if commit and self._is_whole(commit) else None

    def _is_whole(self, commit: str) -> bool:
        return self.repository.attempt("rev-list", "--objects", "--quiet", commit) is not None


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
