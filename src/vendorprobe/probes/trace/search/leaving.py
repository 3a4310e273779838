"""Accounts for a call that leads to no code of the corpus: it is listed under its library, or it is a blind spot."""

from vendorprobe.probes.trace.facts import ABSENT
from vendorprobe.probes.trace.resolve.calls import Resolution
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.values import Instance, Site, only
from vendorprobe.probes.trace.search.graph import Graph

SUPPLIED = "(supplied from outside)"
UNKNOWN_ORIGIN = "(of unknown origin)"
# The rest of the language's own functions touch nothing outside the process.
BUILTINS_LISTED = ("open", "fetch")


def account_for(call: Site, found: Resolution, guessed: bool, resolver: Resolver, graph: Graph) -> None:
    idioms, leaving = resolver.idioms, graph.leaving[call.frame]
    for outside in found.outside:
        if outside.name in idioms.opaque and outside.library in idioms.standard and len(outside.names) < 3:
            graph.blind[call] = f"runs code through `{outside.name}`"
        elif outside.library != "builtins" or outside.name in BUILTINS_LISTED:
            leaving.add((outside.library, outside.name))
    if found.unknown is None:
        return
    called = f"`{found.name}`" if found.name else "a value"
    if found.unknown.why == "missing":
        graph.blind[call] = f"calls {called}, whose source is not in the corpus"
    elif guessed or (found.name in idioms.everyday and call.part(0).node.op == "attr"):
        return
    elif found.unknown.why == "supplied":
        leaving.add((SUPPLIED, found.name))
    elif _goes_by_its_own_name(call, found, resolver):
        # Nothing in the corpus has that name, so it is a library's.
        leaving.add((UNKNOWN_ORIGIN, found.name))
    else:
        graph.blind[call] = f"calls {called}, which could be any function"


def _goes_by_its_own_name(call: Site, found: Resolution, resolver: Resolver) -> bool:
    """A method does. A variable or a field can hold a function of any name."""
    callee = call.part(0).node
    if callee.op == "name":
        return callee.ref == ABSENT
    is_field = any(resolver.fields.value(each, found.name) for each in only(Instance, found.receiver))
    return callee.op == "attr" and bool(found.name) and not is_field
