"""The kinds of value that audit keys take, each with its own check."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

from vendorprobe import limits
from vendorprobe.audit.patterns import path_patterns
from vendorprobe.audit.separators import SEPARATOR
from vendorprobe.errors import suggest

ID = re.compile(r"\w[\w.-]{0,99}")


class Table(BaseModel):
    """A table of the audit file."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, serialize_by_alias=True)


@dataclass(frozen=True)
class Defined:
    """Validation context: the audit's tables as written, so that a key can refer to another table's id."""

    tables: Mapping[str, Mapping[str, Any]]

    def require(self, table: str, noun: str, name: str) -> Any:
        known = self.tables.get(table, {})
        if name not in known:
            raise ValueError(f"unknown {noun} `{name}`. {suggest(name, known)}")
        return known[name]


def refers_to(table: str, noun: str) -> AfterValidator:
    def check(name: str, info: ValidationInfo) -> str:
        if isinstance(info.context, Defined):
            info.context.require(table, noun, name)
        return name

    return AfterValidator(check)


def _visible(text: str) -> str:
    if all(char.isspace() or unicodedata.category(char) == "Cf" for char in text):
        raise ValueError("is blank. Write some text.")
    return text


def _term(text: str) -> str:
    if not SEPARATOR.sub("", text):
        raise ValueError("has only separators, so it would match everywhere. Write a word.")
    return text


def _term_set(value: object, info: ValidationInfo) -> object:
    if not isinstance(value, str) or not isinstance(info.context, Defined):
        return value
    try:
        return info.context.require("terms", "term set", value)
    except ValueError as error:
        raise ValueError(f'{error} For a single term, write a list: ["{value}"].') from None


def _distinct(values: tuple[str, ...]) -> tuple[str, ...]:
    if not values:
        raise ValueError("is empty. List at least one.")
    if len(set(values)) < len(values):
        twice = next(value for value in values if values.count(value) > 1)
        raise ValueError(f"lists `{twice}` twice. Remove one.")
    return values


def _pattern(text: str) -> str:
    if re.search(r"\\[\w.]", text):
        raise ValueError(f"`{text}` has a backslash. Separate folders with /.")
    pattern = re.sub(r"^\./", "/", text.strip())
    pattern = "**" if pattern in (".", "/") else pattern
    try:
        path_patterns((pattern,))
    except ValueError:
        raise ValueError(f"`{text}` is not a gitignore-style pattern.") from None
    return pattern


def css_selector(selector: str) -> str:
    import soupsieve

    try:
        soupsieve.compile(selector)
    except (soupsieve.SelectorSyntaxError, NotImplementedError) as error:
        raise ValueError(f"is not a CSS selector: {str(error).splitlines()[0]}") from None
    return selector


def _web_address(url: str) -> str:
    if not re.fullmatch(r"https?://([\w.-]+|\[[0-9A-Fa-f:.]+\])(:\d{1,5})?([/?#]\S*)?", url):
        raise ValueError("must be an http:// or https:// address, without spaces or credentials.")
    return url


OneOrMore = BeforeValidator(
    lambda value: [value] if isinstance(value, str) else value, json_schema_input_type=str | list[str]
)
Distinct = AfterValidator(_distinct)

Text = Annotated[str, AfterValidator(_visible)]
Count = Annotated[int, Field(ge=0, strict=True)]
Positive = Annotated[int, Field(ge=1, strict=True)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
TermText = Annotated[str, Field(max_length=limits.TERM_CHARACTERS), AfterValidator(_visible), AfterValidator(_term)]
TermList = Annotated[tuple[TermText, ...], Distinct]
Terms = Annotated[TermList, BeforeValidator(_term_set, json_schema_input_type=str | list[str])]
Pattern = Annotated[Text, AfterValidator(_pattern)]
Patterns = Annotated[tuple[Pattern, ...], OneOrMore]
CorpusIds = Annotated[tuple[Annotated[str, refers_to("corpora", "corpus")], ...], OneOrMore, Distinct]
