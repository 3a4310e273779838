"""The files of a new audit."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from vendorprobe import shipped
from vendorprobe.audit.snippets import fresh_id, toml_value
from vendorprobe.cli.authoring.scratch import scratch_audit
from vendorprobe.cli.authoring.targets import Target, parse_target
from vendorprobe.errors import VendorprobeError
from vendorprobe.saving import save

_INIT = shipped.TEMPLATES / "init"
_IGNORE = ".gitignore"


def start_audit(folder: Path, repositories: Sequence[str]) -> list[str]:
    """Writes them all or, if one exists, none, and returns their names. A .gitignore is added only if there is none."""
    files = _from_repositories(folder, repositories) if repositories else _sample()
    files[".github/workflows/vendorprobe.yml"] = (shipped.TEMPLATES / "drift" / "workflow.yml").read_text("utf-8")
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise VendorprobeError(f"{folder / taken[0]} exists, and init overwrites nothing. Choose another folder.")
    if not os.path.lexists(folder / _IGNORE):
        files[_IGNORE] = "reports/*/evidence/\nreports/.*\n/site/\n"
    try:
        with ExitStack() as undo:
            for name, text in files.items():
                save(folder / name, text.encode())
                undo.callback((folder / name).unlink)
            undo.pop_all()
    except OSError as error:
        raise VendorprobeError(f"{error.filename or folder}: {error.strerror}.") from None
    return list(files)


def _sample() -> dict[str, str]:
    root = _INIT / "sample"
    return {f.relative_to(root).as_posix(): f.read_text("utf-8") for f in sorted(root.rglob("*")) if f.is_file()}


def _from_repositories(folder: Path, addresses: Sequence[str]) -> dict[str, str]:
    vendors: dict[str, Target] = {}
    for address in dict.fromkeys(addresses):
        target = parse_target(f"git:{address}")
        if Path(address).is_dir() and not Path(address).is_absolute():  # an audit's paths start at its own folder
            target = Target({"kind": "git", "url": os.path.relpath(address, folder)}, target.name)
        vendors[fresh_id(target.name, vendors)] = target
    scratch_audit({"corpora": {name: target.corpus for name, target in vendors.items()}}, folder)
    templates = Environment(loader=FileSystemLoader(_INIT), undefined=StrictUndefined, trim_blocks=True)
    templates.filters["toml"] = toml_value
    return {"audit.toml": templates.get_template("repositories.toml.j2").render(vendors=vendors).rstrip() + "\n"}
