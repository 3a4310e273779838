"""Questions, and the author's answers to them, whole or in parts."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from vendorprobe.audit.fields import Distinct, OneOrMore, Table, Text, refers_to
from vendorprobe.audit.verdicts import Verdict, VerdictKind, built_in_kind

ClaimIds = Annotated[tuple[Annotated[str, refers_to("claims", "claim")], ...], OneOrMore, Distinct]


class Question(Table):
    """A column of the comparison."""

    asks: Text
    label: Text | None = None
    # Those it is asked of, if not all.
    vendors: tuple[Annotated[str, refers_to("vendors", "vendor")], ...] = ()
    # In the order that reports show them. With none, an answer may say anything.
    verdicts: dict[Text, Verdict] = Field(default_factory=dict)

    def kind_of(self, verdict: str) -> VerdictKind:
        return self.verdicts[verdict].kind if verdict in self.verdicts else built_in_kind(verdict)

    def label_of(self, verdict: str) -> str:
        defined = self.verdicts.get(verdict)
        return defined.label if defined and defined.label else verdict


class Part(Table):
    """A verdict on one of a vendor's products or modes, and the claims that it stands or falls with."""

    of: Text
    verdict: Text
    conditions: Text | None = None
    rests_on: ClaimIds
    # Shown beside it, and counted for nothing.
    context: ClaimIds = ()

    @model_validator(mode="after")
    def _context_is_apart(self) -> Self:
        _require_apart(self.rests_on, self.context)
        return self


class Answer(Table):
    """The author's answer on one vendor: a verdict and the claims that it rests on, or `parts` that each have those."""

    verdict: Text | None = None
    conditions: Text | None = None
    text: str = ""
    rests_on: ClaimIds = ()
    context: ClaimIds = ()
    parts: tuple[Part, ...] = ()

    @model_validator(mode="after")
    def _has_a_verdict_with_rows(self) -> Self:
        if not self.parts and not self.verdict:
            raise ValueError("`verdict` is missing. Add it, or give `parts`.")
        if not self.parts and not self.rests_on:
            raise ValueError("`rests_on` is missing. Add it, or give `parts`.")
        if not self.verdict and (self.rests_on or self.conditions):
            key = "rests_on" if self.rests_on else "conditions"
            raise ValueError(f"`{key}` belongs to a `verdict`. Add one, or move `{key}` into a part.")
        names = [part.of for part in self.parts]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two parts are of `{twice}`. Give each an `of` of its own.")
        _require_apart(self.claims, self.context)
        return self

    @property
    def claims(self) -> tuple[str, ...]:
        """All that it rests on, through its parts too."""
        return tuple(dict.fromkeys((*self.rests_on, *(claim for part in self.parts for claim in part.rests_on))))

    @property
    def headline(self) -> Part:
        """The part that stands for the whole. An answer's own verdict is a part that is of nothing in particular."""
        if not self.verdict:
            return self.parts[0]
        alike = next((part for part in self.parts if part.verdict == self.verdict), None)
        if alike and not self.rests_on:
            return alike.model_copy(update={"conditions": self.conditions or alike.conditions})
        rests_on = self.rests_on or self.claims
        return Part.model_construct(of="", verdict=self.verdict, conditions=self.conditions, rests_on=rests_on)


def _require_apart(rests_on: tuple[str, ...], context: tuple[str, ...]) -> None:
    if both := [claim for claim in context if claim in rests_on]:
        raise ValueError(f"`{both[0]}` is in both `rests_on` and `context`. Keep it in one.")
