"""The part of reading a syntax tree that every language shares."""

import re
from collections.abc import Callable, Iterable
from typing import ClassVar, TypeVar

from tree_sitter import Language as Grammar
from tree_sitter import Node as Syntax
from tree_sitter import Parser

from vendorprobe.probes.trace.facts import ABSENT, PLAIN_NODE, UNKNOWN_NODE, Facts, unread
from vendorprobe.probes.trace.languages.builder import Builder
from vendorprobe.probes.trace.stack import make_room

LARGEST_FILE = 2_000_000
# Counted by us, so that the answer does not depend on how much of the interpreter's stack is left.
DEEPEST_NESTING = 400

OPPOSITES = {"is": "is not", "in": "not in", "==": "!=", "===": "!=="}
OPPOSITES |= {opposite: operator for operator, opposite in OPPOSITES.items()}
CONTINUATION = "line_continuation"

Reading = TypeVar("Reading", bound=Callable[..., int | None])


class TooDeep(Exception):
    """The file nests more deeply than is followed."""


def reads(*kinds: str) -> Callable[[Reading], Reading]:
    """Marks a method of a `Walk` as the one that reads these kinds of syntax node."""

    def mark(method: Reading) -> Reading:
        method.__dict__["kinds"] = kinds
        return method

    return mark


def spelling(syntax: Syntax | None) -> str:
    if syntax is None:
        return ""
    return (syntax.text or b"").decode(errors="replace")


def children(syntax: Syntax | None) -> list[Syntax]:
    """Without what may stand between any two tokens: a comment, or a backslash at the end of a line."""
    if syntax is None:
        return []
    return [child for child in syntax.named_children if "comment" not in child.type and child.type != CONTINUATION]


def child(syntax: Syntax, field: str) -> Syntax | None:
    return syntax.child_by_field_name(field)


def or_unknown(node: int) -> int:
    return UNKNOWN_NODE if node == ABSENT else node


def unescaped(text: str) -> str:
    """Only the escapes that part words matter to the reading of a statement."""
    return re.sub(r"\\[ntr\n]", "\n", text).replace('\\"', '"').replace("\\'", "'")


def negated(condition: str) -> str:
    if simple := re.fullmatch(r"(?:not |!)\s*([\w.]+(?:\([^()]*\))?)", condition):
        return simple[1]
    if compared := re.fullmatch(r"([\w.()]+) (is not|is|not in|in|[=!]==?) ([\w.'\"]+)", condition):
        return f"{compared[1]} {OPPOSITES[compared[2]]} {compared[3]}"
    return f"not {condition}" if re.fullmatch(r"[\w.]+(\(\))?", condition) else f"not ({condition})"


class Walk:
    """Turns a tree into facts. A kind of node that no method reads is searched for what it holds."""

    # Statements after which the rest of a block does not run.
    exits: ClassVar[frozenset[str]] = frozenset()
    # Kinds of node that hold no code that runs, so a syntax error inside hides no call.
    inert: ClassVar[frozenset[str]] = frozenset()
    _readers: ClassVar[dict[str, Callable[["Walk", Syntax], int | None]]] = {}

    def __init_subclass__(cls) -> None:
        own = {kind: method for method in vars(cls).values() for kind in getattr(method, "kinds", ())}
        cls._readers = cls._readers | own

    def __init__(self, grammar: Grammar) -> None:
        self.parser = Parser(grammar)
        self.out = Builder()
        # Not 1 while a piece of the file is parsed again on its own.
        self.first_line = 1
        self._depth = 0

    def facts(self, content: bytes) -> Facts:
        if len(content) > LARGEST_FILE:
            return unread(f"is over the limit of {LARGEST_FILE:,} bytes")
        make_room()
        root = self.parser.parse(content).root_node
        try:
            self.read_all(children(root))
        except (TooDeep, RecursionError):
            return unread(f"nests more than {DEEPEST_NESTING} deep")
        except (IndexError, ValueError):
            # A broken tree can lack a part that the grammar promises. In a whole one, that is a fault of ours.
            if not root.has_error:
                raise
            return unread("does not parse")
        return self.out.finish(self._damage(root))

    def read(self, syntax: Syntax | None) -> int:
        """The node for an expression's value."""
        if syntax is None:
            return UNKNOWN_NODE
        self._depth += 1
        if self._depth > DEEPEST_NESTING:
            raise TooDeep
        outer_line = self.out.line
        self.out.line = syntax.start_point[0] + self.first_line
        if reader := self._readers.get(syntax.type):
            node = reader(self, syntax)
        else:
            self.read_all(syntax.named_children)
            node = UNKNOWN_NODE
        self.out.line = outer_line
        self._depth -= 1
        return PLAIN_NODE if node is None else node

    def read_all(self, syntaxes: Iterable[Syntax]) -> list[int]:
        return [self.read(syntax) for syntax in syntaxes]

    def field(self, syntax: Syntax, name: str) -> int:
        return self.read(child(syntax, name))

    def optional(self, syntax: Syntax, name: str) -> int:
        found = child(syntax, name)
        return ABSENT if found is None else self.read(found)

    def last_line(self, syntax: Syntax) -> int:
        return syntax.end_point[0] + self.first_line

    def member(self, owner: int, name: Syntax | None) -> int:
        """In a chain of calls over several lines, each is on the line of its own name."""
        if name is not None:
            self.out.line = name.start_point[0] + self.first_line
        return self.out.add("attr", owner, text=spelling(name))

    def call(self, callee: int, arguments: Iterable[int]) -> int:
        if self.out.nodes[callee].op == "attr":
            self.out.line = self.out.nodes[callee].line
        return self.out.add("call", callee, *arguments)

    def item(self, collection: int, key: int) -> int:
        fixed = self.out.nodes[key]
        if fixed.op == "text" or (fixed.op == "plain" and fixed.text.isdigit()):
            return self.out.add("item", collection, text=fixed.text)
        return self.out.add("item", collection, key)

    def operands(self, syntax: Syntax, operator: str) -> list[Syntax]:
        """A long `a + b + c` nests to the left, and is read without nesting."""
        found: list[Syntax | None] = []
        left: Syntax | None = syntax
        while left is not None and left.type == syntax.type and spelling(child(left, "operator")) == operator:
            found.append(child(left, "right"))
            left = child(left, "left")
        return [operand for operand in (left, *reversed(found)) if operand is not None]

    def short_circuit(self, syntax: Syntax, needs_left: bool) -> int:
        """`a and b`, or `a or b`: the left side guards the right."""
        left, condition = self.field(syntax, "left"), spelling(child(syntax, "left"))
        with self.out.guarded(condition if needs_left else negated(condition), left):
            right = self.field(syntax, "right")
        return right if needs_left else self.out.add("either", left, right)

    def branch(self, condition: Syntax | None, then: Syntax | None, otherwise: Syntax | None) -> int:
        test, text = self.read(condition), spelling(condition)
        if condition is not None and condition.type == "parenthesized_expression":
            text = text[1:-1]
        values = []
        if text.lower() != "false":
            with self.out.guarded(text, test):
                values.append(self.read(then))
        if otherwise is not None:
            with self.out.guarded(negated(text), test):
                values.append(self.read(otherwise))
        elif self.leaves(then):
            self.out.require(negated(text), test)
        return self.out.add("either", *values)

    def leaves(self, syntax: Syntax | None) -> bool:
        while syntax is not None and syntax.type not in self.exits:
            inside = children(syntax)
            if not inside or not syntax.type.endswith(("block", "statement_list", "expression_statement")):
                return False
            syntax = inside[-1]
        return syntax is not None

    def _damage(self, root: Syntax) -> str:
        pending = [root]
        while pending:
            syntax = pending.pop()
            if syntax.is_error or syntax.is_missing:
                return f"does not parse at line {syntax.start_point[0] + 1}"
            if syntax.type not in self.inert:
                pending.extend(inner for inner in reversed(syntax.children) if inner.has_error)
        return ""
