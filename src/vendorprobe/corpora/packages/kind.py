"""What the `pypi` and `npm` corpora share: a name, releases, and dependencies that are corpora themselves."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self, TypeVar, cast

from vendorprobe.corpora.access import Access, Visit
from vendorprobe.corpora.interface import CorpusKind
from vendorprobe.errors import Unavailable

T = TypeVar("T")


class PackageCorpus(CorpusKind):
    family = "Packages"
    has_past = True

    @abstractmethod
    def dependency(self, name: str, allowed: str, visit: Visit) -> Self:
        """The newest release of another package that a range from `requirements` allows, by `as_of` if that is set.

        Raises `Unavailable` if there is none, or if the range names something other than the registry.
        """

    def at(self, release: str) -> Self:
        return self.model_copy(update={"version": release})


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
