"""Writes that reach an open file through another library: a formatter, an encoder or a buffer."""

from vendorprobe.probes.trace.effects.catalogue import Effects
from vendorprobe.probes.trace.resolve.calls import Resolution
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.values import Outside, Site, only


def writes_to_a_file(call: Site, found: Resolution, resolver: Resolver, effects: Effects) -> bool:
    """Whether the call was given a file, as `Fprintf(file, ...)` is, or its receiver was made from one."""
    if not found.outside or found.name not in effects.catalogue.streams:
        return False
    calls = [call, *(site for each in found.outside for site in each.made)]
    for site in calls:
        for stream in (each for argument in _streams(site) for each in only(Outside, resolver.value(argument))):
            if effects.is_a_file(stream):
                return True
            calls.extend(each for each in stream.made if each not in calls)
    return False


def _streams(call: Site) -> list[Site]:
    """The arguments that may be where it writes to."""
    named = [each for each in call.arguments if each.node.op == "keyed" and each.node.text in ("file", "stream")]
    return named if named or call.part(0).node.text == "print" else call.arguments[:1]
