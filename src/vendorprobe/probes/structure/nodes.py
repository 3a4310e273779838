"""Where a node of a syntax tree is in its text."""

from ast_grep_py import SgNode


def span(node: SgNode) -> tuple[int, int]:
    """In characters."""
    place = node.range()
    return place.start.index, place.end.index
