"""The entries of a corpus that a question is about."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from vendorprobe.audit.patterns import matching
from vendorprobe.corpora.interface import Entry, View
from vendorprobe.corpora.reading.formats import ending_of
from vendorprobe.corpora.reading.pictures import IMAGES


def key_of(entry: Entry) -> str | None:
    """What its findings are cached under. The same bytes read otherwise under another name."""
    return entry.digest and f"{entry.digest} {ending_of(entry.path)}"


@dataclass(frozen=True, eq=False)
class Scope:
    """Claims with the same keys share one, and so whatever is worked out for it."""

    entries: tuple[Entry, ...]
    view: View = field(default_factory=View)
    # The patterns that chose the entries.
    paths: tuple[str, ...] = ()

    def where(self, wanted: Callable[[Entry], bool]) -> "Scope":
        return replace(self, entries=tuple(filter(wanted, self.entries)))

    def within(self, patterns: tuple[str, ...]) -> "Scope":
        chosen = matching(patterns, self._names)
        return replace(self, entries=tuple(e for e in self.entries if e.path in chosen), paths=patterns)

    def without(self, patterns: tuple[str, ...]) -> "Scope":
        excluded = matching(patterns, self._names) if patterns else ()
        return self.where(lambda entry: entry.path not in excluded) if excluded else self

    @cached_property
    def files(self) -> tuple[Entry, ...]:
        """Those that there is content to read of."""
        return tuple(entry for entry in self.entries if entry.kind == "file" and entry.unread is None)

    @cached_property
    def pictures(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.files if entry.path.lower().endswith(IMAGES))

    @cached_property
    def by_key(self) -> dict[str | None, list[Entry]]:
        files = defaultdict(list)
        for entry in self.files:
            files[key_of(entry)].append(entry)
        return dict(files)

    @cached_property
    def _names(self) -> list[str]:
        return [entry.path for entry in self.entries]
