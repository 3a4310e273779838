"""Why an absence in a package's own files may say nothing of what it does, and what to read instead."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from packaging.utils import canonicalize_name

from vendorprobe.corpora.evidence import Doubt
from vendorprobe.corpora.packages import installer, shell, stub
from vendorprobe.errors import Unavailable

if TYPE_CHECKING:
    from vendorprobe.corpora.packages.archive import PackageReader

_NAMED = 3


@dataclass(frozen=True)
class Elsewhere:
    name: str
    homes: Sequence[shell.Home] = ()
    # Of code that no dependency holds.
    advice: str = ""

    @classmethod
    def of(cls, package: "PackageReader") -> Self:
        name, homes = package.name, []
        try:
            homes = shell.homes(package)
        except Unavailable as error:
            if not shell.own_code(package.entries()):
                cause = f"{name} has no code, so it may be a shell. {error.advice}"
                return cls(name, advice=f"{cause} Give its dependencies corpora, and name its own `paths`.")
        if not homes and stub.is_stub(package):
            cause = f"{name} has next to no code, like the stub that a renamed package leaves."
            return cls(name, advice=f"{cause} Search the package that took its place, or name its own `paths`.")
        with suppress(Unavailable):
            # What a launcher downloads when its build is missing is that build.
            if not any(shell.is_build(name, home[0]) for home in homes) and installer.downloads_its_program(package):
                cause = f"{name} downloads a program that is not in the package."
                return cls(name, homes, f"{cause} Give that program a corpus, or name the package's own `paths`.")
        return cls(name, homes)

    def doubts(self, read: Collection[str]) -> tuple[Doubt, ...]:
        unread = [home for home in self.homes if not any(canonicalize_name(each) in read for each in home)]
        said = (self._of_homes(unread) if unread else "", self.advice)
        return tuple(Doubt("incomplete", advice) for advice in said if advice)

    def _of_homes(self, unread: list[shell.Home]) -> str:
        names = [each for home in sorted(unread, key=len) for each in home]
        named = ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if len(names) > _NAMED else "")
        enough = " (one build is enough)" if len(names) > len(unread) else ""
        cause = f"{self.name} is a launcher or a shell: its code is in {named}."
        return f"{cause} Add that to `dependencies`{enough}, or name its own `paths`."
