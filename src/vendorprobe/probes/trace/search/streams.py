"""Writes that reach an open file through another library: a formatter, an encoder or a buffer."""

from vendorprobe.probes.trace.effects.catalogue import Effects
from vendorprobe.probes.trace.resolve.calls import Resolution
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.values import Outside, Site, only, union


def writes_to_a_file(call: Site, found: Resolution, resolver: Resolver, effects: Effects) -> bool:
    """Whether the call was given a file, as `Fprintf(file, ...)` is, or its receiver was made around one."""
    streams = effects.catalogue.streams
    if found.name in streams.given and not found.entered:
        calls = [call]
    elif found.name in streams.methods:
        calls = _wrappings(found.outside, effects)
    else:
        return False
    for site in calls:
        given = only(Outside, union(map(resolver.value, _destinations(site))))
        # A parameter of the type of a file may be known to be the terminal.
        is_terminal = any(each.name.lower() in ("stdout", "stderr") for each in given)
        if any(effects.is_a_file(each) and (each.made or not is_terminal) for each in given):
            return True
        calls.extend(each for each in _wrappings(given, effects) if each not in calls)
    return False


def _wrappings(values: list[Outside], effects: Effects) -> list[Site]:
    """The calls that made them around another stream."""
    made = (site for each in values for site in each.made)
    return [site for site in made if effects.wraps_a_stream(site.part(0).node.text)]


def _destinations(call: Site) -> list[Site]:
    name = call.part(0).node.text
    if name == "print":
        return [each for each in call.arguments if each.node.op == "keyed" and each.node.text == "file"]
    return call.arguments[-1:] if name in ("pipeline", "copy") else call.arguments[:1]
