"""What a claim expects: a plain value, or a table of conditions."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, model_serializer, model_validator

from vendorprobe.audit.fields import Distinct, OneOrMore, Table, Text

Value = bool | int | float | str | list[str]
Shape = Literal["number", "list", "any"]
Names = Annotated[tuple[Text, ...], OneOrMore, Distinct]


def _plain(value: object) -> object:
    if isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return value
    raise ValueError("must be a number, true or false, a string, or a list of strings.")


def _number(value: object) -> object:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError("must be a number, written without quotation marks.")
    return value


Plain = Annotated[Value, BeforeValidator(_plain)]
Number = Annotated[int | float, BeforeValidator(_number)]


class Expect(Table):
    equals: Plain | None = None
    at_least: Number | None = None
    at_most: Number | None = None
    each: "Expectation | None" = None
    absent: Literal[True] | None = None
    contains: Names | None = None
    lacks: Names | None = None
    only: Names | None = None

    @model_validator(mode="after")
    def _can_be_met_and_missed(self) -> Self:
        if not self.model_fields_set:
            raise ValueError("is empty, so it could never fail. Give a value or a condition, or leave it out.")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise ValueError("`at_least` is above `at_most`, so nothing could meet it.")
        return self

    @model_serializer
    def _as_written(self) -> Any:
        table = {key: value for key, value in self if value is not None}
        return table["equals"] if set(table) == {"equals"} else table

    @property
    def is_absence(self) -> bool:
        """Whether it says that something is not there."""
        nothing = self.equals in (0, []) and self.equals is not False
        lacking = bool(self.absent or (self.lacks and not self.contains))
        return nothing or lacking or self.at_most == 0 or bool(self.each and self.each.is_absence)

    def misfit(self, shape: Shape, *, per_term: bool) -> str | None:
        """Why a value of this shape can't be judged against this expectation, if it can't."""
        if self.each is not None and not per_term:
            return "`each` needs a probe that counts terms."
        if self.each is not None and (self.each.each or self.each.misfit("number", per_term=False)):
            return "`each` takes a number, or `at_least` and `at_most`."
        if shape == "any":
            return None
        if self.absent or isinstance(self.equals, bool | str | float):
            wanted = "a whole number without quotation marks" if shape == "number" else "a list or its length"
            return f"the value is a {shape}. Expect {wanted}."
        if shape == "number" and (isinstance(self.equals, list) or self.contains or self.lacks or self.only):
            return "the value is a number, not a list. Expect a number, `at_least` or `at_most`."
        if any(isinstance(bound, int) and bound < 0 for bound in (self.equals, self.at_least, self.at_most)):
            return "a count is never negative."
        return None


Expectation = Annotated[
    Expect,
    BeforeValidator(
        lambda value: value if isinstance(value, dict | Expect) else {"equals": _plain(value)},
        json_schema_input_type=Value | Expect,
    ),
]
