"""Reads a corpus for the tracer, and keeps its work between runs: facts by each file's content, answers by all."""

import gc
import hashlib
import posixpath
import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from pydantic import TypeAdapter

from vendorprobe.corpora.interface import View
from vendorprobe.corpora.unread import Unread
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.scan.findings_cache import FindingsCache
from vendorprobe.probes.scan.scope import Scope
from vendorprobe.probes.trace.facts import Facts, unread
from vendorprobe.probes.trace.languages import LANGUAGES, language_of
from vendorprobe.probes.trace.tracer import Answer, Question, Tracer

# A search holds the interpreter throughout, so several at once would only add up their memory.
_ONE_AT_A_TIME = threading.Lock()
_FEW_FILES = 50
_MANIFEST = re.compile("|".join(language.manifests for language in LANGUAGES if language.manifests))


@dataclass(frozen=True)
class _AsJson:
    """The cache's name for what is stored as text and parsed only when it is wanted."""

    def examine(self, content: bytes) -> str:
        return content.decode()


class Shelf:
    """Texts by key, in a file of the findings cache."""

    def __init__(self, corpus: OpenCorpus, name: str) -> None:
        visit = corpus.visit
        self._cache = FindingsCache(visit.settings.cache, f"trace {name}: {corpus.kind.surface()}")
        self._kept = self._cache.answers(_AsJson())

    def get(self, key: str) -> str | None:
        return self._kept.found.get(key)

    def put(self, key: str, text: str) -> None:
        self._kept.found[key] = text
        self._kept.examined += 1

    def save(self, most: int) -> None:
        """The oldest are dropped."""
        for key in list(self._kept.found)[:-most]:
            del self._kept.found[key]
        self._cache.save()


@cache
def _facts_as_json() -> TypeAdapter[Facts]:
    return TypeAdapter(Facts)


class CorpusSource:
    """The source files in a claim's scope, and the corpus's manifests."""

    def __init__(self, corpus: OpenCorpus, scope: Scope) -> None:
        self._corpus = corpus
        manifests = [each for each in corpus.survey.whole.entries if _MANIFEST.fullmatch(posixpath.basename(each.path))]
        self._entries = {each.path: each for each in (*scope.entries, *manifests) if each.kind == "file"}
        self._contents: dict[str, bytes | Unread] = {path: e.unread for path, e in self._entries.items() if e.unread}
        self._facts: Shelf | None = None

    @property
    def paths(self) -> Sequence[str]:
        return list(self._entries)

    def contents(self, paths: Sequence[str]) -> Mapping[str, bytes]:
        if due := [self._entries[path] for path in paths if path not in self._contents]:
            for entry, content in self._corpus.survey.reader.read(due, View()):
                self._contents[entry.path] = content if isinstance(content, Unread) else Document(content).data
        return {path: kept for path in paths if isinstance(kept := self._contents.get(path), bytes)}

    def facts(self, path: str) -> Facts:
        self._corpus.visit.progress.checkpoint()
        content, language = self.contents([path]).get(path), language_of(path)
        if content is None or language is None:
            return unread("could not be read")
        if self._facts is None:
            self._facts = Shelf(self._corpus, "facts")
        suffix = posixpath.splitext(path)[1]
        key = hashlib.sha256(content).hexdigest() + suffix
        if (kept := self._facts.get(key)) is not None:
            return _facts_as_json().validate_json(kept)
        facts = language.readers[suffix](content)
        self._facts.put(key, _facts_as_json().dump_json(facts).decode())
        return facts

    def answer(self, question: Question) -> Answer:
        as_json, answers = TypeAdapter(Answer), Shelf(self._corpus, "answers")
        key = hashlib.sha256(repr((question, self._listing())).encode(errors="replace")).hexdigest()
        if (kept := answers.get(key)) is not None:
            return as_json.validate_json(kept)
        # In one request, since a request for each file would start a program for each.
        whole = len(self.contents(self.paths)) == len(self.paths)
        with _ONE_AT_A_TIME:
            answer = Tracer(self, question).answer()
            self.save()
            # A search's parts refer to each other, so only the collector frees them.
            if len(self._entries) > _FEW_FILES:
                gc.collect()
        # A hole is tried again.
        if whole:
            answers.put(key, as_json.dump_json(answer).decode())
            answers.save(most=200)
        return answer

    def save(self) -> None:
        if self._facts is not None:
            self._facts.save(most=2 * len(self._entries) + 1_000)
            self._facts = None

    def _listing(self) -> list[tuple[str, str, bool]]:
        survey = self._corpus.survey
        contents = self.contents([path for path, entry in self._entries.items() if entry.digest is None])
        return [
            (
                path,
                entry.digest or hashlib.sha256(contents.get(path, b"")).hexdigest(),
                survey.status(entry, View()) == "text",
            )
            for path, entry in self._entries.items()
        ]
