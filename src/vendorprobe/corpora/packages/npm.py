"""The `npm` corpus: a tarball, downloaded with the user's npm settings. Its scripts are never run."""

import datetime
import hashlib
import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from vendorprobe.corpora import programs
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.interface import Checkout, CorpusKind
from vendorprobe.corpora.packages.archive import PackageReader, fetch_package, pinned_version, tar_members
from vendorprobe.errors import Unavailable, unreachable

_HOST = "the npm registry"
_STABLE = re.compile(r"\d+\.\d+\.\d+")
# npm takes a name or version with one of these endings for a file.
_ARCHIVE = re.compile(r"\.(tgz|tar|tar\.gz)$", re.I)


def _name(name: str) -> str:
    if not re.fullmatch(r"(@[a-z0-9][a-z0-9._-]*/)?[A-Za-z0-9][A-Za-z0-9._-]*", name) or _ARCHIVE.search(name):
        raise ValueError("must be a package's name alone, such as `left-pad` or `@scope/name`.")
    return name


def _version(version: str) -> str:
    if not re.fullmatch(r"\d+\.\d+\.\d+([-+][A-Za-z0-9.+-]+)?", version) or _ARCHIVE.search(version):
        raise ValueError('must be one exact release, such as "2.1.0". Leave it out for the newest.')
    return version


def _date(facts: Any, version: str) -> str | None:
    time = facts.get("time", {}).get(version)
    return re.sub(r"\.\d+Z$", "Z", time) if time else None


class NpmCorpus(CorpusKind):
    offers = frozenset({"documents"})
    family = "Packages"
    has_past = True

    kind: Literal["npm"]
    name: Annotated[str, AfterValidator(_name)]
    version: Annotated[str, AfterValidator(_version)] | None = None

    def surface(self) -> str:
        return f"npm package {self.name}"

    def reader(self, visit: Visit) -> PackageReader:
        version, date = (_version(pinned_version(visit.pin)), None) if visit.pin else self._release(visit)

        def download(folder: Path) -> None:
            self._npm(visit, "pack", f"{self.name}@{version}", "--pack-destination", str(folder))

        reader = PackageReader(fetch_package(visit, download), version, tar_members)
        folder = f"{self.name.lstrip('@').replace('/', '-')}-{version}"
        reader.date = self._pinned_date(visit, reader, visit.pin.date) if visit.pin else date
        reader.checkout = Checkout(folder)
        reader.command = (
            f"npm pack --ignore-scripts {self.name}@{version} && mkdir -p {folder}"
            f" && tar -xzf {folder}.tgz --strip-components 1 -C {folder}"
        )
        return reader

    def _release(self, visit: Visit) -> tuple[str, str | None]:
        """The version and its date. Asked for a bare name, npm would pick an old release to suit this Node."""
        facts = self._facts(visit, self.version or "latest")
        version, times = _version(facts["version"]), facts.get("time", {})
        if cutoff := visit.settings.cutoff:
            offered = facts.get("versions", ())
            offered = [offered] if isinstance(offered, str) else offered
            candidates = [version] if self.version else filter(_STABLE.fullmatch, offered)
            by_then = [v for v in candidates if v in times and datetime.datetime.fromisoformat(times[v]) < cutoff]
            if not by_then:
                raise Unavailable(
                    "no-past", f"The registry dates no such release of {self.name} by {visit.settings.as_of}."
                )
            version = max(by_then, key=lambda v: [int(part) for part in re.findall(r"\d+", v)])
        return version, _date(facts, version)

    def _pinned_date(self, visit: Visit, reader: PackageReader, recorded: str | None) -> str | None:
        """Only a registry that has this very file can say otherwise than the record."""
        try:
            facts = self._facts(visit, str(reader.version))
        except Unavailable:
            return recorded
        with reader.file.open("rb") as stream:
            if facts.get("dist", {}).get("shasum") != hashlib.file_digest(stream, "sha1").hexdigest():
                return recorded
        return _date(facts, str(reader.version)) or recorded

    def _facts(self, visit: Visit, version: str) -> Any:
        facts = json.loads(self._npm(visit, "view", f"{self.name}@{version}", "--json") or "null")
        if not facts:
            raise self._gone()
        return facts[0] if isinstance(facts, list) else facts

    def _npm(self, visit: Visit, *args: str) -> str:
        options = ["--ignore-scripts", "--no-update-notifier", "--prefer-online", "--fetch-retries=0"]
        options += [f"--fetch-timeout={int(visit.settings.timeout * 1000)}", "--loglevel=http"]
        reply = programs.call(["npm", *args, *options], visit, _HOST)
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
