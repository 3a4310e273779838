"""What a word on the command line names: a repository, a package, a folder or a page."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vendorprobe.audit.snippets import fresh_id
from vendorprobe.cli import output

_FORGES = r"https?://(www\.)?(github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)/[^/]+/[^/#?]+/?"
_KEYS = {"git": "url", "page": "url", "site": "url", "folder": "path"}


@dataclass(frozen=True)
class Target:
    # The keys of its corpus.
    corpus: dict[str, Any]
    name: str

    def label(self, taken: Container[str]) -> str:
        """An id for its corpus. That of a release ends with its version."""
        if version := re.sub(r"[^\w.-]", "-", self.corpus.get("version", "")):
            label = f"{fresh_id(self.name, ())}-{version}"[:100]
            return fresh_id(label, taken) if label in taken else label
        return fresh_id(self.name, taken)

    @property
    def control(self) -> str | None:
        """Its own name is a fair control for what is listed whole. An empty page can still show its site's name."""
        return None if self.corpus["kind"] in ("page", "site") or not re.search(r"[^\W_]", self.name) else self.name


def parse_targets(texts: Sequence[str], mirrors: Path | None, dependencies: Sequence[str]) -> list[Target]:
    """Warns of dependencies that nothing reads, since a zero would seem to cover them."""
    targets = [parse_target(text, mirrors, dependencies) for text in texts]
    if dependencies and not any("dependencies" in target.corpus for target in targets):
        output.warn(["warning: --dependency was ignored. It needs a package, such as pypi:NAME or npm:NAME."])
    return targets


def parse_target(text: str, mirrors: Path | None = None, dependencies: Sequence[str] = ()) -> Target:
    """`dependencies` are read with it, if it is a package."""
    kind, _, rest = text.partition(":")
    if kind in ("pypi", "npm"):
        name, *version = re.split(r"==|(?<=.)@", rest, maxsplit=1)
        keys: dict[str, Any] = {"version": version[0]} if version else {}
        if dependencies:
            keys["dependencies"] = list(dependencies)
        return Target({"kind": kind, "name": name, **keys}, name.rpartition("/")[2])
    if kind not in _KEYS or rest.startswith("//"):
        kind, rest = _guess_kind(text, mirrors), text
    return Target({"kind": kind, _KEYS[kind]: rest}, _name(kind, rest))


def _guess_kind(text: str, mirrors: Path | None) -> str:
    if re.match(r"https?://", text):
        path = [*text.split("/", 3), ""][3].strip("/")
        mirrored = mirrors is not None and "/" in path and (mirrors / path).is_dir()
        return "git" if mirrored or re.fullmatch(_FORGES, text) or path.endswith(".git") else "page"
    folder = Path(text).expanduser()
    if not folder.is_dir():
        return "git"
    return (
        "git"
        if (folder / ".git").exists() or ((folder / "HEAD").is_file() and (folder / "objects").is_dir())
        else "folder"
    )


def _name(kind: str, address: str) -> str:
    if kind in ("page", "site"):
        return address.partition("://")[2]
    path = address if ":" in address else str(Path(address).expanduser().resolve())
    return re.split(r"[/:]", path.rstrip("/").removesuffix(".git").rstrip("/"))[-1]
