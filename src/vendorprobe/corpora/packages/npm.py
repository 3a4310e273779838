"""The `npm` corpus: a tarball, downloaded with the user's npm settings. Its scripts are never run."""

import datetime
import json
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator

from vendorprobe.corpora import programs as client
from vendorprobe.corpora.access import Pin, Session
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


class NpmCorpus(CorpusKind):
    offers = frozenset({"documents"})

    kind: Literal["npm"]
    name: Annotated[str, AfterValidator(_name)]
    version: Annotated[str, AfterValidator(_version)] | None = None

    def surface(self) -> str:
        return f"npm package {self.name}"

    def open(self, session: Session, pin: Pin | None) -> PackageReader:
        version, date = (_version(pinned_version(pin)), None) if pin else self._release(session)

        def download(folder: Path) -> None:
            self._npm(session, "pack", f"{self.name}@{version}", "--pack-destination", str(folder))

        reader = PackageReader(fetch_package(session, pin, download), version, tar_members)
        folder = f"{self.name.lstrip('@').replace('/', '-')}-{version}"
        reader.date = date
        reader.checkout = Checkout(folder)
        reader.command = (
            f"npm pack --ignore-scripts {self.name}@{version} && mkdir -p {folder}"
            f" && tar -xzf {folder}.tgz --strip-components 1 -C {folder}"
        )
        return reader

    def _release(self, session: Session) -> tuple[str, str | None]:
        """The version and its date. Asked for a bare name, npm would pick an old release to suit this Node."""
        facts = json.loads(self._npm(session, "view", f"{self.name}@{self.version or 'latest'}", "--json") or "null")
        facts = facts[0] if isinstance(facts, list) and facts else facts
        if not facts:
            raise self._gone()
        version, times = _version(facts["version"]), facts.get("time", {})
        if cutoff := session.cutoff:
            offered = facts.get("versions", ())
            offered = [offered] if isinstance(offered, str) else offered
            candidates = [version] if self.version else filter(_STABLE.fullmatch, offered)
            by_then = [v for v in candidates if v in times and datetime.datetime.fromisoformat(times[v]) < cutoff]
            if not by_then:
                raise Unavailable("no-past", f"The registry dates no such release of {self.name} by {session.as_of}.")
            version = max(by_then, key=lambda v: [int(part) for part in re.findall(r"\d+", v)])
        return version, re.sub(r"\.\d+Z$", "Z", times[version]) if version in times else None

    def _npm(self, session: Session, *args: str) -> str:
        options = ["--ignore-scripts", "--no-update-notifier", "--prefer-online", "--fetch-retries=0"]
        options += [f"--fetch-timeout={int(session.timeout * 1000)}", "--loglevel=http"]
        reply = client.call(["npm", *args, *options], session, _HOST)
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
