"""Works out what an expression can be, on demand, and remembers it."""

from collections.abc import Callable, Hashable

from vendorprobe.probes.trace.resolve.callbacks import Callbacks
from vendorprobe.probes.trace.resolve.callers import Callers
from vendorprobe.probes.trace.resolve.calls import Calls
from vendorprobe.probes.trace.resolve.classes import Classes
from vendorprobe.probes.trace.resolve.containers import Containers
from vendorprobe.probes.trace.resolve.expressions import Expressions
from vendorprobe.probes.trace.resolve.fields import Fields
from vendorprobe.probes.trace.resolve.frames import Frames
from vendorprobe.probes.trace.resolve.library import Libraries, Library
from vendorprobe.probes.trace.resolve.members import Members
from vendorprobe.probes.trace.resolve.names import Names
from vendorprobe.probes.trace.resolve.program import Program
from vendorprobe.probes.trace.resolve.types import Types
from vendorprobe.probes.trace.resolve.unit import Unit
from vendorprobe.probes.trace.resolve.values import PENDING, UNKNOWN, Site, Values, unmarked

DEEPEST = 250
# Steps, not seconds, so that the same input always gives the same answer.
MOST_STEPS = 300_000
# How often a value that was worked out in the middle of its own cycle is worked out again.
RETRIES = 2
# Fewer leave a factory's product unknown in a large cycle, and more can multiply the time.
RETRIES_OF_A_BLANK = 10


class Exhausted(Exception):
    """The limit of steps was reached."""


class Resolver:
    """The parts call each other through this, since a call needs a type, which needs a name, which needs a call."""

    def __init__(self, program: Program, libraries: Libraries, hasty: bool = False) -> None:
        """A `hasty` one trusts annotations more. It may miss an effect, so it can show only that there is one."""
        self.hasty = hasty
        self.program = program
        self.idioms = program.idioms
        self.frames = Frames(self)
        self.names = Names(self)
        self.types = Types(self)
        self.classes = Classes(self)
        self.members = Members(self)
        self.fields = Fields(self)
        self.containers = Containers(self)
        self.calls = Calls(self)
        self.callbacks = Callbacks(self)
        self.callers = Callers(self)
        self.library = Library(self, libraries)
        self._expressions = Expressions(self)
        # Files that were needed and are not known whole, and why.
        self.damaged: dict[str, str] = {}
        self.steps = 0
        # How many cycles have been cut. What was worked out while this rose may be incomplete.
        self.cuts = 0
        self._known: dict[Hashable, Values] = {}
        self._open: dict[Hashable, int] = {}
        self._retried: dict[Hashable, int] = {}
        self._shallowest_cut = DEEPEST

    def value(self, site: Site) -> Values:
        known = self._known.get(site)
        return self.once(site, lambda: self._expressions.value(site)) if known is None else known

    def once(self, key: Hashable, work: Callable[[], Values]) -> Values:
        """Inside its own cycle a value is pending, and what was built on that is not remembered at first."""
        if (known := self._known.get(key)) is not None:
            return known
        if key in self._open:
            self._shallowest_cut = min(self._shallowest_cut, self._open[key])
            self.cuts += 1
            return (PENDING,)
        depth = len(self._open)
        if depth >= DEEPEST:
            return UNKNOWN
        self.steps += 1
        if self.steps > MOST_STEPS:
            raise Exhausted
        outer_cut, self._shallowest_cut = self._shallowest_cut, DEEPEST
        self._open[key], cuts = depth, self.cuts
        try:
            values = work()
        finally:
            del self._open[key]
        if self._shallowest_cut >= depth or self._is_settled(key, values):
            if self.cuts != cuts:
                values = tuple([value for value in values if value is not PENDING])
            self._known[key] = values
            self._shallowest_cut = outer_cut
        else:
            self._retried[key] = self._retried.get(key, 0) + 1
            self._shallowest_cut = min(outer_cut, self._shallowest_cut)
        return values

    def _is_settled(self, key: Hashable, values: Values) -> bool:
        """A value of which nothing is known yet is tried more often, since remembering it would lose all of it."""
        retried = self._retried.get(key, 0)
        blank = all(value is PENDING for value in unmarked(values)) and PENDING in values
        return retried >= (RETRIES_OF_A_BLANK if blank else RETRIES)

    def anywhere(self, unit: Unit, node: int) -> Values:
        """A node's value, apart from any one call of its function."""
        return self.value(self.frames.site(unit, node))

    def needs(self, unit: Unit) -> None:
        if unit.facts.damage:
            self.damaged[unit.path] = unit.facts.damage

    def searches(self, units: list[Unit]) -> list[Unit]:
        """Files searched for a definition. One that is broken, or was never read, may have held it."""
        for unit in (*units, *map(self.program.unit, self.program.unreadable)):
            # A bundle repeats source that is in the corpus or is a library's, and mentions every common word.
            if not (unit.path.endswith("js") and len(unit.functions) == 1):
                self.needs(unit)
        return units
