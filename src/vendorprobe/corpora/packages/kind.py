"""What the `pypi` and `npm` corpora share: a name, releases, and dependencies that are corpora themselves."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Annotated, Any, Self, TypeVar, cast

from packaging.utils import canonicalize_name

from vendorprobe.audit.fields import OneOrMore, Text
from vendorprobe.corpora.access import Access, Pin, Visit
from vendorprobe.corpora.interface import CorpusKind, Documents
from vendorprobe.corpora.packages.archive import PackageReader
from vendorprobe.corpora.packages.bundle import JOINT, Bundle
from vendorprobe.errors import Altered, Unavailable, suggest

T = TypeVar("T")


class PackageCorpus(CorpusKind):
    family = "Packages"
    has_past = True

    # Read with it, each at the newest release that it allows. One may also be a dependency of an earlier one.
    dependencies: Annotated[tuple[Text, ...], OneOrMore] = ()
    # An earlier release may well lack one of them. For the release that the audit names, that is a mistake.
    _is_earlier: bool = False

    @abstractmethod
    def package(self, visit: Visit) -> PackageReader:
        """Without its dependencies."""

    def reader(self, visit: Visit) -> Documents:
        if not self.dependencies:
            return self.package(visit)
        own, *others = visit.pin.pin.split(JOINT) if visit.pin else [""]
        pins = dict(other.split(" ", 1) for other in others)
        read = [self.package(replace(visit, pin=visit.pin and replace(visit.pin, pin=own)))]
        notes = []
        for name in self.dependencies:
            if declared := _declared(name, read):
                read.append(self._dependency_read(*declared, visit, pins))
            elif self._is_earlier:
                notes.append(f"It does not depend on {name}.")
            else:
                known = suggest(name, (each for reader in read for each in reader.requirements()))
                raise Unavailable("gone", f"{read[0].name} {read[0].version} does not depend on {name}. {known}")
        return Bundle(read[0], read[1:], notes)

    def _dependency_read(self, name: str, allowed: str, visit: Visit, pins: dict[str, str]) -> PackageReader:
        if visit.pin is None:
            return self.dependency(name, allowed, visit).package(visit)
        # The pins are in the order of the dependencies, under the names that an alias leads to.
        published, pin = next(iter(pins.items()), (name, ""))
        pins.pop(published, None)
        try:
            pinned = type(self).model_validate({"kind": self.kind, "name": published, "version": pin.split(" ")[0]})
        except ValueError:
            raise Altered(f"{visit.name}: its pin lacks the dependency {name}") from None
        return pinned.package(replace(visit, pin=Pin(pin)))

    @abstractmethod
    def dependency(self, name: str, allowed: str, visit: Visit) -> Self:
        """The newest release of another package that a range from `requirements` allows, by `as_of` if that is set.

        Raises `Unavailable` if there is none, or if the range names something other than the registry.
        """

    def at(self, release: str) -> Self:
        earlier = self.model_copy(update={"version": release})
        earlier._is_earlier = True
        return earlier


def _declared(name: str, readers: list[PackageReader]) -> tuple[str, str] | None:
    """Its name as the first package that needs it spells it, and the range that this package allows."""
    for reader in readers:
        for declared, allowed in reader.requirements().items():
            if canonicalize_name(declared) == canonicalize_name(name):
                return declared, allowed
    return None


def not_on_registry(name: str) -> Unavailable:
    return Unavailable("error", f"The dependency {name} does not come from the registry. Give it a corpus of its own.")


def once(visit: Visit, key: Hashable, ask: Callable[[], T]) -> T:
    """A registry's answer or failure, kept for the run, so that a thousand releases do not list it a thousand times."""
    answers = visit.client(_answers)
    if key not in answers:
        try:
            answers[key] = ask()
        except Unavailable as error:
            answers[key] = error
    if isinstance(answer := answers[key], Unavailable):
        raise Unavailable(answer.reason, answer.advice)
    return cast(T, answer)


def _answers(access: Access) -> AbstractContextManager[dict[Hashable, Any]]:
    return nullcontext({})
