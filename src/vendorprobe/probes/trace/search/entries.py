"""Finds the function that `PATH:NAME` means, says where one has moved, and lists those likely to be entries."""

import re
from typing import NamedTuple

from rapidfuzz import process

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.facts import ABSENT, MODULE
from vendorprobe.probes.trace.languages.interface import words
from vendorprobe.probes.trace.resolve.program import Program
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.unit import Unit
from vendorprobe.probes.trace.resolve.values import Callee, Class, Frame, Site, only
from vendorprobe.probes.trace.search.registrations import described, handlers, label_of, registrations

READING = words("search recall retrieve query find lookup activate")
WRITING = words("add remember store ingest insert write save upsert memorize retain")
MOST_SUGGESTIONS = 3


class Likely(NamedTuple):
    """A function that looks like a way in."""

    entry: str
    line: int
    # "read", "write" or "handler".
    kind: str


def split(entry: str) -> tuple[str, str]:
    """A registered string may hold colons of its own, and a path does not."""
    path, _, name = entry.partition(":")
    return path.removeprefix("./"), name


def function_name(unit: Unit, index: int) -> str:
    """A closure with no name is part of the function around it, unless it is registered under a string."""
    for each in unit.enclosing(index):
        if name := unit.functions[each].name or label_of(unit, each):
            return name
    return str(unit.functions[index].line) if index != MODULE else "(module)"


def named(unit: Unit, name: str) -> list[int]:
    """The functions of a file with that name, or the one on that line."""
    functions = list(enumerate(unit.functions))[1:]
    if name.isdecimal():
        line = int(name)
        starting = [index for index, function in functions if function.line == line]
        # A handler may start some lines below the call that registers it.
        calls = {each.call for each in registrations(unit) if unit.nodes[each.call].line == line}
        passed = [index for index, node in unit.definitions.items() if calls.intersection(unit.passed_to(node))]
        around = [index for index, function in functions if function.line <= line <= function.last_line]
        return starting[:1] or passed or around[-1:]
    dotted = re.sub(r"[(*)]", "", name).replace("::", ".")
    return [index for index, function in functions if function.name in (name, dotted)]


def frames_of(resolver: Resolver, entry: str) -> list[Frame]:
    """Empty if there is no such function."""
    path, name = split(entry)
    if path not in resolver.program.modules.paths:
        return []
    unit = resolver.program.unit(path)
    callees = [Callee(unit, index) for index in named(unit, name)]
    if not callees:
        for each in registrations(unit):
            if name in (each.label, f"{each.verb.upper()} {each.label}", each.label.rpartition(" ")[2]):
                callees.extend(handlers(resolver, each))
    if not callees:
        for literal in described(unit, name):
            site = resolver.frames.site(unit, literal)
            callees.extend(
                each for part in site.node.parts for each in only(Callee, resolver.value(Site(site.frame, part)))
            )
    callees = [each for callee in callees for each in _implemented(resolver, callee)]
    resolver.names.entries.update((callee.unit, callee.index) for callee in callees)
    return list(dict.fromkeys(resolver.frames.apart(each.unit, each.index, each.outer) for each in callees))


def _implemented(resolver: Resolver, callee: Callee) -> list[Callee]:
    """A method that is only declared stands for its implementations."""
    function = callee.function
    if not function.abstract or function.shape == ABSENT:
        return [callee]
    name = function.name.rpartition(".")[2]
    below = resolver.classes.implementations(Class(callee.unit, function.shape), name)
    return [callee, *(method for each in below for method in resolver.classes.methods(each, name))]


def whereabouts(program: Program, entry: str) -> list[str]:
    """Where an entry that is gone seems to be now."""
    path, name = split(entry)
    last = re.split(r"\.|::", name)[-1]
    same, similar = [], []
    for unit in program.mentioning(last)[:200]:
        names = [unit.functions[index].name for index in unit.named.get(last, ())]
        names.extend(each.label for each in registrations(unit) if each.label == name)
        for each in names:
            if each == name:
                same.append(f"{unit.path}:{each}")
            else:
                similar.append(f"{unit.path}:{each}")
    similar.sort(key=lambda each: not each.startswith(f"{path}:"))
    if path in program.modules.paths and not same:
        names = [function.name for function in program.unit(path).functions if function.name]
        similar.extend(f"{path}:{each}" for each, _, _ in process.extract(name, names, score_cutoff=70, limit=2))
    return list(dict.fromkeys(same or similar))[:MOST_SUGGESTIONS]


def likely_entries(program: Program) -> list[Likely]:
    """Routes and tools, and public functions named as reads and writes are."""
    found = []
    beside_the_product = re.compile(r"(^|/)(examples?|docs|scripts|benchmarks?|evals?|evaluation|cookbooks?)/")
    for path in program.searched:
        if beside_the_product.search(path):
            continue
        unit = program.unit(path)
        for index, function in enumerate(unit.functions):
            if likely := _likely(unit, index):
                found.append(Likely(f"{path}:{function.name or label_of(unit, index)}", function.line, likely))
    return sorted(dict.fromkeys(found), key=_prominence)


def _prominence(likely: Likely) -> tuple[int, int]:
    """A product's own `search` is near the top of its tree, and its name says no more than that."""
    path, name = split(likely.entry)
    return path.count("/"), len(naming.parts(name.rpartition(".")[2]))


def _likely(unit: Unit, index: int) -> str:
    function = unit.functions[index]
    name = function.name.rpartition(".")[2] or label_of(unit, index)
    decorators = [unit.receiver_name(each) for each in function.decorators]
    registered = not function.name or naming.suggests(
        words("tool route get post put patch delete command"), *decorators
    )
    if function.role == "getter":
        return ""
    if not name or function.abstract or name.startswith(("_", "#")) or (function.outer != MODULE and not registered):
        return ""
    parts = naming.parts(name) if registered else naming.parts(name)[:1]
    if READING.intersection(parts):
        return "read"
    if WRITING.intersection(parts):
        return "write"
    return "handler" if registered else ""
