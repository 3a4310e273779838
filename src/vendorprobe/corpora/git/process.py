"""Starts git on a directory of this machine."""

import os
import subprocess
from collections.abc import Iterable
from typing import IO

from vendorprobe.tuning import ALLOCATOR

ENVIRONMENT = {"LC_ALL": "C", "GIT_NO_REPLACE_OBJECTS": "1", "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0"}
_BUFFER_BYTES = 1 << 16


def start_git(
    git_dir: str | os.PathLike[str], args: Iterable[str], stdin: IO[bytes] | int
) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        ["git", f"--git-dir={git_dir}", *args],
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=ALLOCATOR | os.environ | ENVIRONMENT,
        bufsize=_BUFFER_BYTES,
    )
