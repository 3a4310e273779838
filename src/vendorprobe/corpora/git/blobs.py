"""The contents of a repository's files, from a git process that stays open."""

import subprocess
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from vendorprobe.corpora.git.process import start_git
from vendorprobe.pipes import stop, widen

# So many fit in the smallest pipe, which thus can't fill up while git waits for its output to be read.
_ASKED_AT_ONCE = 60


class Blobs:
    """A `ByDigest`. A copy that is sent to another process starts a git of its own."""

    def __init__(self, git_dir: str) -> None:
        self._git_dir = git_dir
        self._process: subprocess.Popen[bytes] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Blobs, (self._git_dir,)

    def __call__(self, digests: Sequence[str]) -> Iterator[bytes | None]:
        """None for one that is missing. It ends early at one that is damaged."""
        is_whole = False
        try:
            with suppress(BrokenPipeError, EOFError):
                for start in range(0, len(digests), _ASKED_AT_ONCE):
                    yield from self._read(digests[start : start + _ASKED_AT_ONCE])
                is_whole = True
        finally:
            # An answer that is still in the pipe must not be taken for that of the next request.
            if not is_whole:
                self.close()

    def close(self) -> None:
        if self._process:
            self._process = None
            self._stop()

    def _read(self, digests: Sequence[str]) -> Iterator[bytes | None]:
        if not (process := self._process):
            process = self._process = start_git(self._git_dir, ("cat-file", "--batch"), subprocess.PIPE)
            self._stop = weakref.finalize(self, stop, process)
            assert process.stdout
            widen(process.stdout)
        assert process.stdin and process.stdout
        process.stdin.write("".join(f"{digest}\n" for digest in digests).encode())
        process.stdin.flush()
        for _ in digests:
            header = process.stdout.readline().split()
            if header[1:] == [b"missing"]:
                yield None
                continue
            content = process.stdout.read(int(header[2])) if len(header) == 3 else b""
            if process.stdout.read(1) != b"\n":
                raise EOFError
            yield content
