"""Starts git on a directory of this machine."""

import os
import subprocess
from collections.abc import Iterable
from typing import IO

ENVIRONMENT = {"LC_ALL": "C", "GIT_NO_REPLACE_OBJECTS": "1", "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0"}
_BUFFER_BYTES = 1 << 16
# glibc maps each larger block by itself and unmaps it again, so that every large file costs fresh pages. This is for
# git alone: in a run's own process, whose threads each keep what they free, it would cost 200 MB.
_REUSED_BYTES = 8 << 20
_ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": str(_REUSED_BYTES), "MALLOC_TRIM_THRESHOLD_": str(2 * _REUSED_BYTES)}


def start_git(
    git_dir: str | os.PathLike[str], args: Iterable[str], stdin: IO[bytes] | int
) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        ["git", f"--git-dir={git_dir}", *args],
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=_ALLOCATOR | os.environ | ENVIRONMENT,
        bufsize=_BUFFER_BYTES,
    )
