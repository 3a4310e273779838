"""The files of one language in a corpus. A file is parsed only when the search comes to it."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

import re2

from vendorprobe.lazy import slow_property
from vendorprobe.probes.trace.facts import Facts
from vendorprobe.probes.trace.languages.interface import Language
from vendorprobe.probes.trace.resolve.unit import Unit

# These are followed when the code imports them. They are searched for callers, subclasses and namesakes only when an
# entry is among them, as it is in a package that ships nothing but its build.
TESTS = re.compile(
    r"""(^|/)(tests?|__tests__|__mocks__|testdata|e2e|benches|mocks?)/ | (^|/)(test_[^/]*|conftest)\.py$
    | (^|/)tests?\.(rs|py)$ | _(tests?|mock)\.(py|go|rs)$ | \.(test|spec)\.[cm]?[jt]sx?$""",
    re.VERBOSE,
)
COPIES = re.compile(r"(^|/)(vendor|dist)/|\.(min|bundle)\.[cm]?js$")
_BYTES = re2.Options()
_BYTES.encoding = re2.Options.Encoding.LATIN1
_WORD_BYTES = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else 32 for byte in range(256))


class Source(Protocol):
    """A corpus, as the search needs it."""

    @property
    def paths(self) -> Sequence[str]: ...

    def contents(self, paths: Sequence[str]) -> Mapping[str, bytes]:
        """Leaves out a file that can't be read."""

    def facts(self, path: str) -> Facts: ...


class Program:
    def __init__(
        self, source: Source, language: Language, is_library: Callable[[str], bool], starts: Sequence[str]
    ) -> None:
        """`starts` are the paths of the entries."""
        self._starts = starts
        self.language = language
        self.idioms = language.idioms
        self.paths = sorted(path for path in source.paths if path.endswith(tuple(language.readers)))
        named = [path for path in source.paths if re.fullmatch(language.manifests, path.rpartition("/")[2])]
        manifests = {path: text.decode(errors="replace") for path, text in source.contents(sorted(named)).items()}
        self.modules = language.modules(self.paths, manifests, is_library)
        self.units: dict[str, Unit] = {}
        self._source = source
        self._matches: dict[str, list[str]] = {}

    def unit(self, path: str) -> Unit:
        if path not in self.units:
            self.units[path] = Unit(path, self._source.facts(path), self.idioms)
        return self.units[path]

    @cached_property
    def searched(self) -> list[str]:
        passed_over = [kind for kind in (TESTS, COPIES) if not any(map(kind.search, self._starts))]
        if any("node_modules/" in path for path in self.paths) and COPIES in passed_over:
            passed_over.remove(COPIES)
        return [path for path in self.paths if not any(kind.search(path) for kind in passed_over)]

    @slow_property
    def _contents(self) -> Mapping[str, bytes]:
        return self._source.contents(self.searched)

    @slow_property
    def unreadable(self) -> list[str]:
        """Files that might mention anything."""
        return [path for path in self.searched if path not in self._contents]

    @slow_property
    def _index(self) -> dict[bytes, list[str]]:
        index = defaultdict(list)
        for path in self.searched:
            for word in set(self._contents.get(path, b"").translate(_WORD_BYTES).split()):
                index[word].append(path)
        return dict(index)

    def paths_mentioning(self, *texts: str) -> list[str]:
        """The files that hold every word of these texts."""
        words = " ".join(texts).encode().translate(_WORD_BYTES).split()
        found = sorted((self._index.get(word, []) for word in words), key=len)
        if not found:
            return []
        others = [set(paths) for paths in found[1:]]
        return [path for path in found[0] if all(path in other for other in others)]

    def mentioning(self, *texts: str, near: Unit | None = None) -> list[Unit]:
        """`near` is included even if it is a file that is not searched."""
        paths = self.paths_mentioning(*texts)
        if near is not None and near.path not in paths:
            paths.append(near.path)
        return [self.unit(path) for path in paths]

    def matching(self, word: str, pattern: str) -> list[Unit]:
        """The files that hold the word and match the pattern, which spares parsing the rest."""
        return [self.unit(path) for path in self.paths_matching(word, pattern)]

    def paths_defining(self, name: str) -> list[str]:
        """The files that may define a function of that name."""
        return self.paths_matching(name, self.language.defines.format(name=re.escape(name.removesuffix("!"))))

    def paths_matching(self, word: str, pattern: str) -> list[str]:
        if pattern not in self._matches:
            paths = self.paths_mentioning(word)
            compiled = re2.compile(pattern.encode(), _BYTES) if paths else None
            self._matches[pattern] = [path for path in paths if compiled and compiled.search(self._contents[path])]
        return self._matches[pattern]
