"""What a name is: a variable, a parameter, an import or something of the language's own."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from vendorprobe.probes.trace.facts import ABSENT, MODULE, Variable
from vendorprobe.probes.trace.languages.interface import Located
from vendorprobe.probes.trace.resolve.patches import Patches
from vendorprobe.probes.trace.resolve.unit import Unit
from vendorprobe.probes.trace.resolve.values import (
    LASTING,
    PENDING,
    UNKNOWN,
    Bag,
    Channel,
    Frame,
    Held,
    Instance,
    Module,
    Outside,
    Place,
    Plain,
    Site,
    Unknown,
    Values,
    Written,
    has,
    only,
    union,
    unmarked,
)

if TYPE_CHECKING:
    from vendorprobe.probes.trace.resolve.resolver import Resolver

MISSING: Values = (Unknown("missing"),)
REQUEST = re.compile(r"(Request|Req|Params|Args|Input|Options|Filters?|Query|Body|Payload|Config)$")
CHANGEABLE = (Instance, Written, Bag, Channel, Plain, Unknown)


class Names:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._modules = resolver.program.modules
        self._patches = Patches(resolver)
        # The functions that the search starts from, whose own variables last no longer than the call.
        self.entries: set[tuple[Unit, int]] = set()

    def name(self, site: Site) -> Values:
        unit, node = site.frame.unit, site.node
        if node.ref != ABSENT:
            return self.variable(unit, node.ref, site.frame)
        return self._resolver.once((unit, node.text), lambda: self._undeclared(unit, node.text))

    def variable(self, unit: Unit, index: int, near: Frame | None) -> Values:
        variable = unit.facts.variables[index]
        owner = self._resolver.frames.apart(unit, variable.function, near)
        values = self._resolver.once((owner, "variable", index), lambda: self._assigned(owner, index, variable))
        lasting = variable.function == MODULE or (near is not None and self._outlasts(owner, near))
        if (
            lasting
            and not has(Held, values)
            and (not values or any(type(each) in CHANGEABLE and each is not PENDING for each in values))
        ):
            return (*values, Held(Place(unit.path, owner.function.name, variable.name)))
        return values

    def _outlasts(self, owner: Frame, user: Frame) -> bool:
        """Whether a closure runs after the function that holds the variable has returned, as a factory's does."""
        if owner is user or (owner.unit, owner.index) in self.entries:
            return False
        while user.outer is not None and user.outer is not owner:
            user = user.outer
        return user.function.role == "member" or (user.unit, user.index) in self.entries

    def _assigned(self, owner: Frame, index: int, variable: Variable) -> Values:
        resolver, unit = self._resolver, owner.unit
        values = union([resolver.value(resolver.frames.site(unit, value, owner)) for value in variable.values])
        elsewhere = self._patches.of(unit, index, values) if variable.function == MODULE else []
        values = union([values, *(resolver.anywhere(other, fill.value) for other, fill in elsewhere if not fill.depth)])
        if variable.type != ABSENT:
            values = resolver.types.typed(values, resolver.frames.site(unit, variable.type, owner))
        if not has(Written, values) and not has(Bag, values):
            return values
        added = [
            resolver.containers.filled(fill, resolver.frames.site(unit, fill.value, owner))
            for fill in unit.fills.get(variable.name, ())
            if fill.depth and unit.nodes[fill.target].op == "name" and unit.nodes[fill.target].ref == index
        ]
        for other, fill in elsewhere:
            if fill.depth:
                added.append(resolver.containers.filled(fill, resolver.frames.site(other, fill.value)))
        return union([values, *added])

    def parameter(self, site: Site) -> Values:
        resolver, frame, position = self._resolver, site.frame, site.node.ref
        parameter = frame.function.parameters[position]
        annotation = Site(frame, parameter.type) if parameter.type != ABSENT else None
        if frame.arguments is not None and frame.arguments[position]:
            return resolver.types.typed(frame.arguments[position], annotation)
        default = resolver.value(Site(frame, parameter.default)) if parameter.default != ABSENT else ()
        if frame.arguments is not None:
            return resolver.types.typed(default, annotation)
        if parameter.rest and annotation is None:
            passed = resolver.callers.passed(frame, position)
            return tuple(Bag((each,)) if isinstance(each, Unknown) else each for each in passed)
        declared = resolver.types.declared(annotation) if annotation else UNKNOWN
        if resolver.types.says_enough(declared):
            return self._lasting(declared)
        passed = resolver.callers.passed(frame, position)
        # What is known to be passed is an example. It rules out no other implementation of a declared type.
        values = union([resolver.types.typed(union([passed, default]), annotation), only(Instance, declared)])
        return self._lasting(values)

    def _lasting(self, values: Values) -> Values:
        """A service that is passed in was there before the call. A request was made for it."""
        services = [each for each in only(Instance, values) if not REQUEST.search(each.of.name)]
        return (*values, LASTING) if services and not has(Held, values) else values

    def imported(self, site: Site) -> Values:
        return self._located(self._modules.locate(site.frame.unit.path, site.node.text))

    def _located(self, located: Located) -> Values:
        if located.module is not None:
            return (Module(located.module),)
        if located.outside:
            return (Outside(located.outside[0], located.outside[1:]),)
        return MISSING

    def in_module(self, module: Module, name: str) -> Values:
        resolver = self._resolver
        found = resolver.once((module, name), lambda: self._exported(module.name, name))
        # A package that imports its own module is in a cycle with itself.
        if unmarked(found) in ((), (PENDING,)) and (inner := self._modules.inner(module.name, name)) is not None:
            return (Module(inner),)
        if found:
            return found
        if name == "default":
            return (module,)
        # `module.exports = { search }`
        if whole := unmarked(self._exported(module.name, "default")):
            return resolver.members.attribute(whole, name)
        for unit in self._files(module.name, name):
            if libraries := self._from_libraries(unit, name):
                return libraries
        return UNKNOWN if name.startswith("__") else MISSING

    def _files(self, module: str, name: str) -> list[Unit]:
        program = self._resolver.program
        paths = self._modules.files(module)
        if len(paths) > 1:
            passed_over = set(program.searched).difference(program.paths_mentioning(name), program.unreadable)
            paths = [path for path in paths if path not in passed_over]
        return [program.unit(path) for path in paths]

    def _exported(self, module: str, name: str) -> Values:
        units = self._files(module, name)
        for unit in units:
            self._resolver.needs(unit)
        if own := [self.variable(unit, unit.exported[name], None) for unit in units if name in unit.exported]:
            return union(own)
        if name == "default":
            return ()
        return union([self._from_wildcards(unit, name) for unit in units])

    def _from_wildcards(self, unit: Unit, name: str) -> Values:
        resolver = self._resolver
        for wildcard in unit.facts.wildcards:
            for value in resolver.anywhere(unit, wildcard):
                found: Values = ()
                if isinstance(value, Module):
                    found = resolver.once((value, name), lambda: self._exported(value.name, name))  # noqa: B023
                elif isinstance(value, Written):
                    found = resolver.containers.entry(value, name)
                if found and found != (PENDING,):
                    return found
        return ()

    def _from_libraries(self, unit: Unit, name: str) -> Values:
        wildcards = union([self._resolver.anywhere(unit, wildcard) for wildcard in unit.facts.wildcards])
        return tuple(library.then(name) for library in only(Outside, wildcards))

    def _undeclared(self, unit: Unit, name: str) -> Values:
        module = self._modules.module_of(unit.path)
        builtin = name in self._resolver.idioms.builtins
        if not builtin and module != unit.path and (found := self._exported(module, name)):
            return found
        if found := self._from_wildcards(unit, name):
            return found
        if builtin:
            return (Outside("builtins", (name,)),)
        if located := self._modules.undeclared(unit.path, name):
            return self._located(located)
        if self._modules.is_library(name) or name in self._resolver.idioms.standard:
            return (Outside(name),)
        if self._resolver.program.language.bare_libraries and name.islower() and not name.endswith("!"):
            return (Outside(name), *self._from_libraries(unit, name))
        return self._from_libraries(unit, name) or UNKNOWN
