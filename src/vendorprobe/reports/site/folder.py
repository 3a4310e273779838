"""The site's folder. A build replaces and removes only files that an earlier build wrote."""

import os
import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from vendorprobe.errors import VendorprobeError
from vendorprobe.saving import DRAFT, scratch

_LIST = ".vendorprobe-site"


def write_site(out: Path, files: Iterable[tuple[str, str]]) -> None:
    """All is written aside first. Moving it in needs no space, and can't be interrupted."""
    try:
        earlier = _written_earlier(out)
        with scratch(_aside(out.resolve())) as draft:
            names = []
            for name, text in files:
                if (name not in earlier and (out / name).exists()) or not _is_inside(out, name):
                    raise VendorprobeError(f"{out / name} is not vendorprobe's own. Move it, or choose another folder.")
                (draft / name).parent.mkdir(exist_ok=True)
                (draft / name).write_bytes(text.encode(errors="replace"))
                names.append(name)
            # Old and new are listed while they are moved, so that even a build that was killed can be replaced.
            for file, listed in (("both", earlier.union(names)), (_LIST, names)):
                (draft / file).write_text("".join(f"{name}\n" for name in sorted(listed)), "utf-8")
            with _uninterrupted():
                _move_in(draft, out, names, earlier)
    except OSError as error:
        raise VendorprobeError(f"{out}: the site can't be written: {error.strerror}.") from None


def _aside(out: Path) -> Path:
    """On the same disk, and if possible not in what is published."""
    is_cut_off = out.exists() and (out.is_mount() or not os.access(out.parent, os.W_OK))
    return out if is_cut_off else out.parent


def _move_in(draft: Path, out: Path, names: list[str], earlier: set[str]) -> None:
    out.mkdir(exist_ok=True)
    (draft / "both").replace(out / _LIST)
    for name in names:
        (out / name).parent.mkdir(exist_ok=True)
        (draft / name).replace(out / name)
    for name in earlier.difference(names):
        (out / name).unlink(missing_ok=True)
    (draft / _LIST).replace(out / _LIST)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _written_earlier(out: Path) -> set[str]:
    if (out / _LIST).is_file() and _is_inside(out, _LIST):
        return {name for name in (out / _LIST).read_text("utf-8", "replace").split() if _is_inside(out, name)}
    # A checkout of a Pages branch starts with these.
    allowed = (".git", ".nojekyll", ".DS_Store", "CNAME")
    if out.exists() and any(file.name not in allowed and not file.name.startswith(DRAFT) for file in out.iterdir()):
        raise VendorprobeError(f"{out} holds files that vendorprobe did not write. Choose a new or empty folder.")
    return set()


def _is_inside(out: Path, name: str) -> bool:
    """By no `..` and no link."""
    return not Path(name).is_absolute() and (out / name).resolve() == out.resolve() / name
