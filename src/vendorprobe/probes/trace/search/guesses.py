"""Where a call may lead when its receiver is not known: to whatever has its name."""

import re

from vendorprobe.probes.trace.effects import naming
from vendorprobe.probes.trace.effects.catalogue import Effects
from vendorprobe.probes.trace.effects.statements import read_statement
from vendorprobe.probes.trace.facts import ABSENT, HOLE, MODULE, Function
from vendorprobe.probes.trace.resolve.calls import Resolution
from vendorprobe.probes.trace.resolve.resolver import Resolver
from vendorprobe.probes.trace.resolve.values import (
    LASTING,
    Callee,
    Class,
    Instance,
    Module,
    Outside,
    Site,
    Text,
    has,
    only,
)
from vendorprobe.probes.trace.search.kept import kept_methods

# A library's object that holds whatever the program puts in it.
HOLDERS = frozenset(
    {"state", "locals", "context", "ctx", "lifespan_context", "extensions", "deps", "resolve", "inject"}
)


class Guesses:
    def __init__(self, resolver: Resolver, effects: Effects) -> None:
        self._resolver = resolver
        self._effects = effects

    def at(self, call: Site, found: Resolution) -> list[Callee]:
        callee = call.part(0)
        if callee.node.op == "attr" and found.name:
            # No string or list has this method, so the value was not what it seemed.
            mistaken = found.ordinary and not found.entered and not self._is_everyday(found.name)
            kept = kept_methods(call, found, self._resolver)
            if found.unknown or mistaken or any(map(self._may_be_ours, found.outside)):
                return [*kept, *self._methods(call, found)]
            return [*kept, *self._extensions(found), *self._of_related_rows(call, found)] if found.outside else []
        if not found.unknown:
            return []
        if callee.node.op == "name" and callee.node.ref == ABSENT:
            return [
                each
                for each in self._named(found.name)
                if each.function.outer == MODULE and each.function.shape == ABSENT
            ]
        return self._reflected(callee)

    def _is_everyday(self, name: str) -> bool:
        idioms = self._resolver.idioms
        kinds = (idioms.everyday, idioms.same, idioms.element, idioms.elements, idioms.adds, idioms.removes)
        return any(name in kind for kind in (*kinds, idioms.copies, idioms.mapping, idioms.sends, idioms.receives))

    def _may_be_ours(self, outside: Outside) -> bool:
        """A library can give back an object of the corpus's: from a container, or from a request's state."""
        if self._effects.is_library(outside.library) or len(outside.names) < 2:
            return False
        if not HOLDERS.isdisjoint(outside.names[:-1]):
            return True
        made_by = outside.names[-2]
        is_a_type = made_by[:1].isupper() and not (outside.made and self._resolver.idioms.exports_capitals)
        own = is_a_type or made_by.lower().startswith("new") or outside.library in self._resolver.idioms.standard
        return "()" in outside.path and not own and outside.name not in self._resolver.idioms.everyday

    def _named(self, name: str) -> list[Callee]:
        units = self._resolver.classes.defining(name)
        named = [Callee(unit, index) for unit in units for index in unit.named.get(name, ())]
        return [each for each in named if not each.function.abstract]

    def _methods(self, call: Site, found: Resolution) -> list[Callee]:
        receiver = call.frame.unit.receiver_name(call.part(0).node.parts[0])
        everyday = found.name in self._resolver.idioms.everyday or found.name in self._resolver.idioms.same
        if (
            found.name == "search"
            and call.arguments
            and not naming.suggests(naming.TEXTS, *naming.parts(receiver)[-1:])
        ):
            everyday = receiver in self._resolver.idioms.same  # only a pattern or a string has one of its own
        if found.name.startswith("__") or (everyday and self._is_data(call, found.name, receiver)):
            return []
        named = [each for each in self._named(found.name) if self._accepts(each.function, call)]
        methods = [each for each in named if each.function.shape != ABSENT or each.function.role == "member"]
        is_store = naming.suggests(naming.STORES, receiver)
        if everyday:
            methods = [each for each in methods if self._resembles(receiver, each, is_store)]
        elif methods and self._runs_a_statement(call, found.name, receiver):
            # `cursor.execute("SELECT ...")` is not the `execute` of a job or a command.
            methods = [
                each
                for each in methods
                if naming.may_take_a_statement(each.function) or self._resembles(receiver, each, is_store)
            ]
        elif not methods and found.unknown and not has(Instance, found.receiver):
            # The receiver may be a module.
            return [each for each in named if each.function.outer == MODULE]
        return [self._on_any(each) for each in methods]

    def _runs_a_statement(self, call: Site, name: str, receiver: str) -> bool:
        if name not in self._effects.catalogue.runs or not call.arguments:
            return False
        if naming.parts(receiver)[-1:] in (("cursor",), ("cur",)):
            return True
        return any(read_statement(each.text) for each in only(Text, self._resolver.value(call.arguments[0])))

    def _is_data(self, call: Site, name: str, receiver: str) -> bool:
        """Whether the receiver of a method that any dictionary has is named or used as one."""
        if naming.suggests(naming.DATA, *naming.parts(receiver)[-1:]):
            return True
        has_default = len(call.arguments) == 2 and call.arguments[1].node.op in ("nothing", "literal")
        return (name == "pop" and has_default) or not self._is_given(call.part(0).part(0))

    def _is_given(self, receiver: Site) -> bool:
        """A field, a parameter or a module's own. What a loop or a call gave is far more often plain data."""
        node, unit = receiver.node, receiver.frame.unit
        if node.op != "name" or node.ref == ABSENT:
            return node.op in ("attr", "name")
        variable = unit.facts.variables[node.ref]
        return variable.function == MODULE or any(
            unit.nodes[each].op in ("parameter", "attr") for each in variable.values
        )

    def _resembles(self, receiver: str, method: Callee, is_store: bool) -> bool:
        owner = method.function.name.rpartition(".")[0]
        if is_store and naming.suggests(naming.STORES, owner):
            return True
        last = naming.parts(receiver)[-1:]
        return bool(last) and last == naming.parts(owner)[-1:]

    def _accepts(self, function: Function, call: Site) -> bool:
        arguments = [each.node for each in call.arguments]
        if any(parameter.rest for parameter in function.parameters) or any(each.text == "*" for each in arguments):
            return True
        if self._resolver.program.language.open_types:
            return len(arguments) == len(function.parameters)
        names = {parameter.name for parameter in function.parameters}
        keyed = {each.text for each in arguments if each.op == "keyed"}
        return len(arguments) <= len(function.parameters) and keyed <= names

    def _on_any(self, method: Callee) -> Callee:
        if method.function.shape == ABSENT:
            return method
        owners = only(Class, self._resolver.classes.owners(method.unit, method.function.shape))
        return Callee(method.unit, method.index, (*map(Instance, owners), LASTING))

    def _extensions(self, found: Resolution) -> list[Callee]:
        """A trait of the corpus's, implemented for a library's type."""
        resolver = self._resolver
        if (
            not resolver.program.language.bare_libraries
            or found.name in resolver.idioms.everyday | resolver.idioms.same
        ):
            return []
        libraries = {each.library for each in found.outside if "()" in each.path}
        return [
            Callee(each.unit, each.index, found.receiver)
            for each in (self._named(found.name) if libraries else ())
            if each.function.role == "method"
            if any(
                owner.library in libraries
                for owner in only(Outside, resolver.classes.owners(each.unit, each.function.shape))
            )
        ]

    def _of_related_rows(self, call: Site, found: Resolution) -> list[Callee]:
        """A row that a mapper loaded leads to rows of other classes, which have methods of their own."""
        rows = [each for each in found.outside if each.subject and self._effects.maps_objects(each.library)]
        if not rows or found.entered or self._is_everyday(found.name):
            return []
        named = [each for each in self._named(found.name) if self._accepts(each.function, call)]
        mapper, methods = self._resolver.library.mapper, map(self._on_any, named)
        return [each for each in methods if any(mapper(owner.of) for owner in only(Instance, each.receiver))]

    def _reflected(self, callee: Site) -> list[Callee]:
        """`getattr(self, "on_" + kind)` and `this[name]`, called at once or through a variable."""
        unit, found = callee.frame.unit, []
        pending = [callee.at]
        for index in pending:
            node = unit.nodes[index]
            if node.op == "either":
                pending.extend(node.parts)
            elif node.op == "name" and node.ref != ABSENT:
                pending.extend(each for each in unit.facts.variables[node.ref].values if each not in pending)
            elif node.op in ("attr", "item") and len(node.parts) == 2:
                found.extend(self._fitting(self._resolver.frames.site(unit, index, callee.frame)))
        return found

    def _fitting(self, lookup: Site) -> list[Callee]:
        """The owner's functions whose names fit what is known of the computed one."""
        resolver, program = self._resolver, self._resolver.program
        owners, texts = resolver.value(lookup.part(0)), only(Text, resolver.value(lookup.part(1)))
        pattern = "|".join(re.escape(each.text).replace(re.escape(HOLE), ".*") for each in texts) or ".*"
        names = [name for each in only(Instance, owners) for name in resolver.classes.method_names(each.of)]
        for module in only(Module, owners):
            names.extend(name for path in program.modules.files(module.name) for name in program.unit(path).exported)
        fitting = [name for name in names if not name.startswith("__") and re.fullmatch(pattern, name)]
        return [callee for name in fitting for callee in only(Callee, resolver.members.attribute(owners, name))]
