"""Runs git, pip or npm against the network: no shell, no prompt, and no hang."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from vendorprobe.corpora.access import Visit
from vendorprobe.errors import Unavailable, unreachable

# On top of --timeout, for a client to start and to report its own time-out.
_GRACE_SECONDS = 5
_NETWORK_FAULT = re.compile(
    r"could not resolve|name resolution|failed to connect|couldn't connect|unable to connect|connection (refused|reset"
    r"|broken|timed out)|timed out|too slow|network is unreachable|no route to host|proxy|certificate|tls|ssl"
    r"|empty reply|early eof|returned error: 5\d\d|\bE5\d\d\b|5\d\d (server )?error"
    r"|\bE(CONN\w+|NOTFOUND|AI_AGAIN|TIMEDOUT|IDLETIMEOUT|HOSTUNREACH|NETUNREACH)\b|FETCH_ERROR",
    re.I,
)
_RATE_LIMIT = re.compile(r"returned error: 429|\bE429\b|429 (client )?error|too many requests", re.I)
_REFUSAL = re.compile(r"returned error: 403|\bE40[13]\b|40[13] (client )?error|permission denied \(publickey", re.I)


@dataclass(frozen=True)
class Reply:
    """What a program printed."""

    ok: bool
    stdout: str
    # May name the package index or hold credentials: classify it, never record it.
    stderr: str

    def raise_for_host(self, host: str) -> None:
        """Raises if the failure was the host's or the network's, not that of the thing asked for."""
        said = re.sub(r"\S+://\S+", "", self.stderr)
        if "No space left on device" in said or "ENOSPC" in said:
            raise Unavailable("error", "The disk that holds the cache is full. Free some space and run again.")
        if _RATE_LIMIT.search(said):
            raise Unavailable("rate-limited", f"Requests to {host} are being rate-limited. Run again later.")
        if _REFUSAL.search(said):
            raise Unavailable("blocked", f"Access to {host} was refused. Check the client's credentials.")
        if _NETWORK_FAULT.search(said):
            raise unreachable(host)


def call(
    argv: Sequence[str], visit: Visit, host: str, env: Mapping[str, str] | None = None, patience: float = 0
) -> Reply:
    """A client that prints nothing for longer than the timeout is killed, with its children; a download that
    reports progress may take as long as it needs."""
    if (program := shutil.which(argv[0])) is None:
        raise Unavailable("error", f"{Path(argv[0]).name} is not installed. Install it and run again.")
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        process = subprocess.Popen(
            [program, *argv[1:]],
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            env={**os.environ, **(env or {})},
            start_new_session=True,
        )
        try:
            printed, heard = 0, time.monotonic()
            while process.poll() is None:
                visit.progress.checkpoint(wait=0.02)
                if (size := sum(os.fstat(file.fileno()).st_size for file in (stdout, stderr))) > printed:
                    printed, heard = size, time.monotonic()
                elif time.monotonic() - heard > max(patience, visit.settings.timeout) + _GRACE_SECONDS:
                    raise unreachable(host)
        finally:
            if process.poll() is None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        stdout.seek(0)
        stderr.seek(0)
        return Reply(process.returncode == 0, *(file.read().decode(errors="replace") for file in (stdout, stderr)))
