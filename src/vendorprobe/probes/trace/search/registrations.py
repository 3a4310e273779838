"""Functions registered under a string: routes, tools, events and jobs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.facts import ABSENT, Node
from vendorprobe.probes.trace.languages.interface import words
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.unit import Unit
from vendorprobe.probes.trace.resolve.values import Callee, Written, only

REGISTERING = words(
    """get post put patch delete all route routes tool tools register handle handler on once subscribe command action
    resource listener listen task job process method query mutation websocket rule connect"""
)
NAMING_KEYS = ("id", "name", "path", "url", "event")
LABEL = re.compile(r"(?:[A-Z]+ )?[^\s]{1,120}")


class Registration(NamedTuple):
    unit: Unit
    call: int
    # The name of the function that registers: `post`, `tool`, `on`.
    verb: str
    label: str


def constant(node: Node) -> str:
    """The name in `READ` or `Events.Read`, which stands for one string in every file that uses it."""
    return node.text if node.op in ("name", "attr") and node.text[:1].isupper() else ""


def registration(unit: Unit, call: int, by_constant: bool = False) -> Registration | None:
    """By its form alone: a call such as `on("name", handler)`, or a decorator such as `@post("/name")`."""
    node = unit.nodes[call]
    naming_call = unit.callee(node) if node.text == "decorator" and unit.callee(node).op == "call" else node
    verb = unit.receiver_name(naming_call.parts[0])
    if not naming.suggests(REGISTERING, verb) or len(naming_call.parts) < 2:
        return None
    first = unit.nodes[naming_call.parts[1]]
    label = constant(first) if by_constant else _label(unit, first)
    return Registration(unit, call, verb, label) if LABEL.fullmatch(label) else None


def _label(unit: Unit, node: Node) -> str:
    if node.op == "text":
        return node.text
    if (node.op == "concat" and len(node.parts) == 1) or (node.op == "keyed" and node.text.lower() in NAMING_KEYS):
        return _label(unit, unit.nodes[node.parts[0]])
    if node.op == "name" and node.ref != ABSENT:
        values = [unit.nodes[each] for each in unit.facts.variables[node.ref].values]
        return values[0].text if len(values) == 1 and values[0].op == "text" else ""
    if node.op == "call" and len(node.parts) > 1:
        # `NewTool("search", ...)`
        return _label(unit, unit.nodes[node.parts[1]])
    entries = [unit.nodes[part] for part in node.parts] if node.op in ("literal", "record") else []
    return next((label for entry in entries if entry.op == "keyed" and (label := _label(unit, entry))), "")


def registrations(unit: Unit, by_constant: bool = False) -> Iterator[Registration]:
    for index, node in enumerate(unit.nodes):
        if node.op == "call" and len(node.parts) > 1 and (found := registration(unit, index, by_constant)):
            yield found


def label_of(unit: Unit, function: int) -> str:
    """The string that a function with no name is registered under, even through a wrapper."""
    for call in unit.passed_to(unit.definitions.get(function, ABSENT)):
        for each in (call, *unit.passed_to(call)):
            if found := registration(unit, each):
                return found.label
    return ""


def handlers(resolver: Resolver, registered: Registration) -> list[Callee]:
    site = resolver.frames.site(registered.unit, registered.call)
    found: list[Callee] = []
    pending = site.arguments
    for argument in pending:
        values = resolver.value(argument)
        found.extend(only(Callee, values))
        found.extend(only(Callee, resolver.containers.elements(tuple(only(Written, values)))))
        if argument.node.op == "call" and not only(Callee, values):
            # `post(search)`, or a library's wrapper around the handler.
            pending.extend(argument.arguments)
    return list(dict.fromkeys(found))


def described(unit: Unit, label: str) -> Iterator[int]:
    """The objects that describe a tool by that name: `{ name: "search", handler }`."""
    for index, node in enumerate(unit.nodes):
        if node.op in ("literal", "record") and _label(unit, node) == label:
            yield index
