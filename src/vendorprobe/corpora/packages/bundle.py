"""A package together with some of its dependencies, read as one corpus and laid out as they would be installed."""

from collections.abc import Iterator, Sequence

from packaging.utils import canonicalize_name

from vendorprobe.corpora.evidence import Doubt
from vendorprobe.corpora.interface import Documents, Entry, View
from vendorprobe.corpora.packages.archive import PackageReader
from vendorprobe.corpora.unread import Unread

# Between the pins of a bundle's packages.
JOINT = " + "


class Bundle(Documents):
    """It has no plain command for a probe to go on from, since its files are in several downloads."""

    def __init__(self, package: PackageReader, dependencies: Sequence[PackageReader], notes: Sequence[str]) -> None:
        self.package, self.version, self.date = package, package.version, package.date
        self.pin = JOINT.join([str(package.pin), *(f"{each.name} {each.pin}" for each in dependencies)])
        self.notes = (*package.notes, *notes)
        if dependencies:
            self.notes += (f"With {', '.join(f'{each.name} {each.version}' for each in dependencies)}.",)
        # For each path in the bundle, its package and its entry there.
        self._homes = {entry.path: (package, entry) for entry in package.entries()}
        for each in dependencies:
            for entry in each.entries():
                path = each.folder_as_dependency() + entry.path
                self._homes[f"{each.name}/{path}" if path in self._homes else path] = each, entry
        self._readers = [package, *dependencies]

    def entries(self) -> Sequence[Entry]:
        return sorted(entry._replace(path=path) for path, (_, entry) in self._homes.items())

    def elsewhere(self) -> tuple[Doubt, ...]:
        read = {canonicalize_name(each.name) for each in self._readers}
        return tuple(doubt for each in self._readers for doubt in each.elsewhere(read))

    def read(self, entries: Sequence[Entry], view: View) -> Iterator[tuple[Entry, bytes | Unread]]:
        for reader in self._readers:
            homes = ((self._homes[entry.path], entry) for entry in entries)
            wanted = {inner: entry for (home, inner), entry in homes if home is reader}
            for inner, content in reader.read(list(wanted), view) if wanted else ():
                yield wanted[inner], content
