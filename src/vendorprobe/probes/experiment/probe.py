"""The `experiment` probe: what an engine is seen to do."""

import re
import shlex
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from packaging.utils import canonicalize_name
from pydantic import AfterValidator, Field, model_validator

from vendorprobe import limits
from vendorprobe.audit.expect import Names, Shape
from vendorprobe.audit.fields import Positive, Text
from vendorprobe.audit.model import Corpus
from vendorprobe.errors import Unavailable, suggest
from vendorprobe.experiments.protocol import ModelDecides, NoSuchOperation
from vendorprobe.experiments.scenarios import SCENARIOS
from vendorprobe.probes.experiment.interpreters import specifier
from vendorprobe.probes.experiment.manifest import DRIVERS, SHIPPED, Manifest
from vendorprobe.probes.experiment.server import Server
from vendorprobe.probes.experiment.transcript import interpret, parsed, shown
from vendorprobe.probes.inquiry import Inquiry
from vendorprobe.probes.interface import Probe, Steps
from vendorprobe.probes.measurement import Finding

_BOUNDS = "The model was scripted. This is the published package with these settings, not the hosted product."
_VERDICTLESS = {NoSuchOperation: "no such operation", ModelDecides: "the model decides"}
_MCP = "mcp"


def _driver(name: str) -> str:
    if name not in SHIPPED and not name.endswith(".py"):
        raise ValueError(f"unknown driver `{name}`. {suggest(name, SHIPPED)} Your own is the path of a .py file.")
    return name


def _scenario(name: str) -> str:
    if name not in SCENARIOS:
        raise ValueError(f"unknown scenario `{name}`. {suggest(name, SCENARIOS)}")
    return name


def _python(wanted: str) -> str:
    specifier(wanted)
    return wanted


def _is_variable(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Z][A-Z0-9_]*", name))


class ExperimentClaim(Probe):
    grade = "observed"
    runs_code = True
    control_advice = "`vendorprobe explain` shows what was seen. The engine may have changed under its driver."

    probe: Literal["experiment"]
    driver: Annotated[str, AfterValidator(_driver)]
    scenario: Annotated[str, AfterValidator(_scenario)]
    # Names in capitals are environment variables, and the others are the driver's own.
    settings: dict[str, bool | int | float | str] = Field(default_factory=dict)
    # Only changes to these fields of existing rows count.
    fields: Names | None = None
    time_limit: Positive = limits.EXPERIMENT_SECONDS
    python: Annotated[str, AfterValidator(_python)] | None = None
    # The engine needs a Python whose sqlite3 can load extensions.
    sqlite_extensions: bool = False
    # Files and folders of the audit's that the engine may read.
    visible: tuple[Text, ...] = ()
    server: Server | None = None

    @model_validator(mode="after")
    def _can_be_observed(self) -> Self:
        if self.driver in SHIPPED:
            self.require_settings(Manifest.of(DRIVERS / f"{self.driver}.py"))
        if (self.driver == _MCP) != (self.server is not None):
            raise ValueError("the `mcp` driver and the `server` table go together. Give both or neither.")
        if self.server:
            self.server.require(self.scenario)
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

    def require_settings(self, manifest: Manifest) -> None:
        for name, value in self.settings.items():
            if not _is_variable(name) and name not in manifest.settings:
                raise ValueError(f"unknown setting `{name}`. {suggest(name, manifest.settings)}")
            if isinstance(default := manifest.settings.get(name), bool) and not isinstance(value, type(default)):
                raise ValueError(f"the setting `{name}` is true or false, without quotation marks.")

    def variables(self) -> dict[str, object]:
        return {name: value for name, value in self.settings.items() if _is_variable(name)}

    def own_settings(self) -> dict[str, object]:
        return {name: value for name, value in self.settings.items() if not _is_variable(name)}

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
        command = self.server.command if self.server else ()
        return self.driver not in SHIPPED or bool(self.visible) or any(word.startswith("./") for word in command)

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
            from vendorprobe.probes.experiment import launch

            visit.progress.say(f"Running {name}")
            text = launch.perform(self, corpus)
            if not visit.replay:
                file.parent.mkdir(exist_ok=True)
                file.write_text(text)
        try:
            transcript = parsed(text)
            corpus.reader.installed = {**corpus.reader.installed, **transcript["installed"]}
            finding = self._interpret(transcript)
        except (LookupError, ValueError, TypeError):
            raise Unavailable("error", "The evidence is not of this scenario. Pass --experiments to run it.") from None
        return replace(finding, command=shlex.join(["vendorprobe", "run", "--experiments", "--only", name]))

    def _interpret(self, transcript: dict[str, Any]) -> Finding:
        chosen = ", ".join(f"{name} = {shown(value, None)}" for name, value in self.settings.items()) or "the defaults"
        notes = (f"{_BOUNDS} Settings: {chosen}.", *transcript["notes"])
        try:
            finding = interpret(transcript, self.scenario, self.fields or (), needs_edges=self._speaks_of_edges())
        except (NoSuchOperation, ModelDecides) as error:
            words = _VERDICTLESS[type(error)]
            if self.expect:
                raise Unavailable("empty-scope", f"There is no verdict: {words}. {error} Remove `expect`.") from None
            return Finding(value=words, notes=(str(error), *notes))
        return replace(finding, notes=(*finding.notes, *notes))

    def _speaks_of_edges(self) -> bool:
        """That no edge changed is no finding where there was none."""
        if self.expect and "edge" in (self.expect.lacks or ()):
            return True
        return self.server is not None and "edge" in self.server.stores.values()
