"""Which walls this machine can put around an engine: bubblewrap's, else unshare's, else none."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from vendorprobe.corpora.access import Visit
from vendorprobe.errors import Unavailable
from vendorprobe.probes.experiment import mounts

# Both run as "nobody", because PostgreSQL refuses root. When the first process of a PID namespace ends, the kernel
# ends all the others.
_BUBBLEWRAP = (
    *("--unshare-user", "--uid", "65534", "--gid", "65534", "--cap-drop", "ALL"),
    *("--unshare-net", "--unshare-ipc", "--unshare-pid", "--die-with-parent"),
)
# Keeping its capabilities lets the worker bring loopback up, which bubblewrap does itself.
_UNSHARE = ("--map-user=65534", "--map-group=65534", "--keep-caps", "--net", "--ipc", "--pid", "--kill-child")


@dataclass(frozen=True)
class Isolation:
    """A way to start a program, and what it keeps from that program."""

    words: tuple[str, ...] = ()
    hides_files: bool = False
    private: tuple[Path, ...] = ()

    @property
    def leaves_loopback_down(self) -> bool:
        return bool(self.words) and not self.hides_files

    def prefix(self, scratch: Path, shown: Iterable[Path]) -> list[str]:
        """The words to put before a command."""
        if self.hides_files:
            return [*self.words, *mounts.arguments(scratch, shown, self.private), "--"]
        return list(self.words)

    def notes(self) -> list[str]:
        """What a row says of the walls that were missing."""
        notes = [] if self.words else ["It ran with the network open."]
        if not self.hides_files:
            notes.append("The file system was not isolated, because bubblewrap is not installed or can't run here.")
        return notes


def strongest(visit: Visit) -> Isolation:
    """None at all only if the user has allowed that."""
    choices = []
    if bubblewrap := shutil.which("bwrap"):
        private = (Path.home(), Path.cwd(), visit.audit.folder, visit.settings.cache)
        choices.append(Isolation((bubblewrap, *_BUBBLEWRAP), hides_files=True, private=private))
    if unshare := shutil.which("unshare"):
        # A container may forbid mounting /proc.
        choices += [Isolation((unshare, *_UNSHARE, "--mount-proc")), Isolation((unshare, *_UNSHARE))]
    for choice in choices:
        if _works(choice):
            return choice
    if visit.settings.allow_unisolated:
        return Isolation()
    raise Unavailable(
        "error",
        "No network namespace can be made here. Allow unprivileged user namespaces on Linux, or pass "
        "--allow-unisolated to run the vendors' code with the network open.",
    )


def _works(isolation: Isolation) -> bool:
    with tempfile.TemporaryDirectory(prefix="vendorprobe-") as name:
        command = [*isolation.prefix(Path(name).resolve(), ()), "true"]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0
