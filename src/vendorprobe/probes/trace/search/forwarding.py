"""The call that a library makes for the corpus: `to_thread(db.execute, sql)` is also `db.execute(sql)`."""

from vendorprobe.probes.trace.resolve.calls import Resolution
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.values import Outside, Site, Unknown, has, only

# An executor or a delay may come before the function.
_PLACES = 2


def forwarded(call: Site, found: Resolution, resolver: Resolver) -> Site | None:
    """Only for a function that is a library's, or a method that is not known. `Callbacks` has the corpus's own."""
    if found.name not in resolver.idioms.forwards:
        return None
    for position, argument in enumerate(call.arguments[:_PLACES]):
        function = argument.part(0) if argument.node.op == "keyed" and argument.node.text == "target" else argument
        arguments = call.node.parts[position + 2 :]
        if function.node.op == "call" and function.part(0).node.text == "partial" and function.arguments:
            function, arguments = function.part(1), (*function.node.parts[2:], *arguments)
        values = resolver.value(function)
        if resolver.calls.functions(values):
            return None
        is_foreign = any(each.path[-1:] != ("()",) for each in only(Outside, values))
        is_unknown = bool(found.outside) and function.node.op == "attr" and has(Unknown, values)
        if function.node.op in ("name", "attr") and (is_foreign or is_unknown) and not _is_a_place(function):
            return Site(call.frame, call.frame.unit.forwarding(call.at, function.at, arguments))
    return None


def _is_a_place(argument: Site) -> bool:
    return argument.node.text.lower().endswith(("executor", "pool", "delay"))
