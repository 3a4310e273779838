"""The site's folder. A build replaces and removes only files that an earlier build wrote."""

from collections.abc import Mapping
from pathlib import Path

from vendorprobe.errors import VendorprobeError

_LIST = ".vendorprobe-site"


def write_site(out: Path, files: Mapping[str, bytes]) -> None:
    try:
        earlier = _written_earlier(out)
        for name in files:
            if (name not in earlier and (out / name).exists()) or not _is_inside(out, name):
                raise VendorprobeError(f"{out / name} is not vendorprobe's own. Move it, or choose another folder.")
        out.mkdir(parents=True, exist_ok=True)
        # Listed before they are written, so that a build that was cut short can be replaced.
        _list(out, earlier | files.keys())
        for name, content in files.items():
            (out / name).parent.mkdir(exist_ok=True)
            (out / name).write_bytes(content)
        for name in earlier - files.keys():
            (out / name).unlink(missing_ok=True)
        _list(out, set(files))
    except OSError as error:
        raise VendorprobeError(f"{error.filename or out}: the site can't be written: {error.strerror}.") from None


def _written_earlier(out: Path) -> set[str]:
    if (out / _LIST).is_file() and _is_inside(out, _LIST):
        return {name for name in (out / _LIST).read_text("utf-8", "replace").split() if _is_inside(out, name)}
    # A checkout of a Pages branch starts with these.
    if out.exists() and any(file.name not in (".git", ".nojekyll", ".DS_Store", "CNAME") for file in out.iterdir()):
        raise VendorprobeError(f"{out} holds files that vendorprobe did not write. Choose a new or empty folder.")
    return set()


def _is_inside(out: Path, name: str) -> bool:
    """By no `..` and no link."""
    return not Path(name).is_absolute() and (out / name).resolve() == out.resolve() / name


def _list(out: Path, names: set[str]) -> None:
    (out / _LIST).write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")
