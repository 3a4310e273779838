"""The wheels and sdists that the user's Python package indexes offer, and which of a release's to read."""

import datetime
import json
import re
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from packaging.tags import Tag, sys_tags
from packaging.utils import canonicalize_name, parse_sdist_filename, parse_wheel_filename
from packaging.version import Version

from vendorprobe.corpora import programs
from vendorprobe.corpora.access import Visit
from vendorprobe.errors import Unavailable, unreachable

_HOST = "the Python package index"
_CLIENT = Path(__file__).with_name("pip_client.py")


class Distribution(NamedTuple):
    """One file of a release."""

    filename: str
    # May hold credentials: never record it.
    url: str
    is_yanked: bool
    uploaded: datetime.datetime | None
    sha256: str | None
    version: Version
    # Empty for an sdist.
    tags: frozenset[Tag]


def distributions(visit: Visit, name: str) -> list[Distribution]:
    """For every platform and every Python, yanked ones included."""
    found = []
    for line in re.findall(r"^FILE (.*)", _pip(visit, "list", name), re.M):
        filename, url, is_yanked, uploaded, sha256 = json.loads(line)
        try:
            project, version, tags = _parse(filename)
        except ValueError:
            continue  # an egg or an installer, which pip passes over too
        if project == canonicalize_name(name):
            time = datetime.datetime.fromisoformat(uploaded) if uploaded else None
            found.append(Distribution(filename, url, is_yanked, time, sha256, version, tags))
    return found


def _parse(filename: str) -> tuple[str, Version, frozenset[Tag]]:
    if filename.endswith(".whl"):
        project, version, _, tags = parse_wheel_filename(filename)
        return project, version, tags
    return *parse_sdist_filename(re.sub(r"\.(tar\.bz2|tar\.xz|tgz)$", ".tar.gz", filename)), frozenset()


def best(files: Iterable[Distribution], sha256: str | None = None) -> Distribution:
    """The one with this digest, else the wheel that pip would take here, else another wheel, else the sdist."""

    def merit(file: Distribution) -> tuple[object, ...]:
        fit = max((_supported().get(tag, 0) for tag in file.tags), default=-1)
        build = parse_wheel_filename(file.filename)[2] if file.tags else ()
        is_pinned = sha256 is not None and file.sha256 == sha256
        return is_pinned, not file.is_yanked, fit, build, "linux" in file.filename, file.filename

    return max(files, key=merit)


@cache
def _supported() -> dict[Tag, int]:
    """The higher, the better it fits this interpreter."""
    return {tag: place for place, tag in enumerate(reversed(list(sys_tags())), 1)}


def download(visit: Visit, file: Distribution, target: Path) -> None:
    _pip(visit, "download", str(target), environment={"VENDORPROBE_FILE_URL": file.url})


def _pip(visit: Visit, *args: str, environment: Mapping[str, str] | None = None) -> str:
    # -P: the modules beside the client are not pip's. -vv: only then does pip say that the index answered 403 or 503.
    command = [sys.executable, "-P", str(_CLIENT), *args, "--no-input", "--disable-pip-version-check", "-vv"]
    command += ["--retries", "1", "--timeout", str(visit.settings.timeout / 2)]
    reply = programs.call(command, visit, _HOST, environment)
    # With one index down, pip carries on with the others and may settle for an old release.
    faults = re.findall(r"^\s*Could not fetch URL \S+ (?!404)(.*)", reply.stdout, re.M)
    if reply.ok and not faults:
        return reply.stdout
    # Only the last line of a traceback is about the fault. The others may speak of proxies or TLS by chance.
    said = faults if reply.ok else [*faults, *reply.stderr.strip().splitlines()[-1:]]
    programs.Reply(False, "", "\n".join(said)).raise_for_host(_HOST)
    if faults:
        raise unreachable(_HOST)
    if "404 Client Error" in reply.stderr:
        raise Unavailable("gone", "The Python package index lists a file that it does not serve. Run again later.")
    raise Unavailable("error", f"pip could not {args[0]} the package's files. Try `pip download` by hand.")
