"""What one source file says, in terms that no language owns.

Facts are flat tables that refer to each other by position, so that they load quickly and never nest deeply.
"""

from typing import Literal, NamedTuple

ABSENT = -1
# Every file's table of nodes starts with these two, and its table of functions with the module itself.
PLAIN_NODE = 0
UNKNOWN_NODE = 1
MODULE = 0
# Stands in a text for a part that is computed.
HOLE = "{}"
# The key of an entry or argument that is spread: `*rest`, `...rest`.
SPREAD = "*"
# The field of a named function, map or slice that holds what it was made from, which is its conversion's argument.
UNDERLYING = "underlying.0"

Op = Literal[
    "plain",  # a number, a flag or the like; `text` is its spelling
    "nothing",  # None, null or nil
    "unknown",
    "text",
    "concat",  # the texts of `parts`, joined
    "either",  # any one of `parts`
    "name",  # `ref` is the variable, or ABSENT if the file does not declare it
    "parameter",  # `ref` is its position
    "self",
    "super",
    "import",  # `text` is the module, as written
    "attr",  # parts: the object
    "item",  # parts: the collection, and the key if it is computed; a fixed key is in `text`
    "each",  # an element, as a loop sees it
    "within",  # a test of whether the collection in `parts` holds something
    "enter",  # what a `with` statement binds
    "call",  # parts: the callee, then the arguments; `text` is "handoff" if the call runs elsewhere
    "forwarded",  # a call that a library makes for the file; only the search adds these
    "keyed",  # a keyword argument, or an entry of a literal
    "literal",  # a list, tuple, dictionary or object
    "record",  # parts: the type, then the fields
    "channel",
    "function",  # `ref` is the function
    "shape",  # `ref` is the shape
    "cast",  # parts: the value and its type
    "alias",  # a type used as a value
    "generic",  # parts: a type and its arguments
    "collection",  # the type of a collection of `parts`
    "store",  # parts: the target and the value; `text` is "=", "+=" or "del"
]
Role = Literal["function", "method", "static", "classmethod", "getter", "constructor", "member"]


class Node(NamedTuple):
    """An expression, a type or an assignment."""

    op: Op
    text: str
    parts: tuple[int, ...]
    ref: int
    line: int
    function: int
    guard: int


class Guard(NamedTuple):
    """A condition that must hold for a node to run, inside the condition `outer`."""

    text: str
    outer: int
    node: int


class Variable(NamedTuple):
    name: str
    function: int
    type: int
    values: tuple[int, ...]


class Parameter(NamedTuple):
    name: str
    type: int = ABSENT
    default: int = ABSENT
    rest: bool = False


class Function(NamedTuple):
    # Dotted through classes, receivers and enclosing functions. Empty for a function with no name.
    name: str
    line: int
    last_line: int
    outer: int
    shape: int = ABSENT
    role: Role = "function"
    parameters: tuple[Parameter, ...] = ()
    result: int = ABSENT
    returns: tuple[int, ...] = ()
    decorators: tuple[int, ...] = ()
    abstract: bool = False


class Field(NamedTuple):
    name: str
    type: int = ABSENT
    value: int = ABSENT
    # Its members are promoted to the shape that holds it.
    embedded: bool = False


class Shape(NamedTuple):
    """A class, struct, interface or trait; or, with a `subject`, more methods for a type declared elsewhere."""

    name: str
    line: int
    bases: tuple[int, ...] = ()
    fields: tuple[Field, ...] = ()
    subject: int = ABSENT
    # Whatever has its methods implements it, without saying so.
    structural: bool = False

    def has_field(self, name: str) -> bool:
        return any(field.name == name for field in self.fields)


class Facts(NamedTuple):
    nodes: tuple[Node, ...]
    functions: tuple[Function, ...]
    shapes: tuple[Shape, ...] = ()
    variables: tuple[Variable, ...] = ()
    guards: tuple[Guard, ...] = ()
    # The variables that the module's top level declares.
    exported: tuple[int, ...] = ()
    # Modules whose every name is imported.
    wildcards: tuple[int, ...] = ()
    # Why these facts are not the whole file, if they are not.
    damage: str = ""


FIRST_NODES = (Node("plain", "", (), ABSENT, 0, MODULE, ABSENT), Node("unknown", "", (), ABSENT, 0, MODULE, ABSENT))


def unread(why: str) -> Facts:
    """The facts of a file of which nothing is known."""
    return Facts(FIRST_NODES, (Function("", 1, 1, ABSENT),), damage=why)
