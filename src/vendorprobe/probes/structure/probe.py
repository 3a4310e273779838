"""The `structure` probe: what the syntax tree holds, however it is spelled."""

import json
import re
import shlex
from collections.abc import Generator
from dataclasses import replace
from importlib.metadata import version
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, JsonValue, ValidationInfo, field_validator, model_validator

from vendorprobe.audit.expect import Shape
from vendorprobe.audit.fields import Text
from vendorprobe.corpora.evidence import ControlResult
from vendorprobe.corpora.interface import Entry
from vendorprobe.corpora.unread import MISSING, Unread
from vendorprobe.errors import Unavailable, suggest
from vendorprobe.probes.documents import Search, SearchingClaim, first_hits
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.probes.interface import Steps
from vendorprobe.probes.measurement import Finding
from vendorprobe.probes.scan.findings import Findings
from vendorprobe.probes.scan.status import LFS_POINTER
from vendorprobe.probes.structure.languages import ALIASES, SUFFIXES, endings, grammars
from vendorprobe.probes.structure.scripts import Shebang, has_no_ending, has_scripts
from vendorprobe.probes.structure.syntax import Matches, TreeMatcher, rule_problem

# What stands in for a large file that was left out. If it has no ending, it is taken for a binary.
_LARGE = (LFS_POINTER, MISSING)


def _language(name: str) -> str:
    if (language := ALIASES.get(name.lower(), name.lower())) not in SUFFIXES:
        raise ValueError(f"unknown language `{name}`. {suggest(name, SUFFIXES)}")
    return language


def _within(name: str) -> str:
    if not re.fullmatch(r"[\w$#]+((\.|::)[\w$#]+)*", name):
        raise ValueError('must name a class or function, such as "Store" or "Store.search".')
    return name


class StructureClaim(SearchingClaim):
    grade = "source"

    probe: Literal["structure"]
    language: Annotated[str, AfterValidator(_language)]
    specimen: Text | None = None
    pattern: Text | None = None
    rule: dict[str, JsonValue] | None = None
    within: Annotated[str, AfterValidator(_within)] | None = None
    capture: Annotated[Text, AfterValidator(lambda name: name.lstrip("$"))] | None = None

    @field_validator("pattern", "rule")
    @classmethod
    def _compiles(cls, written: Any, info: ValidationInfo) -> Any:
        rule = json.dumps({"pattern": written} if isinstance(written, str) else written)
        language = info.data.get("language")
        if language and (problem := rule_problem(TreeMatcher(language, rule), info.data.get("specimen"))):
            raise ValueError(problem)
        return written

    @model_validator(mode="after")
    def _has_a_rule_with_its_capture(self) -> Self:
        if (self.pattern is None) == (self.rule is None):
            raise ValueError("needs either `pattern` or `rule`.")
        if self.capture is not None and self.capture not in re.findall(r"\$([A-Z][A-Z0-9_]*)", self._rule):
            raise ValueError(f"`capture` names ${self.capture}, which the pattern lacks. Names are in capitals.")
        return self

    @property
    def _rule(self) -> str:
        return json.dumps(self.rule or {"pattern": self.pattern})

    def shape(self) -> Shape:
        return "list" if self.capture else "number"

    def suffixes(self) -> tuple[str, ...]:
        return tuple(suffix for grammar in grammars(self.language) for suffix in endings(grammar))

    def landmarks(self) -> list[str]:
        return re.findall(r"[\w$#]+", self.within or "")[-1:]

    def miss_needs_control(self) -> bool:
        return self.specimen is None

    def measure(self, inquiry: Search) -> Steps:
        survey, reader = inquiry.survey, inquiry.corpus.reader
        reader.extractors = (*reader.extractors, ("ast-grep", version("ast-grep-py")))
        within = tuple(re.findall(r"[\w$#]+", self.within or ""))
        matchers = [TreeMatcher(grammar, self._rule, within, self.capture) for grammar in grammars(self.language)]
        asked = [
            inquiry.ask(matcher, survey.scope(self.paths, self.exclude, self.view(), endings(matcher.grammar)))
            for matcher in matchers
        ]
        asked += yield from self._ask_scripts(inquiry, matchers[0])
        if not inquiry.scope.entries and survey.scope(self.paths, self.exclude).entries:
            raise Unavailable("empty-scope", f"No {self.language} file is in scope. Correct `language` or `paths`.")
        found = sorted(item for findings in asked for item in findings.found.items())
        if not found and not inquiry.account().doubts:
            raise Unavailable("empty-scope", f"No `{self.within}` is defined in scope. Has it been renamed?")
        captured = [text for _, matches in found for text in matches.captured]
        value = captured if self.capture else sum(matches.found for _, matches in found)
        return Finding(
            value=value,
            hits=first_hits(spot.hit(path) for path, matches in found for spot in matches.spots),
            controls=self._planted(matchers[0]),
            notes=() if value or self.specimen else ("No `specimen` shows that the pattern can match.",),
            command=self._command(inquiry.corpus),
        )

    def _ask_scripts(self, inquiry: Search, matcher: TreeMatcher) -> Generator[None, None, list[Findings[Matches]]]:
        """Scripts join the scope once their first lines are read. So does a file that may be one, and did not come."""
        survey, view = inquiry.survey, self.view()
        unnamed = survey.scope(self.paths, self.exclude, view).where(
            lambda e: survey.has_files and has_scripts(self.language) and has_no_ending(e.path)
        )
        languages = survey.ask(Shebang(), unnamed)
        yield

        def may_be_one(entry: Entry) -> bool:
            status = survey.status(entry, view) if entry.kind == "file" else None
            is_lost = isinstance(status, Unread) and status.reason != "too-large" and not status.is_unreadable
            return (is_lost and status not in _LARGE) or languages.found.get(entry.path) == self.language

        if not (scripts := unnamed.where(may_be_one)).entries:
            return []
        inquiry.scope = replace(inquiry.scope, entries=(*inquiry.scope.entries, *scripts.entries))
        inquiry.ask_controls()
        findings = inquiry.ask(matcher, scripts)
        yield
        return [findings]

    def _planted(self, matcher: TreeMatcher) -> tuple[ControlResult, ...]:
        if self.specimen is None:
            return ()
        passed = matcher.finds(self.specimen)
        detail = f"The pattern {'matches' if passed else 'does not match'} the specimen."
        return (ControlResult(kind="planted", passed=passed, detail=detail),)

    def _command(self, corpus: OpenCorpus) -> str | None:
        """It covers whole files: `within` has no flag."""
        if (checkout := corpus.survey.reader.checkout) is None:
            return None
        rule = json.dumps({"id": "claim", "language": self.language, "rule": json.loads(self._rule)})
        globs = [word for path in self.paths for word in ("--globs", re.sub("/$", "/**", path))]
        scan = (
            f"(cd {shlex.quote(checkout.folder)} && {shlex.join(['ast-grep', 'scan', '--inline-rules', rule, *globs])})"
        )
        if checkout.revision and corpus.reader.command:
            return f"{shlex.join(['git', '-C', checkout.folder, 'checkout', '-q', checkout.revision])} && {scan}"
        return scan
