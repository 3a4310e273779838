"""The file system that bubblewrap builds for an engine: what it is shown, read-only, and its scratch folder."""

import os
from collections.abc import Iterable
from pathlib import Path

# Not the whole of /etc, which holds passwords and the settings of package clients.
_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/sys/devices/system/cpu"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust"),
    *("/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/hosts", "/etc/protocols", "/etc/services"),
    *("/etc/os-release", "/etc/mime.types", "/etc/localtime"),
)
# Inside those, but the user's: npm keeps its settings, and so perhaps a token, in the first two.
_PRIVATE = ("/usr/etc", "/usr/local/etc", "/usr/src", "/usr/local/src")
# Programs write here without asking TMPDIR. They are empty at the start, and gone at the end.
TEMPORARY = ("/tmp", "/dev/shm")


def of_program(program: Path) -> dict[Path, str]:
    """An interpreter and its libraries, each with a name for a record. Not its whole prefix, which may be the home."""
    real = program.resolve()
    paths = [program, real.parents[1] / "lib", real.parents[1] / "lib64"] if real.parent.name == "bin" else [program]
    environment = program.parent.parent
    if (environment / "pyvenv.cfg").is_file():
        paths += [environment / name for name in ("pyvenv.cfg", "bin", "lib", "lib64")]
        for line in (environment / "pyvenv.cfg").read_text().splitlines():
            name, _, value = line.partition("=")
            # A virtual environment may hold a copy of the interpreter, not a link to it.
            if name.strip() == "home":
                paths += [Path(value.strip()).parent / "lib", Path(value.strip()).parent / "lib64"]
    return {path: f"<{path.name}>" for path in paths}


def arguments(scratch: Path, shown: Iterable[Path], private: Iterable[Path]) -> list[str]:
    """A private folder stays hidden even inside one that is shown, as a checkout in /usr/src is."""
    links: dict[Path, Path] = {}
    wanted = {_follow(path.absolute(), links) for path in (*map(Path, _SYSTEM), *shown) if path.exists()}
    hidden = {path.resolve() for path in (*map(Path, _PRIVATE), *private) if path.is_dir()} - wanted
    words = ["--proc", "/proc", "--dev", "/dev"]
    for folder in TEMPORARY:
        words += ["--tmpfs", folder]
    # For each mount, whether it shows the machine's files. A folder sorts before what it holds.
    mounts: dict[Path, bool] = {}
    for path in sorted(wanted | hidden):
        if (path in wanted) != _is_shown(path, mounts):
            mounts[path] = path in wanted
            words += ["--ro-bind", str(path), str(path)] if path in wanted else ["--tmpfs", str(path)]
    for link, target in links.items():
        if not _is_shown(link, mounts):
            words += ["--symlink", str(target), str(link)]
    words += ["--bind", str(scratch), str(scratch)]
    for folder in ("/", *(str(path) for path, shows in mounts.items() if not shows)):
        words += ["--remount-ro", folder]
    return words


def _is_shown(path: Path, mounts: dict[Path, bool]) -> bool:
    return next((mounts[folder] for folder in path.parents if folder in mounts), False)


def _follow(path: Path, links: dict[Path, Path]) -> Path:
    """The real path. Each link on the way is added to `links`, since the sandbox needs it too."""
    real = Path(path.anchor)
    for part in path.parts[1:]:
        real = Path(os.path.normpath(real / part))
        if real.is_symlink():
            links[real] = real.readlink()
            real = _follow(real.parent / links[real], links)
    return real
