"""Reads a TypeScript or JavaScript file into facts."""

import re

import tree_sitter_typescript
from tree_sitter import Language as Grammar
from tree_sitter import Node as Syntax

from vendorprobe.probes.trace.facts import ABSENT, MODULE, Facts, Field, Role, Shape, unread
from vendorprobe.probes.trace.languages.typescript.expressions import FUNCTIONS, Expressions
from vendorprobe.probes.trace.languages.typescript.types import key_of
from vendorprobe.probes.trace.languages.walk import child, children, or_unknown, reads, spelling

TYPESCRIPT = Grammar(tree_sitter_typescript.language_typescript())
TSX = Grammar(tree_sitter_typescript.language_tsx())
# Valid TypeScript that the grammar rejects, and what is read in its place. No line moves.
UNSUPPORTED = (
    (re.compile(rb"&(?<=[\w=]&)(?=\w+=)|(?<=[A-Za-z] )&(?= [A-Za-z]+[ <\n][A-Za-z/ ])"), b"|"),
    (re.compile(rb"\bexport type \*"), b"export *"),
    (re.compile(rb"""\bimport\(["'][^"'\n]+["']\)\.(?=[A-Z])"""), b"imported."),
)
# A file that is mostly in lines longer than this was written by a minifier.
LONGEST_LINE = 2_000
EXPORTED = re.compile(r"(?:module\.)?exports(?:\.([\w$]+))?")


def typescript_facts(content: bytes) -> Facts:
    return Statements(TYPESCRIPT).facts(_supported(content))


def tsx_facts(content: bytes) -> Facts:
    if sum(len(line) for line in content.split(b"\n") if len(line) > LONGEST_LINE) > len(content) / 2 > LONGEST_LINE:
        return unread("is minified")
    return Statements(TSX).facts(_supported(content))


def _supported(content: bytes) -> bytes:
    for pattern, replacement in UNSUPPORTED:
        content = pattern.sub(replacement, content)
    return content


class Statements(Expressions):
    exits = frozenset({"return_statement", "throw_statement", "continue_statement", "break_statement"})

    @reads("statement_block", "for_statement")
    def _block(self, syntax: Syntax) -> None:
        with self.out.block():
            left = False
            for statement in children(syntax):
                # A function declared after a `return` is still hoisted above it.
                if not left or statement.type.endswith("function_declaration"):
                    self.read(statement)
                left = left or statement.type in self.exits

    @reads("switch_case")
    def _case(self, syntax: Syntax) -> None:
        with self.out.guarded(f"case {spelling(child(syntax, 'value'))}"):
            self.read_all(children(syntax))

    @reads("catch_clause")
    def _catch(self, syntax: Syntax) -> None:
        with self.out.block(), self.out.guarded("after an exception"):
            self.bind(child(syntax, "parameter"), self.out.add("plain"), self.out.scope)
            self.field(syntax, "body")

    @reads("for_in_statement")
    def _for(self, syntax: Syntax) -> None:
        element = self.out.add("each", self.field(syntax, "right"))
        with self.out.block():
            self.bind(child(syntax, "left"), element, self.out.scope)
            self.field(syntax, "body")

    @reads("return_statement")
    def _return(self, syntax: Syntax) -> None:
        for value in children(syntax):
            self.out.give_back(self.read(value))

    @reads("variable_declarator")
    def _variable(self, syntax: Syntax) -> None:
        pattern = child(syntax, "name")
        name = spelling(pattern) if pattern is not None and pattern.type == "identifier" else ""
        value = self.named_value(child(syntax, "value"), name)
        self.bind(pattern, value if name else or_unknown(value), self.out.scope, self.annotation(child(syntax, "type")))

    @reads("assignment_expression")
    def _assignment(self, syntax: Syntax) -> int:
        left, right = child(syntax, "left"), child(syntax, "right")
        target = spelling(left)
        if exported := EXPORTED.fullmatch(target):
            value = or_unknown(self.named_value(right, exported[1] or ""))
            self.out.declare(exported[1] or "default", value, scope=self.out.top)
            return value
        name = target.removeprefix("this.").replace(".prototype.", ".")
        if not re.fullmatch(r"[\w$.]+", name):
            name = ""
        value = or_unknown(self.named_value(right, name, "member" if "." in target else "function"))
        self.bind(left, value, None)
        return value

    @reads("function_declaration", "generator_function_declaration")
    def _function(self, syntax: Syntax) -> int:
        name = spelling(child(syntax, "name"))
        value = self.function(syntax, name)
        self.out.declare(name, value)
        return value

    @reads("function_signature", "ambient_declaration")
    def _declared_only(self, syntax: Syntax) -> None:
        return None

    @reads("enum_declaration")
    def _enum(self, syntax: Syntax) -> None:
        members = [
            self.out.add("keyed", self.field(each, "value"), text=key_of(child(each, "name")))
            for each in children(child(syntax, "body"))
            if each.type == "enum_assignment"
        ]
        self.out.declare(spelling(child(syntax, "name")), self.out.add("literal", *members, text="object"))
        self.out.declare(spelling(child(syntax, "name")), self.out.add("plain"))

    @reads("class_declaration", "abstract_class_declaration", "class")
    def _class(self, syntax: Syntax) -> int:
        name = spelling(child(syntax, "name"))
        bases = []
        for clause in [each for part in children(syntax) if part.type == "class_heritage" for each in children(part)]:
            if clause.type == "extends_clause":
                bases.append(self.field(clause, "value"))
            else:
                bases.extend(map(self.annotation, children(clause)))
        shape = self.out.shape(Shape(self.out.dotted(name), self.out.line, tuple(bases)))
        with self.out.block(), self.out.named(name):
            self.type_parameters(syntax)
            decorators: list[int] = []
            for member in children(child(syntax, "body")):
                self.out.line = member.start_point[0] + 1
                if member.type == "decorator":
                    decorators.append(self.read(children(member)[0]))
                else:
                    self._class_member(member, shape, decorators)
                    decorators = []
        value = self.out.add("shape", ref=shape)
        exporting = syntax.parent if syntax.parent and syntax.parent.type == "export_statement" else None
        for decorator in (*children(exporting), *children(syntax)):
            if decorator.type == "decorator":
                self.out.add("call", self.read(children(decorator)[0]), value, text="decorator")
        self.out.declare(name, value)
        return value

    def _class_member(self, member: Syntax, shape: int, decorators: list[int]) -> None:
        name, value = key_of(child(member, "name")), child(member, "value")
        tokens = {token.type for token in member.children}
        role: Role = "classmethod" if "static" in tokens else "method"
        if "get" in tokens:
            role = "getter"
        elif name == "constructor":
            role = "constructor"
        if member.type == "method_definition":
            method = self.function(member, name, shape, role)
            index = self.out.nodes[method].ref
            self.out.functions[index] = self.out.functions[index]._replace(decorators=tuple(decorators))
            for decorator in decorators:
                self.out.add("call", decorator, method, text="decorator")
        elif member.type == "abstract_method_signature":
            self.signature(member, shape)
        elif value is not None and value.type in FUNCTIONS:
            self.function(value, name, shape, role)
        elif member.type == "public_field_definition":
            initial = ABSENT
            if value is not None:
                # An initialiser can use `this`, so it is read as a function of the class, with no name.
                role = "method" if "static" in tokens else "constructor"
                with self.out.defining("", self.last_line(member), shape, role):
                    initial = self.named_value(value, name, "member")
            self.out.add_field(shape, Field(name, self.annotation(child(member, "type")), initial))

    @reads("internal_module")
    def _namespace(self, syntax: Syntax) -> None:
        name = spelling(child(syntax, "name"))
        with self.out.block(), self.out.named(name):
            self.read_all(children(child(syntax, "body")))
            members = [self.out.add("keyed", self.out.name(each), text=each) for each in self.out.scope.names]
        self.out.declare(name, self.out.add("literal", *members, text="object"))

    @reads("import_statement")
    def _import(self, syntax: Syntax) -> None:
        for clause in children(syntax):
            module = self.out.add("import", text=key_of(child(syntax, "source") or child(clause, "source")))
            if clause.type == "import_require_clause":
                self.out.declare(spelling(children(clause)[0]), module)
            elif clause.type == "import_clause":
                for imported in children(clause):
                    self._imported(imported, module)

    def _imported(self, imported: Syntax, module: int) -> None:
        if imported.type == "identifier":
            self.out.declare(spelling(imported), self.out.add("attr", module, text="default"))
        elif imported.type in ("namespace_import", "namespace_export"):
            self.out.declare(spelling(children(imported)[0]), module)
        else:
            for specifier in children(imported):
                name, alias = key_of(child(specifier, "name")), key_of(child(specifier, "alias"))
                if module != ABSENT:
                    self.out.declare(alias or name, self.out.add("attr", module, text=name))
                elif alias:
                    self.out.declare(alias, self.out.name(name))

    @reads("export_statement")
    def _export(self, syntax: Syntax) -> None:
        source = child(syntax, "source")
        module = ABSENT if source is None else self.out.add("import", text=key_of(source))
        clauses = [each for each in children(syntax) if each.type in ("export_clause", "namespace_export")]
        for clause in clauses:
            self._imported(clause, module)
        if clauses:
            return
        if source is not None:
            self.out.wildcards.append(module)
            return
        exported = child(syntax, "declaration") or children(syntax)[-1]
        unnamed = exported.type in FUNCTIONS and child(exported, "name") is None
        value = self.function(exported, "default") if unnamed else self.read(exported)
        if self.out.function == MODULE and any(token.type in ("default", "=") for token in syntax.children):
            self.out.declare("default", value)
