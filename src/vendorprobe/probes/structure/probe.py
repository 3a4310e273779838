"""The `structure` probe: what the syntax tree holds, however it is spelled."""

import json
import re
import shlex
from dataclasses import replace
from importlib.metadata import version
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, JsonValue, ValidationInfo, field_validator, model_validator

from vendorprobe.audit.expect import Shape
from vendorprobe.audit.fields import Text
from vendorprobe.corpora.evidence import ControlResult, Measurement
from vendorprobe.errors import Unavailable, suggest
from vendorprobe.probes.documents import Search, SearchingClaim
from vendorprobe.probes.interface import Bench, Measure
from vendorprobe.probes.structure.languages import ALIASES, SUFFIXES, grammars
from vendorprobe.probes.structure.syntax import TreeMatcher, rule_problem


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

    def prepare(self, bench: Bench) -> Measure:
        bench.reader.extractors = (*bench.reader.extractors, ("ast-grep", version("ast-grep-py")))
        scope, within = self.scope(bench), tuple(re.findall(r"[\w$#]+", self.within or ""))
        files = {
            TreeMatcher(grammar, self._rule, within, self.capture): tuple(
                entry for entry in scope.entries if entry.path.lower().endswith(SUFFIXES[grammar])
            )
            for grammar in grammars(self.language)
        }
        search = Search(self, bench, replace(scope, entries=tuple(sorted(sum(files.values(), ())))))
        asked = [bench.survey.ask(matcher, replace(scope, entries=entries)) for matcher, entries in files.items()]
        planted = self._planted(next(iter(files)))

        def measure() -> Measurement:
            if scope.entries and not search.scope.entries:
                raise Unavailable("empty-scope", f"No {self.language} file is in scope. Correct `language` or `paths`.")
            account = search.account({path: why for each in asked for path, why in each.unexamined.items()})
            account.require_text()
            found = sorted(item for findings in asked for item in findings.found.items())
            if not found and not account.doubts:
                raise Unavailable("empty-scope", f"No `{self.within}` is defined in scope. Has it been renamed?")
            captured = [text for _, matches in found for text in matches.captured]
            measurement = Measurement(
                value=captured if self.capture else sum(matches.found for _, matches in found),
                hits=search.hits(spot.hit(path) for path, matches in found for spot in matches.spots),
                controls=planted,
                needs_control=not planted,
                command=self._command(bench),
            )
            if not measurement.value and not planted:
                measurement = replace(measurement, notes=("No `specimen` shows that the pattern can match.",))
            return search.complete(measurement, account)

        return measure

    def _planted(self, matcher: TreeMatcher) -> tuple[ControlResult, ...]:
        if self.specimen is None:
            return ()
        passed = matcher.finds(self.specimen)
        detail = f"The pattern {'matches' if passed else 'does not match'} the specimen."
        return (ControlResult(kind="planted", passed=passed, detail=detail),)

    def _command(self, bench: Bench) -> str | None:
        """It covers whole files: `within` has no flag."""
        if (checkout := bench.survey.reader.checkout) is None:
            return None
        rule = json.dumps({"id": "claim", "language": self.language, "rule": json.loads(self._rule)})
        globs = [word for path in self.paths for word in ("--globs", path + "**" * path.endswith("/"))]
        scan = (
            f"(cd {shlex.quote(checkout.folder)} && {shlex.join(['ast-grep', 'scan', '--inline-rules', rule, *globs])})"
        )
        if checkout.revision and bench.reader.command:
            return f"{shlex.join(['git', '-C', checkout.folder, 'checkout', '-q', checkout.revision])} && {scan}"
        return scan
