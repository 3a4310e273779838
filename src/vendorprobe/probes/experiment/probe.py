"""The `experiment` probe: what an engine is seen to do."""

import json
import re
import shlex
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from packaging.utils import canonicalize_name
from pydantic import AfterValidator, Field, model_validator

from vendorprobe import limits
from vendorprobe.audit.expect import Names, Shape
from vendorprobe.audit.fields import Positive
from vendorprobe.audit.model import Corpus
from vendorprobe.corpora.evidence import ControlResult
from vendorprobe.corpora.packages.bundle import Bundle
from vendorprobe.corpora.packages.python_package import PythonPackage
from vendorprobe.errors import Unavailable, suggest
from vendorprobe.experiments.lab import Difference, Playback
from vendorprobe.experiments.protocol import ModelDecides, NoSuchOperation, Target
from vendorprobe.experiments.scenarios import SCENARIOS, Observation, targets
from vendorprobe.probes.experiment.manifest import DRIVERS, SHIPPED, Manifest
from vendorprobe.probes.inquiry import Inquiry, OpenCorpus
from vendorprobe.probes.interface import Probe, Steps
from vendorprobe.probes.measurement import Change, Finding

_BOUNDS = "The model was scripted. This is the published package with these settings, not the hosted product."
_VERDICTLESS = {NoSuchOperation: "no such operation", ModelDecides: "the model decides"}
_SHOWN_CHARACTERS = 100


def _driver(name: str) -> str:
    if name not in SHIPPED and not name.endswith(".py"):
        raise ValueError(f"unknown driver `{name}`. {suggest(name, SHIPPED)} Your own is the path of a .py file.")
    return name


def _scenario(name: str) -> str:
    if name not in SCENARIOS:
        raise ValueError(f"unknown scenario `{name}`. {suggest(name, SCENARIOS)}")
    return name


def _is_variable(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Z][A-Z0-9_]*", name))


class ExperimentClaim(Probe):
    grade = "observed"
    runs_code = True
    control_advice = "The engine may have changed under its driver. See the transcript in the run's evidence."

    probe: Literal["experiment"]
    driver: Annotated[str, AfterValidator(_driver)]
    scenario: Annotated[str, AfterValidator(_scenario)]
    # Names in capitals are environment variables, and the others are the driver's own.
    settings: dict[str, bool | int | float | str] = Field(default_factory=dict)
    # Only changes to these fields of existing rows count.
    fields: Names | None = None
    time_limit: Positive = limits.EXPERIMENT_SECONDS

    @model_validator(mode="after")
    def _can_be_observed(self) -> Self:
        if self.driver in SHIPPED:
            self._require_settings(Manifest.of(DRIVERS / f"{self.driver}.py"))
        if self.fields and not self.scenario.startswith("read"):
            raise ValueError("`fields` belongs to the two read scenarios.")
        if expect := self.expect:
            words = SCENARIOS[self.scenario].words
            equals = [expect.equals] if isinstance(expect.equals, str) else expect.equals
            named = [*(equals if isinstance(equals, list) else ()), *(expect.contains or ()), *(expect.lacks or ())]
            if unknown := [word for word in (*named, *(expect.only or ())) if word not in words]:
                raise ValueError(f"this scenario never gives `{unknown[0]}`. {suggest(unknown[0], words)}")
            if self.scenario == "tenant" and not isinstance(expect.equals, str):
                raise ValueError('this scenario gives a word. Expect "held" or "leaked".')
        return self

    def _require_settings(self, manifest: Manifest) -> None:
        for name, value in self.settings.items():
            if not _is_variable(name) and name not in manifest.settings:
                raise ValueError(f"unknown setting `{name}`. {suggest(name, manifest.settings)}")
            if isinstance(default := manifest.settings.get(name), bool) and not isinstance(value, type(default)):
                raise ValueError(f"the setting `{name}` is true or false, without quotation marks.")

    def shape(self) -> Shape:
        return "any" if self.scenario == "tenant" else "list"

    def misfit(self, corpus: Corpus) -> str | None:
        package = Manifest.of(DRIVERS / f"{self.driver}.py").package if self.driver in SHIPPED else ""
        name = str(getattr(corpus, "name", "")) if "package" in corpus.offers else ""
        if package and canonicalize_name(name) != package:
            return f"the `{self.driver}` driver needs the `pypi` corpus of {package}."
        return None

    def miss_needs_control(self) -> bool:
        """Each scenario brings its own, and gives no value if one fails."""
        return False

    def needs_audit_folder(self) -> bool:
        return self.driver not in SHIPPED

    def measure(self, inquiry: Inquiry) -> Steps:
        yield
        corpus, visit = inquiry.corpus, inquiry.corpus.visit
        name = next(name for name, claim in visit.audit.claims.items() if claim is self)
        file = visit.evidence / visit.name / f"{name}.json"
        if visit.replay and not visit.settings.experiments:
            if not file.is_file():
                raise Unavailable(
                    "error", "The run's evidence lacks an experiment. Pass --experiments to run it again."
                )
            text = file.read_text()
        else:
            visit.progress.say(f"Running {name}")
            text = self._perform(corpus)
            if not visit.replay:
                file.parent.mkdir(exist_ok=True)
                file.write_text(text)
        try:
            transcript = json.loads(text)
            corpus.reader.installed = {**corpus.reader.installed, **transcript["installed"]}
            finding = self._interpret(transcript)
        except (LookupError, ValueError, TypeError):
            raise Unavailable("error", "The evidence is not of this scenario. Pass --experiments to run it.") from None
        return replace(finding, command=shlex.join(["vendorprobe", "run", "--experiments", "--only", name]))

    def _perform(self, corpus: OpenCorpus) -> str:
        from vendorprobe.probes.experiment import environment, isolation, sandbox

        visit, reader = corpus.visit, corpus.reader
        file = DRIVERS / f"{self.driver}.py" if self.driver in SHIPPED else visit.audit.folder / self.driver
        try:
            self._require_settings(manifest := Manifest.of(file))
        except ValueError as error:
            raise Unavailable("error", str(error)) from None
        walls, python = isolation.strongest(visit), Path(sys.executable)
        if installs := manifest.package != "":
            reader = reader.package if isinstance(reader, Bundle) else reader
            if not isinstance(reader, PythonPackage) or not reader.is_wheel:
                raise Unavailable("error", 'An engine is installed from a `pypi` wheel. Or declare PACKAGE = "".')
            python = environment.interpreter(visit, reader.file, manifest)
        variables = {name: _shown(value, None) for name, value in self.settings.items() if _is_variable(name)}
        settings = manifest.settings | {name: value for name, value in self.settings.items() if name not in variables}
        job = {"driver": str(file), "scenario": self.scenario, "settings": settings, "installs": installs}
        shown = {file: "<driver>", python.parents[1]: "<environment>"} if installs else {file: "<driver>"}
        text = sandbox.perform(
            visit, walls, sandbox.Job(python, job, manifest.environment | variables, shown, self.time_limit)
        )
        notes = [manifest.note] if manifest.note else []
        notes += walls.notes()
        return json.dumps({"notes": notes, **json.loads(text)}, indent=1)

    def _interpret(self, transcript: dict[str, Any]) -> Finding:
        scenario = SCENARIOS[self.scenario]
        chosen = ", ".join(f"{name} = {_shown(value, None)}" for name, value in self.settings.items()) or "the defaults"
        notes = (f"{_BOUNDS} Settings: {chosen}.", *transcript["notes"])
        try:
            seen = self._narrowed(scenario.run(Playback(transcript["steps"])))
        except (NoSuchOperation, ModelDecides) as error:
            words = _VERDICTLESS[type(error)]
            if self.expect:
                raise Unavailable("empty-scope", f"There is no verdict: {words}. {error} Remove `expect`.") from None
            return Finding(value=words, notes=(str(error), *notes))
        calibrated = [scenario.run(Playback(steps)) for steps in transcript["calibration"]]
        is_calibrated = [each.value for each in calibrated] == [value for _, value in scenario.calibration]
        detail = f"The calibration engine's planted behaviour was {'' if is_calibrated else 'not '}read rightly."
        controls = [ControlResult(kind="planted", passed=is_calibrated, detail=detail)]
        controls += [
            ControlResult(kind="own", passed=passed, detail=f"{what}: {'yes' if passed else 'no'}.")
            for what, passed in seen.controls.items()
        ]
        # With a control failed, even a change that was seen may not be the read's doing.
        is_sound = all(control.passed for control in controls)
        return Finding(
            value=seen.value if is_sound else None,
            read=is_sound,
            changes=tuple(_changes(seen.changes))[: limits.HITS],
            controls=tuple(controls),
            notes=(*seen.notes, *notes),
        )

    def _narrowed(self, seen: Observation) -> Observation:
        if not self.fields:
            return seen
        changes = [change for change in seen.changes if change.field in self.fields]
        controls = {**seen.controls, "The stores have the named fields": seen.fields >= set(self.fields)}
        return replace(seen, value=targets(changes), changes=changes, controls=controls)


def _changes(differences: list[Difference]) -> Iterator[Change]:
    """Edges first. Rows that came or went are counted, and a field that changed on many rows shows the first few."""
    rows = Counter((d.target, d.store, "added" if d.before is None else "removed") for d in differences if not d.field)
    fields = Counter((d.target, d.store, d.field) for d in differences if d.field)
    for target in get_args(Target):
        for _, store, field in (key for key in fields if key[0] == target):
            alike = [d for d in differences if (d.store, d.field) == (store, field)]
            for each in alike[:3]:
                before, after = (None if value is None else _shown(value) for value in (each.before, each.after))
                key = re.split(r" in \S+$", re.sub(r"([0-9a-f]{8})[0-9a-f-]{24,28}\b", r"\1", each.key))[0]
                yield Change(target=target, store=store, key=_shown(key), field=field, before=before, after=after)
            if len(alike) > 3:
                yield Change(target=target, store=store, key=f"and {len(alike) - 3} more", field=field)
        for (_, store, verb), count in (item for item in rows.items() if item[0][0] == target):
            yield Change(target=target, store=store, key=f"1 row {verb}" if count == 1 else f"{count} rows {verb}")


def _shown(value: object, most: int | None = _SHOWN_CHARACTERS) -> str:
    text = value if isinstance(value, str) else json.dumps(value)
    return text if most is None or len(text) <= most else f"{text[:most]}…"
