"""A claim's `server` table, which tells the `mcp` driver how to start and use an MCP server."""

import json
import re
from typing import Annotated, Self

from packaging.requirements import Requirement
from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from vendorprobe.audit.fields import Table, Text
from vendorprobe.errors import suggest
from vendorprobe.experiments.protocol import Target

_PLACES = ("store", "model")
_OF_A_FACT = ("text", "subject", "relation", "object", "tenant")
_PLACEHOLDERS = {
    "write": _OF_A_FACT,
    "read": ("query", "keyword", "tenant"),
    "maintain": ("tenant",),
    "delete": _OF_A_FACT,
}


class Call(Table):
    """One call of a tool."""

    tool: Text
    arguments: dict[str, JsonValue] = Field(default_factory=dict)


def _listed(value: object) -> object:
    return [value] if isinstance(value, dict) else value


def _from_the_index(requirement: str) -> str:
    if Requirement(requirement).url:
        raise ValueError('must name a package of the index, such as "openai<3".')
    return requirement


Calls = Annotated[tuple[Call, ...], BeforeValidator(_listed, json_schema_input_type=Call | tuple[Call, ...])]
Name = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]


class Server(Table):
    """The command, the tools, and what the stores hold."""

    command: Annotated[tuple[Text, ...], Field(min_length=1)]
    write: Calls
    read: Calls
    maintain: Calls = ()
    delete: Calls = ()
    # For each pattern of a store's name, what its rows are.
    stores: dict[str, Target] = Field(default_factory=dict)
    # Patterns of files that are no store, such as a diagnostic log.
    ignore: tuple[Text, ...] = ()
    # Seconds without a change, after which the server counts as idle.
    quiet: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 1
    restart: bool = True
    # For a `pypi` corpus, as in a driver's file.
    extras: tuple[Name, ...] = ()
    requirements: tuple[Annotated[str, AfterValidator(_from_the_index)], ...] = ()
    build: tuple[Name, ...] = ()

    @model_validator(mode="after")
    def _placeholders_are_known(self) -> Self:
        for step, own in _PLACEHOLDERS.items():
            known = (*own, *_PLACES)
            if unknown := sorted(self._placeholders(step) - set(known)):
                raise ValueError(f"`{step}` has no placeholder `{{{unknown[0]}}}`. {suggest(unknown[0], known)}")
        if not self._placeholders("write") & {"text", "object"}:
            raise ValueError("`write` must pass the fact on. Put `{text}` in its arguments.")
        if not self.read:
            raise ValueError("`read` must call a tool.")
        return self

    def _placeholders(self, step: str) -> set[str]:
        arguments = json.dumps([call.arguments for call in getattr(self, step)])
        return set(re.findall(r"\{(\w+)\}", arguments))

    def require(self, scenario: str) -> None:
        """A tool that the claim does not name must never read as one that the engine lacks."""
        if scenario == "past":
            raise ValueError("the `mcp` driver has no `past` scenario. Write a driver of your own for it.")
        if scenario == "read-then-maintain" and not self.maintain:
            raise ValueError("this scenario needs `server.maintain`.")
        if scenario == "deletion" and not self.delete:
            raise ValueError("this scenario needs `server.delete`.")
        if scenario == "tenant" and "tenant" not in self._placeholders("write") & self._placeholders("read"):
            raise ValueError("this scenario needs `{tenant}` in the arguments of `server.write` and `server.read`.")

    def notes(self) -> list[str]:
        """What a reader of the result should know about the set-up."""
        tools = ", ".join(dict.fromkeys(call.tool for call in self.read))
        notes = [f"A read is a call of {tools} over MCP. Each dump waited for {self.quiet:g} s without a change."]
        if not self.restart:
            notes.append("The server was not stopped for a dump, so what it keeps in memory was not seen.")
        if self.ignore:
            notes.append(f"These files were not compared: {', '.join(self.ignore)}.")
        return notes
