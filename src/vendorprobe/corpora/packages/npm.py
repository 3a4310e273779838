"""The `npm` corpus: a tarball, downloaded with the user's npm settings. Its scripts are never run."""

import datetime
import hashlib
import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator

from vendorprobe.corpora import programs
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.packages.downloads import fetch_package, pinned_version
from vendorprobe.corpora.packages.kind import PackageCorpus, not_on_registry, once
from vendorprobe.corpora.packages.node_package import NodePackage
from vendorprobe.corpora.versions import in_order, rank
from vendorprobe.errors import Unavailable, unreachable

_HOST = "the npm registry"
_EXACT = re.compile(r"\d+\.\d+\.\d+([-+][A-Za-z0-9.+-]+)?")
_RANGE = re.compile(r"[\w ^~<>=*][\w .^~<>=*|+-]*")
# npm takes a name or version with one of these endings for a file.
_ARCHIVE = re.compile(r"\.(tgz|tar|tar\.gz)$", re.I)


def _name(name: str) -> str:
    if not re.fullmatch(r"(@[a-z0-9][a-z0-9._-]*/)?[A-Za-z0-9][A-Za-z0-9._-]*", name) or _ARCHIVE.search(name):
        raise ValueError("must be a package's name alone, such as `left-pad` or `@scope/name`.")
    return name


def _version(version: str) -> str:
    if not _EXACT.fullmatch(version) or _ARCHIVE.search(version):
        raise ValueError('must be one exact release, such as "2.1.0". Leave it out for the newest.')
    return version


def _date(facts: Any, version: str) -> str | None:
    time = facts.get("time", {}).get(version)
    return re.sub(r"\.\d+Z$", "Z", time) if time else None


def _listed(value: Any) -> list[Any]:
    """npm prints a list of one as that one."""
    return value if isinstance(value, list) else [value]


class NpmCorpus(PackageCorpus):
    offers = frozenset({"documents", "releases"})

    kind: Literal["npm"]
    name: Annotated[str, AfterValidator(_name)]
    version: Annotated[str, AfterValidator(_version)] | None = None

    def surface(self) -> str:
        return f"npm package {self.name}"

    def package(self, visit: Visit) -> NodePackage:
        version = _version(pinned_version(visit.pin)) if visit.pin else self._release(visit)

        def download(folder: Path) -> None:
            self._npm(visit, "pack", f"{self.name}@{version}", "--pack-destination", str(folder))

        reader = NodePackage(fetch_package(visit, download, lambda: self._identity(visit, version)), self.name, version)
        if visit.pin:
            reader.date = self._pinned_date(visit, reader, visit.pin.date)
        else:
            reader.date = _date(self._overview(visit), version)
        return reader

    def releases(self, visit: Visit) -> list[str]:
        return in_order(self._by_then(visit, self._offered(visit)), rank, self._release(visit))

    def dependency(self, name: str, allowed: str, visit: Visit) -> Self:
        if alias := re.fullmatch(r"npm:(@?[^@]+)(?:@(.*))?", allowed):
            name, allowed = alias[1], alias[2] or ""
        try:
            other = type(self)(kind=self.kind, name=name)
        except ValueError:
            raise not_on_registry(name) from None
        if allowed.strip() in ("", "*", "latest"):
            return other.at(other._release(visit))
        # Anything else, npm would take for a folder, an address or a repository.
        if not _RANGE.fullmatch(allowed) or _ARCHIVE.search(allowed):
            raise not_on_registry(name)
        within = json.loads(other._npm(visit, "view", f"{name}@{allowed}", "version", "--json") or "null")
        if not within:
            raise Unavailable("gone", f"No release of {name} on the registry is within {allowed}.")
        return other.at(_version(max(other._by_then(visit, _listed(within)), key=rank)))

    def _identity(self, visit: Visit, version: str) -> str | None:
        """A registry never gives one version and time of publication to two files. The address tells which it is."""
        facts = self._overview(visit)
        dist, published = facts.get("dist", {}), facts.get("time", {}).get(version)
        if facts["version"] == version:
            return str(dist.get("integrity") or dist.get("shasum") or "") or None
        address = str(dist.get("tarball", "")).rpartition("/")[0]
        return f"{address} {self.name}@{version} {published}" if address and published else None

    def _release(self, visit: Visit) -> str:
        """Asked for a bare name, npm would pick an old release to suit this Node."""
        if self.version and self.version not in self._offered(visit):
            raise self._gone()
        if self.version:
            return self._by_then(visit, [self.version])[0]
        if visit.settings.cutoff:
            return in_order(self._by_then(visit, self._offered(visit)), rank)[-1]
        return _version(self._overview(visit)["version"])

    def _offered(self, visit: Visit) -> list[str]:
        facts = self._overview(visit)
        return [version for version in _listed(facts.get("versions", facts["version"])) if _EXACT.fullmatch(version)]

    def _by_then(self, visit: Visit, versions: list[str]) -> list[str]:
        if (cutoff := visit.settings.cutoff) is None:
            return versions
        times = self._overview(visit).get("time", {})
        if versions := [v for v in versions if v in times and datetime.datetime.fromisoformat(times[v]) < cutoff]:
            return versions
        raise Unavailable("no-past", f"The registry dates no such release of {self.name} by {visit.settings.as_of}.")

    def _pinned_date(self, visit: Visit, reader: NodePackage, recorded: str | None) -> str | None:
        """Only a registry that has this very file can say otherwise than the record."""
        try:
            if (date := _date(self._overview(visit), str(reader.version))) in (recorded, None):
                return recorded
            facts = self._facts(visit, str(reader.version))
        except Unavailable:
            return recorded
        with reader.file.open("rb") as stream:
            is_same = facts.get("dist", {}).get("shasum") == hashlib.file_digest(stream, "sha1").hexdigest()
        return date if is_same else recorded

    def _overview(self, visit: Visit) -> Any:
        """The facts of `latest`, which list every version and its time. So do those of any other release."""
        try:
            return once(visit, (self.kind, self.name), lambda: self._facts(visit, "latest"))
        except Unavailable as error:
            if error.reason != "gone" or not self.version:
                raise
        return self._facts(visit, self.version)

    def _facts(self, visit: Visit, version: str) -> Any:
        facts = json.loads(self._npm(visit, "view", f"{self.name}@{version}", "--json") or "null")
        if not facts:
            raise self._gone()
        return facts[0] if isinstance(facts, list) else facts

    def _npm(self, visit: Visit, *args: str) -> str:
        options = ["--ignore-scripts", "--no-update-notifier", "--prefer-online", "--fetch-retries=0"]
        options += [f"--fetch-timeout={int(visit.settings.timeout * 1000)}", "--loglevel=http"]
        with _no_project() as folder:
            reply = programs.call(["npm", *args, *options, f"--prefix={folder}"], visit, _HOST)
        # When the registry is down npm answers from its cache, and "latest" may be long out of date.
        if reply.ok and args[0] == "view" and "(cache stale)" in reply.stderr:
            raise unreachable(_HOST)
        if reply.ok:
            return reply.stdout
        code = re.search(r"^npm (?:error|ERR!) code (\w+)", reply.stderr, re.M)
        if code and code[1] in ("E404", "ETARGET", "ENOVERSIONS"):
            raise self._gone()
        reply.raise_for_host(_HOST)
        raise Unavailable("error", f"npm {args[0]} failed for {self.name} ({code[1] if code else 'no code'}). Try it.")

    def _gone(self) -> Unavailable:
        release = f"{self.name}@{self.version}" if self.version else self.name
        return Unavailable("gone", f"{release} is not on the npm registry. Check `name` and `version`.")


@contextmanager
def _no_project() -> Iterator[str]:
    """npm would enforce the `devEngines` of a project around it. This folder has only that project's settings."""
    here = Path.cwd()
    projects = [here, *(folder for folder in here.parents if (folder / "package.json").is_file())]
    with tempfile.TemporaryDirectory(prefix="vendorprobe-") as folder:
        if settings := next(filter(Path.is_file, (project / ".npmrc" for project in projects)), None):
            Path(folder, ".npmrc").symlink_to(settings)
        yield folder
