"""The objects and methods that the corpus has put on a library's object, and later calls there."""

import re
from collections.abc import Iterator

from vendorprobe.probes.trace.resolve.calls import Resolution
from vendorprobe.probes.trace.resolve.fields import MOST_FILES, NOT_SELF
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.values import Bag, Callee, Instance, Outside, Site, Values, Written, only, union


def kept_methods(call: Site, found: Resolution, resolver: Resolver) -> list[Callee]:
    """What a library's method may be, after `app.memory = Memory()` or `schema.methods.seen = function ...`."""
    program, name = resolver.program, found.name
    methods = [each for each in found.outside if len(each.names) > 1]
    if not methods or program.language.open_types:
        return []
    libraries = {each.library for each in methods}
    members = [
        values
        for owners, values in _put_under(name, resolver)
        if any(owner.library in libraries for owner in only(Outside, owners))
    ]
    if program.paths_defining(name):
        holders = {call.frame.unit.receiver_name(call.part(0).part(0).at), *(each.names[-2] for each in methods)}
        given = union(values for holder in sorted(holders - {""}) for _, values in _put_under(holder, resolver))
        members += [resolver.members.member(each, name) for each in only(Instance, resolver.containers.nested(given))]
    return only(Callee, union(members))


def _put_under(name: str, resolver: Resolver) -> Iterator[tuple[Values, Values]]:
    """Each object that is not the corpus's own, with what is assigned to that name on it or under a key of that."""
    escaped = re.escape(name)
    paths = resolver.program.paths_matching(name, rf"({NOT_SELF}\.{escaped}|\b{escaped}\[[^\n=]*\])\s*=[^=]")
    for unit in map(resolver.program.unit, paths if len(paths) <= MOST_FILES else ()):
        for fill in unit.fills.get(name, ()):
            target = unit.nodes[fill.target]
            is_a_field = target.op == "attr" and not unit.is_self(target.parts[0])
            if is_a_field or fill.depth:
                owners = resolver.anywhere(unit, target.parts[0] if is_a_field else fill.target)
                if not any(isinstance(each, Instance | Written | Bag) for each in owners):
                    yield owners, resolver.anywhere(unit, fill.value)
