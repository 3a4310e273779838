"""Whether a function runs on its own: as a thread, a task, a goroutine or on a timer."""

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.facts import ABSENT, MODULE
from vendorprobe.probes.trace.languages.interface import words
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.unit import Unit
from vendorprobe.probes.trace.resolve.values import Callee, only

CALLERS_CLIMBED = 3
# A name in more files than this is looked for only in its own.
MOST_FILES = 12
SCHEDULING = words("scheduled repeat periodic cron interval")


class Background:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._idioms = resolver.idioms

    def runs(self, unit: Unit, index: int, climbs: int = CALLERS_CLIMBED) -> bool:
        """Whether it is started so, or is called by a function of its file that is."""
        if index == MODULE:
            return False
        if self._is_a_threads_body(unit, index):
            return True
        name = unit.functions[index].name.rpartition(".")[2]
        uses = [(unit, unit.definitions[index])] if index in unit.definitions else []
        if name:
            uses.extend((each, use) for each in self._files(unit, name) for use in each.mentions.get(name, ()))
        for home, use in uses:
            caller, started = home.nodes[use].function, self.is_started(home, use)
            nearby = home is unit or not home.functions[caller].name
            climbing = climbs > 0 and nearby and (not name or bool(home.calls_of(use)))
            if not (started or climbing) or not self._means(home, use, unit, index):
                continue
            if started or self.runs(home, caller, climbs - 1):
                return True
        return False

    def is_started(self, unit: Unit, use: int) -> bool:
        """Whether this use of a function hands it, or a call of it, to something that runs it elsewhere."""
        calls = unit.calls_of(use)
        if any(unit.nodes[call].text == "handoff" for call in calls):
            return True
        return any(self._spawns(unit, taker) for node in (use, *calls) for taker in unit.passed_to(node))

    def _is_a_threads_body(self, unit: Unit, index: int) -> bool:
        function = unit.functions[index]
        if function.shape == ABSENT or function.name.rpartition(".")[2] not in self._idioms.runs.values():
            return False
        return any(unit.nodes[base].text in self._idioms.spawns for base in unit.facts.shapes[function.shape].bases)

    def _files(self, unit: Unit, name: str) -> list[Unit]:
        program = self._resolver.program
        return program.mentioning(name, near=unit) if len(program.paths_mentioning(name)) <= MOST_FILES else [unit]

    def _spawns(self, unit: Unit, call: int) -> bool:
        node = unit.nodes[call]
        name = unit.receiver_name(node.parts[0])
        return name in self._idioms.spawns or (node.text == "decorator" and naming.suggests(SCHEDULING, name))

    def _means(self, home: Unit, use: int, unit: Unit, index: int) -> bool:
        return any(
            each.unit is unit and each.index == index for each in only(Callee, self._resolver.anywhere(home, use))
        )
