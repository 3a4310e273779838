"""Answers one question of a corpus: which statements with this effect can these entries reach?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from vendorprobe.probes.trace.effects.catalogue import WRITES, Effects, Rule
from vendorprobe.probes.trace.languages import LANGUAGES, language_of
from vendorprobe.probes.trace.languages.interface import Language
from vendorprobe.probes.trace.resolve.program import Program, Source
from vendorprobe.probes.trace.resolve.resolver import MOST_STEPS, Resolver
from vendorprobe.probes.trace.result import Lead, Trace
from vendorprobe.probes.trace.search import entries
from vendorprobe.probes.trace.search.explore import Explorer
from vendorprobe.probes.trace.search.leads import Leads
from vendorprobe.probes.trace.search.sorting import Stores
from vendorprobe.probes.trace.stack import make_room

# How far a control, and then the guesses, are followed before what has been found is looked at.
CONTROL_STEPS = 20_000
GUESSING_STEPS = 40_000


@dataclass(frozen=True)
class Question:
    entries: tuple[str, ...]
    effect: str = WRITES
    controls: tuple[str, ...] = ()
    excepted: tuple[str, ...] = ()
    # The audit's own rules, by effect.
    added: Mapping[str, Sequence[Rule]] = field(default_factory=dict)


class Gone(NamedTuple):
    """An entry that is not where the question says."""

    entry: str
    moved_to: tuple[str, ...] = ()
    # What is wrong with its file, if that is why.
    damage: str = ""


class Control(NamedTuple):
    entry: str
    # Its best lead, which shows the instrument to work only if it is sure.
    lead: Lead | None = None
    sinks: int = 0
    gone: Gone | None = None


class Answer(NamedTuple):
    trace: Trace = Trace()
    controls: tuple[Control, ...] = ()
    gone: tuple[Gone, ...] = ()


class Tracer:
    def __init__(self, source: Source, question: Question) -> None:
        make_room()
        self._source = source
        self._question = question
        self._programs: dict[str, tuple[Program, Effects]] = {}

    def answer(self) -> Answer:
        question = self._question
        if gone := tuple(each for entry in question.entries if (each := self._gone(entry))):
            lost = [Control(entry, gone=each) for entry in question.controls if (each := self._gone(entry))]
            return Answer(controls=tuple(lost), gone=gone)
        controls, stores = [], Stores(set(), {}, set(), set())
        for entry in question.controls:
            if missing := self._gone(entry):
                controls.append(Control(entry, gone=missing))
                continue
            leads = self._controlled(entry)
            trace, written = leads.trace(), leads.stores()
            stores.lasting.update(written.lasting)
            stores.places.update(written.places)
            stores.changes.update(written.changes)
            stores.files.update(written.files)
            controls.append(Control(entry, next(iter(trace.leads), None), len(trace.sinks)))
        by_language: dict[str, list[str]] = {}
        for entry in question.entries:
            by_language.setdefault(self._language(entry).name, []).append(entry)
        shown = stores if stores.lasting or stores.places else None
        traces = [self._traced(each, shown) for each in by_language.values()]
        return Answer(_merged(traces), tuple(controls))

    def likely_entries(self) -> list[entries.Likely]:
        return [each for language in LANGUAGES for each in entries.likely_entries(self._program(language)[0])]

    def _language(self, entry: str) -> Language:
        language = language_of(entries.split(entry)[0])
        if language is None:
            raise ValueError(f"`{entry}` is in no language that can be traced.")
        return language

    def _program(self, language: Language) -> tuple[Program, Effects]:
        if language.name not in self._programs:
            effects = Effects(language.name, self._question.effect, self._question.added)
            starts = [entries.split(entry)[0] for entry in self._question.entries]
            self._programs[language.name] = Program(self._source, language, effects.is_library, starts), effects
        return self._programs[language.name]

    def _gone(self, entry: str) -> Gone | None:
        program, effects = self._program(self._language(entry))
        if entries.frames_of(Resolver(program, effects), entry):
            return None
        path = entries.split(entry)[0]
        damage = program.unit(path).facts.damage if path in program.modules.paths else ""
        return Gone(entry, tuple(entries.whereabouts(program, entry)), damage)

    def _explorer(self, starts: list[str], hasty: bool = False) -> Explorer:
        """Each search has a resolver of its own, so that its answer does not depend on what was asked before."""
        program, effects = self._program(self._language(starts[0]))
        resolver = Resolver(program, effects, hasty)
        return Explorer(resolver, effects, [each for entry in starts for each in entries.frames_of(resolver, entry)])

    def _traced(self, starts: list[str], control: Stores | None) -> Trace:
        explorer, question = self._explorer(starts), self._question
        explorer.explore(0, MOST_STEPS)
        guesses = 1
        while True:
            steps = explorer.steps + GUESSING_STEPS
            more = explorer.explore(guesses, steps)
            trace = Leads(explorer.graph, question.effect, question.excepted, control).trace()
            # Once the answer is a lower bound, more guesses add only noise.
            if trace.unsure or not more or (trace.blind and explorer.steps > steps):
                return trace
            if explorer.steps <= steps:
                guesses += 1

    def _controlled(self, entry: str) -> Leads:
        """A control has only to show an effect, and which store it writes, so it is not followed to its end."""
        explorer, question = self._explorer([entry], hasty=True), self._question
        steps = CONTROL_STEPS
        while True:
            explorer.explore(0, steps)
            leads = Leads(explorer.graph, question.effect, question.excepted, None)
            if steps >= MOST_STEPS or any(
                each.sure and not each.apart and not each.finding.place for each in leads.reached
            ):
                return leads
            steps = min(2 * steps, MOST_STEPS)


def _merged(traces: list[Trace]) -> Trace:
    if len(traces) == 1:
        return traces[0]
    return Trace(
        leads=tuple(sorted((lead for each in traces for lead in each.leads), key=lambda lead: not lead.sure)),
        apart=tuple(lead for each in traces for lead in each.apart),
        blind=tuple(blind for each in traces for blind in each.blind),
        libraries=tuple(library for each in traces for library in each.libraries),
        functions=sum(each.functions for each in traces),
        files=tuple(path for each in traces for path in each.files),
        excepted=tuple(through for each in traces for through in each.excepted),
        exhausted=any(each.exhausted for each in traces),
    )
